//! Whether a new element is the kind of thing that could do an old one's job.

use super::{Evidence, Mismatch, Screens, Signal};
use crate::{
    index::{Kind, NONE},
    screen::{Flags, NodeId, Rect},
};

pub fn add_nature(screens: &Screens<'_>, old: NodeId, new: NodeId, evidence: &mut Evidence) {
    let (a, b) = (&screens.old.tree, &screens.new.tree);
    let (was, is) = (&a.infos[old], &b.infos[new]);
    let same_tag = was.tag == is.tag;
    let same_role = a.nodes[old].role == b.nodes[new].role && (same_tag || !a.nodes[old].role.is_empty());
    evidence.set(Signal::Type, (same_tag as u8 + same_role as u8) as f32 / 2.0);

    let drawn = a.drawn_input(old).filter(|_| is.kind.is_input() && b.drawn_input(is.parent().min(new)).is_none());
    let distance = drawn.map_or(was.kind, |input| a.infos[input].kind).distance(is.kind);
    // A text gains and loses the pointing hand with a change of style.
    let farthest = if (was.only_pointer || is.only_pointer) && same_tag { 0.3 } else { 1.0 };
    let is_fragment = b.control_around(new).is_some() && a.control_around(old).is_none();
    let is_other_part = (is_fragment && !(same_tag && matches!(was.kind, Kind::Heading)))
        || (b.nodes[new].rect == Rect::default() && a.nodes[old].rect != Rect::default())
        || (was.unit() == old && is.unit() == NONE && b.ranks(new).len() > a.ranks(old).len());
    evidence.set(Signal::OtherType, if is_other_part { 1.0 } else { distance.map_or(1.0, |far| far.min(farthest)) });

    let is_unfit = match was.kind {
        _ if was.unit() != old => false,
        // What was there to be read must still show words.
        Kind::Heading | Kind::Text => {
            matches!(is.kind, Kind::Press) && screens.old.facts(old).shows_text && !screens.new.facts(new).shows_text
        }
        kind => kind.is_control() && (is_fragment || is_no_control(screens, old, new)),
    };
    if distance.is_none() || is_unfit || (was.unit() == old && is_remnant(screens, old, new)) {
        evidence.mismatch = Some(Mismatch::Kind);
    }
}

/// Whether nobody would take the new element for a control. A plain text may be one, by a script.
fn is_no_control(screens: &Screens<'_>, old: NodeId, new: NodeId) -> bool {
    let tree = &screens.new.tree;
    let (node, info) = (&tree.nodes[new], &tree.infos[new]);
    let is_in_heading = info.unit() != new && matches!(tree.infos[tree.whole(new)].kind, Kind::Heading);
    is_in_heading
        || node.tag == "label"
        || match info.kind {
            Kind::Container => {
                !screens.old.tree.infos[old].only_pointer || screens.old.tree.infos[old].shape != info.shape
            }
            Kind::Heading => !screens.old.tree.infos[old].only_pointer && !node.flags.has(Flags::POINTER),
            Kind::Text => !tree.is_plain_text(new),
            _ => false,
        }
}

/// Whether the new element is the parent or wrapper that the old one has left behind.
fn is_remnant(screens: &Screens<'_>, old: NodeId, new: NodeId) -> bool {
    let (tree, node, info) = (&screens.old.tree, &screens.new.tree.nodes[new], &screens.new.tree.infos[new]);
    let parent = tree.infos[old].parent();
    let has_its_path = |above: NodeId| tree.infos[above].path == info.path;
    let is_parent = parent != NONE && has_its_path(parent) && !info.kind.is_control();
    let is_wrapper = tree.infos[old].tag != info.tag && tree.wrappers(old).any(has_its_path);
    let is_namesake =
        || tree.infos[old].kind.is_control() && !node.name.is_empty() && tree.nodes[parent].name == node.name;
    let is_empty = || !screens.new.facts(new).has_picture() && node.text.is_empty() && info.children == 0;
    (is_parent && is_namesake()) || ((is_parent || is_wrapper) && is_empty())
}

/// Whether a new node is hidden, or unseen where the old one was in plain sight.
pub fn is_out_of_sight(screens: &Screens<'_>, old: NodeId, new: NodeId) -> bool {
    let (was, is) = (&screens.old.tree.nodes[old], &screens.new.tree.nodes[new]);
    let kind = screens.new.tree.infos[new].kind;
    // Styled inputs are often unseen under what draws them, but a text field is not parked off the page.
    let has_left = if matches!(kind, Kind::Field) {
        is.rect.x < 0 && was.rect.x >= 0
    } else {
        (!kind.is_input() || (kind == Kind::Choice && was.flags.has(Flags::EDITABLE))) && !was.flags.has(Flags::UNSEEN)
    };
    !screens.new.tree.infos[new].shown || (is.flags.has(Flags::UNSEEN) && has_left)
}
