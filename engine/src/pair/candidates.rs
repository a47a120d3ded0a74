//! Finds the few elements of the other screen that are worth comparing with one.

use crate::{
    index::{Kind, MOST_PARTS, NONE},
    score::Paired,
    screen::NodeId,
};

/// How many ancestors of a child's partner may be a container's partner.
const LEVELS: usize = 8;
const MOST_TWINS: usize = 12;

/// Adds the units of `to` that lie within `reach` of where the node's paired neighbours went.
pub fn beside_neighbours(from: &Paired<'_>, id: NodeId, to: &Paired<'_>, reach: isize, found: &mut Vec<NodeId>) {
    let (before, after) = from.neighbours(id);
    let rank = from.tree.infos[id].rank() as isize;
    let ends = [(before, (-1, -1), 1), (after, (from.tree.units.len() as isize, to.tree.units.len() as isize), -1)];
    for (unit, edge, inward) in ends {
        let (here, there) = match unit {
            NONE => edge,
            _ => (from.tree.infos[unit].rank() as isize, to.tree.infos[from.partners[unit]].rank() as isize),
        };
        let expected = there + rank - here;
        for rank in (expected - reach..=expected + reach).chain([there + inward]) {
            found.extend(to.tree.units.get(rank as usize));
        }
    }
}

/// Every node of `to` that could be the partner of a node of `from`.
pub fn all(from: &Paired<'_>, id: NodeId, to: &Paired<'_>) -> Vec<NodeId> {
    let (tree, mut found) = (&from.tree, Vec::with_capacity(4 * MOST_TWINS));
    let unit = tree.whole(id);
    beside_neighbours(from, unit, to, 2, &mut found);
    let mut keys = Vec::new();
    from.keys(id, &mut keys);
    to.look_up(&keys, 10, &mut found);
    let last = to.tree.last_with_look(tree.infos[unit].look);
    if last != NONE {
        let first = |&twin: &NodeId| Some(to.tree.twins(twin).0).filter(|&twin| twin != NONE);
        found.extend(std::iter::successors(Some(last), first).take(MOST_TWINS));
    }
    let partner = from.partners[unit];
    if partner != NONE {
        let twins = to.tree.twins(partner);
        found.extend([partner, twins.0, twins.1].into_iter().filter(|&node| node != NONE));
        if unit != id {
            found.extend((partner..to.tree.infos[partner].end()).take(MOST_PARTS));
            found.extend(Some(partner + id - unit).filter(|&part| to.tree.holds(partner, part)));
        }
    }
    if !tree.is_unit(id) || partner == NONE {
        around_children(from, id, to, &mut found);
        at_same_offset(from, id, to, &mut found);
    }
    if matches!(tree.infos[id].kind, Kind::Text | Kind::Heading) {
        let parts: Vec<_> = found.iter().filter_map(|&unit| same_text_within(from, id, to, unit)).collect();
        found.extend(parts);
    }
    let controls: Vec<_> = found.iter().filter_map(|&node| to.tree.control_around(node)).collect();
    found.extend(controls);
    found.sort_unstable();
    found.dedup();
    found
}

/// The part of a unit that has a text's tag and words, as when a heading has moved into a button.
fn same_text_within(from: &Paired<'_>, id: NodeId, to: &Paired<'_>, unit: NodeId) -> Option<NodeId> {
    let is_same = |&part: &NodeId| {
        to.tree.infos[part].tag == from.tree.infos[id].tag
            && to.tree.infos[part].unit() == unit
            && to
                .facts(part)
                .labels
                .first()
                .zip(from.facts(id).labels.first())
                .is_some_and(|(a, b)| a.wording == b.wording)
    };
    (unit + 1..to.tree.infos[unit].end()).take(MOST_PARTS).find(is_same)
}

/// Adds what holds the partners of the units inside a node.
fn around_children(from: &Paired<'_>, id: NodeId, to: &Paired<'_>, found: &mut Vec<NodeId>) {
    let ranks = from.tree.ranks(id);
    let middle = from.paired_from((ranks.start + ranks.end) / 2);
    for unit in [from.paired_from(ranks.start), middle, from.paired_before(ranks.end)] {
        if from.tree.holds(id, unit) {
            let depth = from.tree.screen.depth(unit) - from.tree.screen.depth(id);
            let partner = from.partners[unit];
            let holders = std::iter::once(partner).chain(to.tree.screen.ancestors(partner));
            found.extend(holders.skip(depth.saturating_sub(LEVELS)).take(depth.min(LEVELS) + LEVELS / 2));
        }
    }
}

/// Adds the nodes with the same tag that are about as far from the neighbours' partners.
fn at_same_offset(from: &Paired<'_>, id: NodeId, to: &Paired<'_>, found: &mut Vec<NodeId>) {
    let (before, after) = from.neighbours(id);
    let (count, other_count) = (from.tree.infos.len(), to.tree.infos.len());
    for (unit, edge) in [(before, (0, 0)), (after, (count, other_count))] {
        let (here, there) = if unit == NONE { edge } else { (unit, from.partners[unit]) };
        let expected = (there + id).saturating_sub(here);
        let near = expected.saturating_sub(3)..(expected + 4).min(other_count);
        found.extend(near.filter(|&other| to.tree.infos[other].tag == from.tree.infos[id].tag));
    }
}
