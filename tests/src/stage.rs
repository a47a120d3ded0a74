//! Runs a test of the current binary again as a child process, with a store of its own.
//!
//! The runtime keeps state for each process, so recording and healing need one each. Such a
//! *subject* is an `#[ignore]`d test beside the test that stages it, and costs no extra build.

use std::{
    cell::Cell,
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use healing_locator::__tool::{log, store};
use tempfile::TempDir;

use crate::{Lender, Run, Server, files_below, isolate};

const URL_VAR: &str = "STAGE_URL";

/// In a subject, the URL of `path` on its stage's server.
pub fn url(path: &str) -> String {
    env::var(URL_VAR).expect("a subject is run by the test that stages it") + path
}

/// A whole page around `body`.
pub fn html(title: &str, body: &str) -> String {
    format!("<!doctype html><html lang=en><title>{title}</title><body>{body}</body></html>")
}

/// A package folder, a page server and a browser to run subjects with.
#[derive(Debug)]
pub struct Stage {
    pub server: Server,
    dir: TempDir,
    /// The value of `HEAL_BROWSER`.
    pub browser: &'static str,
    lender: Option<Lender>,
    runs: Cell<u32>,
}

impl Stage {
    /// `browser` is a value of `HEAL_BROWSER`.
    pub fn new(browser: &'static str) -> Self {
        Self {
            server: Server::start(),
            dir: TempDir::new().unwrap(),
            browser,
            lender: Some(Lender::start(browser)),
            runs: Cell::new(0),
        }
    }

    /// Lets each subject start a driver and a browser of its own, for tests of just that.
    pub fn unshared(self) -> Self {
        Self { lender: None, ..self }
    }

    /// See [`Lender::take_commands`].
    pub fn take_commands(&self) -> Vec<String> {
        self.lender.iter().flat_map(Lender::take_commands).collect()
    }

    /// The package folder.
    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    pub fn store_dir(&self) -> PathBuf {
        self.dir().join(store::FOLDER)
    }

    pub fn heal_dir(&self) -> PathBuf {
        log::heal_dir(&self.dir().join("target"))
    }

    /// The files of the store.
    pub fn stored(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_below(&self.store_dir())
    }

    /// Serves `body` at `/`, in a page titled "Shop".
    pub fn show(&self, body: &str) -> &Self {
        self.server.page("/", &html("Shop", body));
        self
    }

    /// Writes `heal.toml`.
    pub fn configure(&self, settings: &str) -> &Self {
        fs::write(self.dir().join("heal.toml"), settings).unwrap();
        self
    }

    /// The command that runs the subjects whose full names end in one of `subjects`, as a new run.
    pub fn command(&self, subjects: &[&str]) -> Command {
        static LISTED: OnceLock<String> = OnceLock::new();
        let exe = env::current_exe().unwrap();
        let listed =
            LISTED.get_or_init(|| Run::of(Command::new(&exe).args(["--list", "--ignored", "--format=terse"])).stdout);
        let full_name = |subject: &&str| {
            let mut names = listed.lines().filter_map(|line| line.strip_suffix(": test"));
            names.find(|name| name == subject || name.ends_with(&format!("::{subject}"))).expect("no such subject")
        };
        self.runs.set(self.runs.get() + 1);
        let mut command = Command::new(exe);
        isolate(&mut command);
        command.args(["--ignored", "--exact", "--test-threads=1"]).args(subjects.iter().map(full_name));
        command.env("CARGO_MANIFEST_DIR", self.dir()).env(log::RUN_DIR_VAR, self.run_dir());
        command.env(URL_VAR, self.server.url("")).env("HEAL_BROWSER", self.browser);
        command.envs(self.lender.as_ref().map(|lender| ("HEAL_WEBDRIVER_URL", lender.url())));
        command
    }

    /// Runs the subject through a shell script, to which it is `"$@"`. `shell` starts the shell, and may be empty.
    pub fn run_through(&self, shell: &[&str], script: &str, subject: &str, environment: &[(&str, &str)]) -> Run {
        let (subject, mut command) = (self.command(&[subject]), Command::new("env"));
        isolate(&mut command);
        command.args(shell).args(["sh", "-c", script, "sh"]).arg(subject.get_program()).args(subject.get_args());
        command.envs(subject.get_envs().filter_map(|(name, value)| Some((name, value?))));
        self.finish(command.envs(environment.iter().copied()))
    }

    /// Runs the latest [`command`](Self::command) and reads its log.
    pub fn finish(&self, command: &mut Command) -> Run {
        let run = Run::of(command).with_log(&self.run_dir());
        self.lender.iter().for_each(Lender::collect);
        run
    }

    pub fn run(&self, subject: &str) -> Run {
        self.run_with(subject, &[])
    }

    pub fn run_with(&self, subject: &str, environment: &[(&str, &str)]) -> Run {
        self.finish(self.command(&[subject]).envs(environment.iter().copied()))
    }

    /// Runs the subject on `body`, where it must pass as it is and leave a baseline.
    #[track_caller]
    pub fn record(&self, body: &str, subject: &str) -> &Self {
        let run = self.show(body).run(subject);
        assert!(run.passes_untouched().warnings().is_empty() && !self.stored().is_empty(), "{}", run.output());
        self
    }

    /// The folder of the latest run.
    pub fn run_dir(&self) -> PathBuf {
        self.heal_dir().join(log::RUNS).join(self.runs.get().to_string())
    }
}

/// Makes each named function, which takes a [`Stage`], a test in Chromium and one in Firefox.
#[macro_export]
macro_rules! in_both_browsers {
    ($($test:ident),* $(,)?) => {
        mod chrome {
            $(#[test] fn $test() { super::$test($crate::Stage::new("chrome")) })*
        }
        mod firefox {
            $(#[test] fn $test() { super::$test($crate::Stage::new("firefox")) })*
        }
    };
}
