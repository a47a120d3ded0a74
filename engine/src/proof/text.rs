//! Words: whether a text or container that is only read is still the same one.

use std::borrow::Cow;

use super::{
    Case, Verdict,
    control::{is_merged, is_same_icon},
    evidence,
};
use crate::{
    decision::Reason,
    index::{Index, Kind, Name, NameKind, has_row_role},
    screen::NodeId,
    words::{Conflict, Edit, TextKind},
};

/// The most bytes of a text that are compared.
const LONGEST: usize = 600;
/// A container with no more texts than this is a message, and all of them are its words.
const MOST_OF_MESSAGE: usize = 3;
/// How many units of a container are searched for its name.
const MOST_UNITS: usize = 60;

/// All that shows in a node, or else what it is called.
pub(super) fn shown<'a>(index: &Index<'a>, id: NodeId) -> Cow<'a, str> {
    let text = index.tree.screen.text_within(id, LONGEST);
    if text.is_empty() { Cow::Borrowed(&index.tree.nodes[id].name) } else { Cow::Owned(text) }
}

/// A text keeps its words. A value may show something else, as long as it keeps its label.
pub(super) fn check(case: &Case<'_>) -> Verdict {
    let (old, new) = (case.target, case.successor);
    let (was, is) = (shown(case.old, old), shown(case.new, new));
    let own = (&case.old.tree.nodes[old].text, &case.new.tree.nodes[new].text);
    let edit = case.edit(&was, &is, &[]);
    let labels = (label(case.old, old, &case.claim.setting), label(case.new, new, &case.new_setting));
    let label_edit = labels.0.as_ref().zip(labels.1.as_ref()).map(|(before, now)| case.edit(before, now, &[]));
    let is_value = !edit.is_harmless()
        || case.old.facts(old).labels.first().is_some_and(|it| it.is_amount())
        || case.old.tree.has_twin(old);
    if let (Some(before), Some(now), Some(edit)) = (&labels.0, &labels.1, label_edit)
        && is_value
        && !edit.is_harmless()
        && !case.is_other_record()
    {
        let detail = format!("{was:?} stood after {before:?}, and the text in its place stands after {now:?}");
        return if edit == Edit::Extended {
            Verdict::Likely(detail)
        } else {
            Verdict::refuted(Reason::Removed, detail)
        };
    }
    let is_beside_new_parts = (edit == Edit::Extended || case.old.tree.ranks(old).len() > 1)
        && !own.0.is_empty()
        && own.0 == own.1
        && case.old.tree.infos[old].kind == Kind::Heading;
    if edit.is_harmless() || is_beside_new_parts || (edit == Edit::Extended && is_merged(case)) {
        return Verdict::Sure;
    }
    let detail = format!("it showed {was:?} and shows {is:?}");
    if edit == Edit::Contradicted(Conflict::Opposite) && was.split(' ').count() <= 4 {
        return Verdict::refuted(Reason::MeaningChanged, format!("{detail}, which is the opposite"));
    }
    let is_keyed = |setting: &[Name<'_>], place| setting.iter().any(|name| name.kind == place);
    let stays_in = |place| is_keyed(&case.claim.setting, place) && is_keyed(&case.new_setting, place);
    let is_labelled = label_edit.is_some_and(Edit::is_harmless)
        || (stays_in(NameKind::Column) && stays_in(NameKind::Row) && !is_first_of_item(case.old, old));
    let is_in_place = case.old.tree.infos[old].path == case.new.tree.infos[new].path;
    if case.is_other_record() && (is_in_place || is_labelled) {
        return Verdict::Sure;
    }
    if is_first_of_item(case.old, old)
        && !case.old.is_moment(old)
        && (!only_numbers_changed(case) || is_one_of_series(case.old, old))
        && edit != Edit::Extended
    {
        return Verdict::refuted(Reason::Removed, format!("{was:?} was one of a series, and {is:?} is another"));
    }
    let is_heading = case.old.tree.infos[old].kind == Kind::Heading;
    let is_next_in_row = stays_in(NameKind::Row)
        && is_in_place
        && case.old.tree.infos[old].index == case.new.tree.infos[new].index
        && case.old.tree.nodes[old].role == "cell";
    let are_moments = case.old.is_moment(old) && case.new.is_moment(new);
    if (!is_heading
        && (is_labelled
            || is_next_in_row
            || are_moments
            || (only_numbers_changed(case) && !is_one_of_series(case.old, old))))
        || evidence::proves(case, old, new)
    {
        return Verdict::Sure;
    }
    if is.is_empty() { Verdict::refuted(Reason::Removed, detail) } else { Verdict::Likely(detail) }
}

/// A part of a control, such as its count or icon, has the control's words for its label.
pub(super) fn check_part(case: &Case<'_>) -> Verdict {
    let (was, is) = (shown(case.old, case.target), shown(case.new, case.successor));
    let is_count = |text: &str| !text.contains(char::is_alphabetic);
    if was.is_empty()
        || (is_count(&was) && is_count(&is))
        || case.edit(&was, &is, &[]).is_harmless()
        || case.is_other_record()
    {
        return Verdict::Sure;
    }
    Verdict::Likely(format!("it showed {was:?} and shows {is:?}"))
}

/// A container is known by its name, or by the first words in it.
pub(super) fn check_container(case: &Case<'_>) -> Verdict {
    let (old, new) = (case.target, case.successor);
    let worded = |index: &Index<'_>, id: NodeId| -> Vec<NodeId> {
        let units = index.tree.units_in(id).iter().copied().take(MOST_UNITS);
        units.filter(|&unit| index.facts(unit).is_named() && !index.is_moment(unit)).collect()
    };
    let (before, now) = (worded(case.old, old), worded(case.new, new));
    let is_message = before.len() <= MOST_OF_MESSAGE
        && !has_row_role(&case.old.tree, old)
        && before.iter().all(|&unit| !case.old.tree.infos[unit].kind.is_control());
    let names = (&case.old.tree.nodes[old].name, &case.new.tree.nodes[new].name);
    if case.is_other_record() || (!is_message && !names.0.is_empty() && case.edit(names.0, names.1, &[]).is_harmless())
    {
        return Verdict::Sure;
    }
    if before.is_empty() {
        let (a, b) = (case.old.facts(old), case.new.facts(new));
        let has_other_icon = a.has_picture() && b.has_picture() && !is_same_icon(a, b);
        return match now.first() {
            Some(&unit) if !evidence::proves(case, old, new) => {
                Verdict::Likely(format!("it showed nothing and shows {:?}", case.new.tree.label(unit)))
            }
            _ if has_other_icon => Verdict::Likely("its icon is another".into()),
            _ => Verdict::Sure,
        };
    }
    if is_message && before.len() == 1 {
        return check(case);
    }
    let is_kept = |&unit: &NodeId| {
        let text = case.old.tree.label(unit);
        now.iter().any(|&other| case.edit(&text, &case.new.tree.label(other), &[]).is_harmless())
    };
    // After its first words come its values, which may change.
    let is_wording = |unit: &&NodeId| is_message && case.old.facts(**unit).labels[0].letters != 0;
    let lost = before.iter().take(1).chain(before.iter().skip(1).filter(is_wording)).find(|unit| !is_kept(unit));
    let is_list = || {
        before.len() > 1
            && before
                .iter()
                .all(|&unit| case.old.row(unit).is_some_and(|row| row.root != old) || is_first_of_item(case.old, unit))
    };
    match lost {
        None => Verdict::Sure,
        Some(_) if evidence::proves(case, old, new) => Verdict::Sure,
        Some(&unit) if has_row_role(&case.old.tree, old) && unit == before[0] => {
            let detail = format!(
                "the row of {:?} is gone, and {} is another",
                case.old.tree.label(unit),
                case.new.portrait(new)
            );
            Verdict::refuted(Reason::Removed, detail)
        }
        // A list's first item is data, like the others.
        Some(_)
            if !is_message && is_list() && before.iter().filter(|unit| is_kept(unit)).count() * 2 >= before.len() =>
        {
            Verdict::Sure
        }
        Some(&unit) => Verdict::Likely(format!("it held {:?} and does not now", case.old.tree.label(unit))),
    }
}

/// Whether the two show the same words around other numbers.
pub(super) fn only_numbers_changed(case: &Case<'_>) -> bool {
    let phrase = |index: &Index<'_>, id| index.vocabulary.phrase(&shown(index, id), TextKind::Label);
    let (a, b) = (phrase(case.old, case.target), phrase(case.new, case.successor));
    a.letters == b.letters && a.letters != 0 && a.has_number() && b.has_number()
}

/// The words that say what a value is.
pub(super) fn label<'a>(index: &Index<'a>, id: NodeId, setting: &[Name<'a>]) -> Option<Cow<'a, str>> {
    let (tree, unit) = (&index.tree, index.tree.whole(id));
    let node = &tree.nodes[unit];
    if setting.iter().any(|name| name.kind == NameKind::Column) || tree.infos[unit].kind == Kind::Heading {
        return None;
    }
    if !node.name.is_empty() && !node.text.is_empty() && node.name != node.text {
        return Some(Cow::Borrowed(&node.name));
    }
    // A heading labels a figure. A sentence under it may say anything.
    let is_figure = index.facts(unit).labels.first().is_some_and(|it| it.is_amount());
    let is_no_label = |text: NodeId| {
        (tree.infos[text].path == tree.infos[unit].path && has_row_role(tree, text))
            || (tree.infos[text].kind == Kind::Heading && !is_figure)
    };
    let before = index
        .label_before(unit)
        .filter(|&text| !is_no_label(text) && index.facts(text).labels.first().is_some_and(|it| it.letters != 0))?;
    Some(if tree.holds(before, unit) { Cow::Borrowed(&tree.nodes[before].text) } else { tree.label(before) })
}

/// Whether a text is the first of a row or list item, and so says which one that is.
fn is_first_of_item(index: &Index<'_>, id: NodeId) -> bool {
    let tree = &index.tree;
    let is_first = |&above: &NodeId| {
        let earlier = &tree.units[tree.infos[above].rank()..tree.infos[id].rank()];
        earlier.iter().all(|&unit| !index.facts(unit).is_named() || index.is_moment(unit))
    };
    let item = std::iter::once(id).chain(tree.screen.ancestors(id)).take(4).find(|&above| has_row_role(tree, above));
    item.as_ref().is_some_and(is_first)
}

/// "Words: 6" is a label with its value, unless its peers have the same label.
fn is_one_of_series(index: &Index<'_>, id: NodeId) -> bool {
    let letters = |id: NodeId| index.facts(id).labels.first().map(|label| label.letters);
    index.peers(id).any(|peer| letters(peer) == letters(id))
        || (is_first_of_item(index, id) && !index.tree.label(id).contains(": "))
}
