//! What the test clicked has been made a proper control, or a heading now unfolds its section.
//!
//! Excuses: a `div` that is clicked is now a `button`.
//! Never: a heading that is read is now its link in a table of contents.

use super::{Case, Difference, Ruling, What, excuses};
use crate::intent::Action;

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let control = &case.new.tree.nodes[case.new.tree.whole(case.successor)];
    let unfolds = control.tag == "summary" || control.attr("aria-expanded").is_some();
    excuses(
        matches!(difference.what, What::Kind { became_control: true }) && (case.action() == Action::Click || unfolds),
    )
}
