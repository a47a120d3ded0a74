//! The words that came or went only repeat the row, the section, the screen, or its own id or tooltip.
//!
//! Excuses: "Remove" is now "Remove greenhouse", under the heading "Greenhouse".
//! Never: "Remove" is now "Remove sensor" there.

use super::{Case, Difference, Ruling, excuses};
use crate::words::{Edit, Word};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    excuses(difference.edit == Some(Edit::Repeating) || says_what_its_id_did(case, difference))
}

/// Whether a control has only gained words that its own id or tooltip had.
fn says_what_its_id_did(case: &Case<'_>, difference: &Difference<'_>) -> bool {
    let Some((old, _)) = difference.control().filter(|_| difference.edit == Some(Edit::Extended)) else { return false };
    let (was, is) = (case.phrase(&difference.was), case.phrase(&difference.is));
    let id = case.code(case.old.tree.nodes[old].attr("id").unwrap_or_default());
    let is_known = |word: &Word| was.has(word.sense) || id.has(word.sense) || case.old.facts(old).says(word.sense);
    is.words.len() > was.words.len() && is.words.iter().all(is_known)
}
