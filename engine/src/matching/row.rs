//! Repeated things are known by their content: "Edit" belongs to its row's data, not its position.

use super::{
    kind::Kind,
    side::Side,
    view::{NONE, View},
};
use crate::screen::NodeId;

/// A subtree with more units than this is a section, not a row.
pub(super) const LARGEST_ROW: usize = 40;
const MOST_TEXTS: usize = 5;
const MOST_SIBLINGS: usize = 200;

/// The row, list item or card that an element belongs to.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub root: NodeId,
    /// The units whose words tell it from other rows. The first is its key.
    pub texts: Vec<NodeId>,
    /// Whether the markup, or a sibling of the same shape, shows that it is one of a series.
    pub is_certain: bool,
    /// Whether it has no element of its own, and is only a text and the control after it.
    pub is_flat: bool,
    /// Where no text tells it apart, the place of the root's `data-` attribute that does.
    pub mark: Option<usize>,
    /// Whether each of its texts is in other rows too, so that only all together tell it apart.
    pub is_compound: bool,
}

pub(super) fn has_row_role(view: &View<'_>, id: NodeId) -> bool {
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
pub(super) fn reaches_twin(view: &View<'_>, ancestor: NodeId, unit: NodeId) -> bool {
    let twins = view.spots[unit].twins;
    view.holds(ancestor, twins.0) || view.holds(ancestor, twins.1)
}

impl Row {
    pub fn of(side: &Side<'_>, id: NodeId) -> Option<Self> {
        let view = &side.view;
        let unit = view.whole(id);
        let kind = view.spots[unit].kind;
        let has_twin = view.has_twin(unit);
        let generic = has_twin || !kind.is_control() || matches!(kind, Kind::Toggle) || !side.facts(unit).is_named();
        let row =
            |root, texts, is_certain| Self { root, texts, is_certain, is_flat: false, mark: None, is_compound: false };
        if let Some(text) = flat_key(side, unit) {
            return Some(Self { is_flat: true, ..row(view.spots[unit].parent, vec![text], true) });
        }
        if view.nodes[unit].role == "columnheader" && !has_twin {
            return None;
        }
        let (mut root, mut lowest) = (unit, None);
        while root != 0 && view.ranks(root).len() <= LARGEST_ROW {
            let by_role = has_row_role(view, root);
            if !by_role && reaches_twin(view, root, unit) && lowest.is_some() {
                break;
            }
            let is_cell = matches!(view.nodes[root].role.as_bytes(), b"cell" | b"gridcell");
            let is_certain = by_role || (generic && !is_cell && is_repeated(view, root));
            if is_certain || has_twin {
                let texts = telling_texts(side, root, unit);
                // For a control with a name of its own, a button before it is a fellow, not a key.
                let is_key = |&key: &NodeId| {
                    key < unit && (!view.spots[key].kind.is_control() || side.facts(key).link.wording != 0)
                };
                if texts.first().is_some_and(|key| generic || is_key(key)) {
                    if is_certain {
                        return Some(row(root, texts, true));
                    }
                    lowest = lowest.or(Some(row(root, texts, false)));
                } else if is_certain
                    && has_twin
                    && let Some(mark) = telling_attr(view, root)
                {
                    return Some(Self { mark: Some(mark), ..row(root, texts, true) });
                } else if is_certain
                    && has_twin
                    && let Some(texts) = compound_key(side, root, unit)
                {
                    return Some(Self { is_compound: true, ..row(root, texts, true) });
                } else if by_role && !generic {
                    break;
                }
            }
            root = view.spots[root].parent;
        }
        lowest
    }

    /// Whether it holds so little that its texts must be about the element.
    pub fn is_small(&self, view: &View<'_>) -> bool {
        view.ranks(self.root).len() <= MOST_TEXTS + 1
    }

    /// What the row is known by.
    pub fn key(&self, view: &View<'_>) -> String {
        match self.mark {
            Some(mark) => view.nodes[self.root].attrs[mark].1.clone(),
            None => view.label(self.texts[0]).into_owned(),
        }
    }
}

/// The text beside a unit, where its twins each have such a text in the same parent.
fn flat_key(side: &Side<'_>, unit: NodeId) -> Option<NodeId> {
    let (view, spot) = (&side.view, &side.view.spots[unit]);
    let key_of = |unit: NodeId| {
        let rank = view.spots.get(unit)?.rank;
        let text = *view.units.get(if precedes_text(view, unit) { rank + 1 } else { rank.checked_sub(1)? })?;
        let is_beside = view.spots[unit].parent == spot.parent && view.spots[text].parent == spot.parent;
        (is_beside && !view.has_twin(text) && side.facts(text).is_named()).then_some(text)
    };
    let others = key_of(spot.twins.0).or_else(|| key_of(spot.twins.1))?;
    key_of(unit).filter(|&own| view.spots[own].tag == view.spots[others].tag)
}

/// Whether a unit is a checkbox or radio button that stands just before its words.
pub(super) fn precedes_text(view: &View<'_>, unit: NodeId) -> bool {
    let (own, next) = (view.nodes[unit].rect, view.units.get(view.spots[unit].rank + 1));
    let is_on_its_line = |&next: &NodeId| view.nodes[next].rect.y.abs_diff(own.y) <= own.height.unsigned_abs();
    matches!(view.spots[unit].kind, Kind::Toggle) && next.is_some_and(is_on_its_line)
}

/// The texts that not every row has, where no other row has all of them.
fn compound_key(side: &Side<'_>, root: NodeId, unit: NodeId) -> Option<Vec<NodeId>> {
    let view = &side.view;
    let count = |unit: NodeId| view.looks.get(view.spots[unit].look).count;
    let varies = |&other: &NodeId| count(other) < count(unit) && may_be_key(side, other, unit);
    let texts: Vec<_> = view.units_in(root).iter().copied().filter(varies).take(MOST_TEXTS).collect();
    let mut siblings = view.screen.children(view.spots[root].parent).filter(|&other| other != root).take(MOST_SIBLINGS);
    let has = |row: NodeId, text: NodeId| {
        view.units_in(row).iter().any(|&other| view.spots[other].look == view.spots[text].look)
    };
    (!texts.is_empty() && !siblings.any(|row| texts.iter().all(|&text| has(row, text)))).then_some(texts)
}

/// A `data-` attribute that names a row's record, and not its position or state.
fn telling_attr(view: &View<'_>, root: NodeId) -> Option<usize> {
    let mut siblings = view.screen.children(view.spots[root].parent).filter(|&other| other != root).take(MOST_SIBLINGS);
    let other = &view.nodes[siblings.find(|&other| view.spots[other].shape == view.spots[root].shape)?];
    view.nodes[root].attrs.iter().position(|(key, value)| {
        let is_position = ["index", "row", "pos", "test", "cy", "qa"].iter().any(|word| key.contains(word));
        key.starts_with("data-")
            && !is_position
            && value.bytes().any(|byte| byte.is_ascii_digit())
            && other.attr(key).is_some_and(|others| others != value)
    })
}

/// The units of a row, besides `unit`, that no other row has; names before bare numbers.
fn telling_texts(side: &Side<'_>, root: NodeId, unit: NodeId) -> Vec<NodeId> {
    let view = &side.view;
    let is_container = view.spots[unit].unit == NONE;
    let is_number = |id: NodeId| side.facts(id).labels.first().is_some_and(|label| label.letters == 0);
    // Numbers side by side, such as days or pages, are a series of their own.
    let is_peer = |other: NodeId| {
        view.spots[other].path == view.spots[unit].path
            && view.spots[unit].kind.is_control()
            && is_number(unit)
            && is_number(other)
    };
    let tells = |&other: &NodeId| {
        !is_peer(other)
            && (is_container || !view.holds(unit, other))
            && (!view.holds(other, unit) || !view.nodes[other].text.is_empty())
            && !view.has_twin(other)
            && may_be_key(side, other, unit)
    };
    let mut texts: Vec<_> = view.units_in(root).iter().copied().filter(tells).take(MOST_TEXTS).collect();
    texts.sort_by_key(|&text| {
        let label = view.label(text);
        let is_ordinal_or_measure =
            side.facts(text).labels[0].letters == 0 && (label.len() <= 3 || label.ends_with('%'));
        (view.spots[text].kind.is_input(), is_ordinal_or_measure)
    });
    texts
}

/// Whether a unit's words may name the record that `unit` belongs to. The tooltip of an icon after it names
/// an action, and a time with seconds differs on every run.
fn may_be_key(side: &Side<'_>, key: NodeId, unit: NodeId) -> bool {
    let facts = side.facts(key);
    let is_action = matches!(side.view.spots[key].kind, Kind::Press) && !facts.shows_text && key > unit;
    let is_clock =
        facts.labels.first().is_some_and(|label| label.letters == 0) && side.view.label(key).matches(':').count() > 1;
    facts.is_named() && !is_clock && (!is_action || facts.labels[0].has_number())
}
