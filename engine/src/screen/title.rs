//! The title of a native screen, which has none of its own.

use super::{Flags, Node, Screen};

/// The first heading that is not in an alert or sheet. A collapsing toolbar draws its title itself, and
/// gives it as its description.
pub(crate) fn native_title(screen: &Screen) -> String {
    let collapses = |node: &Node| {
        let id = node.attr("resource-id").unwrap_or_default();
        node.role == "toolbar" && !node.name.is_empty() && id.to_ascii_lowercase().contains("collaps")
    };
    let mut id = 0;
    while let Some(node) = screen.nodes().get(id) {
        if (node.role == "heading" || collapses(node)) && node.is_shown() {
            return node.name.clone();
        }
        id = if node.flags.has(Flags::LAYER) { screen.subtree(id).end } else { id + 1 };
    }
    String::new()
}
