//! `cargo heal review`

use std::io::{self, BufRead, IsTerminal};

use anyhow::{Context, Result, bail};
use healing_locator::__tool::{cache::Cache, store::Review};
use healing_locator_engine::locator::Locator;

use super::last_run::RunChoice;
use crate::{
    apply::{self, Accepted},
    exit::Exit,
    patch::{Patch, Tracer},
    report::{Entry, Report, describe_candidate, text},
    terminal::{self, print, printable},
};

const NO_KEYS: &str = "review takes one key for each suggestion, and there is no terminal to read it from. \
Use `cargo heal patch` to see the edits and `cargo heal apply` to make them.";

/// Shows each suggestion with its evidence, to accept, reject or skip with one key
#[derive(clap::Args)]
#[command(after_help = "\
Keys:
  a    accept: patch the source
  r    reject: never make this heal again
  s    skip
  A    accept this and all later suggestions
  1-9  pick a candidate, after a decline in doubt
  q    quit, keeping the decisions so far

Examples:
  cargo heal review
  cargo heal review --merge downloaded-shards")]
pub struct Args {
    #[command(flatten)]
    run: RunChoice,
}

#[derive(Default)]
struct Session<'a> {
    /// With the index of each one's candidate.
    accepted: Vec<(Accepted<'a>, usize)>,
    rejected: usize,
    accepts_all: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let report = args.run.report_and_warn()?;
    let is_open =
        |entry: &&Entry| matches!(entry.patch, Patch::Ready(_) | Patch::Manual(_)) || !entry.choices().is_empty();
    let open: Vec<_> = report.entries.iter().filter(is_open).collect();
    if open.is_empty() {
        print("Nothing to review.\n")?;
        return Ok(Exit::Success);
    }
    let mut session = Session::default();
    for (index, entry) in open.iter().enumerate() {
        if session.accepts_all {
            session.accept(entry);
            continue;
        }
        print(&format!(
            "\n[{}/{}] {}\n",
            index + 1,
            open.len(),
            text::render_entry(&report, entry, terminal::has_colour())
        ))?;
        if !session.ask(&report, entry, index == 0)? {
            break;
        }
    }
    let (accepted, chosen): (Vec<_>, Vec<_>) = session.accepted.into_iter().unzip();
    print("\n")?;
    apply::apply(&report, &accepted)?;
    for (one, chosen) in accepted.iter().zip(chosen) {
        remember(&report, one.entry, one.locator, chosen, true)?;
    }
    let (accepted, rejected) = (accepted.len(), session.rejected);
    print(&format!("{accepted} accepted, {rejected} rejected, {} left.\n", open.len() - accepted - rejected))?;
    Ok(Exit::Success)
}

impl<'a> Session<'a> {
    /// Takes keys until one decides the entry. False to quit.
    fn ask(&mut self, report: &'a Report, entry: &'a Entry, is_first: bool) -> Result<bool> {
        let choices = entry.choices();
        for (number, (_, candidate, locator)) in choices.iter().enumerate() {
            print(&(printable(&format!("  {}) {}: {locator}", number + 1, describe_candidate(candidate))) + "\n"))?;
        }
        let keys = match entry.patch {
            Patch::Ready(_) => "[a]ccept  [r]eject".into(),
            Patch::Manual(_) => "[r]eject".into(),
            _ => format!("[1-{}] pick", choices.len()),
        };
        loop {
            print(&format!("{keys}  [s]kip  accept [A]ll  [q]uit > "))?;
            let key = match read_key()? {
                None if is_first => bail!(NO_KEYS),
                key => key.unwrap_or('q'),
            };
            print(&(printable(&key.to_string()) + "\n"))?;
            let picked = key.to_digit(10).and_then(|number| choices.get((number as usize).checked_sub(1)?));
            match (key, entry.new_locator(), picked) {
                ('q', ..) => return Ok(false),
                ('s', ..) => {}
                ('a', ..) if !entry.patch.edits().is_empty() => self.accept(entry),
                ('A', ..) => {
                    self.accepts_all = true;
                    self.accept(entry);
                }
                ('r', Some(locator), _) => {
                    remember(report, entry, locator, 0, false)?;
                    self.rejected += 1;
                }
                (.., Some(&(chosen, _, locator))) => {
                    match Tracer::new(&report.workspace, &report.source, &report.run).plan(&entry.misses, locator) {
                        Patch::Ready(edits) => self.accepted.push((Accepted { entry, locator, edits }, chosen)),
                        Patch::Manual(reason) => print(&(printable(&format!("Edit it by hand: {reason}")) + "\n"))?,
                        _ => print("The source has this locator already.\n")?,
                    }
                }
                _ => continue,
            }
            return Ok(true);
        }
    }

    fn accept(&mut self, entry: &'a Entry) {
        self.accepted.extend(Accepted::of(entry).map(|accepted| (accepted, 0)));
    }
}

/// One key from the terminal, or the next character of piped input. `None` when that has ended.
fn read_key() -> Result<Option<char>> {
    let screen = [console::Term::stdout(), console::Term::stderr()].into_iter().find(console::Term::is_term);
    if let Some(screen) = screen.filter(|_| io::stdin().is_terminal()) {
        return Ok(Some(match screen.read_key_raw().context("cannot read a key")? {
            console::Key::Char('\u{4}') | console::Key::CtrlC | console::Key::Escape => 'q',
            console::Key::Char(key) => key,
            _ => '?',
        }));
    }
    let mut input = io::stdin().lock();
    while let Some(&byte) = input.fill_buf()?.first() {
        input.consume(1);
        if byte.is_ascii_graphic() {
            return Ok(Some(byte.into()));
        }
    }
    Ok(None)
}

/// Saves a decision in the store of each package whose tests met the locator.
fn remember(report: &Report, entry: &Entry, locator: &Locator, chosen: usize, accepted: bool) -> Result<()> {
    let mut saved = std::collections::HashSet::new();
    for miss in entry.misses.iter().filter(|miss| accepted || miss.new_locator().is_some()) {
        let (attempt, name) = (&miss.attempt, &miss.test.package);
        // A pick was made among the first miss's candidates.
        let evidence = if miss.new_locator().is_some() { &attempt.evidence } else { entry.evidence() };
        let suggested = miss.new_locator().unwrap_or(locator);
        if !saved.insert((name, &attempt.lookup, suggested)) {
            continue;
        }
        let package =
            report.workspace.package(name).with_context(|| format!("this workspace has no package {name:?}"))?;
        let offered =
            evidence.candidates.iter().enumerate().filter(|(i, other)| *i == chosen || other.taken_by.is_none());
        package.store().save_review(&Review {
            lookup: attempt.lookup.clone(),
            suggested: suggested.clone(),
            accepted,
            intent: attempt.intent.clone(),
            old: evidence.old.clone(),
            chosen: offered.clone().take_while(|(index, _)| *index < chosen).count(),
            candidates: offered.map(|(_, candidate)| candidate.element.clone()).collect(),
        })?;
        Cache::at(&report.workspace.heal_dir()).evict(&attempt.lookup);
    }
    Ok(())
}
