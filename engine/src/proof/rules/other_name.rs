//! Another name has taken the place of one that the element stood under.
//!
//! Refutes: the section "North bed" is "South bed" in the same markup; the value after "Tax" stands after "Shipping".
//! Leaves: "Members" is "Banned members"; a section with other words in other markup.

use super::{
    Case, Difference, Ruling, What, contradicts, count, name_lives_on, record_number,
    same_identity::{is_the_only_one, keeps_own_address},
};
use crate::{
    decision::Reason::{OtherScreen, Removed},
    index::NameKind,
    proof::case::lives_on,
    words::Edit,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    if difference.edit? <= Edit::Extended && !matches!(difference.what, What::Name { .. }) {
        return None;
    }
    let (lost, heir) = match difference.what {
        What::ValueLabel => return contradicts(!case.is_other_record(), Removed, ""),
        What::Name { lost, heir: Some(heir) } if !difference.edit?.is_harmless() => (lost, heir),
        _ => return None,
    };
    let is_record = matches!(lost.kind, NameKind::Row | NameKind::Column);
    if [count::judge, record_number::judge, name_lives_on::judge].iter().any(|judge| judge(case, difference).is_some())
        || (is_record && keeps_own_address(case, case.target, case.successor))
    {
        return None;
    }
    let is_another = lives_on(case.old, case.new, lost) || lives_on(case.new, case.old, heir);
    let is_built_alike = case.old.tree.infos[lost.node].path == case.new.tree.infos[heir.node].path;
    let is_replaced = is_built_alike && difference.edit > Some(Edit::Extended);
    let is_other = match lost.kind {
        NameKind::Row => is_replaced && !is_the_only_one(case),
        // The only control with these words may have moved to a section that was there before.
        NameKind::Section if is_another => !is_the_only_one(case),
        _ => is_another || is_replaced,
    };
    contradicts(is_other, if is_record || lost.kind == NameKind::Card { Removed } else { OtherScreen }, "")
}
