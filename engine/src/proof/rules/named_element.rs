//! An id, form name or test id is gone from something that is known without it.
//!
//! Excuses: `#saveBtn` is now `#profile-submit` on the button "Save"; a form, a heading or a labelled value has another id.
//! Never: `#upload-one` is now `#upload-two` around a file's name; `#spinner`, which shows nothing, is `#tick`.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    generated::chosen_part,
    index::Kind,
    locator::Relation,
    meaning::{is_data_attr, is_naming_attr, telling_words},
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Term(lost) = &difference.what else { return None };
    let is_name = lost.key != "class"
        && (is_naming_attr(lost.key) || lost.key == "value" || (is_data_attr(lost.key) && lost.replacement.is_none()));
    if !is_name || lost.term.relation != Relation::Element || (is_data_attr(lost.key) && lost.reads_as_state()) {
        return None;
    }
    let (tree, node) = (&case.old.tree, &case.old.tree.nodes[case.target]);
    let has_heading = tree.units_in(case.target).iter().any(|&unit| tree.infos[unit].kind == Kind::Heading);
    let is_known = case.is_control()
        || node.role == "option"
        || (!lost.reads_as_state()
            && match tree.infos[case.target].kind {
                Kind::Heading | Kind::Image => true,
                _ if matches!(node.tag.as_str(), "form" | "table" | "label" | "nav" | "ul" | "ol" | "tbody") => true,
                _ if tree.ranks(case.target).len() > 3 || has_heading => case.keeps_its_content(),

                _ if case.is_labelled_value() => case.keeps_its_words() || case.phrase(&node.text).has_number(),
                _ => false,
            });
    // A name that tells nothing has lost nothing, and one that gave way to none has not become another.
    let tells = |name: &str| !telling_words(chosen_part(name)).is_empty();
    let is_only_dropped = !lost.reads_as_state()
        && !lost.replacement.is_some_and(tells)
        && (case.keeps_its_words() || case.only_numbers_changed());
    excuses(is_known || is_only_dropped || !tells(lost.name()))
}
