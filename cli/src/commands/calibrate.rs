//! `cargo heal calibrate`: measures the profiles on the user's own screens.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use healing_locator::__tool::store::Store;
use healing_locator_engine::{
    calibration::{Calibration, likely_targets},
    decision::Profile,
    screen::{NodeId, Screen},
    words::Vocabulary,
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{exit::Exit, saved_screen::Loader, workspace::Workspace};

/// More targets than this are sampled evenly.
const MOST_TARGETS: usize = 300;

const EXAMPLES: &str = "\
Examples:
  cargo heal calibrate                  on the elements that your tests look up
  cargo heal calibrate checkout.html    on every control of a saved screen";

/// Measure the three profiles on your own screens and recommend one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Saved screens (.screen, .html, .json or .xml) to use in place of the project's baselines
    screens: Vec<PathBuf>,
    /// Picks the changes
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

type Sample = (Screen, Vec<NodeId>);

pub fn run(args: Args) -> Result<Exit> {
    let mut loader = Loader::new()?;
    let samples = if args.screens.is_empty() {
        baselines()?
    } else {
        args.screens.iter().map(|path| saved(&mut loader, path)).collect::<Result<_>>()?
    };
    let all: Vec<_> =
        samples.iter().flat_map(|(screen, targets)| targets.iter().map(move |&id| (screen, id))).collect();
    let count = all.len().min(MOST_TARGETS);
    let vocabulary = Vocabulary::new(&loader.config.synonyms);
    let style = ProgressStyle::with_template("calibrating {bar:30} {pos}/{len} elements, {eta} left")?;
    let progress = ProgressBar::new(count as u64).with_style(style);
    let mut calibration = Calibration::default();
    for step in 0..count {
        let (screen, target) = all[step * all.len() / count];
        calibration.try_target(screen, target, &vocabulary, args.seed);
        progress.inc(1);
        if progress.is_hidden() && (step + 1) * 4 / count > step * 4 / count {
            eprintln!("calibrating: {}/{count} elements", step + 1);
        }
    }
    progress.finish_and_clear();
    let mut out = io::stdout().lock();
    let [outcomes, ..] = calibration.outcomes;
    writeln!(out, "screens: {}, elements: {count} of {}, seed: {}", samples.len(), all.len(), args.seed)?;
    writeln!(out, "{} changes left a successor (rename, rewording, shift, both)", outcomes.present)?;
    writeln!(out, "{} left none (removal, replacement)\n", outcomes.gone)?;
    print_table(&mut out, &calibration)?;
    let (profile, reason) = calibration.recommendation();
    writeln!(out, "\nrecommended: {}, because {reason}", profile.name())?;
    if profile != loader.config.profile {
        writeln!(out, "To use it, put `profile = {:?}` in heal.toml.", profile.name())?;
    }
    Ok(Exit::Success)
}

fn print_table(out: &mut impl Write, calibration: &Calibration) -> io::Result<()> {
    writeln!(out, "profile       precision   recall  false heals  for review")?;
    for (profile, outcomes) in Profile::ALL.iter().zip(&calibration.outcomes) {
        let shares = [outcomes.precision(), outcomes.recall(), outcomes.false_heal_rate(), outcomes.review_rate()];
        let [precision, recall, false_heals, review] =
            shares.map(|share| share.map_or("-".into(), |share| format!("{:.1}%", share * 100.0)));
        writeln!(out, "{:<13} {precision:>9} {recall:>8} {false_heals:>12} {review:>11}", profile.name())?;
    }
    Ok(())
}

fn saved(loader: &mut Loader, path: &Path) -> Result<Sample> {
    let screen = loader.load(path)?;
    let targets = likely_targets(&screen);
    if targets.is_empty() {
        bail!("{} shows no button, link or field to try changes on\nGive a screen that has controls.", path.display());
    }
    Ok((screen, targets))
}

/// Each element that a test of the workspace looks up, once.
fn baselines() -> Result<Vec<Sample>> {
    let (mut samples, mut seen) = (Vec::<(String, Sample)>::new(), BTreeSet::new());
    for package in Workspace::current()?.packages {
        let store = Store::at(&package.dir);
        let tests =
            store.tests().into_iter().filter_map(|test| test.map_err(|error| eprintln!("warning: {error}")).ok());
        for recorded in tests.flat_map(|test| test.occurrences).filter_map(|occurrence| occurrence.found) {
            let Some(&node) = recorded.nodes.first() else { continue };
            if !seen.insert((recorded.screen.clone(), node)) {
                continue;
            }
            if let Some((_, (screen, targets))) = samples.iter_mut().find(|(id, _)| *id == recorded.screen) {
                targets.extend(Some(node).filter(|&node| node < screen.nodes().len()));
                continue;
            }
            match store.baseline(&recorded) {
                Ok(baseline) => samples.push((recorded.screen, (baseline.screen, vec![node]))),
                Err(error) => eprintln!("warning: {error}"),
            }
        }
    }
    if samples.is_empty() {
        bail!("this workspace has no baselines\nRun its tests once to record them, or name a saved screen.");
    }
    Ok(samples.into_iter().map(|(_, sample)| sample).collect())
}
