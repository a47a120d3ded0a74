//! Counts a lookup that worked, and records its baseline. Counting is all that a recorded one costs.

use std::sync::Arc;

use healing_locator_engine::decide::has_news;

use super::{Attempt, Lookup, Standing, absence, capture::scope_node, confirm};
use crate::{
    config::Recording,
    driver::ElementId,
    page::{Capture, PageError},
    store::{Baseline, MOST_ABSENCES, Occurrence, differ_only_in_data},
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
    let missed_first = lookup.test.state().pending_miss.is_some();
    if missed_first {
        lookup.test.went_on();
    }
    let state = &mut *lookup.test.state();
    note_success(lookup, state, elements);
    state.unchecked_heal = None;
    let is_new = state.ledger.hit(&lookup.turn, elements.first().cloned());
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
    lookup.test.record(occurrence, Some(&baseline));
}

fn record_uncaptured(lookup: &Lookup<'_>, occurrence: Occurrence) {
    lookup.test.record(Occurrence { uncaptured: true, ..occurrence }, None);
}

/// An attempt that found no successor of a baseline may have met a miss that the test expects.
pub(super) fn miss(lookup: &Lookup<'_>, attempt: &Attempt) {
    let has_successor = match attempt.standing {
        Standing::Suggest(..) => attempt.evidence.old.is_some(),
        Standing::Decline(_) => false,
        _ => return,
    };
    // Where it has found something, a screen with its successor would pass for one on which that was there already.
    let is_refresh = lookup.process.recording() == Recording::All;
    if !has_successor || (attempt.evidence.may_be_expected && (is_refresh || !lookup.turn.has_found())) {
        note_miss(lookup, attempt.capture.as_ref());
    }
}

/// Keeps a miss and its screen, for when the test goes on without the element.
pub(super) fn note_miss(lookup: &Lookup<'_>, capture: Option<&Capture>) {
    if !wants_miss(lookup) {
        return;
    }
    let capture = capture.filter(|capture| is_worth_keeping(lookup, capture));
    let (has_worked, is_pending) = {
        let state = &mut *lookup.test.state();
        let screen = |it: &Capture| Baseline { screen: it.screen.clone(), nodes: vec![0], scope: scope_node(it.scope) };
        state.ledger.tallies[lookup.turn.key].missed_on.extend(capture.map(screen).map(Arc::new));
        (state.ledger.is_being_recorded(lookup.turn.key), state.pending_miss.is_some())
    };
    let is_settled = lookup.turn.own().is_some_and(|own| !own.unjudged);
    if capture.is_some() || !(is_pending || is_settled) {
        // If it worked a moment ago, this miss is part of the test whatever comes next.
        lookup.test.keep_miss(&lookup.turn, has_worked);
    }
}

pub(super) fn wants_miss(lookup: &Lookup<'_>) -> bool {
    !lookup.site.retry && lookup.test.state().ledger.wants_miss(&lookup.turn, lookup.process.recording())
}

/// One place in a test may miss on several screens. A later run adds only that of another page.
fn is_worth_keeping(lookup: &Lookup<'_>, capture: &Capture) -> bool {
    let seen = lookup.test.state().ledger.tallies[lookup.turn.key].missed_on.clone();
    if seen.len() >= MOST_ABSENCES || !seen.iter().all(|it| has_news(&lookup.id().locator, &capture.screen, &it.screen))
    {
        return false;
    }
    let is_first_recording = !seen.is_empty() || lookup.turn.own().is_none_or(|own| own.absent.is_empty());
    let is_its_page = |absence: &Baseline| differ_only_in_data(&absence.screen.info.route, &capture.screen.info.route);
    is_first_recording
        || lookup.process.recording() == Recording::All
        || !absence::absences(lookup).iter().any(is_its_page)
}
