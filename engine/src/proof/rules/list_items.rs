//! A list's first item is data, like the others.
//!
//! Excuses: a table has lost its first row, and keeps most of the rest.
//! Never: a panel has lost its heading.

use super::{Case, Difference, Ruling, What, excuses};
use crate::proof::case::is_first_of_row;

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Content { held, kept, .. } = &difference.what else { return None };
    let is_in_row =
        |&unit: &_| case.old.row(unit).is_some_and(|row| row.root != case.target) || is_first_of_row(case.old, unit);
    excuses(held.len() > 1 && kept * 2 >= held.len() && held.iter().all(is_in_row))
}
