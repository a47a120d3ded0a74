//! The test itself searches another record than it did, so what shows is that record's.
//!
//! Excuses: in the next row, the cell in the same place shows another name, and "Edit Ann" is "Edit Bo".
//! Never: there, "Edit" is "Delete".

use super::{Case, Difference, Ruling, What, excuses};
use crate::{index::Index, screen::NodeId};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    if !case.is_other_record() {
        return None;
    }
    excuses(match difference.what {
        What::Text => case.old.tree.infos[case.target].path == case.new.tree.infos[case.successor].path,
        What::Label { .. } => names_its_own_record(case, difference),
        What::Part | What::ValueLabel | What::Content { .. } | What::Address { wanted: None } => true,
        What::Echo { is_own_word, .. } => !is_own_word,
        _ => false,
    })
}

/// Whether two labels are the same, but for what else their records show.
pub(super) fn names_its_own_record(case: &Case<'_>, difference: &Difference<'_>) -> bool {
    let bare = |index: &Index<'_>, id: NodeId, label: &str| {
        let texts = index.tree.units.iter().filter(|&&unit| unit != id).map(|&unit| index.tree.label(unit));
        texts.filter(|text| text.len() < label.len()).fold(label.to_owned(), |label, text| label.replace(&*text, ""))
    };
    case.is_other_record()
        && case
            .edit(&bare(case.old, case.target, &difference.was), &bare(case.new, case.successor, &difference.is))
            .is_harmless()
}
