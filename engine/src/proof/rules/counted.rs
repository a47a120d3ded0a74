//! The number in a name only counts elements, or its row shows which record it is.
//!
//! Excuses: `#input-17` is now `#input-18`; `#pick-3` is now `#pick-9`, in the same row.
//! Never: `#delete-17` is now `#delete-18`, where nothing shows the record; `.rating-5` is now `.rating-2`.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    generated::is_generated,
    index::NameKind,
    locator::Relation,
    meaning::{is_data_attr, telling_words},
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let (What::Renumbered(lost) | What::Term(lost)) = &difference.what else { return None };
    let is_keyed = case.stood_in(NameKind::Row) || case.stood_in(NameKind::Card);
    if matches!(difference.what, What::Term(_)) || is_data_attr(lost.key) {
        return excuses(is_data_attr(lost.key) && is_counter(lost.key) && is_keyed);
    }
    let (tree, words) = (&case.old.tree, case.code(&telling_words(lost.value).join(" ")).words);
    let names_its_job = words.iter().any(|word| case.old.facts(case.target).says(word.sense));
    let picks_a_twin = lost.term.relation == Relation::Ancestor
        && !is_generated(lost.value)
        && !words.is_empty()
        && tree.has_twin(case.target);
    excuses(
        lost.key != "class"
            && (is_keyed || tree.infos[case.target].kind.is_input() || !(names_its_job || picks_a_twin)),
    )
}

/// Whether a `data-` attribute holds a number that the application hands out.
pub(super) fn is_counter(key: &str) -> bool {
    key.rsplit('-').next().is_some_and(|word| matches!(word, "index" | "idx" | "key" | "id" | "uid"))
}
