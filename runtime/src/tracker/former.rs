//! Whether a recorded test is no more, so that a test without baselines may be that one under a new name.

use std::{
    backtrace::Backtrace,
    env,
    process::{Command, Stdio},
};

use super::Test;
use crate::{files::read_text, log::UNNAMED, store::TestId};

impl Test {
    /// False where nothing can tell.
    pub fn may_succeed(&self, former: &TestId) -> bool {
        if former.binary != self.id.binary || former.name == UNNAMED || self.state().ledger.earlier().next().is_some() {
            return false;
        }
        if let Some(file) = self.feature_file.get() {
            let is_beside_it = former.name.split("::").next() == self.id.name.split("::").next();
            let name = former.name.rsplit("::").next().unwrap_or_default();
            return is_beside_it && read_text(file).is_ok_and(|text| !names_scenario(&text, name));
        }
        self.process.tests.get_or_init(list).as_ref().is_some_and(|tests| !tests.contains(&former.name))
    }
}

/// The row of an outline is named by its values too, so it counts as there while those are.
fn names_scenario(feature: &str, name: &str) -> bool {
    let (title, row) = name.split_once(" [").unwrap_or((name, ""));
    let titles = feature.lines().filter_map(|line| Some(line.split_once(':')?.1.trim()));
    let is_it = |own: &str| own == title || (!row.is_empty() && own.contains('<'));
    titles.into_iter().any(is_it) && row.trim_end_matches(']').split(" | ").all(|value| feature.contains(value))
}

/// Asks the binary. Only the standard harness is sure to answer without running anything.
fn list() -> Option<Vec<String>> {
    let is_under_harness = || Backtrace::force_capture().to_string().contains("test::__rust_begin_short_backtrace");
    if env::var_os("NEXTEST_TEST_NAME").is_none() && !is_under_harness() {
        return None;
    }
    let output = Command::new(env::current_exe().ok()?)
        .args(["--list", "--format", "terse"])
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let text = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
    Some(text.lines().filter_map(|line| line.strip_suffix(": test")).map(String::from).collect())
}
