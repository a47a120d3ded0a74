//! A text that the locator spells out.

use super::{Case, Difference, What, label::repeated_words, terms::MOST_AROUND};
use crate::{
    index::Kind,
    locator::{Operator, Relation, Term, Test},
    meaning::is_worded_attr,
    proof::case::shown,
    screen::NodeId,
    words::{Conflict, Edit},
};

pub(super) fn of<'a>(case: &Case<'_>, term: &Term, on: NodeId, heirs: &[NodeId]) -> Option<Difference<'a>> {
    let (old, new, wanted) = (&case.old.tree, &case.new.tree, term.test.value()?);
    let heirs = || heirs.iter().copied().filter(|&id| new.ranks(id).len() <= 2 * old.ranks(on).len() + 2);
    if heirs().any(|id| term.test.holds(new.screen, id) == Some(true)) {
        return None;
    }
    let control = (old.whole(case.target), new.whole(case.successor));
    let is_own = case.is_control()
        && (old.whole(on) == control.0
            || (old.holds(on, control.0) && old.ranks(on).len() == 1)
            || old.label(on) == old.nodes[control.0].name);
    // The unit that said it, where `on` is a row or card that only held it.
    let source = old.screen.subtree(on).take(MOST_AROUND).find(|&id| old.nodes[id].text.contains(wanted)).unwrap_or(on);
    let (said, in_same_attribute) = match &term.test {
        Test::Attribute { name, .. } => (
            old.nodes[on].attr(name).unwrap_or(wanted).into(),
            heirs().next().and_then(|id| new.nodes[id].attr(name)).filter(|it| !it.is_empty()),
        ),
        Test::Text { operator: Operator::Equals, .. } => (wanted.into(), None),
        _ => (shown(case.old, source), None),
    };
    // The words of a control, label or heading are a wording. Any others are data.
    let is_wording = is_own
        || old.infos[old.whole(source)].kind != Kind::Text
        || matches!(old.nodes[source].tag.as_str(), "label" | "legend" | "th" | "dt");

    let texts = |id: NodeId| {
        let attrs = new.nodes[id].attrs.iter().filter(|(key, _)| is_worded_attr(key)).map(|(_, value)| value);
        let own = [&new.nodes[id].name, &new.nodes[id].text].into_iter().chain(attrs).cloned();
        std::iter::once(shown(case.new, id).into_owned()).chain(own).filter(|text| !text.is_empty())
    };
    let inside = heirs().take(3).flat_map(|id| new.screen.subtree(id).take(MOST_AROUND));
    let now: Vec<String> = match in_same_attribute {
        Some(value) => vec![value.into()],
        None => is_own.then_some(control.1).into_iter().chain(heirs()).chain(inside).flat_map(texts).collect(),
    };
    let repeated = if is_own { repeated_words(case) } else { Vec::new() };
    let edit = |text: &str| match () {
        () if digits(wanted).any(|number| digits(text).all(|other| other != number)) => {
            Edit::Contradicted(Conflict::Number)
        }
        () if is_wording => case.edit_among(&said, text, &repeated),
        () => case.data_edit(&said, text),
    };
    let what = What::SpelledText { control: is_own.then_some(control) };
    // Short of a rewording, only the text in its own place is worth naming.
    let in_place = now.first().filter(|_| is_own || term.relation == Relation::Element);
    Some(match now.iter().filter(|text| edit(text).is_harmless()).min_by_key(|text| edit(text)).or(in_place) {
        Some(text) => Difference::new(what, wanted, text).by(edit(text)),
        None => Difference::new(what, wanted, ""),
    })
}

fn digits(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty())
}
