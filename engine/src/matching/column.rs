//! What is in a table is known by its column's header as well as by its row.

use super::{
    Matching,
    signals::{Bar, Evidence, Sign},
    survey::TABLE,
    view::View,
};
use crate::{meaning::Phrase, screen::NodeId};

/// How many levels above an element its cell may be, and above a row its table.
const LEVELS: usize = 4;
/// How many nodes at the start of a table are searched for its headers.
const HEAD: usize = 12;

/// The header of the column that a node is in.
pub(super) fn header(view: &View<'_>, id: NodeId) -> Option<NodeId> {
    if view.spots[id].region != TABLE {
        return None;
    }
    let role = |id: NodeId| view.nodes[id].role.as_bytes();
    let mut above = std::iter::once(id).chain(view.screen.ancestors(id));
    let cell = above.by_ref().take(LEVELS).find(|&node| matches!(role(node), b"cell" | b"gridcell" | b"rowheader"))?;
    let row = above.next()?;
    let table = above.take(LEVELS).find(|&node| matches!(role(node), b"table" | b"grid"))?;
    let head = (table..row).take(HEAD).find(|&node| role(node) == b"row")?;
    // Spans are not recorded, so only a row as long as the head can be read against it.
    let header = view.screen.children(head).nth(view.spots[cell].index as usize)?;
    (view.spots[head].children == view.spots[row].children && role(header) == b"columnheader").then_some(header)
}

impl Matching<'_> {
    /// `row_holds` says whether the new element's row has the old one's key.
    pub(super) fn add_column(&self, old: NodeId, new: NodeId, row_holds: bool, evidence: &mut Evidence) {
        let Some((was, is)) = self.old.facts(old).header.zip(self.new.facts(new).header) else { return };
        let Some((a, b)) = self.old.facts(was).labels.first().zip(self.new.facts(is).labels.first()) else { return };
        let overlap = a.overlap(b);
        let partner = self.old.view.units_in(was).first().map(|&unit| self.old.partners[unit]);
        let is_followed = partner.is_some_and(|partner| self.new.view.holds(is, partner));
        let is_same = overlap.dice() > 0.99 || (is_followed && overlap.shared > 0.0 && !overlap.swapped);
        let is_value = !self.old.view.spots[old].kind.is_control() || self.old.view.spots[old].is_soft;
        evidence.flag(Sign::Cell, is_same && row_holds && is_value);
        evidence.flag(Sign::OtherColumn, !is_same && is_value);
        // A name may outlive a reworded header. A figure means nothing without its own.
        let is_figure =
            self.old.view.has_twin(old) || self.old.facts(old).labels.first().is_some_and(Phrase::is_amount);
        if !is_same && is_value && is_figure {
            evidence.bar = evidence.bar.or(Some(Bar::Column));
        }
    }
}
