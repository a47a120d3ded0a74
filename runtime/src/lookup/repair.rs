//! Repairs the locator, so that a heal uses the one that it will suggest. The live check picks from these.

use healing_locator_engine::{
    decision::{Candidate, Reason},
    locator::{Locator, Target, Use},
    screen::NodeId,
};

use super::{Attempt, Lookup, Standing};
use crate::page::{Capture, Claim};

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
        list: lookup.id().list,
        action: attempt.intent.action,
    };
    Claim::to_nodes(locators(&usage), &capture.screen, nodes).taking_first(usage.takes_first())
}
