//! Whether a new element is in the row that an old one was in.

use super::{
    Matching,
    kind::Kind,
    row::{LARGEST_ROW, has_row_role, is_repeated, precedes_text, reaches_twin},
    signals::{Bar, Evidence, Sign},
    view::{NONE, View},
};
use crate::{meaning::Phrase, screen::NodeId};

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
        self.compare_rows(old, new, evidence);
        // A part belongs to its unit as a cell does to its row.
        let (whole, new_whole) = (self.old.view.whole(old), self.new.view.whole(new));
        let owner = self.new.partners[new_whole];
        if whole != old && new_whole != new && owner != NONE && !self.old.view.are_kin(owner, whole) {
            evidence.bar = evidence.bar.or(Some(Bar::Unit));
        }
        // `guest[0]` and `guest[2]` are two rows' fields, unless their data shows that the row has moved.
        let (a, b) = (self.old.facts(old), self.new.facts(new));
        if a.field_series != 0 && a.field_series == b.field_series && a.field != b.field {
            let has_key = self.old.row(old).is_some_and(|row| row.is_certain && row.is_small(&self.old.view));
            if !(has_key && evidence.get(Sign::Row) > 0.5) && self.has_sibling_field(old, new) {
                evidence.bar = evidence.bar.or(Some(Bar::Number));
            }
        }
    }

    /// Whether a new field's name was that of a twin of the old one.
    fn has_sibling_field(&self, old: NodeId, new: NodeId) -> bool {
        let twins = |step: fn((NodeId, NodeId)) -> NodeId| {
            let next = move |&twin: &NodeId| Some(step(self.old.view.spots[twin].twins)).filter(|&twin| twin != NONE);
            std::iter::successors(next(&old), next).take(LARGEST_ROW)
        };
        twins(|it| it.0).chain(twins(|it| it.1)).any(|twin| self.old.facts(twin).field == self.new.facts(new).field)
    }

    fn compare_rows(&self, old: NodeId, new: NodeId, evidence: &mut Evidence) {
        let Some(row) = self.old.row(old) else { return };
        let view = &self.new.view;
        if let Some(mark) = row.mark {
            let (key, value) = &self.old.view.nodes[row.root].attrs[mark];
            let marks = std::iter::once(new)
                .chain(view.screen.ancestors(new))
                .take(8)
                .filter_map(|id| view.nodes[id].attr(key));
            let found = marks.max_by_key(|found| found == value);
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
            around if row.is_flat && around.len() != 2 && precedes_text(view, new) => rank + 1..rank + 2,
            around if row.is_flat && around.len() != 2 => rank.saturating_sub(1)..rank,
            around => around.start..around.end.min(around.start + 2 * LARGEST_ROW),
        };
        let units = &view.units[ranks.clone()];
        let (mut kept, mut key_kept, mut key_lost) = (0.0, 0.0, false);
        for &text in &row.texts {
            let share = self.share_kept_of(row, text, (old, new), ranks.clone());
            if text == row.texts[0] || (row.is_compound && share < key_kept) {
                (key_kept, key_lost) = (share, share < 0.7);
            }
            kept += share / row.texts.len() as f32;
        }
        let same = (kept + key_kept) / 2.0;
        evidence.set(Sign::Row, same * same * if row.is_certain || row.is_small(&self.old.view) { 1.0 } else { 0.5 });
        evidence.set(Sign::OtherRow, (1.0 - same) * if row.is_certain { 1.0 } else { 0.5 });
        self.add_column(old, new, !key_lost, evidence);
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
        if !key_lost && self.differ_only_by_key(old, new, &self.old.facts(key).labels[0]) {
            [Sign::Name, Sign::NamePart, Sign::Row].into_iter().for_each(|sign| evidence.set(sign, 1.0));
            evidence.set(Sign::OtherRow, 0.0);
        }
        // A row's only checkbox selects the row, whatever it is called.
        let is_toggle = |view: &View<'_>, id: NodeId| matches!(view.spots[id].kind, Kind::Toggle);
        if !key_lost
            && is_toggle(view, new)
            && is_toggle(&self.old.view, old)
            && (view.has_twin(new) || self.share_among(&self.old.facts(key).labels[0], &[new]) > 0.99)
            && self.old.view.units_in(row.root).iter().filter(|&&unit| is_toggle(&self.old.view, unit)).count() == 1
        {
            evidence.set(Sign::OtherName, 0.0);
            evidence.set(Sign::Swapped, 0.0);
        }
    }

    /// Whether one control's label is the other's with the row's key added, as "Edit" becomes "Edit Ann Lee".
    fn differ_only_by_key(&self, old: NodeId, new: NodeId, key: &Phrase) -> bool {
        let adds_key = |short: &Phrase, long: &Phrase| {
            let has_all = |part: &Phrase| part.words.iter().all(|word| word.is_filler || long.has(word.sense));
            let has_no_more =
                long.words.iter().all(|word| word.is_filler || short.has(word.sense) || key.has(word.sense));
            has_all(short) && has_all(key) && has_no_more && short.overlap(key).containment() < 0.99
        };
        let labels = self.old.facts(old).labels.first().zip(self.new.facts(new).labels.first());
        self.old.view.spots[old].kind.is_control() && labels.is_some_and(|(a, b)| adds_key(a, b) || adds_key(b, a))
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
}
