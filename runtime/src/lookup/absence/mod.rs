//! Keeps a check for absence able to fail. Once its element has a new name, the old locator finds nothing whatever
//! the page shows. So the check follows what is known of the release, and else looks for its witness's successor.

mod witness;

use std::ptr;

use healing_locator_engine::{
    decision::Reason,
    locator::{self, Locator},
    portrait::Portrait,
    screen::Scope,
};

use super::{
    Attempt, Lookup, Standing, capture, may_heal::may_heal, polling, record, renames, repair::Secret, report, review,
};
use crate::{
    cache::Entry,
    call::Reply,
    config::Mode,
    log::Evidence,
    page::{Capture, Finding, Mark},
    store::{Baseline, MOST_ABSENCES},
    tracker::Successor,
};
pub(super) use witness::rule_out_what_was_there;

/// Whether the recorded run says that this lookup finds nothing here, or it has no element to give.
pub(super) fn is_check(lookup: &Lookup<'_>) -> bool {
    let Lookup { site, turn, .. } = lookup;
    let only_missed = turn.stored.as_ref().is_some_and(|stored| stored.missed) && !turn.has_found();
    let has_just_gone = || lookup.test.state().ledger.is_being_recorded(turn.key);
    site.method.only_checks() || (!site.retry && (only_missed || has_just_gone()))
}

/// Makes the check as its author meant it. Returns whether it has followed a new locator.
pub(super) async fn check(lookup: &Lookup<'_>) -> bool {
    if follow_heal(lookup).await {
        return true;
    }
    let absences = absences(lookup);
    if follow_renames(lookup, &absences).await {
        return true;
    }
    // With no screen to say what was there already, a look-alike cannot be told from the real thing.
    let can_tell = lookup.process.config.mode == Mode::Heal && (!absences.is_empty() || lookup.turn.has_found());
    let mut capture = None;
    if (can_tell || record::wants_miss(lookup)) && polling::is_due(lookup).await {
        capture = capture::screen(lookup, Mark::Elements(&[])).await.ok();
        polling::note_look(lookup, capture.as_ref());
    }
    if let Some(capture) = capture.as_ref().filter(|_| can_tell)
        && let Some((new, evidence)) = witness::presence(lookup, capture, &absences)
        && follow(lookup, &new, &evidence).await.is_some()
    {
        remember(lookup, new.clone(), evidence.clone());
        renames::share(lookup, &new, &evidence);
        return true;
    }
    stands(lookup, capture.as_ref());
    false
}

/// Records and logs a miss that is an ordinary result.
pub(super) fn stands(lookup: &Lookup<'_>, capture: Option<&Capture>) {
    record::note_miss(lookup, capture);
    if is_news(lookup, None) {
        report::log_miss(lookup, None);
    }
}

/// The screens on which the test found nothing for this locator when it was recorded.
pub(super) fn absences(lookup: &Lookup<'_>) -> Vec<Baseline> {
    let mut recorded = lookup.test.state().ledger.absences(&lookup.turn);
    recorded.retain(|one| one.scope.is_some() == lookup.searched.id().is_some());
    recorded.iter().filter_map(|one| lookup.process.store.baseline(one).ok()).take(MOST_ABSENCES).collect()
}

fn is_of(successor: &Successor, lookup: &Lookup<'_>) -> bool {
    successor.is_of(lookup.locator, lookup.id())
}

pub(super) fn note_heal(lookup: &Lookup<'_>, attempt: &Attempt) {
    if let Some(new) = attempt.healed_to() {
        remember(lookup, new.clone(), attempt.evidence.clone());
        is_news(lookup, Some(new));
    }
}

fn remember(lookup: &Lookup<'_>, new: Locator, evidence: Evidence) {
    let successors = &mut lookup.test.state().successors;
    successors.retain(|known| !is_of(known, lookup));
    successors.push(Successor { old: lookup.locator.clone(), within: lookup.id().within.clone(), new, evidence });
}

/// The locator works on this screen, so a check here means what it says.
pub(super) fn forget(lookup: &Lookup<'_>) {
    lookup.test.state().successors.retain(|known| !is_of(known, lookup));
}

/// Follows what is known, for a lookup whose miss would pass for a result and that could not heal by itself.
pub(super) async fn follow_instead(lookup: &Lookup<'_>, attempt: &Attempt) -> bool {
    let is_open = attempt.is_open() || attempt.decline().is_some_and(|decline| decline.reason != Reason::Rejected);
    is_open
        && (may_heal(lookup) || !lookup.turn.has_found())
        && (follow_heal(lookup).await
            || ((lookup.id().list || !lookup.turn.has_found()) && follow_renames(lookup, &absences(lookup)).await))
}

fn healed_in_test(lookup: &Lookup<'_>) -> Option<(Locator, Evidence)> {
    let state = lookup.test.state();
    state.successors.iter().find(|known| is_of(known, lookup)).map(|it| (it.new.clone(), it.evidence.clone()))
}

/// Counts one more use of the heal that the locator last had in this test.
pub(super) fn log_heal_again(lookup: &Lookup<'_>) {
    if let Some((new, evidence)) = healed_in_test(lookup) {
        log(lookup, &new, evidence, true);
    }
}

fn log(lookup: &Lookup<'_>, new: &Locator, evidence: Evidence, is_repeat: bool) {
    let cached = is_repeat.then(|| Entry::new(new.clone(), &evidence, None));
    let standing = Standing::Heal(Finding { locator: new.clone(), elements: Vec::new(), obstacle: None });
    report::tell(lookup, &Attempt { standing, evidence, cached, ..Attempt::new(lookup, Vec::new()) });
}

/// Follows what the same locator has healed to in this test.
async fn follow_heal(lookup: &Lookup<'_>) -> bool {
    let Some((new, evidence)) = healed_in_test(lookup) else { return false };
    follow(lookup, &new, &Evidence { baseline_screen: None, ..evidence }).await.is_some()
}

/// Follows the renames that the locator spells, unless the new names were there when it found nothing.
async fn follow_renames(lookup: &Lookup<'_>, absences: &[Baseline]) -> bool {
    let is_recorded = lookup.test.state().ledger.earlier().next().is_some();
    let known = if is_recorded { renames::known(lookup) } else { renames::of_run(lookup) };
    let Some((new, renames)) = locator::renamed(&lookup.id().locator, &known) else { return false };
    let was_there = |absence: &Baseline| {
        let found = locator::find(&new, &absence.screen, absence.scope.map_or(Scope::Document, Scope::Element));
        found.is_some_and(|found| found.iter().any(|one| one.certain))
    };
    // The report carries a rename into the checks that it changes nothing for, so those need no word here.
    if absences.iter().any(was_there) || !lookup.call.would_find(&Secret::of(lookup).put_into(&new)).await {
        return false;
    }
    follow(lookup, &new, &Evidence { renames, ..Evidence::default() }).await.is_some()
}

/// Makes the call again with `new`, and logs that as a heal, so that it is patched too. `None` if it must not.
async fn follow(lookup: &Lookup<'_>, new: &Locator, evidence: &Evidence) -> Option<()> {
    let element = evidence.candidates.first().map_or_else(Portrait::default, |best| best.element.clone());
    if lookup.process.config.mode != Mode::Heal || review::rejection(lookup, new, &element).is_some() {
        return None;
    }
    if let Reply::Found(elements) = lookup.call.repeat_with(Some(&Secret::of(lookup).put_into(new))).await {
        let mut state = lookup.test.state();
        elements.iter().for_each(|id| state.origins.note(id.clone(), lookup.turn.key));
        // A loop that waits for it to go is still at the place where it was gone.
        if lookup.turn.has_found() || lookup.turn.stored.is_none() {
            state.ledger.hit(&lookup.turn, elements.first().cloned());
        }
    }
    if is_news(lookup, Some(new)) {
        log(lookup, new, Evidence { is_check: !lookup.turn.has_found(), ..evidence.clone() }, false);
    }
    Some(())
}

/// Whether the log has yet to hear that this site follows `new`, or follows nothing.
fn is_news(lookup: &Lookup<'_>, new: Option<&Locator>) -> bool {
    let mut state = lookup.test.state();
    let logged = &mut state.ledger.tallies[lookup.turn.key].checked_at;
    let is_news = !logged.iter().any(|(site, old)| ptr::eq(*site, lookup.site) && old.as_ref() == new);
    logged.extend(is_news.then(|| (lookup.site, new.cloned())));
    is_news
}
