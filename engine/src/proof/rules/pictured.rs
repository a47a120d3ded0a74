//! An icon shows all that the words said, or the reverse.
//!
//! Excuses: "Delete" is now a bin.
//! Never: "Save" is now a bell.

use super::{Case, Difference, Ruling, excuses};
use crate::{index::Facts, words::Phrase};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let (old, new) = difference.control()?;
    let (a, b) = (case.old.facts(old), case.new.facts(new));
    // The word in an icon font's element is a picture, and no part of the control's name.
    let (was, is) = (&case.old.tree.nodes[old].name, &case.new.tree.nodes[new].name);
    let is_ligature = !was.is_empty()
        && was == is
        && !was.contains(&difference.was)
        && case.old.tree.screen.text_within(old, 60) == difference.was;
    if is_ligature && case.new.tree.screen.text_within(new, 4).is_empty() {
        return excuses(b.has_picture());
    }
    excuses(a.is_named() != b.is_named() && (pictures(&a.icon, b) || pictures(&b.icon, a)))
}

/// A label that nobody sees may also describe the icon at more length.
fn pictures(icon: &Phrase, worded: &Facts) -> bool {
    let is_within = |part: &Phrase, whole: &Phrase| {
        part.telling_words() > 0 && part.words.iter().all(|word| word.is_filler || whole.has(word.sense))
    };
    let fits = |label: &Phrase| {
        is_within(label, icon) || (!worded.shows_text && is_within(icon, label) && label.conflict(icon).is_none())
    };
    worded.is_named() && worded.labels.iter().any(|label| fits(label) && !label.is_opposite(icon))
}
