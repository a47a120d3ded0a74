//! Counts a test's lookups into occurrences, and decides which of them to record.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    Key, Turn,
    made_up::MadeUp,
    tally::{Tallies, Tally},
};
use crate::{
    config::Recording,
    process::Process,
    site::Site,
    store::{Fault, Occurrence, Recorded, TestId},
};

/// The most occurrences of one lookup that a test records.
const MOST_TIMES: u32 = 8;
/// The most values of one built locator that a test records.
const MOST_VALUES: usize = 32;
/// The most built or passed-in locators of one function that a test records.
const MOST_IN_FUNCTION: usize = 256;
/// The most recorded values that a new one is compared with.
const MOST_COMPARED: usize = 8;
/// Misses further apart than this belong to different rounds of polling.
const POLLING_GAP: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Ledger {
    pub tallies: Tallies,
    /// The lookup that succeeded last.
    previous: Option<Key>,
    /// Why the test's file cannot be read, and whether recording anew may replace it.
    pub fault: Option<(String, bool)>,
    /// How many things the test has found anew or acted on.
    pub steps: u32,
    made_up: Option<MadeUp>,
}

impl Ledger {
    pub fn load(process: &'static Process, test: &TestId) -> Self {
        let mut ledger = Self { made_up: Some(MadeUp::of(process, test)), ..Self::default() };
        let refresh = process.recording() == Recording::All;
        match process.store.occurrences(test) {
            Ok(occurrences) => {
                let mut seen = HashSet::new();
                let screens = occurrences.iter().flat_map(Occurrence::screens).map(|recorded| recorded.screen.as_str());
                let damaged =
                    screens.filter(|id| seen.insert(*id)).filter_map(|id| process.store.glance_at_screen(id).err());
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
        let as_recorded = |key: Key| self.tallies[key].stands_for.unwrap_or(key);
        let previous = self.previous.map(|previous| self.tallies[as_recorded(previous)].id.clone());
        Turn { key, site, id: tally.id.clone(), nth, browser: browser.clone(), previous, stored: stored.cloned() }
    }

    /// Counts a success. Returns false where it only found the same element again, as polling does.
    pub fn hit(&mut self, turn: &Turn, element: Option<String>) -> bool {
        if let Some(recorded) = self.made_up_like(turn) {
            (self.tallies[turn.key].stands_for, self.tallies[recorded].is_stood_for) = (Some(recorded), true);
            if let Some(made_up) = self.made_up.as_mut().filter(|_| turn.nth == 1) {
                made_up.note(&turn.id);
            }
        }
        let repeat = self.is_repeat(turn, element.as_ref());
        self.previous = Some(turn.key);
        let tally = &mut self.tallies[turn.key];
        self.steps += u32::from(element.is_none() || tally.last_element != element);
        tally.missed_on.clear();
        (tally.hits, tally.last_element, tally.missing) = (tally.hits + u32::from(!repeat), element, None);
        !repeat
    }

    /// Whether finding this element would only be finding it again.
    pub fn is_repeat(&self, turn: &Turn, element: Option<&String>) -> bool {
        element.is_some()
            && self.tallies[turn.key].last_element.as_ref() == element
            && self.previous.is_some_and(|previous| self.tallies[previous].id.locator.value == turn.id.locator.value)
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
                    && (own.is_some() || (!self.is_further_round(turn) && self.has_room_for(turn, recording)))
            }
        }
    }

    /// Whether a miss at this turn should be recorded, or be given another screen.
    pub fn wants_miss(&self, turn: &Turn, recording: Recording) -> bool {
        match turn.own() {
            _ if recording == Recording::None => false,
            // A check may stand before the lookup that found it, as misses are not counted.
            Some(own) => {
                own.missed || (turn.site.optional && (recording == Recording::All || own.after != turn.after()))
            }
            None => turn.stored.as_ref().is_none_or(|stored| stored.missed) && self.wants(turn, recording),
        }
    }

    /// The screens on which the test missed this locator in earlier runs, those of this very place first.
    pub fn absences(&self, turn: &Turn) -> Vec<Recorded> {
        let namesakes = self.earlier().filter(|old| old.lookup.locator == turn.id.locator);
        let (here, elsewhere): (Vec<_>, Vec<_>) =
            namesakes.partition(|old| old.lookup == *turn.id && old.nth == turn.nth);
        here.into_iter().chain(elsewhere).flat_map(|old| old.absent.iter().cloned()).collect()
    }

    /// A loop that happens to go round once more than it did before adds nothing.
    fn repeats_a_step(&self, turn: &Turn) -> bool {
        self.is_further_round(turn) || self.judged_earlier(turn).any(|old| old.after == turn.after())
    }

    /// Whether a recorded lookup follows itself, as polling does for a different number of rounds each time.
    fn is_further_round(&self, turn: &Turn) -> bool {
        turn.previous.as_ref().is_some_and(|last| last.locator.value == turn.id.locator.value)
            && self.judged_earlier(turn).next().is_some()
    }

    fn judged_earlier(&self, turn: &Turn) -> impl Iterator<Item = &Arc<Occurrence>> {
        self.tallies[turn.key].earlier.iter().filter(|old| *old.browser == *turn.browser && !old.unjudged)
    }

    /// Whether a new value of a built locator is within the caps, and may be expected to recur.
    fn has_room_for(&self, turn: &Turn, recording: Recording) -> bool {
        if self.tallies[turn.key].occurrences().next().is_some() {
            return true;
        }
        let Some(family) = turn.family() else { return true };
        if self.made_up_like(turn).is_some() {
            return false;
        }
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

    /// The recorded lookup that this new one takes the place of, where both hold a value that the test made up.
    fn made_up_like(&self, turn: &Turn) -> Option<Key> {
        let own = &self.tallies[turn.key];
        if own.hits > 0 || !own.earlier.is_empty() {
            return own.stands_for;
        }
        let made_up = self.made_up.as_ref().filter(|_| turn.family().is_some())?;
        let is_like = |old: &&Tally| {
            (old.hits, old.missing, old.is_stood_for) == (0, None, false)
                && (&old.id.function, old.id.locator.kind, old.id.list)
                    == (&turn.id.function, turn.id.locator.kind, turn.id.list)
        };
        let is_built_here = |one: &&Arc<Occurrence>| one.family.is_some() && *one.browser == *turn.browser;
        let like = self.tallies.iter().filter(is_like).flat_map(|old| &old.earlier).filter(is_built_here);
        let after = turn.after();
        let (in_place, others): (Vec<_>, Vec<_>) = like.partition(|old| old.after == after);
        let is_replaced = |old: &&Arc<Occurrence>| {
            old.found.as_ref().is_some_and(|recorded| made_up.replaces(&turn.id, &old.lookup, recorded))
        };
        self.tallies.find(&in_place.into_iter().chain(others).take(MOST_COMPARED).find(is_replaced)?.lookup)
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

    /// Whether this run got as far as the occurrence, or to the polling that it is a round of.
    pub fn reached(&self, occurrence: &Occurrence) -> bool {
        let tally = self.tallies.find(&occurrence.lookup).map(|key| &self.tallies[key]);
        tally.is_some_and(|tally| {
            let is_round = tally.hits > 0 && occurrence.after == Some(occurrence.lookup.mark());
            tally.is_stood_for || is_round || occurrence.nth <= tally.hits + u32::from(tally.missing.is_some())
        })
    }
}
