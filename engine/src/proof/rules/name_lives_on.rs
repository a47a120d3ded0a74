//! The name is still there, whole, in another element.
//!
//! Excuses: a row's key has moved to its second cell; the screen's heading has become plain text.
//! Never: the row "Guinea" is now "Equatorial Guinea".

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    index::{Kind, NONE, Name, NameKind, surroundings},
    proof::case::shown,
    score::Paired,
    screen::NodeId,
    words::Edit,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    excuses(match difference.what {
        // A text that has a tooltip is known by either.
        What::Name { lost, heir: Some(heir) }
            if shown(case.old, lost.node) == heir.text && lost.kind != NameKind::Section =>
        {
            true
        }
        What::Name { lost, heir } if lost.kind == NameKind::Row => is_in_its_row(case, lost, heir.is_some()),
        What::Name { lost, .. } => is_named_by_other_part(case, lost),
        What::ScreenHeading { old, new } => {
            is_plain_on(case, case.old, case.new, old) || is_plain_on(case, case.new, case.old, new)
        }
        _ => false,
    })
}

fn is_in_its_row(case: &Case<'_>, key: &Name<'_>, has_other_key: bool) -> bool {
    let (old, new) = (&case.old.tree, &case.new.tree);
    let around = new.units_in(surroundings(new, case.successor, old.ranks(key.holder).len()));
    // Without an element of its own, a row cannot be told from the next.
    let is_flat = case.old.row(old.whole(case.target)).is_some_and(|row| row.is_flat);
    !(is_flat && has_other_key)
        && around.iter().take(80).map(|&unit| new.label(unit)).any(|text| {
            case.data_edit(&key.text, &text) == Edit::Kept
                || (!has_other_key && text.contains(&*key.text) && new.nodes[case.successor].name == text)
        })
}

/// Whether it was a link in a heading, which has kept another part that tells it from the headings like it.
fn is_named_by_other_part(case: &Case<'_>, lost: &Name<'_>) -> bool {
    let tree = &case.old.tree;
    let tells = |part: &Name<'_>| {
        let is_alike = |&other: &NodeId| other != part.node && tree.infos[other].path == tree.infos[part.node].path;
        let mut alike = (0..tree.nodes.len()).filter(is_alike).peekable();
        alike.peek().is_some() && alike.all(|other| tree.nodes[other].text != part.text)
    };
    let mut parts =
        case.claim.setting.iter().filter(|part| part.kind == NameKind::Section && part.holder == lost.holder);
    tree.infos[tree.whole(lost.node)].kind.is_control()
        && parts.any(|part| {
            tree.infos[tree.whole(tree.common_ancestor(part.node, lost.node))].kind == Kind::Heading
                && part.text.contains(' ')
                && case.new_setting.iter().any(|it| it.text == part.text)
                && tells(part)
        })
}

fn is_plain_on(case: &Case<'_>, screen: &Paired<'_>, other: &Paired<'_>, heading: NodeId) -> bool {
    let partner = screen.partners[heading];
    partner != NONE
        && !other.tree.infos[partner].kind.is_control()
        && case.edit(&screen.tree.label(heading), &other.tree.label(partner)).is_harmless()
}
