//! The name said nothing that the element's words, or those around it, do not still say.
//!
//! Excuses: `.badge-paid` is gone from what still shows "Paid"; `#upload` is gone from the button "Upload".
//! Never: `#upload-ok` is gone from a file's name; `.active` is gone from the tab "Active".

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    locator::Relation,
    meaning::{is_data_attr, telling_words},
    proof::case::shown,
    screen::NodeId,
};

/// What holds more units than this shows too many words for them to be about it.
const LARGEST_HOLDER: usize = 12;

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Term(lost) = &difference.what else { return None };
    let is_value = is_data_attr(lost.key) && lost.replacement.is_some();
    let tells_state = lost.reads_as_state()
        && case.old.tree.infos[case.old.tree.whole(lost.on)].kind.is_control()
        && lost.key != "id";
    let words = case.code(&telling_words(lost.name()).join(" ")).words;
    if is_value || tells_state || words.iter().all(|word| word.is_filler) {
        return None;
    }
    // A neighbour's name is about the neighbour.
    let about =
        if matches!(lost.term.relation, Relation::Element | Relation::Ancestor) { case.successor } else { lost.heir? };
    let mut said = vec![case.code(&shown(case.new, about)), case.code(&case.new.tree.nodes[about].name)];
    if !lost.reads_as_state() {
        said.extend(case.new_setting.iter().map(|name| case.code(&name.text)));
        said.extend(case.value_labels().map(|(_, label)| case.code(&label)));
        let heir = lost.heir.filter(|&heir| case.new.tree.ranks(heir).len() <= LARGEST_HOLDER);
        let classes = |heir: NodeId| case.new.tree.nodes[heir].attr("class").unwrap_or_default();
        said.extend(heir.into_iter().flat_map(|heir| [case.code(&shown(case.new, heir)), case.code(classes(heir))]));
    }
    excuses(
        words
            .iter()
            .all(|word| (word.is_filler && !lost.reads_as_state()) || said.iter().any(|phrase| phrase.has(word.sense))),
    )
}
