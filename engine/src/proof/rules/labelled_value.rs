//! A value is known by its label, or by its row and column. What it shows is for the test to assert.
//!
//! Excuses: after "Total", "$12.00" is now "$14.40".
//! Never: a message with no label has other words.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    index::{Kind, NameKind},
    proof::case::is_first_of_row,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    if !matches!(difference.what, What::Text) {
        return None;
    }
    let (was, is) = (&case.old.tree.infos[case.target], &case.new.tree.infos[case.successor]);
    let is_same_cell = case.stood_in(NameKind::Row)
        && case.stands_in(NameKind::Row)
        && (was.path, was.index) == (is.path, is.index)
        && case.old.tree.nodes[case.target].role == "cell"
        && !is_first_of_row(case.old, case.target);
    excuses(was.kind != Kind::Heading && (case.is_labelled_value() || is_same_cell))
}
