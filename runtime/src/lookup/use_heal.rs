//! Gives the test what the new locator finds.

use super::{Lookup, confirm, repair::Secret};
use crate::{call::Reply, page::Finding, tracker::Given};

pub(super) async fn give(lookup: &Lookup<'_>, finding: &Finding, given: Given) {
    let reply = if lookup.call.give(&finding.elements) {
        Reply::Found(finding.elements.clone())
    } else {
        lookup.call.repeat_with(Some(&Secret::of(lookup).put_into(&finding.locator))).await
    };
    if lookup.site.method.acts() {
        confirm::log_action(lookup.process, &given, matches!(reply, Reply::Found(_)));
    }
    if let Reply::Found(elements) = reply {
        let mut state = lookup.test.state();
        elements.iter().for_each(|id| state.origins.note(id.clone(), lookup.turn.key));
        state.ledger.hit(&lookup.turn, elements.first().cloned());
        state.pending_miss = None;
        state.healed.extend(elements.into_iter().map(|id| (id, given.clone())));
        state.unchecked_heal = Some(given);
    }
}
