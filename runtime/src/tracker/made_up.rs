//! Tells a name that a test made up for one run from one that a person wrote, which recurs.

use std::{fs, path::PathBuf, sync::OnceLock};

use healing_locator_engine::{digest, screen::Screen};

use crate::{
    process::Process,
    store::{LookupId, Recorded, TestId},
};

/// The values that one test was taken to have made up, in its last run and in this one.
pub(super) struct MadeUp {
    process: &'static Process,
    file: PathBuf,
    last_run: OnceLock<String>,
    this_run: String,
}

impl MadeUp {
    pub fn of(process: &'static Process, test: &TestId) -> Self {
        let name = digest(&format!("{} {} {}", process.store.dir().display(), test.binary, test.name));
        let file = process.heal_dir.join("values").join(name);
        Self { process, file, last_run: OnceLock::new(), this_run: String::new() }
    }

    fn last_run(&self) -> &str {
        self.last_run.get_or_init(|| fs::read_to_string(&self.file).unwrap_or_default())
    }

    /// Whether `new` seems to hold another made-up name where `old` held one. `recorded` is what `old` found.
    pub fn replaces(&self, new: &LookupId, old: &LookupId, recorded: &Recorded) -> bool {
        let (gained, lost) = (own_words(new, old), own_words(old, new));
        if gained.is_empty() || lost.is_empty() || self.last_run().contains(&new.digest()) {
            return false;
        }
        let Ok(screen) = self.process.store.screen(&recorded.screen) else { return false };
        let is_generated = |word: &&str| {
            word.contains(char::is_numeric)
                || gained.iter().any(|other| other.len() == word.len())
                || shows(&screen, word)
        };
        let text = screen.to_text();
        lost.iter().any(is_generated) && gained.iter().any(|word| !words(&text).any(|known| known == *word))
    }

    /// Remembers the value, so that it is recorded if it comes again.
    pub fn note(&mut self, lookup: &LookupId) {
        self.last_run();
        self.this_run.push_str(&(lookup.digest() + "\n"));
        let _ = self.file.parent().map(fs::create_dir_all);
        let _ = fs::write(&self.file, &self.this_run);
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The words of one lookup that the other has not.
fn own_words<'a>(one: &'a LookupId, other: &'a LookupId) -> Vec<&'a str> {
    let all = |id: &'a LookupId| id.within.iter().chain([&id.locator]).flat_map(|locator| words(&locator.value));
    all(one).filter(|word| !all(other).any(|shared| shared == *word)).collect()
}

fn shows(screen: &Screen, word: &str) -> bool {
    screen.nodes().iter().any(|node| words(&node.text).any(|shown| shown == word))
}
