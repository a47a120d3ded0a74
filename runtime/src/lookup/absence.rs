//! Keeps a check that something is gone honest. Once its locator has healed, the old one finds nothing whatever
//! the page shows, so the check looks for the successor too.

use std::ptr;

use super::{Attempt, Lookup, Standing, repair::Secret, report};
use crate::{call::Reply, page::Finding, tracker::Successor};

/// Whether the test may expect this miss, though the lookup is one that can heal.
pub(super) fn is_expected(lookup: &Lookup<'_>, attempt: &Attempt) -> bool {
    matches!(attempt.standing, Standing::Expected(_) | Standing::Ordinary)
        || lookup.turn.may_check_absence()
        || lookup.site.why_not.is_some()
}

fn is_of(successor: &Successor, lookup: &Lookup<'_>) -> bool {
    successor.is_of(lookup.locator, lookup.id())
}

pub(super) fn note_heal(lookup: &Lookup<'_>, attempt: &Attempt) {
    let Some(new) = attempt.healed_to().cloned() else { return };
    let successors = &mut lookup.test.state().successors;
    if !successors.iter().any(|known| is_of(known, lookup) && known.new == new) {
        successors.retain(|known| !is_of(known, lookup));
        let (old, within, evidence) = (lookup.locator.clone(), lookup.id().within.clone(), attempt.evidence.clone());
        successors.push(Successor { old, within, new, evidence, checks: Vec::new() });
    }
}

/// The locator works on this screen, so a check here means what it says.
pub(super) fn forget(lookup: &Lookup<'_>) {
    lookup.test.state().successors.retain(|known| !is_of(known, lookup));
}

/// Makes the check again with the successor's locator, and logs it as healed so that it is patched too.
/// Returns false if the locator has not healed in this test.
pub(super) async fn follow(lookup: &Lookup<'_>) -> bool {
    let (locator, evidence) = {
        let mut state = lookup.test.state();
        let Some(successor) = state.successors.iter_mut().find(|known| is_of(known, lookup)) else { return false };
        let is_new = !successor.checks.iter().any(|site| ptr::eq(*site, lookup.site));
        successor.checks.extend(is_new.then_some(lookup.site));
        (successor.new.clone(), is_new.then(|| successor.evidence.clone()))
    };
    if let Reply::Found(elements) = lookup.call.repeat_with(Some(&Secret::of(lookup).put_into(&locator))).await
        && lookup.site.heals
    {
        lookup.test.state().ledger.hit(&lookup.turn, elements.first().cloned());
    }
    if let Some(evidence) = evidence {
        let standing = Standing::Heal(Finding { locator, elements: Vec::new(), obstacle: None });
        report::tell(lookup, &Attempt { standing, evidence, ..Attempt::new(lookup, Vec::new()) });
    }
    true
}
