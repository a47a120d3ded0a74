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
const MOST_SIBLINGS: usize = 200;

/// The row, list item or card that an element belongs to.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub root: NodeId,
    /// The units whose words tell it from other rows. The first is its key.
    pub texts: Vec<NodeId>,
    /// Whether the markup, or a sibling of the same shape, shows that it is one of a series.
    is_certain: bool,
    /// Whether it has no element of its own, and is only a text and the control after it.
    pub is_flat: bool,
    /// Where no text tells it apart, the place of the root's `data-` attribute that does.
    mark: Option<usize>,
    /// Whether each of its texts is in other rows too, so that only all together tell it apart.
    is_compound: bool,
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
        let has_twin = view.has_twin(unit);
        let generic = has_twin || !kind.is_control() || matches!(kind, Kind::Toggle) || !side.facts(unit).is_named();
        let row =
            |root, texts, is_certain| Self { root, texts, is_certain, is_flat: false, mark: None, is_compound: false };
        if let Some(text) = flat_key(side, unit) {
            return Some(Self { is_flat: true, ..row(view.spots[unit].parent, vec![text], true) });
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

    /// What the row is known by.
    pub fn key(&self, view: &View<'_>) -> String {
        match self.mark {
            Some(mark) => view.nodes[self.root].attrs[mark].1.clone(),
            None => view.label(self.texts[0]).into_owned(),
        }
    }
}

/// The text before a unit, where its twins each follow such a text in the same parent.
fn flat_key(side: &Side<'_>, unit: NodeId) -> Option<NodeId> {
    let (view, spot) = (&side.view, &side.view.spots[unit]);
    let key_of = |unit: NodeId| {
        let text = view.units[view.spots.get(unit)?.rank.checked_sub(1)?];
        let is_beside = view.spots[unit].parent == spot.parent && view.spots[text].parent == spot.parent;
        (is_beside && !view.has_twin(text) && side.facts(text).is_named()).then_some(text)
    };
    let others = key_of(spot.twins.0).or_else(|| key_of(spot.twins.1))?;
    key_of(unit).filter(|&own| view.spots[own].tag == view.spots[others].tag)
}

/// The texts that not every row has, where no other row has all of them.
fn compound_key(side: &Side<'_>, root: NodeId, unit: NodeId) -> Option<Vec<NodeId>> {
    let view = &side.view;
    let count = |unit: NodeId| view.looks.get(view.spots[unit].look).count;
    let varies = |&other: &NodeId| count(other) < count(unit) && side.facts(other).is_named();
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
            && side.facts(other).is_named()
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
        if let Some(mark) = row.mark {
            let (key, value) = &self.old.view.nodes[row.root].attrs[mark];
            let found =
                std::iter::once(new).chain(view.screen.ancestors(new)).take(8).find_map(|id| view.nodes[id].attr(key));
            evidence.flag(Sign::Row, found == Some(value));
            evidence.bar = evidence.bar.or(found.filter(|found| found != value).map(|_| Bar::Row));
            return;
        }
        let rank = view.spots[view.whole(new)].rank;
        let ranks = match view.ranks(surroundings(
            view,
            new,
            if row.is_flat { 2 } else { self.old.view.ranks(row.root).len() },
        )) {
            around if row.is_flat && around.len() != 2 => rank.saturating_sub(1)..rank,
            around => around.start..around.end.min(around.start + 2 * LARGEST_ROW),
        };
        let units = &view.units[ranks.clone()];
        let (mut kept, mut key_kept, mut key_lost) = (0.0, 0.0, false);
        for &text in &row.texts {
            let label = &self.old.facts(text).labels[0];
            let partner = self.old.partners[text];
            let unchanged = partner != NONE
                && ranks.contains(&view.spots[partner].rank)
                && view.spots[partner].look == self.old.view.spots[text].look;
            let share = if unchanged { 1.0 } else { self.share_among(label, units) };
            if text == row.texts[0] || (row.is_compound && share < key_kept) {
                (key_kept, key_lost) = (share, share < 0.7);
            }
            kept += share / row.texts.len() as f32;
        }
        let same = (kept + key_kept) / 2.0;
        evidence.set(Sign::Row, same * same);
        evidence.set(Sign::OtherRow, (1.0 - same) * if row.is_certain { 1.0 } else { 0.5 });
        let key = row.texts[0];
        let rest_kept = !row.is_compound
            && row.texts.len() > 2
            && kept * row.texts.len() as f32 - key_kept > row.texts.len() as f32 - 1.1;
        let is_renamed = rest_kept && !self.old.facts(key).labels[0].has_number();
        // A text before a value is its label or key. One after it is only another value.
        let depends = self.old.view.spots[self.old.view.whole(old)].kind != Kind::Text || key < old;
        // A row that has only lost a text is still the same row.
        let is_foreign =
            |&unit: &NodeId| !self.old.view.holds(row.root, self.new.partners[unit]) || self.new.partners[unit] == key;
        let is_other = || {
            units.iter().filter(|&&unit| unit != view.whole(new) && !view.has_twin(unit)).any(is_foreign)
                || (view.has_twin(new) && kept < 0.5)
                || row.is_compound
        };
        if row.is_certain
            && key_lost
            && is_other()
            && !is_renamed
            && depends
            && evidence.bar.is_none()
            && !self.stands_alone(old, evidence)
        {
            evidence.bar = Some(Bar::Row);
        }
        // A row's only checkbox selects the row, whatever it is called.
        let is_toggle = |view: &View<'_>, id: NodeId| matches!(view.spots[id].kind, Kind::Toggle);
        if !key_lost
            && is_toggle(view, new)
            && is_toggle(&self.old.view, old)
            && self.old.view.units_in(row.root).iter().filter(|&&unit| is_toggle(&self.old.view, unit)).count() == 1
        {
            evidence.set(Sign::OtherName, 0.0);
            evidence.set(Sign::Swapped, 0.0);
        }
    }

    /// Whether an element is known without its row: by a link of its own, or by a name that is data.
    fn stands_alone(&self, old: NodeId, evidence: &Evidence) -> bool {
        let (facts, twins) = (self.old.facts(old), self.old.view.spots[old].twins);
        let shares_link = |twin: NodeId| twin != NONE && self.old.facts(twin).link.wording == facts.link.wording;
        let has_own_link = evidence.get(Sign::Link) == 1.0 && !shares_link(twins.0) && !shares_link(twins.1);
        let is_data = facts.labels.first().is_some_and(|label| label.has_number() || label.telling_words() > 2);
        let is_control = self.old.view.spots[old].kind.is_control();
        has_own_link || (is_control && is_data && evidence.get(Sign::SameName) * evidence.get(Sign::OnlyName) == 1.0)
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
