//! The attribute only connects the element to scripts, labels or assistive tools.
//!
//! Excuses: `data-toggle` is now `data-bs-toggle`; `role="button"` is now `role="combobox"`.
//! Never: `data-status` is gone.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{locator::Test, meaning::is_wiring};

pub(super) fn judge(_: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    // What matters of a `type` is the kind of control, which is a difference of its own, and that it submits.
    excuses(match &difference.what {
        What::Term(lost) | What::Renumbered(lost) => {
            is_wiring(lost.key) || (lost.key == "type" && (lost.value, lost.replacement) != ("submit", Some("button")))
        }
        What::Unrecorded(term) | What::Unchecked(term) => {
            matches!(&term.test, Test::Attribute { name, .. } if is_wiring(name))
        }
        _ => false,
    })
}
