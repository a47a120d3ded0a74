//! Spares a user's polling loop a capture on every round.

use std::{
    ptr,
    time::{Duration, Instant},
};

use super::{Lookup, absence, repair::Secret, waiting};
use crate::{
    call::Reply,
    page::{Capture, Finding},
    tracker::Series,
};

/// So many calls in a row are not taken for polling, and each gets its capture.
const CALLS_APART: u32 = 2;
/// After so many captures, a page that keeps changing gets one only every `GAP`.
const EAGER_LOOKS: u32 = 6;
const GAP: Duration = Duration::from_millis(500);
/// A pulse misses what changes in a field or a shadow root, so even a still page is captured this often.
const LONGEST_GAP: Duration = Duration::from_secs(2);

fn place(lookup: &Lookup<'_>) -> (u32, Option<String>) {
    (lookup.test.state().ledger.steps, lookup.searched.id().map(String::from))
}

/// The series that this call continues.
fn series(lookup: &Lookup<'_>) -> Option<Series> {
    let place = place(lookup);
    lookup.test.state().ledger.tallies[lookup.turn.key].series.clone().filter(|series| series.place == place)
}

/// Whether the screen may show anything that the last round did not.
pub(super) async fn is_due(lookup: &Lookup<'_>) -> bool {
    let Some(Series { looks, last_look: (at, pulse), healed: None, .. }) = series(lookup) else { return true };
    match at.elapsed() {
        since if looks < CALLS_APART || since >= LONGEST_GAP => true,
        since if looks >= EAGER_LOOKS && since < GAP => false,
        _ => waiting::glance(lookup).await.ok().map(|look| look.pulse) != pulse,
    }
}

pub(super) fn note_look(lookup: &Lookup<'_>, capture: Option<&Capture>) {
    let (looks, pulse) = (series(lookup).map_or(0, |series| series.looks) + 1, capture.map(|capture| capture.pulse));
    let series = Series { place: place(lookup), looks, last_look: (Instant::now(), pulse), healed: None };
    lookup.test.state().ledger.tallies[lookup.turn.key].series = Some(series);
}

pub(super) fn note_heal(lookup: &Lookup<'_>, finding: &Finding) {
    let healed = Some((lookup.site, finding.locator.clone(), finding.elements.clone()));
    let series = Series { place: place(lookup), looks: 0, last_look: (Instant::now(), None), healed };
    lookup.test.state().ledger.tallies[lookup.turn.key].series = Some(series);
}

/// Gives the test what the last round healed to, if that locator still finds the very elements that were proved.
pub(super) async fn repeat_heal(lookup: &Lookup<'_>) -> bool {
    let healed = series(lookup).and_then(|series| series.healed).filter(|_| !lookup.site.method.acts());
    // Another line with the same locator is no round of that loop, and needs a heal and a patch of its own.
    let Some((_, locator, elements)) = healed.filter(|(site, ..)| ptr::eq(*site, lookup.site)) else { return false };
    let reply = lookup.call.try_with(Some(&Secret::of(lookup).put_into(&locator))).await;
    let is_given = matches!(reply, Reply::Found(found) if found == elements) && lookup.call.give(&elements);
    if is_given {
        lookup.test.state().ledger.hit(&lookup.turn, elements.first().cloned());
        if !lookup.may_go_on() {
            absence::log_heal_again(lookup);
        }
    }
    is_given
}
