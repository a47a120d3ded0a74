//! A form's only submit button said what its screen says, and now only says to go on; or the reverse.
//!
//! Excuses: "Sign in" is now "Continue", under the heading "Sign in", with the same fields.
//! Never: the same where the password has moved to a second step.

use super::{Case, Difference, Ruling, excuses};
use crate::{
    index::{Index, main_heading},
    screen::NodeId,
    words::Phrase,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let (old, new) = difference.control()?;
    let (a, b) = (case.old.facts(old).labels.first()?, case.new.facts(new).labels.first()?);
    let only_repeats = |label: &Phrase| {
        let heading = |index: &Index<'_>, id: NodeId| index.words_of(main_heading(index, index.tree.infos[id].layer()));
        let is_in = |heading: Phrase| label.words.iter().all(|word| word.is_filler || heading.has(word.sense));
        is_in(heading(case.old, old)) && is_in(heading(case.new, new))
    };
    excuses(
        ((b.only_says_to_continue() && only_repeats(a)) || (a.only_says_to_continue() && only_repeats(b)))
            && form_sent_by(case.old, old).is_some_and(|form| Some(form) == form_sent_by(case.new, new)),
    )
}

/// Where a form is sent and the names of its fields, if this button is the only one that sends it.
fn form_sent_by<'a>(index: &Index<'a>, button: NodeId) -> Option<Vec<&'a str>> {
    let (tree, nodes, form) = (&index.tree, index.tree.nodes, index.facts(button).sends?);
    let fields = tree.units_in(form).iter().filter(|&&unit| tree.infos[unit].kind.is_input());
    let names = fields.map(|&field| nodes[field].attr("name").unwrap_or(&nodes[field].name));
    Some(nodes[form].attr("action").into_iter().chain(names).collect())
}
