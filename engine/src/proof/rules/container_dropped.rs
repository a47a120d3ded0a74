//! A name is gone and none has taken its place, and the element did not need it.
//!
//! Excuses: the only "Water" button has lost the section around it.
//! Never: one of several "Edit" buttons has lost its row's key, or a day its month.

use super::{Case, Difference, Ruling, What, excuses, same_identity::is_the_only_one};
use crate::{
    index::{Kind, NONE, Name, NameKind},
    meaning::has_row_role,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Name { lost, heir } = difference.what else { return None };
    let old = &case.old.tree;
    excuses(match lost.kind {
        // What follows a row's first text is only its value.
        NameKind::Row if lost.node > case.target && old.infos[case.target].kind != Kind::Toggle => {
            is_the_only_one(case)
        }
        _ if heir.is_some() => false,
        NameKind::Row => {
            is_the_only_one(case) && !old.screen.lineage(case.target).into_iter().any(|it| has_row_role(&old.nodes[it]))
        }
        NameKind::Caption => case.stands_in(NameKind::Caption),
        NameKind::Section | NameKind::Tab | NameKind::Column => {
            !old.has_twin(case.target) || is_told_otherwise(case, lost)
        }
        NameKind::Dialog | NameKind::Message | NameKind::Card => true,
    })
}

/// Whether something else shows which of its twins it is.
fn is_told_otherwise(case: &Case<'_>, lost: &Name<'_>) -> bool {
    let (old, new, partner) = (&case.old.tree, &case.new.tree, case.old.partners[lost.node]);
    let is_unmoved = old.infos[case.target].path == new.infos[case.successor].path
        && old.nodes[case.target].rect.x == new.nodes[case.successor].rect.x;
    let is_still_near = partner != NONE
        && new.ranks(new.common_ancestor(case.successor, partner)).len() <= 2 * old.ranks(lost.holder).len();
    is_still_near
        || if lost.kind == NameKind::Column {
            is_unmoved
        } else {
            case.stands_in(NameKind::Row) || (is_unmoved && partner == NONE)
        }
}
