//! The class named the element, nothing speaks for a state, and the element is still known by its words.
//!
//! Excuses: `.cost` is now `.amount` around the same price.
//! Never: `class="seat free"` is now `class="seat"`; `.sale` is now `.regular` around another price.

use super::{Case, Difference, Ruling, What, excuses};
use crate::locator::Relation;

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Term(lost) = &difference.what else { return None };
    let is_known = case.is_control()
        || case.keeps_its_words()
        || case.pictures().is_some()
        || (case.old.tree.ranks(case.target).len() > 3 && case.keeps_its_content());
    excuses(lost.key == "class" && lost.term.relation == Relation::Element && is_known && !lost.may_be_state(case))
}
