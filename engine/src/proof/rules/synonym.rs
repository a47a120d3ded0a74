//! A word has another ending, or gave way to its synonym.
//!
//! Excuses: "Sign in" is now "Log in".
//! Never: "Remove" is now "Delete", where a screen has both.

use super::{Case, Difference, Ruling, excuses};
use crate::{
    index::Index,
    screen::{Node, NodeId},
    words::Edit,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let is_synonym = difference.edit == Some(Edit::Synonym);
    let Some((old, new)) = difference.control().filter(|_| is_synonym) else { return excuses(is_synonym) };
    let (was, is) = (&case.old.tree.nodes[old], &case.new.tree.nodes[new]);
    let is_command = |node: &Node| matches!(node.role.as_str(), "link" | "button" | "");
    let tells_them_apart = has_other(case.old, old, &difference.is) || has_other(case.new, new, &difference.was);
    excuses((was.role == is.role || (is_command(was) && is_command(is))) && !tells_them_apart)
}

fn has_other(index: &Index<'_>, own: NodeId, wording: &str) -> bool {
    let mut others = index.tree.units.iter().filter(|&&unit| unit != own && index.tree.infos[unit].kind.is_control());
    others.any(|&unit| index.tree.nodes[unit].name.eq_ignore_ascii_case(wording))
}
