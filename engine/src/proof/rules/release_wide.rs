//! Unlike elements all lost the class together, so it was no state of any of them.
//!
//! Excuses: `.old-theme` is gone from links, fields and panels.
//! Never: `.available` is gone from every seat.

use super::{Case, Difference, Ruling, What, excuses};
use crate::screen::NodeId;

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Term(lost) = &difference.what else { return None };
    let (old, new) = (&case.old.tree, &case.new.tree);
    let is_unlike = |id: NodeId| {
        old.infos[id].path != old.infos[lost.on].path && lost.term.test.holds(old.screen, id) == Some(true)
    };
    excuses(
        lost.key == "class"
            && !lost.reads_as_state()
            && (0..old.nodes.len()).any(is_unlike)
            && (0..new.nodes.len()).all(|id| lost.term.test.holds(new.screen, id) != Some(true)),
    )
}
