//! Which column of a table an element is in.

use super::tree::Tree;
use crate::screen::NodeId;

/// How many levels above an element its cell may be, and above a row its table.
const LEVELS: usize = 4;
/// How many nodes at the start of a table are searched for its headers.
const HEAD: usize = 12;

/// The header of the column that a node is in.
pub fn header(tree: &Tree<'_>, id: NodeId) -> Option<NodeId> {
    if !tree.infos[id].is_in_table {
        return None;
    }
    let role = |id: NodeId| tree.nodes[id].role.as_bytes();
    let mut above = std::iter::once(id).chain(tree.screen.ancestors(id));
    let cell = above.by_ref().take(LEVELS).find(|&node| matches!(role(node), b"cell" | b"gridcell" | b"rowheader"))?;
    let row = above.next()?;
    let table = above.take(LEVELS).find(|&node| matches!(role(node), b"table" | b"grid"))?;
    let head = (table..row).take(HEAD).find(|&node| role(node) == b"row")?;
    // Spans are not recorded, so only a row as long as the head can be read against it.
    let header = tree.screen.children(head).nth(tree.infos[cell].index as usize)?;
    (tree.infos[head].children == tree.infos[row].children && role(header) == b"columnheader").then_some(header)
}
