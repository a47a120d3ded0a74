//! A disk that cannot be written costs a warning, and no lookup.
#![cfg(target_os = "linux")]

use std::{fs, os::unix::fs::MetadataExt, path::Path, process::Command};

use healing_locator_tests::{Run, Stage, files_below};

use crate::{pay_page, warns_once};

fn chmod(mode: &str, dir: &Path) {
    Run::of(Command::new("chmod").args(["-R", mode]).arg(dir)).succeeds();
}

/// Permissions stop root only once it has given up the right to override them.
fn run_where_read_only(stage: &Stage, dir: &Path, subject: &str) -> Run {
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    let shell = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"];
    chmod("a-w", dir);
    let run = stage.run_through(if is_root { &shell } else { &[] }, r#"exec "$@""#, subject, &[]);
    chmod("u+w", dir);
    run
}

#[test]
fn a_read_only_store_or_log_costs_one_warning_and_heals_go_on() {
    let stage = Stage::new("chrome");
    let stored = stage.record(&pay_page("pay"), "pays").stored();
    let run = run_where_read_only(&stage, &stage.store_dir(), "finds_two");
    warns_once(&run, "cannot be written (Permission denied", "HEAL_RECORD=none");
    assert!(stage.stored() == stored);

    let run = run_where_read_only(stage.show(&pay_page("checkout")), stage.dir(), "pays");
    warns_once(run.says("healed"), "run log", "Make it writable");
}

fn large_page() -> String {
    pay_page("pay") + &"<p>Some filler text</p>".repeat(4000)
}

#[test]
fn a_write_that_stops_half_way_leaves_no_half_file() {
    // The browser runs under the lender, outside the limit on the size of files.
    let stage = Stage::new("chrome");
    let script = r#"trap '' XFSZ; ulimit -f 128; exec "$@""#;
    let run = stage.show(&large_page()).run_through(&[], script, "finds_two", &[]);
    warns_once(&run, "cannot be written", "free some space");
    assert!(stage.stored().is_empty());
}

/// Each disk is a small tmpfs that only the subject's own namespace sees.
#[test]
#[ignore = "needs user namespaces: .ci/run runs it where the system allows them"]
fn a_full_or_read_only_file_system_costs_one_warning_and_heals_go_on() {
    let shell = ["unshare", "--map-root-user", "--mount"];
    Run::of(Command::new("env").args(shell).arg("true")).succeeds();
    let stage = Stage::new("chrome");
    let stored = stage.record(&pay_page("pay"), "pays").stored();
    let on_disk = |folder: &str, fault: &str, subject: &str| {
        let script = format!(
            r#"set -e; cd "$CARGO_MANIFEST_DIR"; cp -r heal-baselines "$COPY/before"; mount -t tmpfs -o size=64k disk {folder}
            [ {folder} = target ] || cp -r "$COPY/before/." {folder}; {fault}; "$@"; cp -r heal-baselines "$COPY/after""#
        );
        let copy = tempfile::tempdir().unwrap();
        let run = stage.run_through(&shell, &script, subject, &[("COPY", copy.path().to_str().unwrap())]);
        assert!(files_below(&copy.path().join("after")) == stored, "{}", run.output());
        run
    };
    stage.show(&large_page());
    warns_once(&on_disk("heal-baselines", "true", "finds_two"), "No space left", "free some space");
    let read_only = "mount -o remount,bind,ro heal-baselines";
    warns_once(&on_disk("heal-baselines", read_only, "finds_two"), "Read-only file system", "Make it writable");

    stage.show(&pay_page("checkout"));
    let run = on_disk("target", "head -c 65536 /dev/zero >target/filler", "pays");
    warns_once(run.says("healed"), "No space left", "free some space");
}
