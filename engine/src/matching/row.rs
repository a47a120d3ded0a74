//! Repeated things are known by their content: "Edit" belongs to its row's data, not its position.

use super::{
    Matching,
    kind::Kind,
    side::Side,
    signals::{Bar, Evidence, Sign},
    view::{NONE, View},
};
use crate::{meaning::Phrase, screen::NodeId};

/// A subtree with more units than this is a section, not a row.
const LARGEST_ROW: usize = 40;
const MOST_TEXTS: usize = 5;

/// The row, list item or card that an element belongs to.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub root: NodeId,
    /// The units whose words tell it from other rows. The first is its key.
    pub texts: Vec<NodeId>,
    /// Whether the markup, or a sibling of the same shape, shows that it is one of a series.
    is_certain: bool,
}

fn has_row_role(view: &View<'_>, id: NodeId) -> bool {
    matches!(view.nodes[id].role.as_bytes(), b"row" | b"listitem" | b"article")
}

/// Whether a sibling next to the node is built the same way.
pub(super) fn is_repeated(view: &View<'_>, id: NodeId) -> bool {
    let spot = &view.spots[id];
    let alike = |other: NodeId| view.spots[other].parent == spot.parent && view.spots[other].shape == spot.shape;
    let mut previous = id.saturating_sub(1);
    while previous > spot.parent && view.spots[previous].parent != spot.parent {
        previous = view.spots[previous].parent;
    }
    id > 0 && ((spot.end < view.spots.len() && alike(spot.end)) || alike(previous))
}

/// Whether `ancestor` holds a twin of the unit. A twin next to it, in the same row, does not count.
fn reaches_twin(view: &View<'_>, ancestor: NodeId, unit: NodeId) -> bool {
    let twins = view.spots[unit].twins;
    view.holds(ancestor, twins.0) || view.holds(ancestor, twins.1)
}

impl Row {
    pub fn of(side: &Side<'_>, id: NodeId) -> Option<Self> {
        let view = &side.view;
        let unit = view.whole(id);
        let kind = view.spots[unit].kind;
        let generic = view.has_twin(unit) || !kind.is_control() || !side.facts(unit).is_named();
        let (mut root, mut widest) = (unit, None);
        while root != 0 && view.ranks(root).len() <= LARGEST_ROW {
            let by_role = has_row_role(view, root);
            if !by_role && reaches_twin(view, root, unit) && widest.is_some() {
                break;
            }
            let is_cell = matches!(view.nodes[root].role.as_bytes(), b"cell" | b"gridcell");
            let is_certain = by_role || (generic && !is_cell && is_repeated(view, root));
            if is_certain || view.has_twin(unit) {
                let texts = telling_texts(side, root, unit);
                if texts.first().is_some_and(|&key| generic || key < unit) {
                    let row = Self { root, texts, is_certain };
                    if is_certain {
                        return Some(row);
                    }
                    widest = widest.or(Some(row));
                }
            }
            root = view.spots[root].parent;
        }
        widest
    }
}

/// The units of a row, besides `unit`, that no other row has; names before bare numbers.
fn telling_texts(side: &Side<'_>, root: NodeId, unit: NodeId) -> Vec<NodeId> {
    let view = &side.view;
    let is_container = view.spots[unit].unit == NONE;
    let tells = |&other: &NodeId| {
        (is_container || !view.are_kin(other, unit)) && !view.has_twin(other) && side.facts(other).is_named()
    };
    let mut texts: Vec<_> = view.units_in(root).iter().copied().filter(tells).take(MOST_TEXTS).collect();
    texts.sort_by_key(|&text| {
        let is_ordinal = side.facts(text).labels[0].letters == 0 && view.label(text).len() <= 3;
        (view.spots[text].kind.is_input(), is_ordinal)
    });
    texts
}

/// The widest subtree around a node that is still its own row.
fn surroundings(view: &View<'_>, id: NodeId, size: usize) -> NodeId {
    let unit = view.whole(id);
    let (mut root, own) = (unit, view.ranks(unit).len());
    while root != 0 {
        let (parent, units) = (view.spots[root].parent, view.ranks(root).len());
        let is_row = view.nodes[root].role == "row" || (units >= size && is_repeated(view, root));
        let too_wide = view.ranks(parent).len() > (3 * size + 4).min(2 * LARGEST_ROW);
        if too_wide
            || (units > own && is_row)
            || (reaches_twin(view, parent, unit)
                && (units > own || size > 2)
                && !has_row_role(view, parent)
                && units * 2 > size)
        {
            break;
        }
        root = parent;
    }
    root
}

impl Matching<'_> {
    pub(super) fn add_row(&self, old: NodeId, new: NodeId, evidence: &mut Evidence) {
        let Some(row) = self.old.row(old) else { return };
        let view = &self.new.view;
        let there = surroundings(view, new, self.old.view.ranks(row.root).len());
        let units = view.units_in(there);
        let units = &units[..units.len().min(2 * LARGEST_ROW)];
        let (mut kept, mut key_kept, mut key_lost) = (0.0, 0.0, false);
        for &text in &row.texts {
            let label = &self.old.facts(text).labels[0];
            let partner = self.old.partners[text];
            let unchanged = view.holds(there, partner) && view.spots[partner].look == self.old.view.spots[text].look;
            let share = if unchanged { 1.0 } else { self.share_among(label, units) };
            if text == row.texts[0] {
                (key_kept, key_lost) = (share, share < 0.7);
            }
            kept += share / row.texts.len() as f32;
        }
        let same = (kept + key_kept) / 2.0;
        evidence.set(Sign::Row, same * same);
        evidence.set(Sign::OtherRow, (1.0 - same) * if row.is_certain { 1.0 } else { 0.5 });
        let key = row.texts[0];
        let rest_kept = row.texts.len() > 2 && kept * row.texts.len() as f32 - key_kept > row.texts.len() as f32 - 1.1;
        let is_renamed = rest_kept && !self.old.facts(key).labels[0].has_number();
        // A text before a value is its label or key. One after it is only another value.
        let depends = self.old.view.spots[self.old.view.whole(old)].kind != Kind::Text || key < old;
        if row.is_certain && key_lost && !is_renamed && depends && evidence.bar.is_none() {
            evidence.bar = Some(Bar::Row(key));
        }
    }

    /// The share of a label's words that are among these new units; 0 if one of its numbers is not.
    fn share_among(&self, label: &Phrase, units: &[NodeId]) -> f32 {
        let (mut found, mut all) = (0.0, 0.0);
        for word in &label.words {
            all += word.weight;
            if units.iter().any(|&unit| self.new.facts(unit).labels.iter().any(|other| other.has(word.sense))) {
                found += word.weight;
            } else if word.is_number {
                return 0.0;
            }
        }
        found / all
    }
}
