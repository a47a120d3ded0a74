//! What reviewers decided.

use healing_locator_engine::{intent::Intent, locator::Locator, portrait::Portrait};
use serde::{Deserialize, Serialize};

use super::LookupId;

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
