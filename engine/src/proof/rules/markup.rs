//! Tags and wrappers are how a page is built, and a person sees neither.
//!
//! Excuses: a `span` is now a `p`; a wrapper was added.
//! Never: a price is no longer in a `del`.

use super::{Case, Difference, Ruling, What, excuses};

pub(super) fn judge(_: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let has_meaning = matches!(difference.was.as_str(), "del" | "s" | "strike" | "ins" | "mark");
    excuses(matches!(difference.what, What::Markup) && !has_meaning)
}
