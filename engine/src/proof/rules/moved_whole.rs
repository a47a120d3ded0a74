//! An element stays in a dialog, or on the page, unless all that was around it has moved too.
//!
//! Excuses: a dialog's form is a part of the page now.
//! Refutes: the dialog is closed, and the page has a "Continue" too.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{decision::Reason::OtherScreen, index::NONE};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Layer { was_in_dialog } = difference.what else { return None };
    let (screen, id, other) =
        if was_in_dialog { (case.old, case.target, case.new) } else { (case.new, case.successor, case.old) };
    let units = screen.tree.units_in(screen.tree.infos[id].layer());
    let partners = units.iter().map(|&unit| screen.partners[unit]);
    let moved = partners.filter(|&partner| partner != NONE && !other.tree.is_in_layer(partner)).count();
    excuses(moved >= 3 && moved * 3 >= units.len()).or(Some(Ruling::Contradiction(OtherScreen, "")))
}
