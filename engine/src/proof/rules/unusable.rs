//! The successor cannot take what the test does with it.
//!
//! Refutes: a button that is clicked is disabled.
//! Leaves: one that is only read.

use super::{Case, Difference, Ruling, What, contradicts};
use crate::decision::Reason::NotActionable;

pub(super) fn judge(_: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    contradicts(matches!(difference.what, What::Unusable), NotActionable, "")
}
