//! A sure heal or a reviewer has shown that the release renamed this term.
//!
//! Excuses: `.token-row` is now `.api-key`, as on another screen.
//! Never: `.available` is now `.taken`, which is a change of state.

use super::{Case, Difference, Ruling, What, excuses};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Term(lost) = &difference.what else { return None };
    let mut known = case.claim.question.renames.iter().filter(|it| it.kind == lost.key && it.old == lost.value);
    excuses(known.any(|it| lost.gained.contains(&it.new.as_str())) && !lost.has_changed_state(case))
}
