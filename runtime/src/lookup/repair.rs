//! Proposes locators for the live check to choose from.

use healing_locator_engine::{
    decision::{Candidate, Reason},
    locator::{self, State},
};

use super::{Attempt, Lookup, Standing};
use crate::page::Claim;

/// Locators for the successor or, where a person may choose, for each candidate in turn.
pub(super) fn propose(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    let Some(capture) = &attempt.capture else { return };
    let (screen, kind, nodes) = (&capture.screen, lookup.id().locator.kind, &attempt.nodes);
    let state = State::of(&lookup.id().locator);
    let claim = |nodes: &[usize], locators| Claim::to_nodes(state.require_of(locators), screen, nodes);
    let for_one = |node| claim(&[node], locator::propose(screen, node, capture.scope, kind));
    let for_choice = |candidate: &Candidate| {
        if candidate.barred || candidate.owner.is_some() { claim(&[], Vec::new()) } else { for_one(candidate.node) }
    };
    attempt.proposals = match &attempt.standing {
        Standing::Proven if lookup.id().list => {
            vec![claim(nodes, locator::propose_list(screen, nodes, capture.scope, kind))]
        }
        Standing::Proven => nodes.iter().copied().map(for_one).collect(),
        Standing::Decline(decline) if decline.reason.is_doubt() || decline.reason == Reason::Removed => {
            attempt.candidates.iter().map(for_choice).collect()
        }
        _ => Vec::new(),
    };
}
