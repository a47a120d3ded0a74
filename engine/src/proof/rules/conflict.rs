//! Two wordings that cannot name one job.
//!
//! Refutes: "Enable" is now "Disable"; "Continue" is now "Delete account"; "Track 1" is now "Track 2".
//! Leaves: "Add user" is now "Add group".

use super::{Case, Difference, Ruling, What, chosen_record::names_its_own_record, selects_row::both_select_their_row};
use crate::{
    decision::Reason::MeaningChanged,
    index::{Facts, Kind},
    screen::{Node, NodeId},
    words::{Conflict, Edit},
};

/// A longer text may say anything beside its opposite word.
const MOST_WORDS: usize = 4;

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let conflict = match (&difference.what, difference.edit) {
        (&What::Label { old, new }, Some(Edit::Contradicted(conflict))) => {
            Some(conflict).filter(|&conflict| is_binding(case, difference, old, new, conflict))
        }
        (&What::Label { old, new }, None) | (&What::Icon { old, new }, _) => {
            let words = |facts: &'_ Facts| facts.labels.first().unwrap_or(&facts.icon).clone();
            words(case.old.facts(old)).is_opposite(&words(case.new.facts(new))).then_some(Conflict::Opposite)
        }
        (What::Text, Some(Edit::Contradicted(Conflict::Opposite))) => {
            (difference.was.split(' ').count() <= MOST_WORDS).then_some(Conflict::Opposite)
        }
        // What empties a form and has other words is not what sent it.
        (What::Kind { .. }, _) => {
            let resets = |node: &Node| node.attr("type") == Some("reset");
            let (was, is) = (&case.old.tree.nodes[case.target], &case.new.tree.nodes[case.successor]);
            (resets(was) != resets(is) && case.data_edit(&was.name, &is.name) != Edit::Kept)
                .then_some(Conflict::Opposite)
        }
        _ => None,
    };
    let why = match conflict? {
        Conflict::Opposite => ", which is the opposite",
        Conflict::Destructive => ", and only one of them is destructive",
        Conflict::Reach => ", and one of them reaches further",
        Conflict::Number => ", with another number",
    };
    Some(Ruling::Contradiction(MeaningChanged, why))
}

fn is_binding(case: &Case<'_>, difference: &Difference<'_>, old: NodeId, new: NodeId, conflict: Conflict) -> bool {
    let (kind, node) = (case.old.tree.infos[old].kind, &case.old.tree.nodes[old]);
    let is_loose = match conflict {
        // The label of a field, and the tooltip of any input, describes it and may well mention deleting.
        Conflict::Destructive | Conflict::Reach => {
            kind == Kind::Field || (kind.is_input() && node.attr("title") == Some(&node.name))
        }
        // Among other new words, another number may be a count that is shown otherwise.
        Conflict::Number => case.phrase(&difference.was).letters != case.phrase(&difference.is).letters,
        Conflict::Opposite => false,
    };
    !is_loose && !both_select_their_row(case, old, new) && !names_its_own_record(case, difference)
}
