//! The test's source names a flow, and the screen is another one's.
//!
//! Refutes: `checkout_continue_button` is under "Returns".
//! Leaves: a word that the recorded screen did not bear out either.

use super::{Case, Difference, Ruling, What, contradicts};
use crate::decision::Reason::OtherScreen;

pub(super) fn judge(_: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    contradicts(matches!(difference.what, What::Context { .. }), OtherScreen, "")
}
