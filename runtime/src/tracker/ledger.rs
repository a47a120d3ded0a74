//! Counts a test's lookups into occurrences, and decides which of them to record.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Duration, Instant},
};

use crate::{
    config::Recording,
    process::Process,
    store::{Fault, LookupId, Occurrence, TestId},
};

/// The most occurrences of one lookup that a test records.
const MOST_TIMES: u32 = 8;
/// The most values of one built locator that a test records.
const MOST_VALUES: usize = 32;
/// The most built or passed-in locators of one function that a test records.
const MOST_IN_FUNCTION: usize = 256;
/// Misses further apart than this belong to different rounds of polling.
const POLLING_GAP: Duration = Duration::from_secs(5);

/// One lookup at its place in a test.
#[derive(Clone)]
pub(crate) struct Turn {
    /// Its identity and place, with nothing found yet.
    pub blank: Occurrence,
    /// What the store holds for this place, from another browser if none from this one.
    pub stored: Option<Occurrence>,
}

impl Turn {
    /// What the store holds for this place in this browser.
    fn own(&self) -> Option<&Occurrence> {
        self.stored.as_ref().filter(|stored| stored.browser == self.blank.browser)
    }
}

#[derive(Default)]
struct Seen {
    hits: u32,
    /// The lookup's [`LookupId::mark`], once it has had a hit.
    mark: Option<String>,
    last_element: Option<String>,
    /// The first and the latest miss of this round of polling.
    missing: Option<(Instant, Instant)>,
}

#[derive(Default)]
pub(crate) struct Ledger {
    /// The occurrences that the store held when the test started.
    earlier: BTreeMap<LookupId, Vec<Occurrence>>,
    /// Those that this run has added or replaced.
    added: BTreeMap<LookupId, Vec<Occurrence>>,
    seen: BTreeMap<LookupId, Seen>,
    previous: Option<String>,
    /// Why the test's file cannot be read, and whether recording anew may replace it.
    pub fault: Option<(String, bool)>,
}

impl Ledger {
    pub fn load(process: &Process, test: &TestId) -> Self {
        let mut ledger = Self::default();
        let refresh = process.recording() == Recording::All;
        match process.store.occurrences(test) {
            Ok(occurrences) => {
                let screens: BTreeSet<_> = occurrences.iter().filter_map(|o| Some(&o.found.as_ref()?.screen)).collect();
                let damaged = screens.into_iter().filter_map(|id| process.store.glance_at_screen(id).err());
                damaged.filter(|_| !refresh).for_each(|error| process.log.warn(error));
                for occurrence in occurrences {
                    ledger.earlier.entry(occurrence.lookup.clone()).or_default().push(occurrence);
                }
            }
            Err(error) => {
                let replaceable = !matches!(error.fault, Fault::Newer(_));
                if !(refresh && replaceable) {
                    process.log.warn(&error);
                }
                ledger.fault = Some((error.to_string(), replaceable));
            }
        }
        ledger
    }

    /// The place that this lookup takes if it finds something new.
    pub fn turn(&self, lookup: LookupId, browser: &str) -> Turn {
        let nth = self.seen.get(&lookup).map_or(0, |seen| seen.hits) + 1;
        let at_place: Vec<_> = self.of(&lookup).filter(|occurrence| occurrence.nth == nth).collect();
        let stored = at_place.iter().find(|occurrence| occurrence.browser == browser).or(at_place.first());
        let stored = stored.map(|&occurrence| occurrence.clone());
        let (browser, after) = (browser.to_owned(), self.previous.clone());
        let blank =
            Occurrence { lookup, nth, browser, after, family: None, missed: false, uncaptured: false, found: None };
        Turn { blank, stored }
    }

    /// Counts a success. Returns false where it only found the same element again, as polling does.
    pub fn hit(&mut self, turn: &Turn, element: Option<String>) -> bool {
        let lookup = &turn.blank.lookup;
        let seen = match self.seen.get_mut(lookup) {
            Some(seen) => seen,
            None => self.seen.entry(lookup.clone()).or_default(),
        };
        seen.mark.get_or_insert_with(|| lookup.mark());
        let repeat = element.is_some() && seen.last_element == element && self.previous == seen.mark;
        (seen.hits, seen.last_element, seen.missing) = (seen.hits + u32::from(!repeat), element, None);
        self.previous.clone_from(&seen.mark);
        !repeat
    }

    /// Counts the miss of a call made at `called`, and says for how long the lookup has kept missing.
    pub fn miss(&mut self, lookup: &LookupId, called: Instant) -> Duration {
        let now = Instant::now();
        let missing = &mut self.seen.entry(lookup.clone()).or_default().missing;
        let first = missing.filter(|(_, latest)| called - *latest < POLLING_GAP).map_or(called, |(first, _)| first);
        *missing = Some((first, now));
        now - first
    }

    /// Whether the test's own locator worked earlier in this very run, and was recorded then.
    pub fn is_being_recorded(&self, lookup: &LookupId) -> bool {
        !self.earlier.contains_key(lookup) && self.of(lookup).any(|occurrence| occurrence.found.is_some())
    }

    /// Whether the turn is one of the first few of its lookup, and is not yet recorded or is to be recorded anew.
    pub fn is_open(&self, turn: &Turn, recording: Recording) -> bool {
        turn.blank.nth <= MOST_TIMES
            && match recording {
                Recording::None => false,
                Recording::New => {
                    self.fault.is_none() && turn.own().is_none_or(|own| own.found.is_none() && !own.uncaptured)
                }
                Recording::All => self.fault.as_ref().is_none_or(|(_, replaceable)| *replaceable),
            }
    }

    /// Whether this turn should be recorded. A second run of an unchanged test records nothing.
    pub fn wants(&self, turn: &Turn, recording: Recording) -> bool {
        let new = &turn.blank;
        if !self.is_open(turn, recording) {
            return false;
        }
        if turn.own().is_some() {
            return true;
        }
        let earlier =
            || self.earlier.values().flatten().filter(|old| old.browser == new.browser && recording == Recording::New);
        // A loop that happens to go round once more than it did before adds nothing.
        let same_step = |old: &Occurrence| {
            old.lookup == new.lookup && (old.after == new.after || new.after == Some(new.lookup.mark()))
        };
        if earlier().any(same_step) {
            return false;
        }
        if new.family.is_none() || self.of(&new.lookup).next().is_some() {
            return true;
        }
        let is_kin = |old: &Occurrence| old.family == new.family && old.lookup.function == new.lookup.function;
        let never_recurs = earlier().any(|old| is_kin(old) && !self.seen.contains_key(&old.lookup));
        let kept = self.added.values().flatten().chain(earlier()).filter(|old| old.nth == 1 && old.family.is_some());
        let in_function: Vec<_> = kept.filter(|old| old.lookup.function == new.lookup.function).collect();
        !never_recurs
            && in_function.len() < MOST_IN_FUNCTION
            && in_function.iter().filter(|old| is_kin(old)).count() < MOST_VALUES
    }

    pub fn note(&mut self, occurrence: Occurrence) {
        self.fault = None;
        let added = self.added.entry(occurrence.lookup.clone()).or_default();
        added.retain(|old| old.key() != occurrence.key());
        added.push(occurrence);
    }

    /// The lookup's occurrences in this test, the newly recorded first.
    pub fn of<'a>(&'a self, lookup: &LookupId) -> impl Iterator<Item = &'a Occurrence> + use<'a> {
        [self.added.get(lookup), self.earlier.get(lookup)].into_iter().flatten().flatten()
    }

    /// Every occurrence that the store held when the test started.
    pub fn earlier(&self) -> impl Iterator<Item = &Occurrence> {
        self.earlier.values().flatten()
    }

    /// Whether this run got as far as the occurrence.
    pub fn reached(&self, occurrence: &Occurrence) -> bool {
        let reached = |seen: &Seen| occurrence.nth <= seen.hits + u32::from(seen.missing.is_some());
        self.seen.get(&occurrence.lookup).is_some_and(reached)
    }
}
