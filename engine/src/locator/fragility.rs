//! Spots locators that are likely to break.

use std::fmt;

use super::{
    Kind, Locator, Test,
    syntax::{Axis, Number, Rule, Step, parse},
    terms,
};
use crate::{
    generated::{is_generated, is_generated_class},
    meaning::is_counted,
    screen::TEST_ID_ATTRS,
};

/// A path from the root with more steps than this follows the page's structure.
const LONGEST_ROOTED_PATH: usize = 2;

/// Why a locator is likely to break although its element stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragility {
    /// It counts siblings, or spells out the way from the root.
    Position,
    /// It spells out wrappers that have no name.
    Nesting,
    /// It names an id or class that a tool made.
    Generated,
}

impl fmt::Display for Fragility {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Position => "rests on position",
            Self::Nesting => "rests on nesting",
            Self::Generated => "rests on a generated name",
        })
    }
}

/// What makes a locator fragile, if anything does.
pub fn fragility(locator: &Locator) -> Option<Fragility> {
    let terms = terms(locator, None);
    if terms.iter().any(|term| names_generated(&term.test)) {
        return Some(Fragility::Generated);
    }
    let follows_structure =
        |path: &Vec<Step>| is_rooted(locator.kind, path) || path.iter().any(|step| step.axis == Axis::Next);
    if positions(locator) > 0 || parse(locator)?.iter().any(follows_structure) {
        return Some(Fragility::Position);
    }
    is_long(locator).then_some(Fragility::Nesting)
}

/// How many times it counts siblings. A cell that is counted from its column's header is found by that header, and
/// the first element after a text by that text.
pub(super) fn positions(locator: &Locator) -> usize {
    let only_follows = |step: &Step, rule: &Rule| match rule {
        Rule::Compare(_, _, Number::Sum(count, ..)) => matches!(**count, Number::Count(_)),
        Rule::Compare(Number::Position, _, Number::Fixed(1)) => step.axis == Axis::Following,
        _ => false,
    };
    let paths = parse(locator).unwrap_or_default();
    let named =
        paths.iter().flatten().map(|step| step.conditions.iter().filter(|one| only_follows(step, &one.rule)).count());
    terms(locator, None).iter().filter(|term| term.test == Test::Position).count().saturating_sub(named.sum())
}

/// Whether it passes through a wrapper, or goes down two levels, by nothing but tags.
pub(super) fn is_long(locator: &Locator) -> bool {
    let is_bare = |step: &Step, tags: &dyn Fn(&str) -> bool| {
        let is_idle = |rule: &Rule| matches!(rule, Rule::Test(Test::Tag(tag)) if tags(tag)) || rule.is_ranked();
        !step.deep && step.axis == Axis::Child && step.conditions.iter().all(|one| is_idle(&one.rule))
    };
    let is_wrapper = |step: &Step| is_bare(step, &|tag| matches!(tag, "div" | "span"));
    // A page's and a table's parts are always nested in one way.
    let is_level =
        |step: &Step| is_bare(step, &|tag| !matches!(tag, "html" | "body" | "thead" | "tbody" | "tr" | "td" | "th"));
    let passes = |path: &Vec<Step>| {
        is_rooted(locator.kind, path)
            || path.iter().rev().skip(1).any(is_wrapper)
            || path.windows(2).any(|two| two.iter().all(is_level))
    };
    parse(locator).unwrap_or_default().iter().any(passes)
}

/// Whether it spells out the way from the root.
pub(super) fn is_rooted(kind: Kind, path: &[Step]) -> bool {
    let names = |step: &Step, wanted: &str| {
        step.conditions
            .iter()
            .any(|one| matches!(&one.rule, Rule::Test(Test::Tag(name) | Test::Pseudo(name)) if name == wanted))
    };
    let steps = match path {
        [root, steps @ ..] if kind == Kind::XPath && root.axis == Axis::Root => steps,
        [_, top, steps @ ..] if ["html", "root", "body"].iter().any(|tag| names(top, tag)) => steps,
        _ => return false,
    };
    steps.len() > LONGEST_ROOTED_PATH && steps.iter().all(|step| !step.deep)
}

pub(super) fn names_generated(test: &Test) -> bool {
    match test {
        Test::Id(id) => is_generated(id) || is_counted(id),
        Test::Class { name, .. } => is_generated_class(name),
        Test::Attribute { name, value, .. } => {
            let naming = ["id", "for", "resource-id", "aria-controls", "aria-labelledby"];
            (naming.contains(&name.as_str()) || TEST_ID_ATTRS.contains(&name.as_str())) && is_generated(value)
        }
        _ => false,
    }
}
