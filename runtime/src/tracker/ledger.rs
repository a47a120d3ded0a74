//! Counts a test's lookups into occurrences, and decides which of them to record.

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{Key, Turn, tally::Tallies};
use crate::{
    config::Recording,
    process::Process,
    site::Site,
    store::{Fault, Occurrence, TestId},
};

/// The most occurrences of one lookup that a test records.
const MOST_TIMES: u32 = 8;
/// The most values of one built locator that a test records.
const MOST_VALUES: usize = 32;
/// The most built or passed-in locators of one function that a test records.
const MOST_IN_FUNCTION: usize = 256;
/// Misses further apart than this belong to different rounds of polling.
const POLLING_GAP: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Ledger {
    pub tallies: Tallies,
    /// The lookup that succeeded last.
    previous: Option<Key>,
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
                    let key = ledger.tallies.of_id(&occurrence.lookup);
                    ledger.tallies[key].earlier.push(Arc::new(occurrence));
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
    pub fn turn(&self, key: Key, site: &'static Site, browser: &Arc<str>) -> Turn {
        let tally = &self.tallies[key];
        let nth = tally.hits + 1;
        let mut stored: Option<&Arc<Occurrence>> = None;
        for occurrences in [&tally.added, &tally.earlier] {
            for occurrence in occurrences {
                let is_own = |occurrence: &Occurrence| *occurrence.browser == **browser;
                if occurrence.nth == nth && stored.is_none_or(|other| !is_own(other) && is_own(occurrence)) {
                    stored = Some(occurrence);
                }
            }
        }
        let previous = self.previous.map(|previous| self.tallies[previous].id.clone());
        Turn { key, site, id: tally.id.clone(), nth, browser: browser.clone(), previous, stored: stored.cloned() }
    }

    /// Counts a success. Returns false where it only found the same element again, as polling does.
    pub fn hit(&mut self, turn: &Turn, element: Option<String>) -> bool {
        let previous = self.previous.replace(turn.key);
        let repeat = element.is_some()
            && self.tallies[turn.key].last_element == element
            && previous.is_some_and(|previous| self.tallies[previous].id.locator.value == turn.id.locator.value);
        let tally = &mut self.tallies[turn.key];
        (tally.hits, tally.last_element, tally.missing) = (tally.hits + u32::from(!repeat), element, None);
        !repeat
    }

    /// Counts the miss of a call made at `called`, and says for how long the lookup has kept missing.
    pub fn miss(&mut self, key: Key, called: Instant) -> Duration {
        let now = Instant::now();
        let missing = &mut self.tallies[key].missing;
        let first = missing.filter(|(_, latest)| called - *latest < POLLING_GAP).map_or(called, |(first, _)| first);
        *missing = Some((first, now));
        now - first
    }

    /// Whether the test's own locator worked earlier in this very run, and was recorded then.
    pub fn is_being_recorded(&self, key: Key) -> bool {
        let tally = &self.tallies[key];
        tally.earlier.iter().all(|old| old.unjudged) && tally.added.iter().any(|new| new.found.is_some())
    }

    /// Whether this turn should be recorded. A second run of an unchanged test records nothing.
    pub fn wants(&self, turn: &Turn, recording: Recording) -> bool {
        if turn.nth > MOST_TIMES {
            return false;
        }
        match (recording, turn.own()) {
            (Recording::None, _) => false,
            (Recording::New, Some(own)) => own.found.is_none() && !own.uncaptured,
            (Recording::New, None) => {
                self.fault.is_none() && !self.repeats_a_step(turn) && self.has_room_for(turn, recording)
            }
            (Recording::All, own) => {
                self.fault.as_ref().is_none_or(|(_, replaceable)| *replaceable)
                    && (own.is_some() || self.has_room_for(turn, recording))
            }
        }
    }

    /// A loop that happens to go round once more than it did before adds nothing.
    fn repeats_a_step(&self, turn: &Turn) -> bool {
        let follows_itself = turn.previous.as_ref().is_some_and(|last| last.locator.value == turn.id.locator.value);
        let mut earlier = self.tallies[turn.key].earlier.iter().filter(|old| *old.browser == *turn.browser);
        earlier.any(|old| !old.unjudged && (follows_itself || old.after == turn.after()))
    }

    /// Whether a new value of a built locator is within the caps, and may be expected to recur.
    fn has_room_for(&self, turn: &Turn, recording: Recording) -> bool {
        if self.tallies[turn.key].occurrences().next().is_some() {
            return true;
        }
        let Some(family) = turn.family() else { return true };
        let (mut in_function, mut values) = (0, 0);
        for tally in self.tallies.iter().filter(|tally| tally.id.function == turn.id.function) {
            let counts = |old: &&Arc<Occurrence>| recording == Recording::New && *old.browser == *turn.browser;
            for old in tally.added.iter().chain(tally.earlier.iter().filter(counts)).filter(|old| !old.unjudged) {
                let is_kin = old.family.as_ref() == Some(&family);
                let has_not_recurred = tally.hits == 0 && tally.missing.is_none();
                if is_kin && has_not_recurred {
                    return false;
                }
                in_function += usize::from(old.nth == 1 && old.family.is_some());
                values += usize::from(old.nth == 1 && is_kin);
            }
        }
        in_function < MOST_IN_FUNCTION && values < MOST_VALUES
    }

    pub fn note(&mut self, occurrence: Occurrence) {
        self.fault = None;
        let key = self.tallies.of_id(&occurrence.lookup);
        let added = &mut self.tallies[key].added;
        added.retain(|old| old.key() != occurrence.key());
        added.push(Arc::new(occurrence));
    }

    /// Every occurrence that the store held when the test started.
    pub fn earlier(&self) -> impl Iterator<Item = &Occurrence> {
        self.tallies.iter().flat_map(|tally| &tally.earlier).map(|occurrence| &**occurrence)
    }

    /// Whether this run got as far as the occurrence.
    pub fn reached(&self, occurrence: &Occurrence) -> bool {
        let tally = self.tallies.find(&occurrence.lookup).map(|key| &self.tallies[key]);
        tally.is_some_and(|tally| occurrence.nth <= tally.hits + u32::from(tally.missing.is_some()))
    }
}
