//! The passes over a tree that find its units and hash their looks.

use super::{
    kind::Kind,
    shell,
    view::{NONE, Spot, Tally},
};
use crate::{
    screen::{Flags, Node, NodeId, Screen},
    table::{Table, hash, mix},
};

/// The region of what is in a table.
pub(super) const TABLE: u8 = 1;

/// A link or button with this many texts is a card, whose texts are units of their own.
const CARD_TEXTS: u8 = 4;

/// The bit of a look that says so, until the looks are combined.
const UNSEEN: u64 = 1;

pub(super) fn spots(screen: &Screen) -> Box<[Spot]> {
    let nodes = screen.nodes();
    let mut spots: Vec<Spot> = Vec::with_capacity(nodes.len());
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
        let (kind, is_soft) = Kind::of(node, end == id + 1, look.1);
        spots.push(Spot {
            kind,
            is_soft,
            shown: !node.flags.has(Flags::HIDDEN),
            layer: if layer == NONE && node.flags.has(Flags::LAYER) { id } else { layer },
            region: own_region(&node.role).unwrap_or(region),
            path: mix(path, tag),
            shape: tag,
            has_text: !node.text.is_empty(),
            is_mute: node.text.is_empty() && node.name.is_empty(),
            look: (look.0 ^ hash(&node.text) ^ hash(&node.name).rotate_left(9)) & !UNSEEN
                | node.flags.has(Flags::UNSEEN) as u64,
            parent,
            end,
            index,
            tag,
            is_shell: false,
            has_shell: false,
            unit: NONE,
            rank: 0,
            children: 0,
            content: 0,
            twins: (NONE, NONE),
        });
        id += 1;
    }
    spots.into_boxed_slice()
}

fn own_region(role: &str) -> Option<u8> {
    Some(match role.as_bytes() {
        b"table" | b"grid" => TABLE,
        b"banner" => 2,
        b"navigation" => 3,
        b"complementary" => 4,
        b"contentinfo" => 5,
        b"menu" => 6,
        b"menubar" => 7,
        b"toolbar" => 8,
        b"tablist" => 9,
        _ => return None,
    })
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

pub(super) fn find_units(nodes: &[Node], spots: &mut [Spot]) -> Box<[NodeId]> {
    // A control that holds other controls, such as a tab with its page, does not absorb their texts.
    let mut holds_control = vec![false; spots.len()].into_boxed_slice();
    let mut texts = vec![0_u8; spots.len()].into_boxed_slice();
    let (mut id, count) = (spots.len(), spots.len());
    while id > 1 {
        id -= 1;
        if holds_control[id]
            && matches!(spots[id].kind, Kind::Press)
            && let Some(control) = shell::wrapped_control(nodes, spots, id)
        {
            (spots[id].kind, spots[id].is_shell, spots[control].has_shell) = (Kind::Container, true, true);
            if nodes[control].name.is_empty() {
                spots[control].look ^= hash(&nodes[id].name);
            }
        }
        let spot = &spots[id];
        texts[spot.parent] = CARD_TEXTS.min(texts[spot.parent] + texts[id] + spot.shows_own_text() as u8);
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
                Kind::Press => !holds_control[outer] && texts[outer] < CARD_TEXTS,
                Kind::Toggle | Kind::Choice | Kind::Picker => !holds_control[outer],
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

pub(super) fn hash_looks(spots: &mut [Spot], units: &[NodeId]) -> Table<Tally> {
    let mut id = spots.len();
    while id > 0 {
        id -= 1;
        let spot = &mut spots[id];
        let (unit, parent, shown) = (spot.unit, spot.parent, spot.shown);
        let mut seen = 0;
        if unit == id {
            // One with no words of its own looks like what it holds.
            let words = if spot.is_mute { spot.content } else { 0 };
            spot.look = mix(mix(spot.look, words), spot.tag ^ (spot.kind as u64 * 2 + (spot.layer == NONE) as u64));
            if shown {
                spot.content = if spot.content == 0 { spot.look } else { mix(spot.content, spot.look) };
            }
        } else if unit != NONE {
            seen = spot.look & !UNSEEN;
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
