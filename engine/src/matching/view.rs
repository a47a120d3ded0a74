//! A screen, indexed for matching.
//!
//! Its *units* are what a person would point at: controls, headings, texts and pictures. What is
//! inside a unit, such as a button's icon, is a *part* of it. All else is a container.

use std::{borrow::Cow, ops::Range};

use super::kind::Kind;
use crate::{
    screen::{Flags, Node, NodeId, Screen},
    table::{Table, hash, mix},
};

/// Stands for no node, where an `Option` would slow a debug build down.
pub(super) const NONE: NodeId = usize::MAX;
const LABEL_LIMIT: usize = 120;

/// What is known of every node before any is compared.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub kind: Kind,
    pub shown: bool,
    pub parent: NodeId,
    /// The node after its last descendant.
    pub end: NodeId,
    /// Itself if it is a unit, the unit that it is part of, or `NONE`.
    pub unit: NodeId,
    /// How many units come before it.
    pub rank: usize,
    /// The root of the dialog that it is in, or `NONE`.
    pub layer: NodeId,
    /// A hash of the role of the nearest landmark, menu, toolbar or table around it; 0 if there is none.
    pub region: u64,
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
        let mut spots = survey(screen);
        let units = find_units(&mut spots);
        let looks = hash_looks(nodes, &mut spots, &units);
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

fn survey(screen: &Screen) -> Box<[Spot]> {
    let nodes = screen.nodes();
    let blank = Spot {
        kind: Kind::Container,
        shown: true,
        parent: NONE,
        end: 0,
        unit: NONE,
        rank: 0,
        layer: NONE,
        region: 0,
        index: 0,
        children: 0,
        tag: 0,
        path: 0,
        shape: 0,
        look: 0,
        content: 0,
        twins: (NONE, NONE),
    };
    let mut spots = vec![blank; nodes.len()].into_boxed_slice();
    let (mut id, count) = (0, nodes.len());
    while id < count {
        let node = &nodes[id];
        let (end, tag) = (screen.subtree(id).end, hash(&node.tag));
        let (mut path, mut layer, mut region, mut index, mut parent) = (0, NONE, 0, 0, NONE);
        if let Some(above) = screen.parent(id) {
            let spot = &mut spots[above];
            (path, layer, region, index, parent) = (spot.path, spot.layer, spot.region, spot.children, above);
            spot.children += 1;
        }
        let look = visible_attrs(node);
        spots[id] = Spot {
            kind: Kind::of(node, end == id + 1, look.1),
            shown: !node.flags.has(Flags::HIDDEN),
            layer: if layer == NONE && node.flags.has(Flags::LAYER) { id } else { layer },
            region: if is_region(&node.role) { hash(&node.role) } else { region },
            path: mix(path, tag),
            shape: tag,
            look: look.0 ^ node.flags.has(Flags::UNSEEN) as u64,
            parent,
            end,
            index,
            tag,
            ..blank
        };
        id += 1;
    }
    spots
}

fn is_region(role: &str) -> bool {
    matches!(
        role.as_bytes(),
        b"banner"
            | b"navigation"
            | b"complementary"
            | b"contentinfo"
            | b"menu"
            | b"menubar"
            | b"toolbar"
            | b"tablist"
            | b"table"
            | b"grid"
    )
}

/// A hash of the attributes that show, and whether one is an icon.
fn visible_attrs(node: &Node) -> (u64, bool) {
    let (mut attrs, mut look, mut has_icon) = (node.attrs.as_slice(), 0, false);
    while let [(key, value), rest @ ..] = attrs {
        match key.as_bytes() {
            b"~icon" => (look, has_icon) = (look ^ hash(value), true),
            b"title" | b"placeholder" | b"type" => look ^= mix(key.len() as u64, hash(value)),
            _ => {}
        }
        attrs = rest;
    }
    (look, has_icon)
}

fn find_units(spots: &mut [Spot]) -> Box<[NodeId]> {
    // A control that holds other controls, such as a tab with its page, does not absorb their texts.
    let mut holds_control = vec![false; spots.len()].into_boxed_slice();
    let (mut id, count) = (spots.len(), spots.len());
    while id > 1 {
        id -= 1;
        let spot = &spots[id];
        holds_control[spot.parent] |= holds_control[id] || (spot.shown && spot.kind.is_control());
    }
    let mut units = Vec::with_capacity(count / 2);
    id = 0;
    while id < count {
        let (kind, parent) = (spots[id].kind, spots[id].parent);
        let outer = if parent == NONE { NONE } else { spots[parent].unit };
        let absorbed = outer != NONE
            && match spots[outer].kind {
                Kind::Field | Kind::Image => !kind.is_control(),
                Kind::Press | Kind::Toggle | Kind::Choice | Kind::Picker => !holds_control[outer],
                Kind::Heading => !kind.is_control(),
                Kind::Text | Kind::Container => false,
            };
        let spot = &mut spots[id];
        spot.rank = units.len();
        if absorbed {
            spot.unit = outer;
        } else if !matches!(kind, Kind::Container) {
            spot.unit = id;
            if spot.shown {
                units.push(id);
            }
        }
        id += 1;
    }
    units.into_boxed_slice()
}

fn hash_looks(nodes: &[Node], spots: &mut [Spot], units: &[NodeId]) -> Table<Tally> {
    let mut id = nodes.len();
    while id > 0 {
        id -= 1;
        let (node, spot) = (&nodes[id], &mut spots[id]);
        let (unit, parent, shown) = (spot.unit, spot.parent, spot.shown);
        let mut seen = 0;
        if unit == id {
            // One with no words of its own looks like what it holds.
            let is_mute = node.name.is_empty() && node.text.is_empty();
            let words = if is_mute { spot.content } else { mix(hash(&node.name), hash(&node.text)) };
            spot.look = mix(mix(spot.look, words), spot.tag ^ (spot.kind as u64 * 2 + (spot.layer == NONE) as u64));
            if shown {
                spot.content = if spot.content == 0 { spot.look } else { mix(spot.content, spot.look) };
            }
        } else if unit != NONE {
            seen = (spot.look ^ node.flags.has(Flags::UNSEEN) as u64) ^ hash(&node.text) ^ hash(&node.name) << 1;
        }
        let (content, shape) = (spot.content, spot.shape);
        if seen != 0 && (shown || !spots[unit].shown) {
            spots[unit].look = mix(spots[unit].look, seen);
        }
        if parent != NONE {
            let above = &mut spots[parent];
            above.shape = mix(above.shape, shape);
            if content != 0 {
                above.content = if above.content == 0 { content } else { mix(above.content, content) };
            }
        }
    }
    let mut looks = Table::<Tally>::with_capacity(units.len());
    for &unit in units {
        let tally = looks.entry(spots[unit].look);
        if tally.count > 0 {
            spots[tally.last as usize].twins.1 = unit;
            spots[unit].twins.0 = tally.last as usize;
        }
        *tally = Tally { count: tally.count + 1, last: unit as u32 };
    }
    looks
}
