//! What reviewers decided.

use healing_locator_engine::{digest, intent::Intent, locator::Locator, portrait::Portrait};
use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, LookupId, REVIEWS, Store, StoreError, files_in, read_json};

/// A reviewer's decision on one suggestion, with the evidence that they saw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub lookup: LookupId,
    /// The locator that was suggested or picked.
    pub suggested: Locator,
    pub accepted: bool,
    pub intent: Intent,
    /// The element of the baseline.
    pub old: Option<Portrait>,
    /// The candidates that no other element had taken.
    pub candidates: Vec<Portrait>,
    /// Which of `candidates` the decision is about, from 0.
    pub chosen: usize,
}

#[derive(Serialize, Deserialize)]
struct ReviewFile {
    version: u32,
    #[serde(flatten)]
    review: Review,
}

impl Review {
    /// Whether it forbids healing `lookup` to `element`. That holds after the function is renamed,
    /// and whichever locator is written for the element.
    pub fn rejects(&self, lookup: &LookupId, suggested: &Locator, element: &Portrait) -> bool {
        let alike =
            |a: &Portrait, b: &Portrait| (&a.tag, &a.name, &a.row, &a.section) == (&b.tag, &b.name, &b.row, &b.section);
        let same_element = self.candidates.get(self.chosen).is_some_and(|seen| alike(seen, element));
        let same_locator = self.suggested == *suggested;
        let same_function = self.lookup.function == lookup.function;
        !self.accepted
            && self.lookup.locator == lookup.locator
            && if same_function { same_locator || same_element } else { same_locator && same_element }
    }
}

impl Store {
    /// Every decision, or why its file cannot be read.
    pub fn reviews(&self) -> Vec<Result<Review, StoreError>> {
        let paths = files_in(&self.dir.join(REVIEWS), "json");
        paths.iter().map(|path| Ok(read_json::<ReviewFile>(path)?.review)).collect()
    }

    /// Saves a decision, over an earlier one on the same suggestion.
    pub fn save_review(&self, review: &Review) -> Result<(), StoreError> {
        let name = digest(&format!(
            "{} {} {}",
            review.lookup.digest(),
            review.suggested.kind.variant(),
            review.suggested.value
        ));
        let file = ReviewFile { version: FORMAT_VERSION, review: review.clone() };
        let text = serde_json::to_string_pretty(&file).map_err(|error| self.unwritable(error.into()))?;
        let _lock = self.lock()?;
        self.write(&self.dir.join(REVIEWS).join(format!("{name}.json")), &(text + "\n"))
    }
}
