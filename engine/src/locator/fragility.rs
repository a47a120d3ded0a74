//! Spots locators that are likely to break.

use std::fmt;

use super::{
    Kind, Locator, Test,
    syntax::{Axis, Rule, Step, parse},
    terms,
};
use crate::{
    generated::{is_generated, is_generated_class},
    screen::TEST_ID_ATTRS,
};

/// A path from the root with more steps than this follows the page's structure.
const LONGEST_ROOTED_PATH: usize = 2;

/// Why a locator is likely to break although its element stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragility {
    /// It counts siblings, or spells out the way from the root.
    Position,
    /// It names an id or class that a tool made.
    Generated,
}

impl fmt::Display for Fragility {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Position => "rests on position",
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
    let counts = terms.iter().any(|term| term.test == Test::Position);
    (counts || parse(locator)?.iter().any(follows_structure)).then_some(Fragility::Position)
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
        Test::Id(id) => is_generated(id),
        Test::Class { name, .. } => is_generated_class(name),
        Test::Attribute { name, value, .. } => {
            let naming = ["id", "for", "resource-id", "aria-controls", "aria-labelledby"];
            (naming.contains(&name.as_str()) || TEST_ID_ATTRS.contains(&name.as_str())) && is_generated(value)
        }
        _ => false,
    }
}
