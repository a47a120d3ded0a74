//! The signals that come from where two elements are, given the pairs that are already known.

use super::{
    Matching,
    kind::Kind,
    side::Side,
    signals::{Evidence, Sign},
    view::NONE,
};
use crate::screen::{NodeId, Rect};

/// How many paired units on each side of an element, or inside it, are asked where they went.
const WITNESSES: usize = 3;
const INNER_WITNESSES: usize = 16;
/// With this many new elements, one of them may well have an old one's name by chance.
const CROWD: f32 = 12.0;
/// The distance, in pixels, at which the geometry signal has halved.
const HALF_DISTANCE: f32 = 80.0;

impl Matching<'_> {
    pub(super) fn add_place(&self, old: NodeId, new: NodeId, evidence: &mut Evidence) {
        let (a, b) = (&self.old, &self.new);
        let (spot_a, spot_b) = (&a.view.spots[old], &b.view.spots[new]);
        let (around_a, around_b) = (a.neighbours(old), b.neighbours(new));
        let (ranks_a, ranks_b) = (a.view.ranks(old), b.view.ranks(new));
        // How many units lie between each element and a neighbour, on both screens.
        let before = match around_a.0 {
            NONE if around_b.0 == NONE => Some((ranks_a.start as isize, ranks_b.start as isize)),
            NONE => None,
            unit => Some((
                (ranks_a.start - a.view.spots[unit].rank) as isize - 1,
                ranks_b.start as isize - b.view.spots[a.partners[unit]].rank as isize - 1,
            )),
        };
        let after = match around_a.1 {
            NONE if around_b.1 == NONE => {
                Some(((a.view.units.len() - ranks_a.end) as isize, (b.view.units.len() - ranks_b.end) as isize))
            }
            NONE => None,
            unit => Some((
                (a.view.spots[unit].rank - ranks_a.end) as isize,
                b.view.spots[a.partners[unit]].rank as isize - ranks_b.end as isize,
            )),
        };
        let (before, after) = (agreement(before), agreement(after));
        evidence.set(Sign::Neighbours, (before + after) / 2.0);
        evidence.flag(Sign::Slot, before == 1.0 && after == 1.0);

        let (family_a, family_b) = (family(a, old, around_a), family(b, new, around_b));
        evidence.set(Sign::Parent, (kept(a, old, family_a, b, family_b) + kept(b, new, family_b, a, family_a)) / 2.0);
        evidence.flag(
            Sign::Unmoved,
            matches!(spot_a.kind, Kind::Text) && spot_a.path == spot_b.path && before + after == 2.0,
        );
        evidence.flag(Sign::Path, spot_a.path == spot_b.path);
        evidence.flag(
            Sign::Unchanged,
            spot_a.path == spot_b.path
                && spot_a.look == spot_b.look
                && spot_a.content == spot_b.content
                && (before == 1.0 || after == 1.0),
        );
        let crowd = (b.unpaired_count as f32 / CROWD).min(1.0);
        evidence.set(Sign::OtherPeers, crowd * (peers_gone_elsewhere(a, old, b, spot_b.path).min(2) as f32 / 2.0));
        if around_a.0 != NONE && around_a.1 != NONE {
            let between =
                b.view.spots[a.partners[around_a.1]].rank as isize - b.view.spots[a.partners[around_a.0]].rank as isize;

            evidence.set(Sign::Closed, if between == 1 { crowd } else { 0.0 });
        }
        let (first, last) = (ranks_b.start.saturating_sub(2), (ranks_b.end + 2).min(b.view.units.len()));
        let beside = b.view.units[first..ranks_b.start].iter().chain(&b.view.units[ranks_b.end..last]);
        let newcomers = beside.filter(|&&unit| b.partners[unit] == NONE).count();
        evidence.set(
            Sign::Strangers,
            newcomers as f32 / 4.0 * (1.0 - evidence.get(Sign::Parent)) * (1.0 - before.max(after)),
        );
        let (outer_a, outer_b) = (&a.view.spots[a.view.wrapping(old)], &b.view.spots[b.view.wrapping(new)]);
        if outer_a.parent == NONE || outer_b.parent == NONE {
            evidence.flag(Sign::Sibling, outer_a.parent == outer_b.parent);
        } else {
            let later_a = a.view.spots[outer_a.parent].children - outer_a.index;
            let later_b = b.view.spots[outer_b.parent].children - outer_b.index;
            evidence
                .set(Sign::Sibling, ((outer_a.index == outer_b.index) as u8 + (later_a == later_b) as u8) as f32 / 2.0);
        }

        let (box_a, box_b) = (a.view.nodes[old].rect, b.view.nodes[new].rect);
        let mut distance = apart(box_a, box_b, (0.0, 0.0));
        for unit in [around_a.0, around_a.1] {
            if unit != NONE {
                let (from, to) = (a.view.nodes[unit].rect, b.view.nodes[a.partners[unit]].rect);
                distance =
                    distance.min(apart(box_a, box_b, (to.x as f32 - from.x as f32, to.y as f32 - from.y as f32)));
            }
        }
        evidence.set(Sign::Geometry, HALF_DISTANCE / (HALF_DISTANCE + distance));
        evidence.set(Sign::Size, ratio(box_a.width, box_b.width) * ratio(box_a.height, box_b.height));

        if matches!(spot_a.kind, Kind::Container) && spot_a.unit == NONE {
            self.add_children(old, new, evidence);
            let was_above =
                || {
                    a.view.screen.ancestors(old).take(3).any(|ancestor| {
                        a.view.spots[ancestor].path == spot_b.path && a.view.nodes[ancestor].rect == box_b
                    })
                };
            evidence.flag(Sign::Holder, evidence.get(Sign::Children) == 0.0 && box_a != box_b && was_above());
        }
    }

    fn add_children(&self, old: NodeId, new: NodeId, evidence: &mut Evidence) {
        let (a, b) = (&self.old, &self.new);
        match (inside(a, old, b, new), inside(b, new, a, old)) {
            (Some(forth), Some(back)) => {
                evidence.set(Sign::Children, forth * back);
                evidence.set(Sign::OtherChildren, 1.0 - forth * back);
            }
            (None, None) => {
                evidence.flag(Sign::OtherChildren, a.view.ranks(old).is_empty() != b.view.ranks(new).is_empty())
            }
            _ => evidence.set(Sign::OtherChildren, 1.0),
        }
    }
}

/// 1 where a neighbour is equally far from both elements, and less the more the gaps differ.
fn agreement(gaps: Option<(isize, isize)>) -> f32 {
    match gaps {
        Some((old, new)) if new == old => 1.0,
        Some((old, new)) if new >= 0 => 1.5 / (1.0 + (old - new).abs() as f32),
        _ => 0.0,
    }
}

/// How many paired units nearby have the node's tag path and height; 0 if one of them has gone to `path`.
fn peers_gone_elsewhere(side: &Side<'_>, id: NodeId, other: &Side<'_>, path: u64) -> u32 {
    let (spots, (mut before, mut after)) = (&side.view.spots, side.neighbours(id));
    let (nodes, mut count, mut step) = (side.view.nodes, 0, 0);
    while step < 2 * WITNESSES {
        let peer = if step % 2 == 0 { before } else { after };
        if peer != NONE {
            if spots[peer].path == spots[id].path && nodes[peer].rect.height == nodes[id].rect.height {
                if other.view.spots[side.partners[peer]].path == path {
                    return 0;
                }
                count += 1;
            }
            if step % 2 == 0 {
                before = side.paired_around[spots[peer].rank].0;
            } else {
                after = side.paired_around[spots[peer].rank + 1].1;
            }
        }
        step += 1;
    }
    count
}

/// The lowest ancestor that holds a paired unit besides the node.
fn family(side: &Side<'_>, id: NodeId, around: (NodeId, NodeId)) -> NodeId {
    let mut ancestor = id;
    while ancestor != 0 {
        ancestor = side.view.spots[ancestor].parent;
        if (around.0 != NONE && ancestor <= around.0) || around.1 < side.view.spots[ancestor].end {
            break;
        }
    }
    ancestor
}

/// The share of the node's nearest paired relatives whose partners are in the other's family.
fn kept(side: &Side<'_>, id: NodeId, family: NodeId, other: &Side<'_>, other_family: NodeId) -> f32 {
    let (mut before, mut after) = side.neighbours(id);
    let (mut asked, mut found, mut step) = (0, 0, 0);
    while step < WITNESSES {
        if side.view.holds(family, before) {
            asked += 1;
            found += other.view.holds(other_family, side.partners[before]) as u32;
            before = side.paired_around[side.view.spots[before].rank].0;
        }
        if side.view.holds(family, after) {
            asked += 1;
            found += other.view.holds(other_family, side.partners[after]) as u32;
            after = side.paired_around[side.view.spots[after].rank + 1].1;
        }
        step += 1;
    }
    if asked == 0 { 1.0 } else { found as f32 / asked as f32 }
}

/// The share of the paired units in a node whose partners are in `there`; `None` if none is paired.
fn inside(side: &Side<'_>, id: NodeId, other: &Side<'_>, there: NodeId) -> Option<f32> {
    let units = side.view.units_in(id);
    let count = units.len().min(INNER_WITNESSES);
    let (mut asked, mut found) = (0, 0);
    for step in 0..count {
        let partner = side.partners[units[step * (units.len() - 1) / (count - 1).max(1)]];
        if partner != NONE {
            asked += 1;
            found += other.view.holds(there, partner) as u32;
        }
    }
    (asked > 0).then(|| found as f32 / asked as f32)
}

fn apart(old: Rect, new: Rect, moved: (f32, f32)) -> f32 {
    (new.x as f32 - old.x as f32 - moved.0).abs() + (new.y as f32 - old.y as f32 - moved.1).abs()
}

fn ratio(a: i32, b: i32) -> f32 {
    let (a, b) = (a.max(1) as f32, b.max(1) as f32);
    if a < b { a / b } else { b / a }
}
