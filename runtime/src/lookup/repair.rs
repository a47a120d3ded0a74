//! Repairs the locator, so that a heal uses the one that it will suggest. The live check picks from these.

use healing_locator_engine::{
    decision::{Candidate, Reason},
    locator::{Locator, Target, Use},
    screen::NodeId,
};

use super::{Attempt, Lookup, Standing};
use crate::page::{Capture, Claim};

const BLANK: &str = "***";

/// Locators for the successor or, where a person may choose, for each candidate in turn.
pub(super) fn propose(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    let Some(capture) = &attempt.capture else { return };
    let repaired = |nodes: &[NodeId]| claim(lookup, attempt, capture, nodes, Use::repairs);
    let for_choice = |candidate: &Candidate| {
        if candidate.barred || candidate.owner.is_some() { repaired(&[]) } else { repaired(&[candidate.node]) }
    };
    attempt.proposals = match &attempt.standing {
        Standing::Proven => vec![repaired(&attempt.nodes)],
        Standing::Decline(decline) if decline.reason.is_doubt() || decline.reason == Reason::Removed => {
            attempt.candidates.iter().map(for_choice).collect()
        }
        _ => Vec::new(),
    };
}

/// That one of the locators finds these nodes: alone, or first where the old one matched several too.
pub(super) fn claim<'a>(
    lookup: &'a Lookup<'_>,
    attempt: &'a Attempt,
    capture: &'a Capture,
    nodes: &'a [NodeId],
    locators: impl FnOnce(&Use<'a>) -> Vec<Locator>,
) -> Claim {
    let usage = Use {
        locator: &lookup.id().locator,
        wanted: Target { screen: &capture.screen, scope: capture.scope, nodes },
        baseline: attempt.basis.as_ref().map(|(_, old)| Target::within(&old.screen, old.scope, &old.nodes)),
        list: lookup.id().list || attempt.basis.as_ref().is_some_and(|(_, old)| old.nodes.len() > 1),
        action: attempt.intent.action,
    };
    Claim::to_nodes(locators(&usage), &capture.screen, nodes).taking_first(usage.takes_first())
}

/// The part of the test's locator that was blanked, such as a record's UUID. A repair is worked out and
/// logged without it, so only what goes to the page has it.
pub(super) struct Secret<'a>(Option<(&'a str, &'a str)>);

impl<'a> Secret<'a> {
    pub fn of(lookup: &'a Lookup<'_>) -> Self {
        let (real, blanked) = (lookup.locator.value.as_str(), lookup.id().locator.value.as_str());
        let parts = || {
            // Digits after a blank are the fingerprint of what stood there.
            let after = blanked.rsplit_once(BLANK)?.1.trim_start_matches(|c: char| c.is_ascii_digit());
            let before = blanked.split_once(BLANK)?.0;
            let between =
                |text: &'a str| text.strip_prefix(before)?.strip_suffix(after).filter(|part| !part.is_empty());
            Some((between(real)?, between(blanked)?))
        };
        Self(parts())
    }

    pub fn put_into(&self, locator: &Locator) -> Locator {
        self.0.map_or_else(
            || locator.clone(),
            |(real, blanked)| Locator::new(locator.kind, locator.value.replace(blanked, real)),
        )
    }
}
