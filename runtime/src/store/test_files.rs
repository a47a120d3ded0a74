//! The files under `tests/`: one for each test.

use std::{fs, path::PathBuf};

use healing_locator_engine::digest;
use serde::Deserialize;
use serde_json::json;

use super::{
    Baseline, FORMAT_VERSION, Fault, Occurrence, Store, StoreError, TESTS, TestBaselines, TestId, files_in, read,
    read_json,
};
use crate::files::entries;

const LONGEST_NAME: usize = 80;

#[derive(Deserialize)]
struct Contents {
    binary: String,
    test: String,
    occurrences: Vec<Occurrence>,
}

/// A test's file as it was last written, so that recording one more occurrence need not parse or
/// serialise the others again.
#[derive(Debug)]
pub struct TestFile {
    test: TestId,
    /// In the file's order, each with its line.
    lines: Vec<(Occurrence, String)>,
    text: Option<String>,
}

impl TestFile {
    /// Nothing is read until something is recorded.
    pub fn of(test: TestId) -> Self {
        Self { test, lines: Vec::new(), text: None }
    }

    fn holding(test: TestId, mut occurrences: Vec<Occurrence>) -> Self {
        occurrences.sort_by(|a, b| a.key().cmp(&b.key()));
        occurrences.dedup_by(|a, b| a.key() == b.key());
        Self { test, lines: occurrences.into_iter().map(with_line).collect(), text: None }
    }

    /// Puts the occurrence in its place, and returns the one that was there.
    fn insert(&mut self, occurrence: Occurrence) -> Option<Occurrence> {
        match self.lines.binary_search_by(|(old, _)| old.key().cmp(&occurrence.key())) {
            Ok(at) => Some(std::mem::replace(&mut self.lines[at], with_line(occurrence)).0),
            Err(at) => {
                self.lines.insert(at, with_line(occurrence));
                None
            }
        }
    }

    fn to_text(&self) -> String {
        let lines: Vec<_> = self.lines.iter().map(|(_, line)| line.as_str()).collect();
        let (binary, name, lines) = (json!(self.test.binary), json!(self.test.name), lines.join(",\n"));
        format!("{{\"version\":{FORMAT_VERSION},\"binary\":{binary},\"test\":{name},\"occurrences\":[\n{lines}\n]}}\n")
    }
}

fn with_line(occurrence: Occurrence) -> (Occurrence, String) {
    let line = serde_json::to_string(&occurrence).unwrap_or_default();
    (occurrence, line)
}

impl Store {
    /// Every test's file, or why it cannot be read.
    pub fn tests(&self) -> Vec<Result<TestBaselines, StoreError>> {
        let load = |path: PathBuf| {
            let file: Contents = read_json(&path)?;
            Ok(TestBaselines { test: TestId { binary: file.binary, name: file.test }, occurrences: file.occurrences })
        };
        self.test_paths().into_iter().map(load).collect()
    }

    /// The occurrences of one test. A test that was never recorded has none.
    pub(crate) fn occurrences(&self, test: &TestId) -> Result<Vec<Occurrence>, StoreError> {
        let path = self.test_path(test);
        if path.exists() { Ok(read_json::<Contents>(&path)?.occurrences) } else { Ok(Vec::new()) }
    }

    /// The occurrences, in every test, of lookups with this locator value.
    pub(crate) fn occurrences_of(&self, value: &str) -> Vec<Occurrence> {
        let quoted = json!(value).to_string();
        let mentions = |path: &PathBuf| read(path).is_ok_and(|text| text.contains(&quoted));
        let files = self.test_paths().into_iter().filter(mentions).filter_map(|path| read_json::<Contents>(&path).ok());
        files.flat_map(|file| file.occurrences).filter(|occurrence| occurrence.lookup.locator.value == value).collect()
    }

    /// Adds or replaces an occurrence, pointing it at `capture` if there is one, and returns it as stored.
    /// With `refresh`, a damaged file is started again; one in a newer format never is.
    pub fn record(
        &self,
        file: &mut TestFile,
        mut occurrence: Occurrence,
        capture: Option<&Baseline>,
        refresh: bool,
    ) -> Result<Occurrence, StoreError> {
        let _lock = self.lock()?;
        let path = self.test_path(&file.test);
        // Another process may be running the same test, in another browser say.
        let on_disk = read(&path).ok();
        if on_disk.is_none() || file.text.take() != on_disk {
            let occurrences = match self.occurrences(&file.test) {
                Err(StoreError { fault: Fault::Conflicted | Fault::Damaged(_) | Fault::Unreadable(_), .. })
                    if refresh =>
                {
                    Vec::new()
                }
                read => read?,
            };
            *file = TestFile::holding(file.test.clone(), occurrences);
        }
        if let Some(capture) = capture {
            occurrence.found = Some(self.place(capture)?);
        }
        let replaced = file.insert(occurrence.clone());
        if replaced.as_ref() == Some(&occurrence) {
            file.text = on_disk;
        } else {
            let text = file.to_text();
            self.write(&path, &text)?;
            file.text = Some(text);
            self.release_screens(replaced);
        }
        Ok(occurrence)
    }

    /// Drops the test's occurrences that `keep` refuses, and the screens that only they used.
    pub(crate) fn retain(&self, test: &TestId, keep: impl Fn(&Occurrence) -> bool) -> Result<(), StoreError> {
        let _lock = self.lock()?;
        let (kept, dropped): (Vec<_>, Vec<_>) = self.occurrences(test)?.into_iter().partition(keep);
        if !dropped.is_empty() {
            self.save_test(test, kept)?;
            self.release_screens(dropped);
        }
        Ok(())
    }

    /// Writes a test's file, an occurrence to a line. The caller holds the lock.
    pub(super) fn save_test(&self, test: &TestId, occurrences: Vec<Occurrence>) -> Result<(), StoreError> {
        let path = self.test_path(test);
        if occurrences.is_empty() {
            return fs::remove_file(&path).map_err(|error| self.unwritable(error));
        }
        self.write(&path, &TestFile::holding(test.clone(), occurrences).to_text())
    }

    /// Deletes the screens of these former occurrences that no test mentions. The caller holds the lock.
    pub(super) fn release_screens(&self, former: impl IntoIterator<Item = Occurrence>) {
        for recorded in former.into_iter().filter_map(|occurrence| occurrence.found) {
            if !self.is_in_use(&recorded.screen) {
                let _ = fs::remove_file(self.screen_path(&recorded.screen));
            }
        }
    }

    /// Goes by the text, so that a file with conflict markers keeps its screens. So does an unreadable one.
    pub(super) fn is_in_use(&self, screen: &str) -> bool {
        self.test_paths().iter().any(|path| read(path).map_or(true, |text| text.contains(screen)))
    }

    fn test_paths(&self) -> Vec<PathBuf> {
        entries(&self.dir.join(TESTS)).iter().flat_map(|binary| files_in(binary, "json")).collect()
    }

    fn test_path(&self, test: &TestId) -> PathBuf {
        self.dir.join(TESTS).join(file_name(&test.binary)).join(format!("{}.json", file_name(&test.name)))
    }
}

/// A name that is safe and distinct on every file system, those that ignore letter case included.
fn file_name(name: &str) -> String {
    let dotted = name.replace("::", ".");
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_' || c == '.';
    let reserved = matches!(dotted.split('.').next(), Some("" | "con" | "nul" | "aux" | "prn"));
    if dotted.chars().all(plain) && !name.contains('.') && !reserved && dotted.len() <= LONGEST_NAME {
        return dotted;
    }
    let start: String = dotted.to_lowercase().chars().filter(|&c| plain(c) && c != '.').take(LONGEST_NAME).collect();
    format!("{start}-{}", &digest(name)[..8])
}
