//! Says whether a miss may heal at all, and whether a heal may be used or only suggested.

use std::path::Path;

use healing_locator_engine::decision::Profile;

use super::{Attempt, Lookup, Standing, baselines, record};
use crate::{
    config::{Blanker, Mode},
    store::Occurrence,
    tracker::Source,
};

const MISSED_WHEN_RECORDED: &str = "declined: no baseline: this lookup missed at this point when its test was \
    recorded, so it counts as a check for absence. If it should find something, correct the locator and run \
    `cargo heal test --refresh` while it works";

const ONLY_FOREIGN: &str = "only another test has a baseline for it, and this one may expect the miss";

/// Whether a heal would be used, and not merely reported.
pub(super) fn may_heal(lookup: &Lookup<'_>) -> bool {
    why_not_even_if(lookup, false).is_none()
}

fn why_not_even_if(lookup: &Lookup<'_>, accepted: bool) -> Option<&'static str> {
    if lookup.process.config.mode != Mode::Heal {
        Some("the mode is `suggest`")
    } else if lookup.site.why_not.is_some() {
        lookup.site.why_not
    } else if lookup.id().list && !accepted && !lookup.site.lists && !lookup.process.config.lists {
        Some("an empty list heals only where `lists` is set")
    } else if lookup.id().locator != *lookup.locator && Blanker::is_ambiguous(&lookup.id().locator) {
        Some("part of the locator is blanked as a secret, so its baseline may be that of another value")
    } else if lookup.turn.may_check_absence() {
        Some("it missed here before, at the end of its test, so it may be a check for absence")
    } else {
        None
    }
}

/// Counts the miss, and ends the attempt where the test expects it.
pub(super) fn before(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    let Lookup { test, turn, process, .. } = lookup;
    let (missing_for, being_recorded) = {
        let mut state = test.state();
        (state.ledger.miss(turn.key, lookup.called), state.ledger.is_being_recorded(turn.key))
    };
    if lookup.site.retry {
        attempt.too_early = missing_for < process.config.retry;
    } else if being_recorded || turn.checks_absence() {
        // It worked a moment ago, so this miss is part of the test whatever comes next.
        if record::wants_miss(lookup) {
            test.state().pending_miss = Some(turn.clone());
            test.record(process, Occurrence { missed: true, ..turn.blank() }, None);
        }
        attempt.standing = Standing::Expected(MISSED_WHEN_RECORDED.into());
    }
}

/// Takes back what the steps between found but may not use.
pub(super) fn after(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    limit(lookup, attempt);
    match attempt.standing {
        Standing::RealIsBack if attempt.too_early || !may_heal(lookup) => attempt.standing = Standing::Ordinary,
        // A finder that returns an `Option` is worth an entry only with a candidate.
        Standing::Decline(ref decline) if lookup.site.why_not.is_some() && !decline.reason.is_doubt() => {
            record::note_miss(lookup);
            attempt.standing = Standing::Ordinary;
        }
        // Nor is a successor suggested for what the test may expect to be gone.
        Standing::Suggest(..) if lookup.turn.may_check_absence() && attempt.evidence.old.is_some() => {
            record::note_miss(lookup);
            attempt.standing = Standing::Expected(MISSED_WHEN_RECORDED.into());
        }
        _ => {}
    }
}

/// The macro sees how a lookup's own function treats a miss, but not what its callers do with the error.
fn caller_may_expect_miss(lookup: &Lookup<'_>) -> bool {
    let (test, function) = (&lookup.test.id.name, lookup.site.function.rsplit("::").next().unwrap_or_default());
    // The helper may lie in another package than the test.
    let packages = lookup.process.store.dir().parent().into_iter().chain([Path::new(lookup.site.package.dir)]);
    let may_go_on = || packages.into_iter().find_map(|dir| Source::of(dir).may_go_on(test, function));
    !test.split("::").any(|name| name == function) && may_go_on().unwrap_or(true)
}

/// Turns a heal that may not be used into a suggestion.
pub(super) fn limit(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    let Some(locator) = attempt.healed_to().cloned() else { return };
    let unfounded = attempt.evidence.old.is_none() && attempt.evidence.models.is_empty();
    let is_foreign = attempt.basis.as_ref().is_some_and(|(source, _)| !source.own);
    let why = if unfounded && !attempt.evidence.accepted && lookup.profile() != Profile::Aggressive {
        Some(format!("there is no baseline: {}", baselines::why_none(lookup)))
    } else if let Some(doubt) = attempt
        .evidence
        .unproven
        .as_ref()
        .filter(|_| lookup.id().list && !attempt.evidence.accepted && lookup.profile() != Profile::Aggressive)
    {
        Some(format!("a member of the list is only likely: {doubt}"))
    } else if is_foreign && !attempt.evidence.accepted && caller_may_expect_miss(lookup) {
        record::note_miss(lookup);
        Some(ONLY_FOREIGN.into())
    } else {
        why_not_even_if(lookup, attempt.evidence.accepted).map(Into::into)
    };
    if let Some(why) = why {
        attempt.standing = Standing::Suggest(locator, why);
    }
}
