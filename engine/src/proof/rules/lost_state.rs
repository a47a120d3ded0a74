//! A state that the locator asks for is what the test checks.
//!
//! Refutes: `#terms:checked` is unchecked; `input[required]` is there, and only that can have failed.
//! Leaves: a class that is gone, which may be a style.

use super::{Case, Difference, Ruling, What, contradicts};
use crate::decision::Reason::MeaningChanged;

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let is_lost = match difference.what {
        What::State(_) => true,
        What::Unrecorded(term) => term.on.is_some_and(|on| term.test.asks_for_state(case.old.tree.screen, on)),
        _ => false,
    };
    contradicts(is_lost, MeaningChanged, "")
}
