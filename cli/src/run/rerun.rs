//! Runs some of a run's tests again.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsStr,
    path::Path,
};

use anyhow::{Context, Result};
use healing_locator::__tool::log::{RUN_DIR_VAR, UNNAMED};

use super::{Environment, Run, TestId, Verdict, Verdicts};
use crate::{
    interrupt,
    runner::{Results, Runner},
    workspace::Workspace,
};

/// How to run tests again. The arguments select no test.
#[derive(Default)]
pub struct Rerun {
    pub runner: Runner,
    pub for_cargo: Vec<String>,
    pub for_tests: Vec<String>,
    /// Tests whose binary must run whole, because it may have crashed before its other tests.
    pub cut_off: BTreeSet<TestId>,
    /// The arguments of a binary that runs whole. They may select tests.
    pub for_whole: Vec<String>,
}

impl Rerun {
    /// Logs into `folder`. Each of `tests` gets a verdict, which is a failure unless it was seen to pass.
    pub fn run(
        &self,
        workspace: &Workspace,
        run: &Run,
        tests: &BTreeSet<TestId>,
        environment: &Environment,
        folder: &Path,
    ) -> Result<Verdicts> {
        let mut binaries: BTreeMap<_, Vec<&TestId>> = BTreeMap::new();
        tests.iter().for_each(|test| binaries.entry((&test.package, &test.binary)).or_default().push(test));
        let mut all = Verdicts { passed: true, ..Verdicts::default() };
        for ((package, binary), tests) in binaries.into_iter().take_while(|_| !interrupt::came()) {
            let selection = workspace.package(package).and_then(|package| package.select_binary(binary));
            let selection = selection.with_context(|| format!("{package:?} has no test binary {binary:?}"))?;
            let (runner, for_tests) = self.select(run, &tests);
            let arguments = [selection, self.for_cargo.clone(), vec!["--".into()], for_tests].concat();
            let Results { passed, mut verdicts, .. } = invoke(runner, workspace, &arguments, environment, folder)?;

            let scenarios = Run::read(&[folder.into()], &workspace.root)?.scenarios;
            let judged: BTreeSet<_> = verdicts.iter().map(|verdict| verdict.test.clone()).collect();
            verdicts.extend(tests.into_iter().filter(|test| !judged.contains(test)).map(|test| {
                let passed = scenarios.get(test).map_or(passed && test.name == UNNAMED, |one| one.passed == Some(true));
                Verdict { test: test.clone(), passed, tries: 1 }
            }));
            // A binary can also fail after its last test.
            if !passed && verdicts.iter().all(|verdict| verdict.passed) && scenarios.is_empty() {
                verdicts.iter_mut().for_each(|verdict| verdict.passed = false);
            }
            all.passed &= passed;
            all.tests.append(&mut verdicts);
        }
        Ok(all)
    }

    /// What runs these tests of one binary, and the binary's arguments.
    fn select(&self, run: &Run, tests: &[&TestId]) -> (Runner, Vec<String>) {
        let scenarios: Option<Vec<_>> = tests.iter().map(|test| Some(&*run.scenarios.get(test)?.name)).collect();
        if let Some(names) = scenarios {
            return (Runner::Cargo, vec![format!("--name=^({})$", any_of(&names))]);
        }
        // Names come from a log, so none may pass for an option.
        let has_no_name = |test: &&TestId| test.name == UNNAMED || test.name.is_empty() || test.name.starts_with('-');
        if tests.iter().any(has_no_name) {
            return (Runner::Cargo, self.for_whole.clone());
        }
        if tests.iter().any(|test| self.cut_off.contains(test)) {
            return (self.runner, self.for_whole.clone());
        }
        let names = tests.iter().map(|test| test.name.as_str());
        let exactly = ["--exact", "--include-ignored"].into_iter().chain(names).map(String::from);
        (self.runner, self.for_tests.iter().cloned().chain(exactly).collect())
    }
}

pub(super) fn invoke(
    runner: Runner,
    workspace: &Workspace,
    arguments: &[String],
    environment: &Environment,
    folder: &Path,
) -> Result<Results> {
    let given = environment.iter().map(|&(name, value)| (name, OsStr::new(value)));
    runner.run(workspace, arguments, &Vec::from_iter(given.chain([(RUN_DIR_VAR, folder.as_os_str())])))
}

/// A regular expression for just these texts.
fn any_of(texts: &[&str]) -> String {
    let escaped = |c: char| if r"\.+*?()|[]{}^$".contains(c) { format!("\\{c}") } else { c.into() };
    Vec::from_iter(texts.iter().map(|text| String::from_iter(text.chars().map(escaped)))).join("|")
}
