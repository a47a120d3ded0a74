//! Finds the folder of the run that this process belongs to.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use crate::files::{entries, unique_name};

/// When set, test processes log into this folder, `<target>/heal/runs/<run>`.
pub const RUN_DIR_VAR: &str = "HEAL_RUN_DIR";
/// The folder of runs within [`heal_dir`].
pub const RUNS: &str = "runs";
const RUNS_KEPT: usize = 10;

/// Where the run log, heal cache and screenshots live.
pub fn heal_dir(target_dir: &Path) -> PathBuf {
    target_dir.join("heal")
}

/// The [`heal_dir`] of this test process.
pub(crate) fn own_heal_dir(package_dir: &Path) -> PathBuf {
    let given = env::var_os(RUN_DIR_VAR).map(PathBuf::from);
    if let Some(runs) = given.as_deref().and_then(Path::parent).filter(|dir| dir.ends_with(RUNS)) {
        return runs.parent().unwrap_or(runs).to_owned();
    }
    let exe = env::current_exe().unwrap_or_default();
    // A cross build's folder has its own tag, but only the target folder describes the compiler.
    let marked = |file: &str| exe.ancestors().find(|dir| dir.join(file).is_file()).map(Path::to_owned);
    let built_in = marked(".rustc_info.json").or_else(|| marked("CACHEDIR.TAG"));
    let is_usual = |dir: &PathBuf| {
        env::var_os("CARGO_TARGET_DIR").map_or_else(
            || dir.ends_with("target") && dir.parent().is_some_and(|workspace| package_dir.starts_with(workspace)),
            |given| *dir == given,
        )
    };
    // With `build.build-dir`, tests are built outside the target folder, and only cargo knows where that is.
    let target = built_in.clone().filter(is_usual).or_else(|| ask_cargo_for_target(package_dir)).or(built_in);
    heal_dir(&target.unwrap_or_else(|| package_dir.join("target")))
}

fn ask_cargo_for_target(package_dir: &Path) -> Option<PathBuf> {
    #[derive(serde::Deserialize)]
    struct Metadata {
        target_directory: PathBuf,
    }
    let mut cargo = std::process::Command::new(env::var_os("CARGO")?);
    let output =
        cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(package_dir).output();
    Some(serde_json::from_slice::<Metadata>(&output.ok()?.stdout).ok()?.target_directory)
}

/// The folder that every process of this invocation of the runner agrees on. Old runs make room.
pub(crate) fn run_dir(heal_dir: &Path) -> PathBuf {
    let runs = heal_dir.join(RUNS);
    let dir =
        env::var_os(RUN_DIR_VAR).filter(|dir| !dir.is_empty()).map_or_else(|| runs.join(run_name()), PathBuf::from);
    let mut others: Vec<_> = entries(&runs).into_iter().filter(|other| *other != dir).collect();
    if others.len() >= RUNS_KEPT {
        others.sort_by_cached_key(|other| fs::metadata(other).and_then(|metadata| metadata.modified()).ok());
        for old in &others[..=others.len() - RUNS_KEPT] {
            let _ = fs::remove_dir_all(old);
        }
    }
    dir
}

fn run_name() -> String {
    let named = env::var("NEXTEST_RUN_ID").ok().or_else(cargo_invocation).unwrap_or_else(unique_name);
    healing_locator_engine::digest(&named)
}

/// The id and start time of the `cargo` above us, which all binaries of one `cargo test` share.
#[cfg(unix)]
fn cargo_invocation() -> Option<String> {
    let mut id = std::os::unix::process::parent_id().to_string();
    // A target runner or rustdoc may stand between.
    for _ in 0..4 {
        let (name, parent, started) = process(&id)?;
        if name.rsplit('/').next() == Some("cargo") {
            return Some(format!("{id} {started}"));
        }
        id = parent;
    }
    None
}

/// Without a way to see the parent, each binary is a run of its own. `cargo heal test` joins them.
#[cfg(not(unix))]
fn cargo_invocation() -> Option<String> {
    None
}

/// A process's name, parent and start time.
#[cfg(target_os = "linux")]
fn process(id: &str) -> Option<(String, String, String)> {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let (head, tail) = stat.rsplit_once(") ")?;
    let fields: Vec<_> = tail.split(' ').collect();
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    Some((head.split_once('(')?.1.into(), (*fields.get(1)?).into(), format!("{} {boot}", fields.get(19)?)))
}

#[cfg(all(unix, not(target_os = "linux")))]
fn process(id: &str) -> Option<(String, String, String)> {
    let field = |name: &str| {
        let output = std::process::Command::new("ps").args(["-o", name, "-p", id]).output().ok()?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    Some((field("comm=")?, field("ppid=")?, field("lstart=")?))
}
