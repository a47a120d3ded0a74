//! What the engine is asked, and what it answers.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{intent::Intent, locator::Locator, screen::NodeId};
pub use crate::{locator::Rename, screen::Scope};

/// How sure the engine must be before it heals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Heals likely candidates too.
    Aggressive,
    /// Heals sure ones.
    #[default]
    Balanced,
    /// Heals sure ones that were matched with a confidence of 0.90.
    Conservative,
}

impl Profile {
    /// Every profile, the boldest first.
    pub const ALL: [Self; 3] = [Self::Aggressive, Self::Balanced, Self::Conservative];

    /// Its name in settings and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aggressive => "aggressive",
            Self::Balanced => "balanced",
            Self::Conservative => "conservative",
        }
    }
}

/// What, besides the screens, bears on a decision.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// Where on the new screen the successor must be.
    pub scope: Scope,
    /// What the test wants with the element.
    pub intent: &'a Intent,
    /// How sure the engine must be.
    pub profile: Profile,
    /// The locator that no longer finds it. Without one, the claim has no terms.
    pub locator: Option<&'a Locator>,
    /// What the lookup searched on the old screen.
    pub recorded_scope: Scope,
    /// Whether the test chose to search another record than it did then, such as the next row.
    pub is_other_record: bool,
    /// The renames that are known of this release.
    pub renames: &'a [Rename],
}

impl<'a> Question<'a> {
    /// A question about the whole document, with no locator.
    pub fn new(intent: &'a Intent, profile: Profile) -> Self {
        let scope = Scope::Document;
        Self { scope, intent, profile, locator: None, recorded_scope: scope, is_other_record: false, renames: &[] }
    }
}

/// The answer about one element.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The successor on the new screen, or why there is none.
    pub outcome: Result<NodeId, Decline>,
    /// Up to five candidates in scope, best first. A successor, or the neighbour that a decline names, is the first.
    pub candidates: Vec<Candidate>,
    /// What is unproven, where the first candidate is only likely. The `aggressive` profile heals it all the same.
    pub unproven: Option<String>,
    /// The differences of the first candidate that are harmless, where it is sure or likely.
    pub excuses: Vec<Excuse>,
    /// The terms of the locator that have another name on that candidate.
    pub renames: Vec<Rename>,
}

impl Decision {
    /// A decision of which proof has nothing to tell.
    pub(crate) fn new(outcome: Result<NodeId, Decline>, candidates: Vec<Candidate>) -> Self {
        Self { outcome, candidates, unproven: None, excuses: Vec::new(), renames: Vec::new() }
    }
}

/// A difference between an element and its successor, and why it is harmless.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excuse {
    /// Such as `id "save" is now "save-btn"`.
    pub difference: String,
    /// The name of the rule that excused it, such as `same-name`.
    pub rule: String,
}

impl fmt::Display for Excuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.difference, self.rule.replace('-', " "))
    }
}

/// A node of the new screen that was weighed as the successor.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The node.
    pub node: NodeId,
    /// The probability that it is the successor.
    pub confidence: f32,
    /// The breakdown of that confidence.
    pub signals: Vec<Signal>,
    /// The other node of the old screen whose successor it is.
    pub owner: Option<NodeId>,
    /// Whether it is refuted, or another is sure, so that neither a model nor a reviewer may pick it.
    pub barred: bool,
}

/// One kind of evidence about a candidate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signal {
    /// Such as `name` or `geometry`.
    pub name: String,
    /// How strongly it is present, from 0 to 1.
    pub score: f32,
    /// What it adds to the log-odds of the confidence. Evidence against is negative.
    pub effect: f32,
}

/// A refusal to heal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decline {
    /// The named reason.
    pub reason: Reason,
    /// The evidence, as a clause that follows the reason and a colon.
    pub detail: String,
}

impl Decline {
    /// A decline for `reason`, explained by `detail`.
    pub fn new(reason: Reason, detail: impl Into<String>) -> Self {
        Self { reason, detail: detail.into() }
    }
}

impl fmt::Display for Decline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.reason, self.detail)
    }
}

/// Why a lookup was not healed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The element is gone, and what resembles it is accounted for.
    Removed,
    /// Several candidates fit equally.
    Ambiguous,
    /// The first candidate is the likely successor, but something that the test asked for is not proven.
    Unproven,
    /// The best candidate is proven, but was matched with less confidence than the profile asks for.
    LowConfidence,
    /// The screen, layer or context is not the recorded one.
    OtherScreen,
    /// The control in its place does another job.
    MeaningChanged,
    /// The successor does not suit the action.
    NotActionable,
    /// There is nothing to compare with.
    NoBaseline,
    /// A reviewer rejected this heal.
    Rejected,
    /// The screen is too large or too deep.
    Limit,
    /// The screen could not be captured: an alert is open, the browser is gone, or the script failed.
    Unreadable,
}

impl Reason {
    /// Whether the engine merely lacks evidence, so that a model or a reviewer may choose.
    pub fn is_doubt(self) -> bool {
        matches!(self, Self::Ambiguous | Self::Unproven | Self::LowConfidence | Self::NoBaseline)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Removed => "removed",
            Self::Ambiguous => "ambiguous",
            Self::Unproven => "unproven",
            Self::LowConfidence => "low confidence",
            Self::OtherScreen => "other screen",
            Self::MeaningChanged => "meaning changed",
            Self::NotActionable => "not actionable",
            Self::NoBaseline => "no baseline",
            Self::Rejected => "rejected by a reviewer",
            Self::Limit => "limit passed",
            Self::Unreadable => "unreadable",
        })
    }
}
