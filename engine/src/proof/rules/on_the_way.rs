//! The term only led to an element that has a name of its own.
//!
//! Excuses: `.toolbar` is gone from around the button "Print"; the field "City" is the third of its form, and was the second.
//! Never: `.unpaid` is gone from around it; the first row of a table is now its second.

use super::{Case, Difference, Ruling, What, excuses, same_identity::is_the_only_one};
use crate::{
    index::{Kind, NameKind, is_in_site_frame, is_repeated},
    locator::{Relation, Test},
    meaning::{has_row_role, is_data_attr, is_menu, is_naming_attr},
    proof::{case::shown, differences::Lost},
    screen::NodeId,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    excuses(match &difference.what {
        What::Term(lost) => is_plumbing(case, lost),
        &What::Position { row } => !is_record(case, row),
        // The row and the column say which cell it is.
        What::Unrecorded(term) => {
            let names_its_place = matches!(&term.test, Test::Attribute { name, .. } if is_naming_attr(name));
            names_its_place
                && term.relation == Relation::Ancestor
                && (case.stood_in(NameKind::Row) || is_the_only_one(case))
        }
        _ => false,
    })
}

fn is_plumbing(case: &Case<'_>, lost: &Lost<'_>) -> bool {
    let (old, is_name) =
        (&case.old.tree, is_naming_attr(lost.key) || (is_data_attr(lost.key) && lost.replacement.is_none()));
    let is_known = match lost.term.relation {
        Relation::Element => false,
        // What closely wraps a message is that message.
        Relation::Ancestor => {
            case.is_control() || old.ranks(lost.on).len() > 3 || lost.key == "class" || lost.replacement.is_none()
        }
        Relation::Inside if old.whole(lost.on) == old.whole(case.target) => return is_name && !lost.reads_as_state(),
        Relation::Inside | Relation::Sibling => {
            let was = shown(case.old, lost.on);
            !was.is_empty() && lost.heir.is_some_and(|heir| case.edit(&was, &shown(case.new, heir)).is_harmless())
        }
    };
    is_name && is_known && !lost.may_be_state(case)
}

/// Commands, fields and the parts of a page are put in order by a designer, and records by the application.
fn is_record(case: &Case<'_>, row: NodeId) -> bool {
    let (tree, node) = (&case.old.tree, &case.old.tree.nodes[case.old.tree.whole(case.target)]);
    let is_in_menu = is_in_site_frame(tree, row) || tree.screen.ancestors(row).any(|it| is_menu(&tree.nodes[it]));
    let is_command = match tree.infos[tree.whole(case.target)].kind {
        _ if is_in_menu => true,
        Kind::Field | Kind::Choice | Kind::Picker => true,
        Kind::Toggle => {
            tree.screen.ancestors(row).any(|it| tree.nodes[it].tag == "form") && !has_row_role(&tree.nodes[row])
        }
        Kind::Press => {
            node.role != "option"
                && tree.nodes[row].role != "listitem"
                && case.old.facts(case.target).link.wording == 0
                && !case.stood_in(NameKind::Row)
        }
        _ => false,
    };
    // A table may only lay things out.
    let is_of_series = is_repeated(tree, row)
        || (has_row_role(&tree.nodes[row])
            && (tree.nodes[row].role != "row"
                || case.stood_in(NameKind::Row)
                || case.stood_in(NameKind::Column) && !case.is_control()));
    is_of_series && !(is_command && (is_the_only_one(case) || (is_in_menu && !tree.has_twin(case.target))))
}
