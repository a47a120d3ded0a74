//! Records one occurrence, at a cost that does not grow with the number that its test has.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Seek, SeekFrom, Write},
    path::Path,
    time::SystemTime,
};

use super::{
    Baseline, Fault, Occurrence, Recorded, Store, StoreError, TestId,
    occurrence::OwnedKey,
    place::Shelf,
    test_files::{END, file_text, latest},
    unchanged::is_unchanged,
};

/// A file up to this many bytes is written whole, and so stays in order. A longer one gains a line at its end.
const SHORT_FILE: u64 = 16_000;

/// The most screens on which one occurrence is recorded to have missed.
pub(crate) const MOST_ABSENCES: usize = 8;

/// A test's file as this process last saw it.
#[derive(Debug)]
pub struct TestFile {
    test: TestId,
    lines: BTreeMap<OwnedKey, Line>,
    /// Its length and time, which change when another process writes it: the same test in another browser, say.
    stamp: Option<(u64, SystemTime)>,
    /// Whether this process wrote it last, so that it ends as we end it.
    is_ours: bool,
    shelf: Shelf,
}

#[derive(Debug)]
struct Line {
    occurrence: Occurrence,
    json: String,
    /// The baseline that this refresh replaces, to go back to if the test fails.
    replaces: Option<String>,
}

impl TestFile {
    /// Nothing is read until something is recorded.
    pub fn of(test: TestId) -> Self {
        Self { test, lines: BTreeMap::new(), stamp: None, is_ours: false, shelf: Shelf::default() }
    }

    fn load(&mut self, lines: Vec<Occurrence>) {
        let (held, replaced) = latest(lines);
        let line = |occurrence: Occurrence| Line { json: occurrence.to_line(), occurrence, replaces: None };
        self.lines = held.into_iter().map(|occurrence| (occurrence.owned_key(), line(occurrence))).collect();
        for former in replaced.iter().filter(|former| former.screens().next().is_some()) {
            self.lines.entry(former.owned_key()).and_modify(|line| line.replaces = Some(former.to_line()));
        }
        self.is_ours = false;
    }

    fn to_text(&self) -> String {
        let lines = self.lines.values().flat_map(|line| line.replaces.iter().chain([&line.json]));
        file_text(&self.test, lines.map(String::as_str))
    }
}

impl Store {
    /// Adds or replaces an occurrence, pointing it at `capture` if there is one, and returns it as stored.
    ///
    /// With `refresh`, a baseline stays where only data has changed, and a damaged file is started again; one in a
    /// newer format never is.
    pub fn record(
        &self,
        file: &mut TestFile,
        occurrence: Occurrence,
        capture: Option<&Baseline>,
        refresh: bool,
    ) -> Result<Occurrence, StoreError> {
        self.write_line(file, occurrence, refresh, |occurrence, former, shelf| {
            let found = former.and_then(|former| former.found.as_ref());
            if let Some(capture) = capture {
                occurrence.found = Some(self.keep_or_place(found, capture, shelf)?);
            }
            // Whether polling misses at first is chance, which must not change the file.
            let is_as_it_was = found.is_some() && occurrence.found.as_ref() == found;
            if let Some(former) = former.filter(|it| !it.absent.is_empty() && (occurrence.missed || is_as_it_was)) {
                (occurrence.missed, occurrence.absent) = (true, former.absent.clone());
            }
            Ok(())
        })
    }

    /// Notes the screens on which an occurrence has missed in this run: beside those that it has or, with `refresh`,
    /// in their place. What it has found stays.
    pub(crate) fn record_absence(
        &self,
        file: &mut TestFile,
        occurrence: Occurrence,
        captures: &[&Baseline],
        refresh: bool,
    ) -> Result<Occurrence, StoreError> {
        self.write_line(file, occurrence, refresh, |occurrence, former, shelf| {
            if let Some(former) = former {
                *occurrence = Occurrence { missed: true, unjudged: occurrence.unjudged, ..former.clone() };
            }
            let absent = &mut occurrence.absent;
            for (index, capture) in captures.iter().enumerate() {
                if absent.iter().any(|known| self.is_kept(known, capture)) {
                    continue;
                }
                if refresh {
                    absent.truncate(index);
                }
                if absent.len() < MOST_ABSENCES {
                    absent.push(Recorded { element: None, ..self.place(capture, None, shelf)? });
                }
            }
            Ok(())
        })
    }

    fn is_kept(&self, former: &Recorded, capture: &Baseline) -> bool {
        self.baseline(former).is_ok_and(|old| is_unchanged(&old, capture))
    }

    fn keep_or_place(
        &self,
        former: Option<&Recorded>,
        capture: &Baseline,
        shelf: &mut Shelf,
    ) -> Result<Recorded, StoreError> {
        match former {
            Some(former) if self.is_kept(former, capture) => Ok(former.clone()),
            _ => self.place(capture, former.map(|former| former.screen.as_str()), shelf),
        }
    }

    /// `complete` is given the line that the file has for the occurrence.
    fn write_line(
        &self,
        file: &mut TestFile,
        mut occurrence: Occurrence,
        refresh: bool,
        complete: impl FnOnce(&mut Occurrence, Option<&Occurrence>, &mut Shelf) -> Result<(), StoreError>,
    ) -> Result<Occurrence, StoreError> {
        let _lock = self.lock()?;
        let path = self.test_path(&file.test);
        let stamp = stamp_of(&path);
        if file.stamp.take().is_none_or(|known| Some(known) != stamp) {
            file.load(match self.lines(&file.test) {
                Err(StoreError { fault: Fault::Conflicted | Fault::Damaged(_) | Fault::Unreadable(_), .. })
                    if refresh =>
                {
                    Vec::new()
                }
                read => read?,
            });
        }
        let place = occurrence.owned_key();
        let former = file.lines.get(&place);
        complete(&mut occurrence, former.map(|line| &line.occurrence), &mut file.shelf)?;
        if former.is_some_and(|line| line.occurrence == occurrence) {
            file.stamp = stamp;
            return Ok(occurrence);
        }
        let replaced = former.filter(|line| refresh && line.occurrence.screens().next().is_some());
        let replaces = replaced.map(|line| line.replaces.as_ref().unwrap_or(&line.json).clone());
        let json = occurrence.to_line();
        file.lines.insert(place, Line { occurrence: occurrence.clone(), json: json.clone(), replaces });
        if file.is_ours && stamp.is_some_and(|(length, _)| length > SHORT_FILE) {
            append(&path, &json).map_err(|error| self.unwritable(error))?;
        } else {
            self.write(&path, &file.to_text())?;
        }
        (file.stamp, file.is_ours) = (stamp_of(&path), true);
        Ok(occurrence)
    }
}

fn stamp_of(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Adds a line in one write, and takes it back if the disk had no room for all of it.
fn append(path: &Path, line: &str) -> io::Result<()> {
    let mut file = fs::OpenOptions::new().write(true).open(path)?;
    let at = file.seek(SeekFrom::End(-(END.len() as i64)))?;
    let ending = format!(",\n{line}{END}");
    let written = file.write(ending.as_bytes());
    if written.as_ref().is_ok_and(|&count| count == ending.len()) {
        return Ok(());
    }
    file.set_len(at)?;
    file.seek(SeekFrom::Start(at))?;
    file.write_all(END.as_bytes())?;
    written.and(Err(io::ErrorKind::StorageFull.into()))
}
