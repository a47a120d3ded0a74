//! `cargo heal test`

use std::{ffi::OsStr, fs, path::Path};

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use healing_locator::__tool::{config::Config, log::RUN_DIR_VAR, store};

use crate::{
    exit::Exit,
    report::{Report, github, text},
    run::{self, Run, Verdict, Verdicts},
    runner::{self, Runner},
    terminal,
    workspace::Workspace,
};

/// Runs the tests and prints the report
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo heal test
  cargo heal test --deny-heals --workspace
  cargo heal test --test checkout -- --nocapture
  cargo heal test --runner nextest --partition count:1/2")]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    runner: Runner,
    /// Fail if any lookup healed
    #[arg(long)]
    deny_heals: bool,
    /// Record every baseline anew
    #[arg(long)]
    refresh: bool,
    /// For `cargo test` or `cargo nextest run`
    #[arg(allow_hyphen_values = true)]
    cargo_args: Vec<String>,
    /// For the test binaries
    #[arg(last = true)]
    test_args: Vec<String>,
}

impl Args {
    /// The runner's arguments. Clap leaves ours among them once it has met one that it does not know.
    fn take_runner_arguments(&mut self) -> Result<Vec<String>> {
        let (mut given, mut arguments) = (std::mem::take(&mut self.cargo_args).into_iter(), Vec::new());
        while let Some(argument) = given.next() {
            match argument.split_once('=').map_or((&*argument, None), |(name, value)| (name, Some(value.into()))) {
                ("--deny-heals", None) => self.deny_heals = true,
                ("--refresh", None) => self.refresh = true,
                ("--runner", value) => {
                    let name = value.or_else(|| given.next()).unwrap_or_default();
                    let unknown = |_| anyhow!("--runner is `cargo` or `nextest`, not {name:?}");
                    self.runner = Runner::from_str(&name, false).map_err(unknown)?;
                }
                ("--", None) => arguments.extend(std::iter::once(argument).chain(given.by_ref())),
                _ => arguments.push(argument),
            }
        }
        if !self.test_args.is_empty() {
            arguments.push("--".into());
            arguments.append(&mut self.test_args);
        }
        Ok(arguments)
    }
}

/// Only the runner knows whether a test without our attribute passed after its last miss.
fn judge_last_misses(workspace: &Workspace, verdicts: &[Verdict]) {
    for Verdict { test, passed, .. } in verdicts {
        let id = store::TestId { binary: test.binary.clone(), name: test.name.clone() };
        if let Some(Err(error)) = workspace.package(&test.package).map(|package| package.store().judge(&id, *passed)) {
            eprintln!("warning: {error}");
        }
    }
}

pub fn run(mut args: Args) -> Result<Exit> {
    let arguments = args.take_runner_arguments()?;
    let mut workspace = Workspace::of_manifest(runner::option(&arguments, "--manifest-path").map(Path::new))?;
    if let Some(target_dir) = runner::option(&arguments, "--target-dir") {
        workspace.target_dir = std::path::absolute(target_dir)?;
    }
    for package in workspace.healing_packages() {
        Config::load(&package.dir)?;
    }
    let folder = run::new_run(&workspace.heal_dir())?;
    let mut environment = vec![(RUN_DIR_VAR, folder.as_os_str())];
    environment.extend(args.refresh.then_some(("HEAL_RECORD", OsStr::new("all"))));

    let results = args.runner.run(&workspace, &arguments, &environment);
    if !results.as_ref().is_ok_and(|results| results.built) && fs::remove_dir(&folder).is_ok() {
        return results.map(|results| if results.passed { Exit::Success } else { Exit::BuildFailed });
    }
    let results = results?;
    let complete = results.passed && !results.ignored_some && runner::selects_everything(&workspace, &arguments);
    let verdicts = Verdicts { passed: results.passed, complete, tests: results.verdicts };
    verdicts.write(&folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    judge_last_misses(&workspace, &verdicts.tests);

    let run = Run::read(&[folder], &workspace.root)?;
    let report = Report::new(workspace, run);
    // The verdict must not be lost to a closed pipe.
    let _ = terminal::print(&format!(
        "\n{}{}",
        text::render(&report, terminal::has_colour()),
        github::annotations(&report)
    ));
    if !results.passed {
        return Ok(Exit::TestsFailed);
    }
    if args.deny_heals && report.run.misses.iter().any(|miss| miss.confirmation.is_some()) {
        eprintln!("error: a lookup healed, and --deny-heals is set. Patch it with `cargo heal review`.");
        return Ok(Exit::HealsDenied);
    }
    Ok(Exit::Success)
}
