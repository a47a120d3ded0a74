//! A screen, indexed for matching.
//!
//! Its *units* are what a person would point at: controls, headings, texts and pictures. What is
//! inside a unit, such as a button's icon, is a *part* of it. All else is a container.

use std::{borrow::Cow, ops::Range};

use super::{kind::Kind, survey};
use crate::{
    screen::{Node, NodeId, Platform, Screen},
    table::Table,
};

/// Stands for no node, where an `Option` would slow a debug build down.
pub(super) const NONE: NodeId = usize::MAX;
const LABEL_LIMIT: usize = 120;

/// What is known of every node before any is compared.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub kind: Kind,
    pub shown: bool,
    /// Whether it has a text, and whether it has neither that nor a name. They spare later passes the node.
    pub has_text: bool,
    pub is_mute: bool,
    /// Whether only the pointing hand says that it can be clicked.
    pub is_soft: bool,
    /// Whether it is a clickable wrapper of one control, and whether it has such a wrapper.
    pub is_shell: bool,
    pub has_shell: bool,
    pub parent: NodeId,
    /// The node after its last descendant.
    pub end: NodeId,
    /// Itself if it is a unit, the unit that it is part of, or `NONE`.
    pub unit: NodeId,
    /// How many units come before it.
    pub rank: usize,
    /// The root of the dialog that it is in, or `NONE`.
    pub layer: NodeId,
    /// A number for the role of the nearest landmark, menu, toolbar or table around it; 0 if there is none.
    pub region: u8,
    /// Its place among its parent's children, and how many children it has.
    pub index: u32,
    pub children: u32,
    pub tag: u64,
    /// A hash of the tags from the root down to it.
    pub path: u64,
    /// A hash of the tags in its subtree.
    pub shape: u64,
    /// A hash of what a person sees of a unit. Units with the same look are *twins*.
    pub look: u64,
    /// A hash of the looks in its subtree, whatever wraps them; 0 if there are none.
    pub content: u64,
    /// The twins before and after it, or `NONE`.
    pub twins: (NodeId, NodeId),
}

impl Spot {
    #[inline(always)]
    pub fn shows_own_text(&self) -> bool {
        self.shown && self.has_text
    }
}

/// How often a hash occurs, and where it does last.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub count: u32,
    pub last: u32,
}

pub(super) struct View<'a> {
    pub screen: &'a Screen,
    pub nodes: &'a [Node],
    pub spots: Box<[Spot]>,
    /// The shown units, in document order.
    pub units: Box<[NodeId]>,
    pub looks: Table<Tally>,
}

impl<'a> View<'a> {
    pub fn new(screen: &'a Screen) -> Self {
        let nodes = screen.nodes();
        let mut spots = survey::spots(screen);
        let units = survey::find_units(nodes, &mut spots);
        let looks = survey::hash_looks(&mut spots, &units);
        Self { screen, nodes, spots, units, looks }
    }

    #[inline(always)]
    pub fn is_unit(&self, id: NodeId) -> bool {
        self.spots[id].unit == id && self.spots[id].shown
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline(always)]
    pub fn holds(&self, outer: NodeId, inner: NodeId) -> bool {
        outer <= inner && inner < self.spots[outer].end
    }

    #[inline(always)]
    pub fn is_in_layer(&self, id: NodeId) -> bool {
        self.spots[id].layer != NONE
    }

    pub fn are_kin(&self, a: NodeId, b: NodeId) -> bool {
        self.holds(a, b) || self.holds(b, a)
    }

    /// The ranks of the units in a subtree.
    #[inline(always)]
    pub fn ranks(&self, id: NodeId) -> Range<usize> {
        let spot = &self.spots[id];
        spot.rank..if spot.end < self.spots.len() { self.spots[spot.end].rank } else { self.units.len() }
    }

    pub fn units_in(&self, id: NodeId) -> &[NodeId] {
        &self.units[self.ranks(id)]
    }

    /// The unit that the node is part of, else the node.
    #[inline(always)]
    pub fn whole(&self, id: NodeId) -> NodeId {
        if self.spots[id].unit == NONE { id } else { self.spots[id].unit }
    }

    pub fn has_twin(&self, id: NodeId) -> bool {
        let twins = self.spots[self.whole(id)].twins;
        twins.0 != NONE || twins.1 != NONE
    }

    /// The button or link close above a node that is no control itself.
    pub fn control_around(&self, id: NodeId) -> Option<NodeId> {
        if self.spots[id].kind.is_control() && self.spots[id].unit == id {
            return None;
        }
        let is_press = |&ancestor: &NodeId| {
            matches!(self.spots[ancestor].kind, Kind::Press) && self.spots[ancestor].unit == ancestor
        };
        self.screen.ancestors(id).take(4).find(is_press).filter(|&control| self.ranks(control).len() <= 6)
    }

    /// Whether a node shows words of its own and holds no control.
    pub fn is_plain_text(&self, id: NodeId) -> bool {
        let shows_words = !self.nodes[id].text.is_empty() || self.screen.info.platform != Platform::Web;
        shows_words && self.units_in(id).iter().take(8).all(|&unit| !self.spots[unit].kind.is_control())
    }

    /// Whether all the words of a small node are those of `inner`.
    pub fn has_only_words_of(&self, outer: NodeId, inner: NodeId) -> bool {
        let has_words = |id: &NodeId| self.spots[*id].shows_own_text();
        let is_other = |id: &NodeId| {
            !self.holds(inner, *id) && (has_words(id) || (*id != outer && self.spots[*id].kind.is_control()))
        };
        let (all, own) = (outer..self.spots[outer].end, inner..self.spots[inner].end);
        all.len() <= 12 && own.into_iter().any(|id| has_words(&id)) && !all.into_iter().any(|id| is_other(&id))
    }

    /// The input that a wordless, clickable wrapper draws in its own style.
    pub fn drawn_input(&self, id: NodeId) -> Option<NodeId> {
        match *self.units_in(id) {
            [wrapper, input]
                if wrapper == id && matches!(self.spots[id].kind, Kind::Press) && self.spots[input].kind.is_input() =>
            {
                self.nodes[id].role.is_empty().then_some(input)
            }
            _ => None,
        }
    }

    /// The lowest node that holds both.
    pub fn meeting(&self, mut a: NodeId, b: NodeId) -> NodeId {
        while !self.holds(a, b) {
            a = self.spots[a].parent;
        }
        a
    }

    /// The outermost node that wraps this one and nothing else.
    pub fn wrapping(&self, mut id: NodeId) -> NodeId {
        while id != 0 && self.spots[self.spots[id].parent].children == 1 {
            id = self.spots[id].parent;
        }
        id
    }

    /// What a unit is called, or else says.
    pub fn label(&self, id: NodeId) -> Cow<'a, str> {
        let node = &self.nodes[id];
        if !node.name.is_empty() {
            Cow::Borrowed(&node.name)
        } else if !node.text.is_empty() || self.spots[id].children == 0 {
            Cow::Borrowed(&node.text)
        } else {
            Cow::Owned(self.screen.text_within(id, LABEL_LIMIT))
        }
    }
}
