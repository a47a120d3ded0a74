//! A program's slip stands where there was a wording.
//!
//! Refutes: "Billing" is now "undefined", "nav.billing" or "{{title}}".
//! Leaves: "Billing" is now "Invoices".

use super::{Case, Difference, Ruling, What, contradicts};
use crate::decision::Reason::MeaningChanged;

pub(super) fn judge(_: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let is_read = difference.edit.is_some() || matches!(difference.what, What::Label { .. } | What::Address { .. });
    let is_key = !matches!(difference.what, What::Address { .. })
        && is_raw_key(&difference.is)
        && !difference.was.contains(['.', '_']);
    let has_slipped = is_key || (has_slip(&difference.is) && !has_slip(&difference.was));
    contradicts(is_read && has_slipped, MeaningChanged, ", which is no wording")
}

fn has_slip(text: &str) -> bool {
    let is_slip = |word: &str| matches!(word, "undefined" | "null" | "NaN" | "nil");
    text.split(|c: char| !c.is_alphanumeric()).any(is_slip)
        || ["{{", "${", "%{", "[object ", "Invalid Date"].iter().any(|sign| text.contains(sign))
}

/// Such as `nav.billing` or `BILLING_TITLE`. A file's name ends in fewer letters.
fn is_raw_key(text: &str) -> bool {
    let is_code = text.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '.' | '_'));
    is_code && text.rsplit_once(['.', '_']).is_some_and(|(first, last)| first.len() > 2 && last.len() > 4)
}
