//! No word has changed: only case, accents, spacing, punctuation, spelling, a counter, a shortcut or a badge.
//!
//! Excuses: "Inbox (3)" is now "INBOX (12)".
//! Never: "Save" is now "Saved"; "PDF → Word" is now "Word → PDF".

use super::{Case, Difference, Ruling, excuses};
use crate::words::Edit;

pub(super) fn judge(_: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    excuses(difference.edit == Some(Edit::Kept))
}
