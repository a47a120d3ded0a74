//! What a control or picture says.

use super::{Case, Difference, What};
use crate::{
    index::{Facts, Index, Labels, NONE, Name, NameKind, main_heading},
    proof::case::shown,
    screen::{Node, NodeId},
    words::{Edit, Phrase},
};

pub(super) fn of_control(case: &Case<'_>, old: NodeId, new: NodeId, found: &mut Vec<Difference<'_>>) {
    let (a, b) = (case.old.facts(old), case.new.facts(new));
    // A text that only stands beside a list may be left over from another. The options then say which list it is.
    if let (Some(was), Some(is)) = (&a.options, &b.options)
        && a.is_captioned
        && !was.is_empty()
        && was.overlap(is).shared == 0.0
    {
        found.push(Difference::new(What::Options { old, new }, "", ""));
    }
    let (was, is) = (Labels::of(&case.old.tree, old), Labels::of(&case.new.tree, new));
    let shows_the_same = || was.shown == is.shown || shown(case.old, old) == shown(case.new, new);
    if case.old.tree.nodes[old].name == case.new.tree.nodes[new].name
        && shows_the_same()
        && !(was.name.is_empty() && was.shown.is_empty())
    {
        return;
    }
    let (before, now) = (wordings(case.old, old, &was), wordings(case.new, new, &is));
    // Beside an icon, a bare number counts something.
    let only_counts = |facts: &Facts, wordings: &[&str]| {
        let all = wordings.concat();
        facts.has_picture() && !all.contains(char::is_alphabetic) && all.contains(|c: char| c.is_ascii_digit())
    };
    let is_count = only_counts(a, &before) || only_counts(b, &now);
    let closest = closest_edit(case, (&was, &before), (&is, &now), shows_its_value(&case.old.tree.nodes[old]))
        .filter(|&(edit, ..)| !is_count || edit == Edit::Kept);
    let label = What::Label { old, new };
    match closest {
        Some((_, was, is)) if was == is => {}
        Some((edit, was, is)) => found.push(Difference::new(label, was, is).by(edit)),
        None if a.is_named() || b.is_named() => {
            let first = |wordings: &[&'_ str]| wordings.first().copied().unwrap_or_default().to_owned();
            found.push(Difference::new(label, first(&before), first(&now)));
        }
        None if a.has_picture() || b.has_picture() => found.extend(of_icon(case, old, new)),
        None => {}
    }
    if closest.is_none() && !(a.is_named() && b.is_named()) && case.old.tree.infos[old].kind.is_input() {
        found.extend(of_sent(&case.old.tree.nodes[old], &case.new.tree.nodes[new]));
    }
}

pub(super) fn of_icon<'a>(case: &Case<'_>, old: NodeId, new: NodeId) -> Option<Difference<'a>> {
    let drawn =
        |facts: &Facts| (facts.icon.wording, facts.icon.words.first().map(|it| it.sense), facts.drawing, facts.shapes);
    (drawn(case.old.facts(old)) != drawn(case.new.facts(new))).then(|| Difference::new(What::Icon { old, new }, "", ""))
}

/// Of an input without words, the name and value say which one it is.
fn of_sent<'a>(old: &Node, new: &Node) -> Option<Difference<'a>> {
    let differs = |key| old.attr(key).zip(new.attr(key)).is_some_and(|(was, is)| was != is);
    let sent = |node: &Node| ["name", "value"].iter().filter_map(|key| node.attr(key)).collect::<Vec<_>>().join("=");
    (differs("name") || differs("value")).then(|| Difference::new(What::Sent, sent(old), sent(new)))
}

/// The label of an option is data.
pub(super) fn of_option<'a>(case: &Case<'_>) -> Option<Difference<'a>> {
    let (was, is) = (Labels::of(&case.old.tree, case.target), Labels::of(&case.new.tree, case.successor));
    let pairs = was.each().flat_map(|old| is.each().map(move |new| (case.data_edit(old, new), old != new, old, new)));
    let first = || (Edit::Replaced, true, was.each().next().unwrap_or_default(), is.each().next().unwrap_or_default());
    let (edit, _, was, is) = pairs.min().unwrap_or_else(first);
    (was != is).then(|| Difference::new(What::Option, was, is).by(edit))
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
fn shows_its_value(node: &Node) -> bool {
    node.role == "combobox" || node.attr("aria-haspopup") == Some("listbox")
}

/// The two wordings that a person goes by, and their edit. `None` where one of the two has nothing to read.
fn closest_edit<'a>(
    case: &Case<'_>,
    (was, before): (&'a Labels<'_>, &[&'a str]),
    (is, now): (&'a Labels<'_>, &[&'a str]),
    shows_value: bool,
) -> Option<(Edit, &'a str, &'a str)> {
    let repeated = repeated_words(case);
    let edit = |old: &'a str, new: &'a str| {
        let (old, new) = (old.trim_end(), new.trim_end());
        (case.edit_among(old, new, &repeated), old, new)
    };
    let names = (has_words(was.name) && has_words(is.name)).then(|| edit(was.name, is.name));
    if has_words(&was.shown) && has_words(&is.shown) {
        let shown = edit(&was.shown, &is.shown);
        let only_repeats = |labels: &Labels<'_>| case.data_edit(labels.name, &labels.shown) == Edit::Kept;
        let one_repeats = only_repeats(was) || only_repeats(is);
        return Some(match names {
            // Beside the name there may be an icon's ligature, or a note that is hidden from it.
            Some(names) if names.0.is_harmless() && (shown.0 == Edit::Extended || shows_value || one_repeats) => {
                names.min(shown)
            }
            // "14" says less than "14 May" does.
            Some(names) if names.0 >= Edit::Extended && !one_repeats => names.max(shown),
            _ => shown,
        });
    }
    // A tooltip or placeholder that stayed does not excuse a name that changed.
    let pairs =
        before.iter().enumerate().flat_map(|(i, &old)| now.iter().enumerate().map(move |(j, &new)| (i, j, old, new)));
    let counted =
        pairs.filter(|&(i, j, old, new)| (names.is_none() || i == 0 || j == 0) && has_words(old) == has_words(new));
    let closest = counted.map(|(.., old, new)| edit(old, new)).min_by_key(|&(edit, old, new)| (edit, old != new))?;
    Some(names.filter(|_| !closest.0.is_harmless()).unwrap_or(closest))
}

/// The names that a label may repeat: its row's, and that of the nearest container or else the screen.
pub(super) fn repeated_words(case: &Case<'_>) -> Vec<Phrase> {
    let is_own =
        |name: &&Name<'_>| matches!(name.kind, NameKind::Row | NameKind::Column | NameKind::Card | NameKind::Caption);
    let names = case.claim.setting.iter().chain(&case.new_setting);
    let mut repeated: Vec<_> = names.filter(is_own).map(|name| case.phrase(&name.text)).collect();
    let nearest = case.claim.setting.iter().find(|name| !is_own(name) && name.kind != NameKind::Message);
    repeated
        .push(nearest.map_or_else(|| case.old.words_of(main_heading(case.old, NONE)), |name| case.phrase(&name.text)));
    repeated
}
