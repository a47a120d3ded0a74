//! The verdict on a list of differences.

use super::{
    Case,
    differences::{Difference, What},
    explain::explain,
    rules::{RULES, Ruling},
};
use crate::decision::{Decline, Excuse, Rename};

/// What proof makes of a candidate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every difference is excused.
    Sure,
    /// These differences are not.
    Likely(String),
    /// The claim is contradicted.
    Refuted(Decline),
}

/// A verdict with its grounds.
pub struct Proof {
    pub verdict: Verdict,
    pub excuses: Vec<Excuse>,
    pub renames: Vec<Rename>,
}

/// A contradiction refutes, a difference that no rule excused makes it likely, and else it is sure.
pub(super) fn reach(case: &Case<'_>, differences: &[Difference<'_>]) -> Proof {
    let (mut excuses, mut doubts, mut renames) = (Vec::new(), Vec::new(), Vec::new());
    for difference in differences {
        let (said, mut excused_by) = (explain(case, difference), None);
        for rule in RULES.iter().filter(|rule| Some(rule.name) != case.claim.ignored_rule) {
            match (rule.judge)(case, difference) {
                Some(Ruling::Contradiction(reason, why)) => {
                    let verdict = Verdict::Refuted(Decline::new(reason, said + why));
                    return Proof { verdict, excuses: Vec::new(), renames: Vec::new() };
                }
                Some(Ruling::Harmless) => excused_by = excused_by.or(Some(rule.name)),
                None => {}
            }
        }
        match excused_by {
            Some(rule) => add_once(&mut excuses, Excuse { difference: said, rule: rule.into() }),
            None => add_once(&mut doubts, said),
        }
        if let What::Term(lost) = &difference.what {
            lost.rename(case).into_iter().for_each(|rename| add_once(&mut renames, rename));
        }
    }
    let verdict = if doubts.is_empty() { Verdict::Sure } else { Verdict::Likely(doubts.join("; ")) };
    Proof { verdict, excuses, renames }
}

fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
