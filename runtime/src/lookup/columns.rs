//! Notices that a locator now leads into another column of its table.

use healing_locator_engine::{
    decision::Reason,
    screen::{NodeId, Screen},
};

use super::{Attempt, drift::Drifted};
use crate::store::differ_only_in_data;

const HEADER_LIMIT: usize = 60;

/// A cell, and the headers of its table.
struct Cell {
    node: NodeId,
    row: NodeId,
    index: usize,
    headers: Vec<String>,
}

impl Cell {
    /// Spans are not recorded, so only a row as long as the head can be read against it.
    fn around(screen: &Screen, id: NodeId) -> Option<Self> {
        let has_role = |id: NodeId, roles: &[&str]| roles.contains(&screen.node(id).role.as_str());
        let node = [id].into_iter().chain(screen.ancestors(id)).find(|&id| has_role(id, &["cell", "gridcell"]))?;
        let row = screen.parent(node)?;
        let table = screen.ancestors(row).find(|&id| has_role(id, &["table", "grid", "treegrid"]))?;
        let is_head = |&id: &NodeId| {
            screen.children(id).any(|cell| has_role(cell, &["columnheader"]))
                && screen.children(id).count() == screen.children(row).count()
        };
        let head = (table..row).find(is_head)?;
        let headers = screen.children(head).map(|header| screen.text_within(header, HEADER_LIMIT)).collect();
        Some(Self { node, row, index: screen.children(row).position(|cell| cell == node)?, headers })
    }

    fn header(&self) -> &str {
        &self.headers[self.index]
    }

    fn column_of(&self, header: &str) -> Option<usize> {
        let mut headers = self.headers.iter();
        headers
            .clone()
            .position(|own| own == header)
            .or_else(|| headers.position(|own| differ_only_in_data(own, header)))
    }
}

/// A header that was only reworded is no drift: one of the two must be that of another column.
pub(super) fn drift(attempt: &Attempt, found: NodeId) -> Option<Drifted> {
    let (baseline, screen) = (&attempt.basis.as_ref()?.1, &attempt.capture.as_ref()?.screen);
    let (old, new) = (Cell::around(&baseline.screen, baseline.nodes[0])?, Cell::around(screen, found)?);
    let moved_to = new.column_of(old.header()).filter(|_| !old.header().is_empty());
    let came_from = old.column_of(new.header()).filter(|_| !new.header().is_empty());
    let is_elsewhere = attempt.decline().is_some_and(|decline| decline.reason == Reason::OtherScreen);
    let is_other = moved_to.map_or(came_from.is_some_and(|index| index != old.index), |index| index != new.index);
    if is_elsewhere || old.header() == new.header() || !is_other {
        return None;
    }
    let cell = moved_to.and_then(|index| screen.children(new.row).nth(index)).filter(|_| baseline.nodes.len() == 1);
    let inside = |cell| attempt.nodes.first().copied().filter(|node| screen.subtree(cell).contains(node));
    let successor = if old.node == baseline.nodes[0] { cell } else { cell.and_then(inside) };
    let detail = format!("it reads the column {:?}, not {:?}", new.header(), old.header());
    Some(Drifted { found, successor, detail })
}
