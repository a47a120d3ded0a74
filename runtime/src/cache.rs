//! Heals that later tests, processes and runs may use again, once they have checked them.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};

use healing_locator_engine::locator::Locator;
use serde::{Deserialize, Serialize};

use crate::{
    files::{entries, write_atomically},
    log::Evidence,
    store::LookupId,
};

const VERSION: u32 = 1;
/// One lookup can heal on many screens. Past this many, the oldest makes room.
const MOST_ENTRIES: usize = 32;

/// The heal cache: a folder for each broken lookup, with a file for each heal.
#[derive(Debug)]
pub struct Cache {
    dir: PathBuf,
    /// Whether it held anything when it was opened, or has been given something since.
    in_use: AtomicBool,
}

/// One heal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    version: u32,
    /// A digest of the baseline, the intent and the settings that the heal was made under.
    pub grounds: String,
    pub locator: Locator,
    /// What the page's inspection gave for the healed element.
    pub identity: u32,
    pub evidence: Evidence,
}

impl Entry {
    pub fn new(grounds: String, locator: Locator, identity: u32, evidence: Evidence) -> Self {
        Self { version: VERSION, grounds, locator, identity, evidence }
    }

    fn name(&self) -> String {
        format!("{}-{}.json", self.grounds, self.identity)
    }

    fn attachments(&self) -> impl Iterator<Item = &str> {
        let capture = self.evidence.capture.iter().map(|capture| capture.file.as_str());
        capture.chain(self.evidence.screenshot.iter().map(|screenshot| screenshot.file.as_str()))
    }
}

impl Cache {
    /// The cache within a [`heal_dir`](crate::log::heal_dir).
    pub fn at(heal_dir: &Path) -> Self {
        let dir = heal_dir.join("cache");
        Self { in_use: dir.exists().into(), dir }
    }

    /// Forgets every heal of the lookup.
    pub fn evict(&self, lookup: &LookupId) {
        let _ = fs::remove_dir_all(self.dir_of(lookup));
    }

    /// Forgets the lookup's heals from one baseline screen: it may still be broken on others.
    pub(crate) fn evict_for_screen(&self, lookup: &LookupId, screen: Option<&str>) {
        // Every passing lookup comes here, and mostly nothing is cached at all.
        if !self.in_use.load(Ordering::Relaxed) {
            return;
        }
        for entry in self.entries(lookup) {
            let own = entry.evidence.baseline_screen.as_deref();
            if screen.is_none() || own.is_none() || own == screen {
                self.remove(lookup, &entry);
            }
        }
    }

    /// The lookup's heals. What cannot be read is no heal.
    pub(crate) fn entries(&self, lookup: &LookupId) -> Vec<Entry> {
        let files =
            entries(&self.dir_of(lookup)).into_iter().filter(|path| path.extension().is_some_and(|e| e == "json"));
        let read = |path: PathBuf| serde_json::from_str::<Entry>(&fs::read_to_string(path).ok()?).ok();
        files.filter_map(read).filter(|entry| entry.version == VERSION).collect()
    }

    /// Keeps a heal with its files from `run_dir`. A cache that cannot be written only costs time.
    pub(crate) fn insert(&self, lookup: &LookupId, entry: &Entry, run_dir: &Path) {
        self.in_use.store(true, Ordering::Relaxed);
        let dir = self.dir_of(lookup);
        let mut kept = self.entries(lookup);
        kept.sort_by_cached_key(|old| fs::metadata(dir.join(old.name())).and_then(|file| file.modified()).ok());
        let excess = (kept.len() + 1).saturating_sub(MOST_ENTRIES);
        for (_, old) in kept.iter().enumerate().filter(|(age, old)| *age < excess || old.name() == entry.name()) {
            self.remove(lookup, old);
        }
        let _ = fs::create_dir_all(&dir);
        share_attachments(entry, run_dir, &dir);
        if let Ok(json) = serde_json::to_vec(entry) {
            let _ = write_atomically(&dir.join(entry.name()), &json);
        }
    }

    /// Gives a run the screenshot and screen of a heal that it takes from here.
    pub(crate) fn lend(&self, lookup: &LookupId, entry: &Entry, run_dir: &Path) {
        share_attachments(entry, &self.dir_of(lookup), run_dir);
    }

    fn remove(&self, lookup: &LookupId, entry: &Entry) {
        let dir = self.dir_of(lookup);
        for name in entry.attachments().chain([entry.name().as_str()]).filter_map(|name| Path::new(name).file_name()) {
            let _ = fs::remove_file(dir.join(name));
        }
        let _ = fs::remove_dir(dir).and_then(|()| fs::remove_dir(&self.dir));
    }

    fn dir_of(&self, lookup: &LookupId) -> PathBuf {
        self.dir.join(lookup.digest())
    }
}

fn share_attachments(entry: &Entry, from: &Path, to: &Path) {
    for name in entry.attachments().filter_map(|name| Path::new(name).file_name()) {
        let (source, target) = (from.join(name), to.join(name));
        if !target.exists() && fs::hard_link(&source, &target).is_err() {
            let _ = fs::copy(source, target);
        }
    }
}
