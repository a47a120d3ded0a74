//! It has become one element with the texts of its row, each of which is still a part of its own.
//!
//! Excuses: the link "Kale" now also holds the "40 seeds" that stood beside it.
//! Never: it holds a word that its row did not.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    index::{MOST_PARTS, Tree},
    meaning::has_row_role,
    screen::NodeId,
    words::{Edit, Phrase},
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    if !matches!(difference.what, What::Label { .. } | What::Text) || difference.edit != Some(Edit::Extended) {
        return None;
    }
    let (old, new) = (&case.old.tree, &case.new.tree);
    let row = old.screen.ancestors(case.target).take(4).find(|&it| has_row_role(&old.nodes[it]))?;
    let parts = |tree: &Tree<'_>, id: NodeId| {
        tree.screen.subtree(id).take(MOST_PARTS).filter(|&it| tree.infos[it].shows_own_text()).count()
    };
    let phrase = |tree: &Tree<'_>, id: NodeId| case.phrase(&tree.screen.text_within(id, 200));
    let (own, around, now) = (phrase(old, case.target), phrase(old, row), phrase(new, case.successor));
    let is_within = |part: &Phrase, whole: &Phrase| part.words.iter().all(|word| whole.has(word.sense));
    excuses(parts(new, case.successor) > parts(old, case.target) && is_within(&own, &now) && is_within(&now, &around))
}
