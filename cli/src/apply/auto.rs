//! `apply --auto`: only the surest heals, kept only if their tests then pass without healing.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsStr,
};

use anyhow::Result;
use healing_locator::__tool::log::{RUN_DIR_VAR, UNNAMED};

use super::Accepted;
use crate::{
    patch::{self, Patch},
    report::{Entry, Report},
    run::{Confirmation, Run, TestId},
    runner::Runner,
    terminal::{self, counted},
};

const LEAST_CONFIDENCE: f32 = 0.95;

/// The patches that need no reviewer, and for each of the others a line that says why it does.
pub fn select(report: &Report) -> (Vec<Accepted<'_>>, String) {
    let (mut sure, mut held) = (Vec::new(), Vec::new());
    for entry in report.patchable() {
        match doubt(entry) {
            None => sure.push(entry),
            Some(doubt) => held.push((entry, doubt)),
        }
    }
    // Holding one back can leave another without a test to check it.
    loop {
        let checks = checks(report, &sure);
        let Some(unchecked) =
            sure.iter().position(|entry| !entry.misses.iter().any(|miss| checks.contains(&miss.test)))
        else {
            break;
        };
        held.push((sure.remove(unchecked), "each of its tests needs another heal too, so none could check it"));
    }
    let lines =
        held.iter().map(|(entry, why)| format!("left for review {}: {}: {why}\n", entry.site(), entry.locators()));
    (sure.into_iter().filter_map(Accepted::of).collect(), lines.collect())
}

fn doubt(entry: &Entry) -> Option<&'static str> {
    let is_sure = entry.misses.iter().all(|miss| miss.confidence().is_some_and(|value| value >= LEAST_CONFIDENCE));
    let doubts = [
        (!entry.is_healed(), "it is only a suggestion"),
        (entry.was_chosen_by_model(), "a model chose it"),
        (entry.lacks_baseline(), "it has no baseline"),
        (entry.confirmation() != Some(Confirmation::Confirmed), "it is unconfirmed"),
        (!is_sure, "its confidence is below 0.95"),
    ];
    doubts.into_iter().find_map(|(holds, doubt)| holds.then_some(doubt))
}

/// The tests that confirmed these entries and, once they are patched, need no heal.
fn checks<'a>(report: &'a Report, entries: &[&'a Entry]) -> BTreeSet<&'a TestId> {
    let is_patched =
        |entry: &Entry| entry.patch == Patch::Applied || entries.iter().any(|one| std::ptr::eq(*one, entry));
    let unpatched = report.entries.iter().filter(|entry| !is_patched(entry)).flat_map(|entry| &entry.misses);
    let needy: BTreeSet<_> = unpatched.filter(|miss| miss.confirmation.is_some()).map(|miss| &miss.test).collect();
    let misses = entries.iter().flat_map(|entry| &entry.misses);
    let confirming = misses.filter(|miss| miss.confirmation == Some(Confirmation::Confirmed));
    confirming.map(|miss| &miss.test).filter(|test| !needy.contains(test)).collect()
}

/// Patches and reruns. False if the tests did not pass, and the files are as before.
pub fn apply(report: &Report, accepted: &[Accepted], runner: Runner, cargo_arguments: &[String]) -> Result<bool> {
    let tests = checks(report, &Vec::from_iter(accepted.iter().map(|one| one.entry)));
    let rewrites = super::rewrites(report, accepted)?;
    crate::interrupt::outlive();
    patch::write(&rewrites)?;
    eprintln!("Rerunning {} with healing off.", counted(tests.len(), "test"));
    let failure = rerun(report, &tests, runner, cargo_arguments);
    if let Ok(None) = failure {
        return super::finish(report, accepted).map(|()| true);
    }
    patch::restore(&rewrites)?;
    let name = terminal::printable(&failure?.unwrap_or_default());
    eprintln!("error: {name} did not pass with the patches, so the files were restored. Use `cargo heal review`.");
    Ok(false)
}

/// The first test that was not seen to pass.
fn rerun(report: &Report, tests: &BTreeSet<&TestId>, runner: Runner, extra: &[String]) -> Result<Option<String>> {
    // The run that is being applied must stay the last one.
    let scratch = tempfile::tempdir()?;
    let environment = [("HEAL_MODE", OsStr::new("off")), (RUN_DIR_VAR, scratch.path().as_os_str())];
    let mut binaries: BTreeMap<_, Vec<&TestId>> = BTreeMap::new();
    tests.iter().for_each(|test| binaries.entry((&test.package, &test.binary)).or_default().push(test));
    for ((package, binary), tests) in binaries {
        // Names come from a log, so none may pass for an option.
        let is_named = |test: &&TestId| !test.name.is_empty() && !test.name.starts_with('-');
        let selection = report.workspace.package(package).and_then(|package| package.select_binary(binary));
        let Some(mut arguments) = selection.filter(|_| tests.iter().all(is_named)) else {
            return Ok(Some(format!("{} (not found in this workspace)", tests[0].name)));
        };
        arguments.extend_from_slice(extra);
        let names: Option<Vec<_>> = tests.iter().map(|test| Some(&*report.run.scenarios.get(test)?.name)).collect();
        let failed = match names {
            Some(names) => {
                arguments.extend(["--".into(), format!("--name=^({})$", any_of(&names))]);
                Runner::Cargo.run(&report.workspace, &arguments, &environment)?;
                // Other scenarios of the same name may run too, so each one's own verdict counts.
                let scenarios = Run::read(&[scratch.path().into()], &report.workspace.root)?.scenarios;
                tests.iter().find(|test| scenarios.get(test).is_none_or(|scenario| scenario.passed != Some(true)))
            }
            // A binary with a harness of its own can only be run whole.
            None if tests.iter().any(|test| test.name == UNNAMED) => {
                let passed = Runner::Cargo.run(&report.workspace, &arguments, &environment)?.passed;
                tests.first().filter(|_| !passed)
            }
            None => {
                arguments.extend(["--", "--exact", "--include-ignored"].map(String::from));
                arguments.extend(tests.iter().map(|test| test.name.clone()));
                let results = runner.run(&report.workspace, &arguments, &environment)?;
                let passed = |test: &TestId| results.verdicts.iter().any(|one| one.test == *test && one.passed);
                tests.iter().find(|test| !passed(test)).or(tests.first().filter(|_| !results.passed))
            }
        };
        if let Some(test) = failed {
            return Ok(Some(test.name.clone()));
        }
    }
    Ok(None)
}

/// A regular expression for just these texts.
fn any_of(texts: &[&str]) -> String {
    let escaped = |c: char| if r"\.+*?()|[]{}^$".contains(c) { format!("\\{c}") } else { c.into() };
    Vec::from_iter(texts.iter().map(|text| String::from_iter(text.chars().map(escaped)))).join("|")
}
