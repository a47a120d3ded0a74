//! A term that held data holds other data.
//!
//! Refutes: `#cancel-1001` is in the row "#1004"; `[data-stage=grown]` is `wilted`; `/plan/3` leads to `/plan/4`.
//! Leaves: `#input-17` is `#input-18`.

use super::{Case, Difference, Ruling, What, contradicts, counted::is_counter, same_name::says_the_same};
use crate::{
    decision::Reason::MeaningChanged,
    intent::Action,
    meaning::{is_data_attr, is_variant, numbers},
    proof::case::shown,
    words::Edit,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let (was, is) = (&difference.was, &difference.is);
    let is_other = match &difference.what {
        &What::Echo { is_exact, is_own_word } => is_exact && (is_own_word || !case.is_other_record()),
        What::Term(lost) | What::Renumbered(lost) if is_data_attr(lost.key) && lost.replacement.is_some() => {
            let is_renamed = matches!(difference.what, What::Term(_)) && says_the_same(case, lost);
            !is_counter(lost.key) && !is_renamed && (case.action() == Action::Read || case.code(was).has_number())
        }
        What::Term(lost) if lost.heir.is_some() && case.old.tree.ranks(lost.on).len() <= 3 => {
            is_variant(was, is) && is_other_message(case)
        }
        What::NewState => is_other_message(case),
        What::Address { wanted: Some(wanted) } => {
            !is.is_empty() && was != is && numbers(wanted).any(|number| numbers(is).all(|other| other != number))
        }
        _ => false,
    };
    contradicts(is_other, MeaningChanged, "")
}

/// A message has two states, each with its name and its words.
fn is_other_message(case: &Case<'_>) -> bool {
    let words = || case.edit(&shown(case.old, case.target), &shown(case.new, case.successor));
    !case.is_control() && !case.is_other_record() && words() > Edit::Extended && !case.only_numbers_changed()
}
