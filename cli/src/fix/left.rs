//! How a sitting ended, and what is left for a person.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    interrupt,
    patch::Patch,
    report::{Entry, Report},
    review::Reviewer,
    run::{Miss, TestId},
    terminal::{counted, printable},
};

pub struct Outcome<'a> {
    pub report: &'a Report,
    pub patched: Vec<&'a Entry>,
    /// Whether each test that was rerun with healing off passed.
    pub checked: BTreeMap<TestId, bool>,
    /// Whether the runner failed without naming a test.
    pub failed_namelessly: bool,
}

impl Outcome<'_> {
    /// The last words, and whether the suite is green.
    pub fn describe(&self, reviewer: &Reviewer) -> (String, bool) {
        let mut text = String::from("\n");
        if !self.patched.is_empty() {
            let passed = self.checked.values().filter(|&&passed| passed).count();
            let (patched, rerun) = (counted(self.patched.len(), "locator"), counted(self.checked.len(), "test"));
            text += &match self.checked.len() {
                0 => format!("Patched {patched}. No test could check that yet.\n"),
                _ => format!("Patched {patched}. With healing off, {passed} of {rerun} passed.\n"),
            };
        }
        if interrupt::came() {
            return (text + "Interrupted. Your answers are kept, and `cargo heal fix` goes on from them.\n", false);
        }
        let left = self.left();
        if left.is_empty() {
            return (text + if self.patched.is_empty() { "Nothing to fix.\n" } else { "Nothing is left.\n" }, true);
        }
        text += "Left for you:\n";
        text.extend(left.iter().map(|line| format!("  {}\n", printable(line))));
        if reviewer.is_out_of_keys {
            text += "The keys ran out. Run this on a terminal, or pipe them in: `echo A | cargo heal fix`.\n";
        }
        (text + "`cargo heal report --format html` shows each screen.\n", false)
    }

    fn left(&self) -> Vec<String> {
        let run = &self.report.run;
        let mut failing = run.failing();
        failing.retain(|test| !self.checked.contains_key(test));
        failing.extend(self.checked.iter().filter(|(_, passed)| !**passed).map(|(test, _)| test.clone()));

        let (mut lines, mut explained) = (Vec::new(), BTreeSet::new());
        for entry in super::unpatched(self.report, &self.patched).into_iter().chain(&self.report.drifts) {
            if entry.misses.iter().any(Miss::stops_its_test) {
                let standing = entry.misses.iter().filter(|miss| miss.confirmation.is_none());
                explained.extend(standing.map(|miss| &miss.test));
                lines.push(format!("{}: {}: {}", entry.site(), entry.locators(), why_left(entry)));
            }
        }
        for test in failing.iter().filter(|test| !explained.contains(test)) {
            let how = match run.scenarios.get(test) {
                Some(scenario) if scenario.passed.is_none() => "was skipped before its end",
                _ if self.checked.contains_key(test) => "fails with healing off",
                _ => "fails",
            };
            lines.push(format!("{}: the test {} {how}; its output is above", self.place_of(test), test.name));
        }
        if self.failed_namelessly {
            lines.push("the test runner failed without naming a test; its output is above".into());
        }
        lines
    }

    /// The test's function, or else its last lookup.
    fn place_of(&self, test: &TestId) -> String {
        let declares = |line: &str| test.name.split("::").any(|name| line.contains(&format!("fn {name}(")));
        let places = self.report.source.files.iter().filter_map(|file| {
            let is_elsewhere = !file.path.replace('-', "_").contains(&test.binary);
            Some((is_elsewhere, format!("{}:{}", file.path, file.text.lines().position(declares)? + 1)))
        });
        let last_lookup = || {
            let site = &self.report.run.hits.iter().rfind(|hit| hit.test == *test)?.site;
            Some(format!("{}:{}", site.file, site.line))
        };
        places.min().map(|(_, place)| place).or_else(last_lookup).unwrap_or_else(|| test.binary.clone())
    }
}

fn why_left(entry: &Entry) -> String {
    match (entry.decline(), &entry.patch) {
        _ if entry.is_drift() => format!("it now finds {}", entry.found_instead().unwrap_or_default()),
        (Some(decline), _) => decline.to_string(),
        (None, Patch::Manual(reason)) => format!("edit it by hand: {reason}"),
        (None, Patch::Withheld(reason)) => reason.clone(),
        (None, _) => "its patch was not accepted".into(),
    }
}
