//! The headings that name a screen or a dialog.

use super::{Index, survey::NONE, tree::Tree};
use crate::screen::NodeId;

/// Whether a node is in what every screen of the site has: its banner, menus, sidebars or footer.
pub fn is_in_site_frame(tree: &Tree<'_>, id: NodeId) -> bool {
    let mut roles = tree.screen.ancestors(id).map(|ancestor| tree.nodes[ancestor].role.as_bytes());
    roles.any(|role| matches!(role, b"banner" | b"navigation" | b"complementary" | b"contentinfo"))
}

/// The first heading of the highest level in a layer, or on the page for `NONE`.
pub fn main_heading(index: &Index<'_>, layer: NodeId) -> Option<NodeId> {
    if layer == NONE { *index.page_heading.get_or_init(|| highest(index, NONE)) } else { highest(index, layer) }
}

fn highest(index: &Index<'_>, layer: NodeId) -> Option<NodeId> {
    let tree = &index.tree;
    let headings = index.tree.headings.iter().filter(|&&unit| tree.infos[unit].layer() == layer);
    // A heading in the site's banner or menu names the site, and one that is a link names where it leads.
    headings
        .take(20)
        .copied()
        .min_by_key(|&unit| (is_in_site_frame(tree, unit), is_link(tree, unit), &tree.nodes[unit].tag))
}

/// The headings that may name the screen: those of the highest level, and a lone one below them.
pub fn naming_headings(index: &Index<'_>) -> Vec<NodeId> {
    let tree = &index.tree;
    let Some(main) = main_heading(index, NONE) else { return Vec::new() };
    // One that is a link names where it leads.
    let is_plain = |&unit: &NodeId| !tree.is_in_layer(unit) && tree.ranks(unit).len() == 1;
    let plain = index.tree.headings.iter().copied().filter(is_plain).take(50);
    // Many headings of one level name sections or records.
    let few = |most: usize, is_of_level: &dyn Fn(&NodeId) -> bool| {
        let level: Vec<_> = plain.clone().filter(is_of_level).take(most + 1).collect();
        if level.len() <= most { level } else { Vec::new() }
    };
    let is_top = |unit: &NodeId| tree.infos[*unit].tag == tree.infos[main].tag;
    [few(2, &is_top), few(1, &|unit| !is_top(unit) && tree.nodes[*unit].tag == "h2")].concat()
}

pub fn is_link(tree: &Tree<'_>, heading: NodeId) -> bool {
    let is_control = |&unit: &NodeId| {
        tree.infos[unit].kind.is_control() && !tree.screen.text_within(unit, 4).trim_matches(['#', '¶']).is_empty()
    };
    tree.nodes[heading].text.is_empty() && tree.units_in(heading).iter().any(is_control)
}

/// The heading that names the screen. One among many of its level names a section.
pub fn screen_heading(index: &Index<'_>) -> Option<NodeId> {
    let tree = &index.tree;
    let is_content = |&it: &NodeId| !tree.is_in_layer(it) && !is_in_site_frame(tree, it) && !is_link(tree, it);
    let main = main_heading(index, NONE).filter(is_content)?;
    let mut of_its_level = index.tree.headings.iter().filter(|&&it| tree.infos[it].tag == tree.infos[main].tag);
    (tree.nodes[main].tag == "h1" || of_its_level.all(|it| *it == main || is_in_site_frame(tree, *it))).then_some(main)
}
