//! Finds the few elements of the other screen that are worth comparing with one.

use super::{facts::MOST_PARTS, kind::Kind, side::Side, view::NONE};
use crate::screen::NodeId;

/// How many ancestors of a child's partner may be a container's partner.
const LEVELS: usize = 8;
const MOST_TWINS: usize = 12;

/// Adds the units of `to` that lie within `reach` of where the node's paired neighbours went.
pub(super) fn beside_neighbours(from: &Side<'_>, id: NodeId, to: &Side<'_>, reach: isize, found: &mut Vec<NodeId>) {
    let (before, after) = from.neighbours(id);
    let rank = from.view.spots[id].rank as isize;
    let ends = [(before, (-1, -1), 1), (after, (from.view.units.len() as isize, to.view.units.len() as isize), -1)];
    for (unit, edge, inward) in ends {
        let (here, there) = match unit {
            NONE => edge,
            _ => (from.view.spots[unit].rank as isize, to.view.spots[from.partners[unit]].rank as isize),
        };
        let expected = there + rank - here;
        for rank in (expected - reach..=expected + reach).chain([there + inward]) {
            found.extend(to.view.units.get(rank as usize));
        }
    }
}

/// Every node of `to` that could be the partner of a node of `from`.
pub(super) fn all(from: &Side<'_>, id: NodeId, to: &Side<'_>) -> Vec<NodeId> {
    let (view, mut found) = (&from.view, Vec::new());
    let unit = view.whole(id);
    beside_neighbours(from, unit, to, 2, &mut found);
    let mut keys = Vec::new();
    from.keys(id, &mut keys);
    to.look_up(&keys, 10, &mut found);
    let twins = to.view.looks.get(view.spots[unit].look);
    if twins.count > 0 {
        let first = |&twin: &NodeId| Some(to.view.spots[twin].twins.0).filter(|&twin| twin != NONE);
        found.extend(std::iter::successors(Some(twins.last as usize), first).take(MOST_TWINS));
    }
    let partner = from.partners[unit];
    if partner != NONE {
        let twins = to.view.spots[partner].twins;
        found.extend([partner, twins.0, twins.1].into_iter().filter(|&node| node != NONE));
        if unit != id {
            found.extend((partner..to.view.spots[partner].end).take(MOST_PARTS));
            found.extend(Some(partner + id - unit).filter(|&part| to.view.holds(partner, part)));
        }
    }
    if !view.is_unit(id) || partner == NONE {
        around_children(from, id, to, &mut found);
        at_same_offset(from, id, to, &mut found);
    }
    if matches!(view.spots[id].kind, Kind::Text | Kind::Heading) {
        let parts: Vec<_> = found.iter().filter_map(|&unit| same_text_within(from, id, to, unit)).collect();
        found.extend(parts);
    }
    let controls: Vec<_> = found.iter().filter_map(|&node| to.view.control_around(node)).collect();
    found.extend(controls);
    found.sort_unstable();
    found.dedup();
    found
}

/// The part of a unit that has a text's tag and words, as when a heading has moved into a button.
fn same_text_within(from: &Side<'_>, id: NodeId, to: &Side<'_>, unit: NodeId) -> Option<NodeId> {
    let is_same = |&part: &NodeId| {
        to.view.spots[part].tag == from.view.spots[id].tag
            && to.view.spots[part].unit == unit
            && to
                .facts(part)
                .labels
                .first()
                .zip(from.facts(id).labels.first())
                .is_some_and(|(a, b)| a.wording == b.wording)
    };
    (unit + 1..to.view.spots[unit].end).take(MOST_PARTS).find(is_same)
}

/// Adds what holds the partners of the units inside a node.
fn around_children(from: &Side<'_>, id: NodeId, to: &Side<'_>, found: &mut Vec<NodeId>) {
    let ranks = from.view.ranks(id);
    let middle = from.paired_around[(ranks.start + ranks.end) / 2].1;
    for unit in [from.paired_around[ranks.start].1, middle, from.paired_around[ranks.end].0] {
        if from.view.holds(id, unit) {
            let depth = from.view.screen.depth(unit) - from.view.screen.depth(id);
            let partner = from.partners[unit];
            let holders = std::iter::once(partner).chain(to.view.screen.ancestors(partner));
            found.extend(holders.skip(depth.saturating_sub(LEVELS)).take(depth.min(LEVELS) + LEVELS / 2));
        }
    }
}

/// Adds the nodes with the same tag that are about as far from the neighbours' partners.
fn at_same_offset(from: &Side<'_>, id: NodeId, to: &Side<'_>, found: &mut Vec<NodeId>) {
    let (before, after) = from.neighbours(id);
    let (count, other_count) = (from.view.spots.len(), to.view.spots.len());
    for (unit, edge) in [(before, (0, 0)), (after, (count, other_count))] {
        let (here, there) = if unit == NONE { edge } else { (unit, from.partners[unit]) };
        let expected = (there + id).saturating_sub(here);
        let near = expected.saturating_sub(3)..(expected + 4).min(other_count);
        found.extend(near.filter(|&other| to.view.spots[other].tag == from.view.spots[id].tag));
    }
}
