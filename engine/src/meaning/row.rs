//! A *row* is one of a series: a table's row, a list's item, or a card among its like.

use crate::screen::{Node, NodeId, Screen};

/// Whether the markup itself says that a node is a row.
#[inline]
pub fn has_row_role(node: &Node) -> bool {
    matches!(node.role.as_bytes(), b"row" | b"listitem" | b"article")
}

/// Whether a node is a row, by its role or by a sibling of its class.
pub fn is_row(screen: &Screen, id: NodeId) -> bool {
    let node = screen.node(id);
    let is_twin = |other: NodeId| {
        other != id && screen.node(other).tag == node.tag && screen.node(other).attr("class") == node.attr("class")
    };
    // A group of fields shows their labels, which are no data.
    let holds_label = || screen.subtree(id).any(|inner| screen.node(inner).tag == "label");
    has_row_role(node)
        || (node.attr("class").is_some()
            && screen.parent(id).is_some_and(|parent| screen.children(parent).any(is_twin))
            && !holds_label())
}

/// Whether the items in a node are commands, which a designer put in order, and no records.
pub fn is_menu(node: &Node) -> bool {
    matches!(node.role.as_str(), "navigation" | "menu" | "menubar" | "tablist" | "toolbar")
}
