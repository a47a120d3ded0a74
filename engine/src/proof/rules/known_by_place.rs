//! An input without a label is known by its row or column.
//!
//! Excuses: the field in the row "Kale" gains a label, or another form name.
//! Never: an unlabelled radio button with another value.

use super::{Case, Difference, Ruling, What, excuses};
use crate::index::NameKind;

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let is_keyed = |kind| case.stood_in(kind) && case.stands_in(kind);
    let (was, is) = (&case.old.tree.nodes[case.target], &case.new.tree.nodes[case.successor]);
    excuses(match difference.what {
        What::Label { old, new } => {
            let kind = case.old.tree.infos[old].kind;
            kind.is_input()
                && kind == case.new.tree.infos[new].kind
                && case.old.facts(old).is_named() != case.new.facts(new).is_named()
                && (is_keyed(NameKind::Row) || is_keyed(NameKind::Column))
        }
        // A row's checkbox has the number of its record for a value.
        What::Sent => {
            (case.is_other_record() || case.stood_in(NameKind::Row))
                && (was.role == "checkbox" || was.attr("value") == is.attr("value"))
        }
        _ => false,
    })
}
