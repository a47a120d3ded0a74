//! Questions whose right answer is known.

use anyhow::Result;
use healing_locator::__tool::{
    model::{Case, MOST_CANDIDATES},
    store::Review,
};
use healing_locator_engine::digest;
use serde::Deserialize;

use super::scores::Grade;

/// A case with its answer.
#[derive(Deserialize)]
pub struct Labelled {
    /// What saved results know it by.
    pub name: String,
    /// The right candidate, from 1; `None` where the element is not among them.
    pub right: Option<usize>,
    #[serde(flatten)]
    pub case: Case,
}

impl Labelled {
    /// The model-labelled cases that ship with the program. In half of them the element is gone.
    pub fn starters() -> Result<Vec<Self>> {
        Ok(serde_json::from_str(include_str!("starter.json"))?)
    }

    /// The case of a review. A rejection says nothing of the other candidates, so they are left out.
    pub fn of_review(review: Review) -> Option<Self> {
        let Review { lookup, suggested, accepted, intent, old, mut candidates, chosen } = review;
        let judged = candidates.get(chosen)?.clone();
        let right = if accepted {
            candidates.truncate(MOST_CANDIDATES);
            let at = chosen.min(candidates.len() - 1);
            candidates[at] = judged;
            Some(at + 1)
        } else {
            candidates = vec![judged];
            None
        };
        let key = digest(&format!("{} {suggested} {accepted}", lookup.digest()));
        let name = format!("review {} of {}", &key[..8], lookup.locator);
        Some(Self { name, right, case: Case { locator: lookup.locator, intent, old, candidates } })
    }

    /// The grade of a choice, from 1. Without a usable reply, even a missing element earns no credit.
    pub fn grade(&self, choice: Option<usize>, failed: bool) -> Grade {
        match choice {
            _ if choice == self.right && !failed => Grade::Right,
            Some(_) => Grade::Wrong,
            None => Grade::Declined,
        }
    }
}
