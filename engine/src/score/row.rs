//! Whether a new element is in the row that an old one was in.

use super::{
    Evidence, Mismatch, Screens, Signal,
    column::add_column,
    row_key::{share_among, share_kept_of},
};
use crate::{
    index::{Kind, LARGEST_ROW, NONE, Tree, precedes_text, surroundings},
    screen::NodeId,
    words::Phrase,
};

pub fn add_row(screens: &Screens<'_>, old: NodeId, new: NodeId, evidence: &mut Evidence) {
    compare_rows(screens, old, new, evidence);
    // A part belongs to its unit as a cell does to its row.
    let (whole, new_whole) = (screens.old.tree.whole(old), screens.new.tree.whole(new));
    let owner = screens.new.partners[new_whole];
    if whole != old && new_whole != new && owner != NONE && !screens.old.tree.are_kin(owner, whole) {
        evidence.mismatch = evidence.mismatch.or(Some(Mismatch::Unit));
    }
    // `guest[0]` and `guest[2]` are two rows' fields, unless their data shows that the row has moved.
    let (a, b) = (screens.old.facts(old), screens.new.facts(new));
    if a.field_series != 0 && a.field_series == b.field_series && a.field != b.field {
        let has_key = screens.old.row(old).is_some_and(|row| row.is_certain && row.is_small(&screens.old.tree));
        if !(has_key && evidence.get(Signal::Row) > 0.5) && has_sibling_field(screens, old, new) {
            evidence.mismatch = evidence.mismatch.or(Some(Mismatch::Row));
        }
    }
}

/// Whether a new field's name was that of a twin of the old one.
fn has_sibling_field(screens: &Screens<'_>, old: NodeId, new: NodeId) -> bool {
    let twins = |step: fn((NodeId, NodeId)) -> NodeId| {
        let next = move |&twin: &NodeId| Some(step(screens.old.tree.twins(twin))).filter(|&twin| twin != NONE);
        std::iter::successors(next(&old), next).take(LARGEST_ROW)
    };
    twins(|it| it.0).chain(twins(|it| it.1)).any(|twin| screens.old.facts(twin).field == screens.new.facts(new).field)
}

fn compare_rows(screens: &Screens<'_>, old: NodeId, new: NodeId, evidence: &mut Evidence) {
    let Some(row) = screens.old.row(old) else { return };
    let tree = &screens.new.tree;
    if let Some(mark) = row.mark {
        let (key, value) = &screens.old.tree.nodes[row.root].attrs[mark];
        let marks =
            std::iter::once(new).chain(tree.screen.ancestors(new)).take(8).filter_map(|id| tree.nodes[id].attr(key));
        let found = marks.max_by_key(|found| found == value);
        evidence.flag(Signal::Row, found == Some(value));
        evidence.mismatch = evidence.mismatch.or(found.filter(|found| found != value).map(|_| Mismatch::Row));
        return;
    }
    let rank = tree.infos[tree.whole(new)].rank();
    let ranks =
        match tree.ranks(surroundings(tree, new, if row.is_flat { 2 } else { screens.old.tree.ranks(row.root).len() }))
        {
            around if row.is_flat && around.len() != 2 && precedes_text(tree, new) => rank + 1..rank + 2,
            around if row.is_flat && around.len() != 2 => rank.saturating_sub(1)..rank,
            around => around.start..around.end.min(around.start + 2 * LARGEST_ROW),
        };
    let units = &tree.units[ranks.clone()];
    let (mut kept, mut key_kept, mut key_lost) = (0.0, 0.0, false);
    for &text in &row.texts {
        let share = share_kept_of(screens, row, text, (old, new), ranks.clone());
        if text == row.texts[0] || (row.is_compound && share < key_kept) {
            (key_kept, key_lost) = (share, share < 0.7);
        }
        kept += share / row.texts.len() as f32;
    }
    let same = (kept + key_kept) / 2.0;
    evidence.set(Signal::Row, same * same * if row.is_certain || row.is_small(&screens.old.tree) { 1.0 } else { 0.5 });
    evidence.set(Signal::OtherRow, (1.0 - same) * if row.is_certain { 1.0 } else { 0.5 });
    add_column(screens, old, new, !key_lost, evidence);
    let key = row.texts[0];
    let rest_kept = !row.is_compound
        && row.texts.len() > 2
        && kept * row.texts.len() as f32 - key_kept > row.texts.len() as f32 - 1.1;
    let is_renamed = rest_kept && !screens.old.facts(key).labels[0].has_number();
    // A text before a value is its label or key. One after it is only another value.
    let depends = screens.old.tree.infos[screens.old.tree.whole(old)].kind != Kind::Text || key < old;
    // A row that has only lost a text is still the same row.
    let is_foreign = |&unit: &NodeId| {
        !screens.old.tree.holds(row.root, screens.new.partners[unit]) || screens.new.partners[unit] == key
    };
    let is_other = || {
        units.iter().filter(|&&unit| unit != tree.whole(new) && !tree.has_twin(unit)).any(is_foreign)
            || (tree.has_twin(new) && kept < 0.5)
            || row.is_compound
    };
    if row.is_certain
        && key_lost
        && is_other()
        && !is_renamed
        && depends
        && evidence.mismatch.is_none()
        && !stands_alone(screens, old, evidence)
    {
        evidence.mismatch = Some(Mismatch::Row);
    }
    if !key_lost && differ_only_by_key(screens, old, new, &screens.old.facts(key).labels[0]) {
        [Signal::Name, Signal::NamePart, Signal::Row].into_iter().for_each(|sign| evidence.set(sign, 1.0));
        evidence.set(Signal::OtherRow, 0.0);
    }
    // A row's only checkbox selects the row, whatever it is called.
    let is_toggle = |tree: &Tree<'_>, id: NodeId| matches!(tree.infos[id].kind, Kind::Toggle);
    if !key_lost
        && is_toggle(tree, new)
        && is_toggle(&screens.old.tree, old)
        && (tree.has_twin(new) || share_among(screens, &screens.old.facts(key).labels[0], &[new]) > 0.99)
        && screens.old.tree.units_in(row.root).iter().filter(|&&unit| is_toggle(&screens.old.tree, unit)).count() == 1
    {
        evidence.set(Signal::OtherName, 0.0);
    }
}

/// Whether one control's label is the other's with the row's key added, as "Edit" becomes "Edit Ann Lee".
fn differ_only_by_key(screens: &Screens<'_>, old: NodeId, new: NodeId, key: &Phrase) -> bool {
    let adds_key = |short: &Phrase, long: &Phrase| {
        let has_all = |part: &Phrase| part.words.iter().all(|word| word.is_filler || long.has(word.sense));
        let has_no_more = long.words.iter().all(|word| word.is_filler || short.has(word.sense) || key.has(word.sense));
        has_all(short) && has_all(key) && has_no_more && short.overlap(key).containment() < 0.99
    };
    let labels = screens.old.facts(old).labels.first().zip(screens.new.facts(new).labels.first());
    screens.old.tree.infos[old].kind.is_control() && labels.is_some_and(|(a, b)| adds_key(a, b) || adds_key(b, a))
}

/// Whether an element is known without its row: by a link of its own, or by a name that is data.
fn stands_alone(screens: &Screens<'_>, old: NodeId, evidence: &Evidence) -> bool {
    let (facts, twins) = (screens.old.facts(old), screens.old.tree.twins(old));
    let shares_link = |twin: NodeId| twin != NONE && screens.old.facts(twin).link.wording == facts.link.wording;
    let has_own_link = evidence.get(Signal::Link) == 1.0 && !shares_link(twins.0) && !shares_link(twins.1);
    let is_data = facts.labels.first().is_some_and(|label| label.has_number() || label.telling_words() > 2);
    let is_control = screens.old.tree.infos[old].kind.is_control();
    has_own_link || (is_control && is_data && evidence.get(Signal::SameName) * evidence.get(Signal::OnlyName) == 1.0)
}
