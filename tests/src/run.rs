//! What a child process did.

use std::{fs, path::Path, process::Command};

use healing_locator::__tool::log::{Attempt, Outcome, Record};
use healing_locator_engine::decision::Reason;

/// A finished child process. Each assertion prints its whole output when it fails.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Its run log, where it ran on a [`Stage`](crate::Stage).
    pub records: Vec<Record>,
}

impl Run {
    /// Runs the command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
            records: Vec::new(),
        }
    }

    pub(crate) fn with_log(mut self, run_dir: &Path) -> Self {
        let mut logs: Vec<_> = fs::read_dir(run_dir).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
        logs.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        logs.sort();
        for log in logs {
            self.records.extend(
                fs::read_to_string(log).unwrap().lines().map(|line| serde_json::from_str::<Record>(line).unwrap()),
            );
        }
        self
    }

    /// Standard output, then standard error.
    pub fn output(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        assert_eq!(self.code, Some(0), "{}", self.output());
        self
    }

    #[track_caller]
    pub fn exits_with(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.output());
        self
    }

    #[track_caller]
    pub fn fails(&self) -> &Self {
        assert_ne!(self.code, Some(0), "{}", self.output());
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.output().contains(text), "{text:?} is not in:\n{}", self.output());
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.output().contains(text), "{text:?} is in:\n{}", self.output());
        self
    }

    pub fn attempts(&self) -> Vec<&Attempt> {
        self.records
            .iter()
            .filter_map(|record| if let Record::Attempt(attempt) = record { Some(&**attempt) } else { None })
            .collect()
    }

    pub fn warnings(&self) -> Vec<&str> {
        self.records
            .iter()
            .filter_map(|record| if let Record::Warning { message } = record { Some(&**message) } else { None })
            .collect()
    }

    /// It passed, and no heal was tried.
    #[track_caller]
    pub fn passes_untouched(&self) -> &Self {
        assert!(self.succeeds().attempts().is_empty(), "{:#?}\n{}", self.attempts(), self.output());
        self
    }

    /// It passed, and its attempts healed to just these locator values.
    #[track_caller]
    pub fn heals_to(&self, values: &[&str]) -> &Self {
        let value = |attempt: &Attempt| match &attempt.outcome {
            Outcome::Healed { locator } => locator.value.clone(),
            other => format!("{other:?}"),
        };
        assert_eq!(self.succeeds().attempts().into_iter().map(value).collect::<Vec<_>>(), values, "{}", self.output());
        self
    }

    /// It failed, and its last attempt was declined for this reason.
    #[track_caller]
    pub fn declines(&self, reason: Reason) -> &Self {
        let outcome = self.fails().attempts().last().map(|attempt| attempt.outcome.clone());
        assert!(matches!(&outcome, Some(Outcome::Declined(d)) if d.reason == reason), "{outcome:?}\n{}", self.output());
        self
    }
}
