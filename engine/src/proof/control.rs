//! Words: whether a control or picture still says what it said.

use super::{Case, Verdict, evidence};
use crate::{
    decision::Reason,
    index::{Facts, Index, Kind, Labels, MOST_PARTS, NONE, Name, NameKind, Tree, has_row_role, main_heading},
    screen::{Node, NodeId},
    words::{Conflict, Edit, Phrase, TextKind},
};

pub(super) fn check(case: &Case<'_>, old: NodeId, new: NodeId) -> Verdict {
    let (a, b) = (case.old.facts(old), case.new.facts(new));
    let (was, is) = (Labels::of(&case.old.tree, old), Labels::of(&case.new.tree, new));
    let (before, now) = (wordings(case.old, old, &was), wordings(case.new, new, &is));
    let nodes = (&case.old.tree.nodes[old], &case.new.tree.nodes[new]);
    let resets = |node: &Node| node.attr("type") == Some("reset");
    if resets(nodes.0) != resets(nodes.1)
        && a.labels.first().map(|it| it.wording) != b.labels.first().map(|it| it.wording)
    {
        return changed(case, &before, &now, Some(Conflict::Opposite));
    }
    // A text that only stands beside a list may be left over from another. The options then say which list it is.
    if let (Some(was), Some(is)) = (&a.options, &b.options)
        && a.is_captioned
        && !was.is_empty()
        && was.overlap(is).shared == 0.0
        && !evidence::proves(case, old, new)
    {
        return Verdict::refuted(
            Reason::Removed,
            format!("{} has none of the options that {} had", case.new.portrait(new), case.old.portrait(old)),
        );
    }
    // Beside an icon, a bare number counts something.
    let only_counts = |facts: &Facts, wordings: &[&str]| {
        facts.has_picture()
            && !wordings.concat().contains(char::is_alphabetic)
            && wordings.concat().contains(|c: char| c.is_ascii_digit())
    };
    let is_count = only_counts(a, &before) || only_counts(b, &now);
    let edit = closest_edit(case, (&was, &before), (&is, &now), shows_its_value(case.old, old))
        .filter(|&edit| !is_count || edit == Edit::Kept);
    let is_named_alike = !nodes.0.name.is_empty() && nodes.0.name == nodes.1.name;
    let is_command = |node: &Node| matches!(node.role.as_str(), "link" | "button" | "");
    let has_same_role = nodes.0.role == nodes.1.role || (is_command(nodes.0) && is_command(nodes.1));
    match edit {
        Some(Edit::Kept) => return Verdict::Sure,
        Some(Edit::Synonym) if has_same_role && !tells_them_apart(case, &before, &now) => return Verdict::Sure,
        Some(Edit::Extended) if is_named_alike || is_merged(case) => return Verdict::Sure,
        // A tooltip describes, so a redesign makes it longer or shorter than a label.
        Some(Edit::Extended) if !(a.shows_text && b.shows_text) && case.is_redesign() => return Verdict::Sure,
        _ if selects_row(case.old, old) && selects_row(case.new, new) => {
            return Verdict::Sure;
        }
        // The label of a field, and the tooltip of any input, describes it and may well mention deleting.
        Some(Edit::Contradicted(Conflict::Destructive | Conflict::Reach))
            if case.old.tree.infos[old].kind == Kind::Field
                || (case.old.tree.infos[old].kind.is_input() && nodes.0.attr("title") == Some(&nodes.0.name)) => {}
        // Among other new words, another number may be a count that a redesign shows otherwise.
        Some(Edit::Contradicted(Conflict::Number))
            if a.labels.first().map(|it| it.letters) != b.labels.first().map(|it| it.letters) && case.is_redesign() => {
        }
        Some(Edit::Contradicted(conflict)) => return changed(case, &before, &now, Some(conflict)),
        _ => {}
    }
    let are_worded = (a.is_named(), b.is_named());
    let is_proven = match are_worded {
        (true, true) => {
            // What opens a menu is named for what it looks like, not for a job.
            let opens = |node: &Node| node.attr("aria-haspopup").or(node.attr("aria-expanded")).is_some();
            let is_icon = !a.shows_text && !b.shows_text && is_same_icon(a, b);
            (is_icon
                && (edit == Some(Edit::Extended) || (edit == Some(Edit::Replaced) && opens(nodes.0) && opens(nodes.1))))
                || goes_ahead(case, old, new)
        }
        (true, false) => is_same_icon(a, b) || pictures(&b.icon, a) || is_known_by_place(case, old, new),
        (false, true) => is_same_icon(a, b) || pictures(&a.icon, b) || is_known_by_place(case, old, new),
        (false, false) if a.has_picture() || b.has_picture() => is_same_icon(a, b),
        (false, false) => edit.is_none() && sends_the_same(case, old, new),
    };
    if is_proven || evidence::proves(case, old, new) {
        return Verdict::Sure;
    }
    let (was_led, is_led) = (&a.link, &b.link);
    if was_led.wording != 0
        && is_led.wording != 0
        && was_led.wording != is_led.wording
        && edit >= Some(Edit::Swapped)
        && !case.is_redesign()
    {
        let (was, is) = (case.old.portrait(old), case.new.portrait(new));
        return Verdict::refuted(
            Reason::MeaningChanged,
            format!("{is} stands where {was} was, with other words and another address"),
        );
    }
    let words = |facts: &'_ Facts| facts.labels.first().unwrap_or(&facts.icon).clone();
    let is_opposite = are_worded != (true, true) && words(a).is_opposite(&words(b));
    changed(case, &before, &now, is_opposite.then_some(Conflict::Opposite))
}

/// The label of an option is data.
pub(super) fn check_option(case: &Case<'_>) -> Verdict {
    let (was, is) = (Labels::of(&case.old.tree, case.target), Labels::of(&case.new.tree, case.successor));
    if was.each().any(|old| is.each().any(|new| case.is_kept_as_data(old, new))) {
        return Verdict::Sure;
    }
    let (was, is) = (was.each().next().unwrap_or_default(), is.each().next().unwrap_or_default());
    Verdict::refuted(Reason::MeaningChanged, format!("the option was {was:?} and is {is:?}"))
}

/// Everything that an element is called, the name first.
fn wordings<'a>(index: &'a Index<'a>, id: NodeId, labels: &'a Labels<'a>) -> Vec<&'a str> {
    let caption = Labels::caption(&index.tree, id)
        .filter(|_| !index.facts(id).is_named() || labels.name.is_empty() || labels.others.contains(&labels.name));
    labels.each().chain(caption).collect()
}

fn has_words(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric) && !text.trim().eq_ignore_ascii_case("x")
}

/// Whether what shows on it is what has been chosen.
fn shows_its_value(index: &Index<'_>, id: NodeId) -> bool {
    let node = &index.tree.nodes[id];
    node.role == "combobox" || node.attr("aria-haspopup") == Some("listbox")
}

/// The edit of what a person reads. `None` where one of the two has nothing to read.
fn closest_edit(
    case: &Case<'_>,
    old: (&Labels<'_>, &[&str]),
    new: (&Labels<'_>, &[&str]),
    shows_value: bool,
) -> Option<Edit> {
    let ((was, before), (is, now)) = (old, new);
    if was.name == is.name && was.shown == is.shown && !(was.name.is_empty() && was.shown.is_empty()) {
        return Some(Edit::Kept);
    }
    let repeated = repeated_words(case);
    let edit = |old: &str, new: &str| {
        case.edit(old.trim_end(), new.trim_end(), &repeated).min(without_own_row(case, old, new))
    };
    let names = (has_words(was.name) && has_words(is.name)).then(|| edit(was.name, is.name));
    if has_words(&was.shown) && has_words(&is.shown) {
        let shown = edit(&was.shown, &is.shown);
        let only_repeats = |labels: &Labels<'_>| case.is_kept_as_data(labels.name, &labels.shown);
        return Some(match names {
            // Beside the name there may be an icon's ligature, or a note that is hidden from it.
            Some(names)
                if names.is_harmless()
                    && (shown == Edit::Extended || shows_value || only_repeats(was) || only_repeats(is)) =>
            {
                names.min(shown)
            }
            // "14" says less than "14 May" does.
            Some(names @ (Edit::Swapped | Edit::Contradicted(_))) if !only_repeats(was) && !only_repeats(is) => {
                names.max(shown)
            }
            _ => shown,
        });
    }
    // A tooltip or placeholder that stayed does not excuse a name that changed.
    let pairs =
        before.iter().enumerate().flat_map(|(i, old)| now.iter().enumerate().map(move |(j, new)| (i, j, old, new)));
    let counted = pairs.filter(|&(i, j, ..)| names.is_none() || i == 0 || j == 0);
    let closest =
        counted.filter(|(.., old, new)| has_words(old) == has_words(new)).map(|(.., old, new)| edit(old, new)).min()?;
    Some(match names {
        Some(names) if !closest.is_harmless() => names,
        _ => closest,
    })
}

/// The names that a label may repeat: its row's, and that of the nearest container or else the screen.
fn repeated_words(case: &Case<'_>) -> Vec<Phrase> {
    let phrase = |text: &str| case.old.vocabulary.phrase(text, TextKind::Label);
    let names = || case.claim.setting.iter().chain(&case.new_setting);
    let is_own = |place| matches!(place, NameKind::Row | NameKind::Column | NameKind::Card | NameKind::Caption);
    let mut repeated: Vec<_> = names().filter(|name| is_own(name.kind)).map(|name| phrase(&name.text)).collect();
    let nearest = |setting: &[Name<'_>]| {
        setting.iter().find(|name| !is_own(name.kind) && name.kind != NameKind::Message).map(|name| phrase(&name.text))
    };
    repeated.push(nearest(&case.claim.setting).unwrap_or_else(|| case.old.words_of(main_heading(case.old, NONE))));
    repeated
}

/// In another record, each label may have its own record's name in it.
fn without_own_row(case: &Case<'_>, old: &str, new: &str) -> Edit {
    let bare = |index: &Index<'_>, id: NodeId, label: &str| {
        let texts = index.tree.units.iter().filter(|&&unit| unit != id).map(|&unit| index.tree.label(unit));
        texts.filter(|text| text.len() < label.len()).fold(label.to_owned(), |label, text| label.replace(&*text, ""))
    };
    if !case.is_other_record() {
        return Edit::Contradicted(Conflict::Number);
    }
    case.edit(&bare(case.old, case.target, old), &bare(case.new, case.successor, new), &[])
}

/// Whether a screen has both wordings, on two controls. Then they are no synonyms in this application.
fn tells_them_apart(case: &Case<'_>, before: &[&str], now: &[&str]) -> bool {
    let has = |index: &Index<'_>, own: NodeId, wording: Option<&&str>| {
        let others = index.tree.units.iter().filter(|&&unit| unit != own && index.tree.infos[unit].kind.is_control());
        others.into_iter().any(|&unit| wording.is_some_and(|it| index.tree.nodes[unit].name.eq_ignore_ascii_case(it)))
    };
    has(case.old, case.target, now.first()) || has(case.new, case.successor, before.first())
}

pub(super) fn is_same_icon(a: &Facts, b: &Facts) -> bool {
    let names = a.icon.overlap(&b.icon);
    let is_named_alike = names.shared > 0.0 && !names.swapped && !a.icon.is_opposite(&b.icon);
    is_named_alike
        || (a.shapes != 0 && a.shapes == b.shapes)
        || (a.drawing != 0 && a.drawing == b.drawing && !names.swapped)
}

/// Whether an icon shows all that a label says, as a bin shows "Delete", or a label that nobody sees describes it.
fn pictures(icon: &Phrase, worded: &Facts) -> bool {
    let is_within = |part: &Phrase, whole: &Phrase| {
        part.telling_words() > 0 && part.words.iter().all(|word| word.is_filler || whole.has(word.sense))
    };
    let fits = |label: &Phrase| {
        is_within(label, icon) || (!worded.shows_text && is_within(icon, label) && label.conflict(icon).is_none())
    };
    worded.labels.iter().any(|label| fits(label) && !label.is_opposite(icon))
}

/// A checkbox that opens a row of a table or list, and is its only one, selects that row whatever it is called.
fn selects_row(index: &Index<'_>, id: NodeId) -> bool {
    let (tree, Some(row)) = (
        &index.tree,
        std::iter::once(id).chain(index.tree.screen.ancestors(id)).take(6).find(|&it| index.tree.ranks(it).len() > 2),
    ) else {
        return false;
    };
    let mut toggles = tree.units_in(row).iter().filter(|&&unit| tree.infos[unit].kind == Kind::Toggle);

    let has_own_words = index
        .tree
        .units_in(row)
        .iter()
        .any(|&unit| tree.nodes[unit].tag == "label" && tree.label(unit) == tree.nodes[id].name);
    tree.nodes[id].role == "checkbox"
        && tree.units_in(row).first() == Some(&id)
        && toggles.nth(1).is_none()
        && !has_own_words
        && index.row(id).is_some()
}

/// Whether one is an input without a label, and its row or column stands for one on both screens.
fn is_known_by_place(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    let is_keyed =
        |setting: &[Name<'_>]| setting.iter().any(|name| matches!(name.kind, NameKind::Row | NameKind::Column));
    let kinds = (case.old.tree.infos[old].kind, case.new.tree.infos[new].kind);
    kinds.0.is_input()
        && kinds.0 == kinds.1
        && is_keyed(&case.claim.setting)
        && is_keyed(&case.new_setting)
        && sends_the_same(case, old, new)
}

/// Of a checkbox or radio button without words, the value says which one it is.
fn sends_the_same(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    let (was, is) = (&case.old.tree.nodes[old], &case.new.tree.nodes[new]);
    let is_keyed = case.is_other_record() || case.claim.setting.iter().any(|name| name.kind == NameKind::Row);
    let differs = |key| was.attr(key).zip(is.attr(key)).is_some_and(|(a, b)| a != b);
    // A row's checkbox has the number of its record for a value.
    (is_keyed || !differs("name")) && (!differs("value") || (is_keyed && was.role == "checkbox"))
}

/// Whether a form's only submit button said what the screen says and now only says to go ahead, or the reverse.
fn goes_ahead(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    let (a, b) = (&case.old.facts(old).labels[0], &case.new.facts(new).labels[0]);
    let only_repeats = |label: &Phrase| {
        let heading = |index: &Index<'_>, id: NodeId| index.words_of(main_heading(index, index.tree.infos[id].layer()));
        let is_in = |heading: Phrase| label.words.iter().all(|word| word.is_filler || heading.has(word.sense));
        is_in(heading(case.old, old)) && is_in(heading(case.new, new))
    };
    ((b.only_says_to_continue() && only_repeats(a)) || (a.only_says_to_continue() && only_repeats(b)))
        && evidence::form_sent_by(case.old, old).is_some_and(|form| Some(form) == evidence::form_sent_by(case.new, new))
}

fn changed(case: &Case<'_>, before: &[&str], now: &[&str], conflict: Option<Conflict>) -> Verdict {
    let said = |wordings: &[&str], facts: &Facts| match wordings.first() {
        Some(words) => format!("{words:?}"),
        None if facts.has_picture() => "an icon".into(),
        None => "nothing".into(),
    };
    let (was, is) = (said(before, case.old.facts(case.target)), said(now, case.new.facts(case.successor)));
    let detail = match () {
        () if was != is => format!("it showed {was} and shows {is}"),
        () if before.is_empty() && was == "nothing" => {
            "it has no words, and its form sends it under another name or value".into()
        }
        () if before.is_empty() => "its icon is another".into(),
        () => format!("it is still called {was}, but it shows other words"),
    };
    let Some(conflict) = conflict else { return Verdict::Likely(detail) };
    let how = match conflict {
        Conflict::Opposite => "which is the opposite",
        Conflict::Destructive => "and only one of them is destructive",
        Conflict::Reach => "and one of them reaches further",
        Conflict::Number => "with another number",
    };
    Verdict::refuted(Reason::MeaningChanged, format!("{detail}, {how}"))
}

/// Whether it has become one element with the texts of its row, each of which is still a part of its own.
pub(super) fn is_merged(case: &Case<'_>) -> bool {
    let (old, new) = (&case.old.tree, &case.new.tree);
    let texts = |tree: &Tree<'_>, id: NodeId| -> Vec<NodeId> {
        tree.screen.subtree(id).take(MOST_PARTS).filter(|&it| tree.infos[it].shows_own_text()).collect()
    };
    let Some(row) = old.screen.ancestors(case.target).take(4).find(|&it| has_row_role(old, it)) else { return false };
    let phrase =
        |tree: &Tree<'_>, id: NodeId| case.old.vocabulary.phrase(&tree.screen.text_within(id, 200), TextKind::Label);
    let (own, around, now) = (phrase(old, case.target), phrase(old, row), phrase(new, case.successor));
    let is_within = |part: &Phrase, whole: &Phrase| part.words.iter().all(|word| whole.has(word.sense));
    texts(new, case.successor).len() > texts(old, case.target).len()
        && is_within(&own, &now)
        && is_within(&now, &around)
        && case.is_redesign()
}
