//! Counts a lookup that worked, and records its baseline. Counting is all that a recorded one costs.

use super::{Attempt, Lookup, Standing, capture::scope_node, confirm};
use crate::{
    config::Recording,
    driver::ElementId,
    page::{Capture, PageError},
    store::{Baseline, Occurrence},
    tracker::{Given, State},
};

/// Successes are logged in batches, at a fraction of the cost. A process that is killed loses no more than this.
const MOST_UNLOGGED: usize = 32;

/// What is to be done if the lookup works. It is decided before the reply, while the browser is busy.
pub(super) struct Prospect {
    record: bool,
    missed_first: bool,
    /// The heal before it, to check where that led.
    pub heal: Option<Given>,
}

impl Prospect {
    pub fn needs_screen(&self) -> bool {
        self.record || self.heal.is_some()
    }
}

pub(super) fn prospect(lookup: &Lookup<'_>) -> Prospect {
    let state = lookup.test.state();
    let tally = &state.ledger.tallies[lookup.turn.key];
    Prospect {
        record: !tally.uncapturable && state.ledger.wants(&lookup.turn, lookup.process.recording()),
        missed_first: false,
        heal: confirm::heal_to_check(lookup, &state),
    }
}

/// Counts the success. Gives the prospect back where the screen must be captured.
pub(super) fn count(lookup: &Lookup<'_>, elements: &[ElementId], prospect: Prospect) -> Option<Prospect> {
    let state = &mut *lookup.test.state();
    note_success(lookup, state, elements);
    state.unchecked_heal = None;
    let is_new = state.ledger.hit(&lookup.turn, elements.first().cloned());
    let missed_first = state.pending_miss.take().is_some();
    (is_new && prospect.needs_screen()).then_some(Prospect { missed_first, ..prospect })
}

/// Logs that the real locator works, and remembers it as the origin of what it gave.
pub(super) fn note_success(lookup: &Lookup<'_>, state: &mut State, elements: &[ElementId]) {
    for id in elements {
        state.origins.note(id.clone(), lookup.turn.key);
    }
    if state.ledger.tallies[lookup.turn.key].note_worked_at(lookup.site) {
        state.unlogged.push((lookup.site, lookup.turn.key));
        if !state.will_end || state.unlogged.len() >= MOST_UNLOGGED {
            lookup.test.log_successes(lookup.process, state);
        }
    }
}

pub(super) fn baseline(lookup: &Lookup<'_>, prospect: &Prospect, capture: Result<Capture, PageError>) {
    if !prospect.record {
        return;
    }
    let missed_before = lookup.process.recording() == Recording::New && lookup.turn.checks_absence();
    let occurrence = Occurrence { missed: prospect.missed_first || missed_before, ..lookup.turn.blank() };
    match capture {
        // The element came or went between the capture and the lookup. The next run records it.
        Ok(capture) if capture.marked.is_empty() => {}
        Ok(capture) => store(lookup, occurrence, capture),
        Err(PageError::Unrendered) => record_uncaptured(lookup, occurrence),
        Err(error) if error.is_passing() => {}
        Err(error) => {
            lookup.process.log.warn(format!("no baseline was recorded: {error}"));
            lookup.test.state().ledger.tallies[lookup.turn.key].uncapturable = true;
            if matches!(error, PageError::Limit(_)) {
                record_uncaptured(lookup, occurrence);
            }
        }
    }
}

fn store(lookup: &Lookup<'_>, occurrence: Occurrence, capture: Capture) {
    let Some(nodes) = capture.marked.into_iter().collect() else { return record_uncaptured(lookup, occurrence) };
    let baseline = Baseline { screen: capture.screen, nodes, scope: scope_node(capture.scope) };
    lookup.test.record(lookup.process, occurrence, Some(&baseline));
}

fn record_uncaptured(lookup: &Lookup<'_>, occurrence: Occurrence) {
    lookup.test.record(lookup.process, Occurrence { uncaptured: true, ..occurrence }, None);
}

/// An attempt that found no successor of a baseline may have met a miss that the test expects.
pub(super) fn miss(lookup: &Lookup<'_>, attempt: &Attempt) {
    match attempt.standing {
        Standing::Suggest(..) if attempt.evidence.old.is_none() => note_miss(lookup),
        Standing::Decline(_) => note_miss(lookup),
        _ => {}
    }
}

/// Keeps a miss at a place that has no record, for when the test goes on without the element.
pub(super) fn note_miss(lookup: &Lookup<'_>) {
    if wants_miss(lookup) {
        lookup.test.keep_miss(lookup.process, &lookup.turn);
    }
}

pub(super) fn wants_miss(lookup: &Lookup<'_>) -> bool {
    (lookup.turn.stored.is_none() || lookup.turn.may_check_absence())
        && !lookup.site.retry
        && lookup.test.state().ledger.wants(&lookup.turn, lookup.process.recording())
}
