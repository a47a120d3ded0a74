//! A clickable element that only wraps another is its *shell*. To a user they are one control, so
//! the inner one is the unit, and the shell lends it a name and attributes.

use super::{
    Matching,
    facts::MOST_PARTS,
    kind::Kind,
    view::{NONE, Spot, View},
};
use crate::screen::{Node, NodeId, Rect};

/// How many levels above a control its shell may be.
const LEVELS: usize = 4;
/// Boxes whose sides differ by this many pixels differ only in padding.
const PADDING: i32 = 16;

/// Whether two boxes, one inside the other, are nearly the same.
pub(super) fn fills(a: Rect, b: Rect) -> bool {
    let is_near = |a: i32, b: i32| {
        let (short, long) = (i64::from(a.min(b)), i64::from(a.max(b)));
        short * 5 >= long * 4 || (long - short <= i64::from(PADDING) && short * 2 >= long)
    };
    is_near(a.width, b.width) && is_near(a.height, b.height)
}

/// The control that a clickable node wraps, where it holds no other and has no words outside it.
pub(super) fn wrapped_control(nodes: &[Node], spots: &[Spot], id: NodeId) -> Option<NodeId> {
    let (mut inner, mut control) = (id, None);
    while inner < spots[id].end {
        let spot = &spots[inner];
        if inner != id && spot.shown && spot.kind.is_control() {
            if control.is_some() || spot.kind != Kind::Press || inner - id > 2 * LEVELS {
                return None;
            }
            (control, inner) = (Some(inner), spot.end);
        } else if spot.shows_own_text() || (control.is_none() && inner - id > 2 * LEVELS) {
            return None;
        } else {
            inner = if spot.shown { inner + 1 } else { spot.end };
        }
    }
    control.filter(|&control| spots[id].is_soft || fills(nodes[id].rect, nodes[control].rect))
}

impl View<'_> {
    /// The control inside a shell; any other node itself.
    pub fn core(&self, id: NodeId) -> NodeId {
        let is_control = |&&unit: &&NodeId| self.spots[unit].kind.is_control();
        if self.spots[id].is_shell { self.units_in(id).iter().find(is_control).copied().unwrap_or(id) } else { id }
    }

    /// The shells around a control, from the inside out.
    pub fn shells(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let levels = if self.spots[id].has_shell { 2 * LEVELS } else { 0 };
        self.screen
            .ancestors(id)
            .take(levels)
            .filter(move |&above| self.spots[above].is_shell && self.core(above) == id)
    }

    /// The close wrapper that is named for an unnamed control, which is most of it.
    pub fn name_lender(&self, id: NodeId) -> Option<NodeId> {
        let is_close = |&above: &NodeId| {
            let (ranks, spot) = (self.ranks(above), &self.spots[above]);
            let is_main_part = self.nodes[id].rect.width > self.nodes[above].rect.width / 2;
            is_main_part && ranks.len() <= 2 && spot.unit == NONE && spot.layer != above
        };
        self.screen.ancestors(id).take(2).take_while(is_close).find(|&above| !self.nodes[above].name.is_empty())
    }
}

impl Matching<'_> {
    /// Of a new unit and what closely wraps it, the one that is to it what the target was to its own.
    pub(super) fn counterpart(&self, target: NodeId, new: NodeId) -> NodeId {
        let (was, view) = (&self.old.view.nodes[target], &self.new.view);
        let wrapper = view.spots[new].parent;
        // A heading that kept its words in a span is succeeded by what holds that span.
        if self.old.view.spots[target].kind == Kind::Heading
            && was.text.is_empty()
            && (view.nodes[new].tag == "span" && view.spots[new].kind == Kind::Text && wrapper != NONE)
            && (view.nodes[wrapper].tag == "div" && view.spots[wrapper].content == view.spots[new].content)
        {
            return wrapper;
        }
        if matches!(view.spots[new].kind, Kind::Text | Kind::Container)
            && self.old.view.spots[target].kind == Kind::Text
            && !was.text.is_empty()
        {
            return self.text_counterpart(target, new);
        }
        let likeness = |id: NodeId| {
            let is = &view.nodes[id];
            let is_placed_alike = view.spots[id].is_shell == self.old.view.spots[target].is_shell;
            (is.tag == was.tag && is.role == was.role, is_placed_alike)
        };
        view.shells(new).fold(new, |best, shell| if likeness(shell) > likeness(best) { shell } else { best })
    }

    /// The element that holds the words, unless one around it has the target's tag and size.
    fn text_counterpart(&self, target: NodeId, new: NodeId) -> NodeId {
        let (was, view) = (&self.old.view.nodes[target], &self.new.view);
        let has_words = |&id: &NodeId| view.spots[id].shows_own_text();
        let Some(holder) = view
            .screen
            .subtree(new)
            .take(MOST_PARTS)
            .find(has_words)
            .filter(|&holder| view.has_only_words_of(new, holder))
        else {
            return new;
        };
        let is_as_it_was = |&id: &NodeId| {
            view.nodes[id].tag == was.tag && fills(view.nodes[id].rect, was.rect) && view.has_only_words_of(id, holder)
        };
        std::iter::once(holder).chain(view.screen.ancestors(holder).take(2)).find(is_as_it_was).unwrap_or(holder)
    }
}
