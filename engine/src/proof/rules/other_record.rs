//! What stands in its place is another of a series, or nothing.
//!
//! Refutes: the list item "green" is "pink"; "Edit Ann" at `/u/1` is "Edit Cy" at `/u/3`; a text shows nothing.
//! Leaves: the only message has other words.

use super::{Case, Difference, Ruling, What, contradicts, same_identity::is_identified};
use crate::{
    decision::Reason::{MeaningChanged, Removed},
    meaning::has_row_role,
    proof::case::{is_first_of_row, is_one_of_series},
    words::Edit,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let (old, target) = (case.old, case.target);
    if case.is_other_record() {
        return None;
    }
    match &difference.what {
        What::Text if difference.is.is_empty() => {
            contradicts(!case.is_labelled_value() && !is_identified(case, target, case.successor), Removed, "")
        }
        What::Text if difference.edit > Some(Edit::Extended) => {
            let is_key = is_first_of_row(old, target) && !old.is_moment(target);
            contradicts(
                is_key && (!case.only_numbers_changed() || is_one_of_series(old, target)),
                Removed,
                ", which is another of its series",
            )
        }
        What::Content { lost, held, .. }
            if has_row_role(&old.tree.nodes[target]) && lost.is_some() && lost.as_ref() == held.first() =>
        {
            contradicts(!is_identified(case, target, case.successor), Removed, ", so it is another row")
        }
        &What::Options { old, new } => contradicts(!is_identified(case, old, new), Removed, ""),
        &What::Label { old, new } if difference.edit >= Some(Edit::Swapped) => {
            let (was, is) = (&case.old.facts(old).link, &case.new.facts(new).link);
            contradicts(
                was.letters == is.letters && was.numbers_differ(is) && case.old.peers(old).next().is_some(),
                MeaningChanged,
                ", with another record's address",
            )
        }
        _ => None,
    }
}
