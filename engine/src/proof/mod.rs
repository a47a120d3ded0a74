//! Whether a successor is still what the test asked for.
//!
//! `differences/` lists every way in which it departs from the claim, each file of `rules/` excuses or contradicts
//! some of them, and `verdict.rs` sums up. It never sees a score or a profile.

mod case;
mod differences;
mod explain;
mod rules;
mod unrecorded;
mod verdict;

use std::cell::OnceCell;

use case::Case;
pub use rules::rule_names;
pub use unrecorded::without_baseline;
pub use verdict::{Proof, Verdict};

use crate::{
    decision::Question,
    index::{Name, setting},
    locator::{self, Term},
    score::Screens,
    screen::NodeId,
};

/// What a lookup asks for, from its baseline and its locator.
pub struct Claim<'a> {
    screens: &'a Screens<'a>,
    question: &'a Question<'a>,
    target: NodeId,
    setting: Vec<Name<'a>>,
    terms: OnceCell<Vec<Term>>,
    /// The rule that an ablation leaves out.
    ignored_rule: Option<&'a str>,
}

impl<'a> Claim<'a> {
    pub fn new(
        screens: &'a Screens<'a>,
        target: NodeId,
        question: &'a Question<'a>,
        ignored_rule: Option<&'a str>,
    ) -> Self {
        let setting = setting(&screens.old, screens.old.tree.core(target));
        Self { screens, question, target, setting, terms: OnceCell::new(), ignored_rule }
    }

    /// What proof makes of a node of the new screen.
    pub fn check(&self, candidate: NodeId) -> Proof {
        let case = Case::new(self, candidate);
        verdict::reach(&case, &differences::list(&case))
    }

    fn terms(&self) -> &[Term] {
        let found = (self.screens.old.tree.screen, self.question.recorded_scope, self.target);
        self.terms.get_or_init(|| self.question.locator.map(|it| locator::terms(it, Some(found))).unwrap_or_default())
    }
}
