//! A screen or dialog names another record or user, which a test may make anew on each run.
//!
//! Excuses: "Cover bed 10412?" is now "Cover bed 10877?"; "Welcome back, Ada" is now "Welcome back, Grace".
//! Never: "Step 1" is now "Step 2".

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    generated::is_random_word,
    index::{Index, NameKind},
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let (was, is) = (&difference.was, &difference.is);
    let has_other_ids = || {
        was.contains(|c: char| c.is_ascii_digit())
            && without_ids(case, case.old, was) == without_ids(case, case.new, is)
    };
    excuses(match difference.what {
        What::ScreenHeading { .. } => {
            has_other_ids() || (case.phrase(was).is_greeting() && case.phrase(is).is_greeting())
        }
        What::ScreenTitle => has_other_ids(),
        What::Name { lost, heir: Some(_) } => {
            matches!(lost.kind, NameKind::Dialog | NameKind::Message) && has_other_ids()
        }
        _ => false,
    })
}

/// A short number counts steps or things, unless the route has it too.
fn without_ids(case: &Case<'_>, index: &Index<'_>, text: &str) -> u64 {
    let is_id = |word: &str| {
        let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        let is_year = word.len() == 4 && (word.starts_with("19") || word.starts_with("20"));
        (is_number && words(&index.tree.screen.info.route).any(|segment| segment == word))
            || (!is_year && ((is_number && word.len() >= 3) || is_random_word(word)))
    };
    let rest: Vec<_> = words(text).map(|word| if is_id(word) { "0" } else { word }).collect();
    case.phrase(&rest.join(" ")).wording
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}
