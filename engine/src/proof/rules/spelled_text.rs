//! A text that the locator spells is what the test waits for, unless it only names a control.
//!
//! Refutes: `//p[contains(., 'accepted')]` shows "Payment declined"; the link "Tray (1)" shows "Tray (0)"; another option.
//! Leaves: the button "Water" shows "Irrigate".

use super::{Case, Difference, Ruling, What, contradicts};
use crate::{
    decision::Reason::MeaningChanged,
    words::{Conflict, Edit},
};

pub(super) fn judge(_: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let is_lost = match difference.what {
        What::SpelledText { control: Some(_), .. } => difference.edit == Some(Edit::Contradicted(Conflict::Number)),
        What::SpelledText { .. } | What::Option => !difference.edit.is_some_and(Edit::is_harmless),
        _ => false,
    };
    contradicts(is_lost, MeaningChanged, "")
}
