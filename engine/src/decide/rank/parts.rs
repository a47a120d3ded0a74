//! A locator's terms, gathered for each of its steps.

use crate::locator::{Fragility, Locator, Relation, Test, fragility, terms};

/// What a locator says about one element.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Part {
    pub tag: Option<String>,
    /// Attributes with the value, or the piece of one, that is asked for. Also ids and classes.
    pub attrs: Vec<(String, String)>,
    pub texts: Vec<String>,
}

/// The parts, of which the last is about the element itself, and whether they hold all that the
/// locator asks: no position, negation, state or alternative.
pub(super) fn parts(locator: &Locator) -> (Vec<Part>, bool) {
    let terms = terms(locator, None);
    let steps = terms.iter().map(|term| term.steps_after).max().unwrap_or_default() + 1;
    let (mut parts, mut complete) = (vec![Part::default(); steps], fragility(locator) != Some(Fragility::Position));
    for term in terms {
        let part = &mut parts[steps - 1 - term.steps_after];
        complete &= !term.negated && !term.optional;
        match term.test {
            _ if term.negated => {}
            Test::Tag(_) if term.relation == Relation::Inside && (term.steps_after == 0 || part.tag.is_some()) => {}
            Test::Tag(tag) => part.tag = Some(if tag.contains(char::is_lowercase) { tag } else { tag.to_lowercase() }),
            Test::Id(id) => part.attrs.push(("id".into(), id)),
            Test::Class { name, .. } => part.attrs.push(("class".into(), name)),
            Test::Attribute { name, value, .. } => part.attrs.push((name, value)),
            Test::Text { value, .. } => part.texts.extend(Some(value).filter(|value| !value.is_empty())),
            Test::Pseudo(name) => complete &= name == "root" || name == "enabled",
            Test::Position | Test::Opaque(_) => complete = false,
        }
    }
    (parts, complete)
}
