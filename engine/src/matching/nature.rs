//! Whether a new element is the kind of thing that could do an old one's job.

use super::{
    Matching,
    kind::Kind,
    signals::{Bar, Evidence, Sign},
    view::NONE,
};
use crate::screen::{Flags, NodeId, Rect};

impl Matching<'_> {
    pub(super) fn add_nature(&self, old: NodeId, new: NodeId, evidence: &mut Evidence) {
        let (a, b) = (&self.old.view, &self.new.view);
        let (was, is) = (&a.spots[old], &b.spots[new]);
        let same_tag = was.tag == is.tag;
        let same_role = a.nodes[old].role == b.nodes[new].role && (same_tag || !a.nodes[old].role.is_empty());
        evidence.set(Sign::Type, (same_tag as u8 + same_role as u8) as f32 / 2.0);

        let drawn = a.drawn_input(old).filter(|_| is.kind.is_input() && b.drawn_input(is.parent.min(new)).is_none());
        let distance = drawn.map_or(was.kind, |input| a.spots[input].kind).distance(is.kind);
        // A text gains and loses the pointing hand with a change of style.
        let farthest = if (was.is_soft || is.is_soft) && same_tag { 0.3 } else { 1.0 };
        let is_fragment = b.control_around(new).is_some() && a.control_around(old).is_none();
        let is_other_part = (is_fragment && !(same_tag && matches!(was.kind, Kind::Heading)))
            || (b.nodes[new].rect == Rect::default() && a.nodes[old].rect != Rect::default())
            || (was.unit == old && is.unit == NONE && b.ranks(new).len() > a.ranks(old).len());
        evidence.set(Sign::OtherType, if is_other_part { 1.0 } else { distance.map_or(1.0, |far| far.min(farthest)) });

        let is_unfit = match was.kind {
            _ if was.unit != old => false,
            // What was there to be read must still show words.
            Kind::Heading | Kind::Text => {
                matches!(is.kind, Kind::Press) && self.old.facts(old).shows_text && !self.new.facts(new).shows_text
            }
            kind => kind.is_control() && (is_fragment || self.is_no_control(old, new)),
        };
        if distance.is_none() || is_unfit || (was.unit == old && self.is_remnant(old, new)) {
            evidence.bar = Some(Bar::Kind);
        }
    }

    /// Whether nobody would take the new element for a control. A plain text may be one, by a script.
    fn is_no_control(&self, old: NodeId, new: NodeId) -> bool {
        let view = &self.new.view;
        let (node, spot) = (&view.nodes[new], &view.spots[new]);
        let is_in_heading = spot.unit != new && matches!(view.spots[view.whole(new)].kind, Kind::Heading);
        is_in_heading
            || node.tag == "label"
            || match spot.kind {
                Kind::Container => !self.old.view.spots[old].is_soft || self.old.view.spots[old].shape != spot.shape,
                Kind::Heading => !self.old.view.spots[old].is_soft && !node.flags.has(Flags::POINTER),
                Kind::Text => !view.is_plain_text(new),
                _ => false,
            }
    }

    /// Whether the new element is the parent or shell that the old one has left behind.
    fn is_remnant(&self, old: NodeId, new: NodeId) -> bool {
        let (view, node, spot) = (&self.old.view, &self.new.view.nodes[new], &self.new.view.spots[new]);
        let parent = view.spots[old].parent;
        let has_its_path = |above: NodeId| view.spots[above].path == spot.path;
        let is_parent = parent != NONE && has_its_path(parent) && !spot.kind.is_control();
        let is_shell = view.spots[old].tag != spot.tag && view.shells(old).any(has_its_path);
        let is_namesake =
            || view.spots[old].kind.is_control() && !node.name.is_empty() && view.nodes[parent].name == node.name;
        let is_empty = || !self.new.facts(new).has_picture() && node.text.is_empty() && spot.children == 0;
        (is_parent && is_namesake()) || ((is_parent || is_shell) && is_empty())
    }
}
