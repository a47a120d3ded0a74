//! The only checkbox of a row, at its start, selects that row whatever it is called.
//!
//! Excuses: "Select row 3" is now "Select Kale".
//! Never: a checkbox with a label of its own.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    index::{Index, Kind},
    screen::NodeId,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Label { old, new } = difference.what else { return None };
    excuses(both_select_their_row(case, old, new))
}

pub(super) fn both_select_their_row(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    selects_row(case.old, old) && selects_row(case.new, new)
}

fn selects_row(index: &Index<'_>, id: NodeId) -> bool {
    let tree = &index.tree;
    let Some(row) = tree.screen.ancestors(id).take(5).find(|&it| tree.ranks(it).len() > 2) else { return false };
    let units = tree.units_in(row);
    tree.nodes[id].role == "checkbox"
        && units.iter().find(|&&unit| unit == id || index.facts(unit).is_named()) == Some(&id)
        && units.iter().filter(|&&unit| tree.infos[unit].kind == Kind::Toggle).count() == 1
        && !units.iter().any(|&unit| tree.nodes[unit].tag == "label" && tree.label(unit) == tree.nodes[id].name)
        && index.row(id).is_some()
}
