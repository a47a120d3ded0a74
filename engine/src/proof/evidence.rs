//! What proves that a control with other words does the same job.

use super::Case;
use crate::{
    generated::is_generated,
    index::{Index, Kind},
    screen::{Node, NodeId, TEST_ID_ATTRS},
};

/// A destination, a form name or a test id that it kept, and that nothing else has on either screen.
pub(super) fn proves(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    // A counted name stands for a position.
    let is_meaningful =
        |name: &str| name.len() > 1 && !is_generated(name) && !name.contains(|c: char| c.is_ascii_digit() || c == '*');
    let keeps = |keys: &[&str]| {
        case.old.tree.nodes[old].attr(keys[0]).is_some_and(is_meaningful) && is_its_own(case, old, new, keys)
    };
    let by_name = match case.old.tree.infos[old].kind {
        Kind::Toggle => keeps(&["name", "value"]),
        kind => kind.is_input() && keeps(&["name"]),
    };
    by_name || keeps_own_destination(case, old, new) || TEST_ID_ATTRS.iter().any(|key| keeps(&[key]))
}

pub(super) fn keeps_own_destination(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    let is_known = case.old.tree.nodes[old].attr("href").is_some_and(|href| !href.contains("***"));
    is_known && case.old.facts(old).link.wording != 0 && is_its_own(case, old, new, &["href"])
}

fn is_its_own(case: &Case<'_>, old: NodeId, new: NodeId, keys: &[&str]) -> bool {
    let has_them = |node: &Node| keys.iter().all(|key| node.attr(key) == case.old.tree.nodes[old].attr(key));
    let count = |index: &Index<'_>| index.tree.nodes.iter().filter(|node| node.is_shown() && has_them(node)).count();
    has_them(&case.new.tree.nodes[new]) && count(case.old) <= 1 && count(case.new) <= 1
}

/// Where a form is sent and the names of its fields, if this button is the only one that sends it.
pub(super) fn form_sent_by<'a>(index: &Index<'a>, button: NodeId) -> Option<Vec<&'a str>> {
    let (tree, nodes, form) = (&index.tree, index.tree.nodes, index.facts(button).sends?);
    let fields = tree.units_in(form).iter().filter(|&&unit| tree.infos[unit].kind.is_input());
    let names = fields.map(|&field| nodes[field].attr("name").unwrap_or(&nodes[field].name));
    Some(nodes[form].attr("action").into_iter().chain(names).collect())
}
