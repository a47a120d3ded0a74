//! Tells a chain of positions, as a browser's "Copy XPath" gives, from a position that its author chose.

use super::Use;
use crate::{
    locator::{
        Test,
        fragility::names_generated,
        syntax::{Axis, Path, Rule, Step},
        terms,
    },
    meaning::{is_record, numbers},
};

/// So many steps in a row that name nothing are a way through the page's structure.
const SHORTEST_CHAIN: usize = 3;

/// Whether the locator only spells out the way to its element, so that a name of that element says all that it did.
pub(super) fn leads_to_a_name(usage: &Use<'_>, paths: &[Path]) -> bool {
    let [path] = paths else { return false };
    let is_nameless = |step: &&Step| {
        let says_nothing = |rule: &Rule| rule.is_ranked() || matches!(rule, Rule::Nth(_) | Rule::Test(Test::Tag(_)));
        step.axis == Axis::Child && !step.deep && step.conditions.iter().all(|one| says_nothing(&one.rule))
    };
    if usage.list || path.iter().rev().take_while(is_nameless).count() < SHORTEST_CHAIN {
        return false;
    }
    let old = usage.baseline.unwrap_or(usage.wanted);
    let terms = terms(usage.locator, None);
    let is_plumbing = |test: &Test| match test {
        Test::Tag(_) | Test::Position => true,
        Test::Id(id) => numbers(id).next().is_none() || names_generated(test),
        _ => false,
    };
    // Among records the order may be what the test asserts.
    let is_in_record = old.screen.lineage(old.nodes[0]).into_iter().any(|id| is_record(old.screen, id));
    terms.iter().any(|term| term.test == Test::Position)
        && terms.iter().all(|term| !term.negated && is_plumbing(&term.test))
        && !is_in_record
}
