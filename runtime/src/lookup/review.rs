//! Applies what people have decided in `cargo heal review`.

use healing_locator_engine::{
    decision::{Decline, Reason},
    locator::Locator,
    portrait::Portrait,
};

use super::{Attempt, Lookup, Standing};

/// Takes the locator from each rejected candidate, so that nothing can choose it, and declines a rejected heal.
pub(super) fn apply(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    for contender in &mut attempt.evidence.candidates {
        contender.locator.take_if(|locator| rejection(lookup, locator, &contender.element).is_some());
    }
    let element = attempt.evidence.candidates.first().map(|best| best.element.clone()).unwrap_or_default();
    if let Some(decline) = attempt.healed_to().and_then(|locator| rejection(lookup, locator, &element)) {
        attempt.standing = Standing::Decline(decline);
    }
}

/// A review that cannot be read may be a rejection, so it counts as one.
pub(super) fn rejection(lookup: &Lookup<'_>, locator: &Locator, element: &Portrait) -> Option<Decline> {
    let detail = lookup.process.reviews().iter().find_map(|review| match review {
        Ok(review) if review.rejects(lookup.id(), locator, element) => Some(format!("it must not heal to {element}")),
        Ok(_) => None,
        Err(error) => Some(format!("a decision that may concern it cannot be read: {error}")),
    });
    detail.map(|detail| Decline::new(Reason::Rejected, detail))
}
