//! The structure of a screen.
//!
//! Its *units* are what a person would point at: controls, headings, texts and pictures. What is
//! inside a unit, such as a button's icon, is a *part* of it. All else is a container.

use std::{borrow::Cow, ops::Range};

use super::{
    directory::Directory,
    kind::Kind,
    labels::MOST_PARTS,
    survey::{self, NONE, NodeInfo, Units},
    twins::{self, Twins},
    wrapper,
};
use crate::screen::{Node, NodeId, Platform, Screen};

const LABEL_LIMIT: usize = 120;

pub struct Tree<'a> {
    pub screen: &'a Screen,
    pub nodes: &'a [Node],
    pub infos: Box<[NodeInfo]>,
    /// The shown units, in document order.
    pub units: Box<[NodeId]>,
    /// The shown headings, in document order.
    pub headings: Vec<NodeId>,
    /// Whether a dialog is open.
    pub has_layer: bool,
    looks: Directory,
    /// By rank.
    twins: Box<[Twins]>,
}

impl<'a> Tree<'a> {
    pub fn new(screen: &'a Screen) -> Self {
        let nodes = screen.nodes();
        let mut infos = survey::infos(screen);
        let Units { all: units, headings, has_layer } = survey::find_units(nodes, &mut infos);
        survey::hash_looks(&mut infos);
        let (looks, twins) = twins::find(&infos, &units);
        Self { screen, nodes, infos, units, headings, has_layer, looks, twins }
    }

    #[inline(always)]
    pub fn is_unit(&self, id: NodeId) -> bool {
        self.infos[id].unit() == id && self.infos[id].shown
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline(always)]
    pub fn holds(&self, outer: NodeId, inner: NodeId) -> bool {
        outer <= inner && inner < self.infos[outer].end()
    }

    #[inline(always)]
    pub fn is_in_layer(&self, id: NodeId) -> bool {
        self.infos[id].layer() != NONE
    }

    pub fn are_kin(&self, a: NodeId, b: NodeId) -> bool {
        self.holds(a, b) || self.holds(b, a)
    }

    /// The ranks of the units in a subtree.
    #[inline(always)]
    pub fn ranks(&self, id: NodeId) -> Range<usize> {
        let info = &self.infos[id];
        info.rank()..if info.end() < self.infos.len() { self.infos[info.end()].rank() } else { self.units.len() }
    }

    pub fn units_in(&self, id: NodeId) -> &[NodeId] {
        &self.units[self.ranks(id)]
    }

    /// The unit that the node is part of, else the node.
    #[inline(always)]
    pub fn whole(&self, id: NodeId) -> NodeId {
        if self.infos[id].unit() == NONE { id } else { self.infos[id].unit() }
    }

    /// The twins before and after a unit, or `NONE`.
    #[inline(always)]
    pub fn twins(&self, id: NodeId) -> (NodeId, NodeId) {
        if !self.is_unit(id) {
            return (NONE, NONE);
        }
        let twins = &self.twins[self.infos[id].rank()];
        (twins.before as NodeId, twins.after as NodeId)
    }

    /// How many units have a unit's look.
    #[inline(always)]
    pub fn count_alike(&self, unit: NodeId) -> u32 {
        if self.is_unit(unit) { self.twins[self.infos[unit].rank()].count } else { 0 }
    }

    /// The last unit with a look, or `NONE`.
    #[inline(always)]
    pub fn last_with_look(&self, look: u64) -> NodeId {
        self.looks.get(&self.infos, look)
    }

    #[inline]
    pub fn has_twin(&self, id: NodeId) -> bool {
        self.count_alike(self.whole(id)) > 1
    }

    /// The button or link close above a node that is no control itself.
    pub fn control_around(&self, id: NodeId) -> Option<NodeId> {
        if self.infos[id].kind.is_control() && self.infos[id].unit() == id {
            return None;
        }
        let is_press = |&ancestor: &NodeId| {
            matches!(self.infos[ancestor].kind, Kind::Press) && self.infos[ancestor].unit() == ancestor
        };
        self.screen.ancestors(id).take(4).find(is_press).filter(|&control| self.ranks(control).len() <= 6)
    }

    /// Whether a node shows words of its own and holds no control.
    pub fn is_plain_text(&self, id: NodeId) -> bool {
        let shows_words = !self.nodes[id].text.is_empty() || self.screen.info.platform != Platform::Web;
        shows_words && self.units_in(id).iter().take(8).all(|&unit| !self.infos[unit].kind.is_control())
    }

    /// Whether all the words of a small node are those of `inner`.
    pub fn has_only_words_of(&self, outer: NodeId, inner: NodeId) -> bool {
        let has_words = |id: &NodeId| self.infos[*id].shows_own_text();
        let is_other = |id: &NodeId| {
            !self.holds(inner, *id) && (has_words(id) || (*id != outer && self.infos[*id].kind.is_control()))
        };
        let (all, own) = (outer..self.infos[outer].end(), inner..self.infos[inner].end());
        all.len() <= 12 && own.into_iter().any(|id| has_words(&id)) && !all.into_iter().any(|id| is_other(&id))
    }

    /// The input that a wordless, clickable wrapper draws in its own style.
    pub fn drawn_input(&self, id: NodeId) -> Option<NodeId> {
        match *self.units_in(id) {
            [wrapper, input]
                if wrapper == id && matches!(self.infos[id].kind, Kind::Press) && self.infos[input].kind.is_input() =>
            {
                self.nodes[id].role.is_empty().then_some(input)
            }
            _ => None,
        }
    }

    /// The lowest node that holds both.
    pub fn common_ancestor(&self, mut a: NodeId, b: NodeId) -> NodeId {
        while !self.holds(a, b) {
            a = self.infos[a].parent();
        }
        a
    }

    /// The outermost node that wraps this one and nothing else.
    pub fn wrapping(&self, mut id: NodeId) -> NodeId {
        while id != 0 && self.infos[self.infos[id].parent()].children == 1 {
            id = self.infos[id].parent();
        }
        id
    }

    /// The control inside a wrapper; any other node itself.
    pub fn core(&self, id: NodeId) -> NodeId {
        let is_control = |&&unit: &&NodeId| self.infos[unit].kind.is_control();
        if self.infos[id].is_wrapper { self.units_in(id).iter().find(is_control).copied().unwrap_or(id) } else { id }
    }

    /// The wrappers around a control, from the inside out.
    pub fn wrappers(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let levels = if self.infos[id].has_wrapper { 2 * wrapper::LEVELS } else { 0 };
        self.screen
            .ancestors(id)
            .take(levels)
            .filter(move |&above| self.infos[above].is_wrapper && self.core(above) == id)
    }

    /// The close wrapper that is named for an unnamed control, which is most of it.
    pub fn name_lender(&self, id: NodeId) -> Option<NodeId> {
        let is_close = |&above: &NodeId| {
            let (ranks, info) = (self.ranks(above), &self.infos[above]);
            let is_main_part = self.nodes[id].rect.width > self.nodes[above].rect.width / 2;
            is_main_part && ranks.len() <= 2 && info.unit() == NONE && info.layer() != above
        };
        self.screen.ancestors(id).take(2).take_while(is_close).find(|&above| !self.nodes[above].name.is_empty())
    }

    /// The node, and the first of its parts.
    pub fn parts(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let info = &self.infos[id];
        let end = if info.unit() == NONE { id + 1 } else { info.end().min(id + MOST_PARTS) };
        (id..end).filter(move |&part| part == id || self.infos[part].unit() == info.unit())
    }

    /// What a unit is called, or else says.
    pub fn label(&self, id: NodeId) -> Cow<'a, str> {
        let node = &self.nodes[id];
        if !node.name.is_empty() {
            Cow::Borrowed(&node.name)
        } else if !node.text.is_empty() || self.infos[id].children == 0 {
            Cow::Borrowed(&node.text)
        } else {
            Cow::Owned(self.screen.text_within(id, LABEL_LIMIT))
        }
    }
}
