//! What the tests log under `cargo heal harden`.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result};
use healing_locator::__tool::{
    log::{self, CaptureFile, Position, Record},
    store::{Baseline, LookupId},
};
use healing_locator_engine::{
    intent::Action,
    locator::{Locator, Target, Use},
    screen::Screen,
};

use super::{TestId, folders, process::ProcessLog};

/// One lookup of a test, with healing off.
pub struct Sighting {
    pub test: TestId,
    pub site: Position,
    pub lookup: LookupId,
    pub nth: u32,
    pub found: bool,
    action: Action,
    /// Only a fragile locator has its screen.
    capture: Option<(Arc<Screen>, CaptureFile)>,
}

/// One call with a rewritten locator, and by their numbers the former ones that found the same or another element.
pub struct Comparison {
    pub test: TestId,
    pub same: Vec<usize>,
    pub other: Vec<usize>,
}

impl Sighting {
    /// Those of a run, each test's in their order.
    pub fn all_in(folder: &Path, root: &Path) -> Result<Vec<Self>> {
        let (mut screens, mut all) = (HashMap::new(), Vec::new());
        let mut with_screen = |capture: CaptureFile| {
            let read = || {
                let text = fs::read_to_string(folder.join(Path::new(&capture.file).file_name()?)).ok()?;
                Screen::from_text(&text).ok().map(Arc::new)
            };
            let screen: Arc<Screen> = screens.entry(capture.file.clone()).or_insert_with(read).clone()?;
            let fits = capture.nodes.iter().chain(&capture.scope).all(|&id| id < screen.nodes().len());
            fits.then_some((screen, capture))
        };
        for log in logs(folder, root)? {
            for record in &log.records {
                let Record::Sighted(sighting) = record else { continue };
                let log::Sighting { test, site, lookup, nth, action, found, capture } = (**sighting).clone();
                let (test, capture) = (log.test(&test), capture.and_then(&mut with_screen));
                all.push(Self { test, site, lookup, nth, found, action, capture });
            }
        }
        Ok(all)
    }

    pub fn locator(&self) -> &Locator {
        &self.lookup.locator
    }

    /// It wants on its screen what it found there, which may be nothing.
    pub fn usage(&self) -> Option<Use<'_>> {
        let (screen, capture) = self.capture.as_ref()?;
        let wanted = Target::within(screen, capture.scope, &capture.nodes);
        let (list, action) = (self.lookup.list, self.action);
        Some(Use { locator: self.locator(), wanted, baseline: Some(wanted), list, action })
    }

    /// Whether the other asks the same of the same screen.
    pub fn repeats(&self, other: &Self) -> bool {
        let gist = |it: &Self| (it.capture.as_ref().map(|(_, file)| file.clone()), it.action, it.lookup.list);
        gist(self) == gist(other)
    }

    pub fn baseline(&self) -> Option<Baseline> {
        let (screen, capture) = self.capture.as_ref().filter(|_| self.found)?;
        Some(Baseline { screen: Screen::clone(screen), nodes: capture.nodes.clone(), scope: capture.scope })
    }
}

impl Comparison {
    pub fn all_in(folder: &Path, root: &Path) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for log in logs(folder, root)? {
            for record in &log.records {
                if let Record::Compared { test, same, other } = record {
                    all.push(Self { test: log.test(test), same: same.clone(), other: other.clone() });
                }
            }
        }
        Ok(all)
    }
}

fn logs(folder: &Path, root: &Path) -> Result<Vec<ProcessLog>> {
    let files = folders::logs_in(folder).with_context(|| format!("cannot read the run {}", folder.display()))?;
    Ok(files.iter().filter_map(|file| ProcessLog::read(file, root, &mut BTreeSet::new())).collect())
}
