//! The three verdicts.

use crate::decision::{Decline, Reason};

/// What proof makes of a candidate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The whole claim holds.
    Sure,
    /// Nothing speaks against it, but this is unproven. It gives old beside new.
    Likely(String),
    /// The claim is contradicted.
    Refuted(Decline),
}

impl Verdict {
    pub(crate) fn refuted(reason: Reason, detail: String) -> Self {
        Self::Refuted(Decline::new(reason, detail))
    }

    /// The worse of this verdict and the next, which is not worked out after a refutation.
    #[must_use]
    pub(crate) fn and(self, next: impl FnOnce() -> Self) -> Self {
        match self {
            Self::Refuted(_) => self,
            Self::Sure => next(),
            Self::Likely(doubt) => match next() {
                Self::Likely(more) if !doubt.contains(&more) => Self::Likely(format!("{doubt}; {more}")),
                Self::Sure | Self::Likely(_) => Self::Likely(doubt),
                refuted => refuted,
            },
        }
    }

    /// The worst verdict on any of `items`.
    pub(crate) fn of_all<T>(items: impl IntoIterator<Item = T>, check: impl Fn(T) -> Self) -> Self {
        items.into_iter().fold(Self::Sure, |verdict, item| verdict.and(|| check(item)))
    }
}
