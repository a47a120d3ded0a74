//! What a text or a container shows.

use super::{Case, Difference, What, label::of_icon};
use crate::{
    index::Index,
    meaning::has_row_role,
    proof::case::{MOST_UNITS, shown},
    screen::NodeId,
    words::Phrase,
};

/// A container with no more texts than this is a message, and all of them are its words.
const MOST_OF_MESSAGE: usize = 3;

pub(super) fn of_text(case: &Case<'_>, found: &mut Vec<Difference<'_>>) {
    let (was, is) = (shown(case.old, case.target), shown(case.new, case.successor));
    let edit = case.edit(&was, &is);
    // A text that says what it is has no need of a label.
    let is_value = !edit.is_harmless()
        || case.old.facts(case.target).labels.first().is_some_and(Phrase::is_amount)
        || case.old.tree.has_twin(case.target);
    if let Some((before, now)) = case.value_labels().filter(|(before, now)| is_value && before != now) {
        found.push(Difference::new(What::ValueLabel, &*before, &*now).by(case.edit(&before, &now)));
    }
    if was != is {
        found.push(Difference::new(What::Text, was, is).by(edit));
    }
}

pub(super) fn of_part<'a>(case: &Case<'_>) -> Option<Difference<'a>> {
    let (was, is) = (shown(case.old, case.target), shown(case.new, case.successor));
    (was != is && !was.is_empty()).then(|| Difference::new(What::Part, &*was, &*is).by(case.edit(&was, &is)))
}

/// A container is known by its name, or by the first words in it. After those come its values, which may change.
pub(super) fn of_container(case: &Case<'_>, found: &mut Vec<Difference<'_>>) {
    let (old, new) = (&case.old.tree, &case.new.tree);
    let worded = |index: &Index<'_>, id: NodeId| -> Vec<NodeId> {
        let units = index.tree.units_in(id).iter().copied().take(MOST_UNITS);
        units.filter(|&unit| index.facts(unit).is_named() && !index.is_moment(unit)).collect()
    };
    let (held, holds) = (worded(case.old, case.target), worded(case.new, case.successor));
    let (was, is) = (&old.nodes[case.target], &new.nodes[case.successor]);
    let is_message = held.len() <= MOST_OF_MESSAGE
        && !has_row_role(was)
        && held.iter().all(|&unit| !old.infos[unit].kind.is_control());
    if !is_message && !was.name.is_empty() && case.edit(&was.name, &is.name).is_harmless() {
        return;
    }
    let is_kept = |unit: NodeId| {
        let text = old.label(unit);
        holds.iter().any(|&other| case.edit(&text, &new.label(other)).is_harmless())
    };
    match (held.len(), holds.first()) {
        (0, Some(&unit)) => {
            found.push(Difference::new(What::Content { lost: None, held, kept: 0 }, "", new.label(unit)))
        }
        (0, None) => found.extend(case.pictures().and_then(|(old, new)| of_icon(case, old, new))),
        (1, _) if is_message => of_text(case, found),
        _ => {
            let is_wording =
                |&unit: &NodeId| unit == held[0] || (is_message && case.old.facts(unit).labels[0].letters != 0);
            if let Some(lost) = held.iter().copied().filter(is_wording).find(|&unit| !is_kept(unit)) {
                let kept = if is_message { 0 } else { held.iter().filter(|&&unit| is_kept(unit)).count() };
                found.push(Difference::new(What::Content { lost: Some(lost), held, kept }, old.label(lost), ""));
            }
        }
    }
}
