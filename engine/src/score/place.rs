//! The signals that come from where two elements are, given the pairs that are already known.

use super::{Evidence, Paired, Screens, Signal};
use crate::{
    index::{Kind, NONE},
    screen::{NodeId, Rect},
};

/// How many paired units on each side of an element, or inside it, are asked where they went.
const WITNESSES: usize = 3;
const INNER_WITNESSES: usize = 16;
/// With this many new elements, one of them may well have an old one's name by chance.
const CROWD: f32 = 12.0;
/// The distance, in pixels, at which the geometry signal has halved.
const HALF_DISTANCE: f32 = 80.0;

pub fn add_place(screens: &Screens<'_>, old: NodeId, new: NodeId, evidence: &mut Evidence) {
    let (a, b) = (&screens.old, &screens.new);
    let (info_a, info_b) = (&a.tree.infos[old], &b.tree.infos[new]);
    let (around_a, around_b) = (a.neighbours(old), b.neighbours(new));
    let (ranks_a, ranks_b) = (a.tree.ranks(old), b.tree.ranks(new));
    // How many units lie between each element and a neighbour, on both screens.
    let before = match around_a.0 {
        NONE if around_b.0 == NONE => Some((ranks_a.start as isize, ranks_b.start as isize)),
        NONE => None,
        unit => Some((
            (ranks_a.start - a.tree.infos[unit].rank()) as isize - 1,
            ranks_b.start as isize - b.tree.infos[a.partners[unit]].rank() as isize - 1,
        )),
    };
    let after = match around_a.1 {
        NONE if around_b.1 == NONE => {
            Some(((a.tree.units.len() - ranks_a.end) as isize, (b.tree.units.len() - ranks_b.end) as isize))
        }
        NONE => None,
        unit => Some((
            (a.tree.infos[unit].rank() - ranks_a.end) as isize,
            b.tree.infos[a.partners[unit]].rank() as isize - ranks_b.end as isize,
        )),
    };
    let (before, after) = (agreement(before), agreement(after));
    evidence.set(Signal::Neighbours, (before + after) / 2.0);

    let (family_a, family_b) = (family(a, old, around_a), family(b, new, around_b));
    evidence.set(Signal::Parent, (kept(a, old, family_a, b, family_b) + kept(b, new, family_b, a, family_a)) / 2.0);
    evidence.flag(
        Signal::Unchanged,
        info_a.path == info_b.path
            && info_a.look == info_b.look
            && info_a.content == info_b.content
            && (before == 1.0 || after == 1.0),
    );
    let crowd = (b.unpaired_count as f32 / CROWD).min(1.0);
    evidence.set(Signal::OtherPeers, crowd * (peers_gone_elsewhere(a, old, b, info_b.path).min(2) as f32 / 2.0));
    if around_a.0 != NONE && around_a.1 != NONE {
        let between =
            b.tree.infos[a.partners[around_a.1]].rank() as isize - b.tree.infos[a.partners[around_a.0]].rank() as isize;

        evidence.set(Signal::Closed, if between == 1 { crowd } else { 0.0 });
    }
    let (first, last) = (ranks_b.start.saturating_sub(2), (ranks_b.end + 2).min(b.tree.units.len()));
    let beside = b.tree.units[first..ranks_b.start].iter().chain(&b.tree.units[ranks_b.end..last]);
    let newcomers = beside.filter(|&&unit| b.partners[unit] == NONE).count();
    evidence.set(
        Signal::Strangers,
        newcomers as f32 / 4.0 * (1.0 - evidence.get(Signal::Parent)) * (1.0 - before.max(after)),
    );
    let (outer_a, outer_b) = (&a.tree.infos[a.tree.wrapping(old)], &b.tree.infos[b.tree.wrapping(new)]);
    if outer_a.parent() == NONE || outer_b.parent() == NONE {
        evidence.flag(Signal::Sibling, outer_a.parent() == outer_b.parent());
    } else {
        let later_a = a.tree.infos[outer_a.parent()].children - outer_a.index;
        let later_b = b.tree.infos[outer_b.parent()].children - outer_b.index;
        evidence
            .set(Signal::Sibling, ((outer_a.index == outer_b.index) as u8 + (later_a == later_b) as u8) as f32 / 2.0);
    }

    if let (Some(was), Some(is)) = (a.facts(old).sends, b.facts(new).sends) {
        let is_alone = a.tree.ranks(was).len() == 1 && b.tree.ranks(is).len() == 1;
        let has_same_action =
            || a.tree.nodes[was].attr("action").is_some_and(|it| b.tree.nodes[is].attr("action") == Some(it));
        let has_same_fields =
            a.tree.units_in(was).iter().any(|&unit| unit != old && b.tree.holds(is, a.partners[unit]));
        evidence.flag(Signal::Submits, has_same_fields || (is_alone && has_same_action()));
    }

    let (box_a, box_b) = (a.tree.nodes[old].rect, b.tree.nodes[new].rect);
    let mut distance = apart(box_a, box_b, (0.0, 0.0));
    for unit in [around_a.0, around_a.1] {
        if unit != NONE {
            let (from, to) = (a.tree.nodes[unit].rect, b.tree.nodes[a.partners[unit]].rect);
            distance = distance.min(apart(box_a, box_b, (to.x as f32 - from.x as f32, to.y as f32 - from.y as f32)));
        }
    }
    evidence.set(Signal::Geometry, HALF_DISTANCE / (HALF_DISTANCE + distance));
    evidence.set(Signal::Size, ratio(box_a.width, box_b.width) * ratio(box_a.height, box_b.height));

    if matches!(info_a.kind, Kind::Container) && info_a.unit() == NONE {
        add_children(screens, old, new, evidence);
        let was_above = || {
            a.tree
                .screen
                .ancestors(old)
                .take(3)
                .any(|ancestor| a.tree.infos[ancestor].path == info_b.path && a.tree.nodes[ancestor].rect == box_b)
        };
        evidence.flag(Signal::Holder, evidence.get(Signal::Children) == 0.0 && box_a != box_b && was_above());
    }
}

fn add_children(screens: &Screens<'_>, old: NodeId, new: NodeId, evidence: &mut Evidence) {
    let (a, b) = (&screens.old, &screens.new);
    match (inside(a, old, b, new), inside(b, new, a, old)) {
        (Some(forth), Some(back)) => {
            evidence.set(Signal::Children, forth * back);
            evidence.set(Signal::OtherChildren, 1.0 - forth * back);
        }
        (None, None) => {
            evidence.flag(Signal::OtherChildren, a.tree.ranks(old).is_empty() != b.tree.ranks(new).is_empty())
        }
        _ => evidence.set(Signal::OtherChildren, 1.0),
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
fn peers_gone_elsewhere(screen: &Paired<'_>, id: NodeId, other: &Paired<'_>, path: u32) -> u32 {
    let (infos, (mut before, mut after)) = (&screen.tree.infos, screen.neighbours(id));
    let (nodes, mut count, mut step) = (screen.tree.nodes, 0, 0);
    while step < 2 * WITNESSES {
        let peer = if step % 2 == 0 { before } else { after };
        if peer != NONE {
            if infos[peer].path == infos[id].path && nodes[peer].rect.height == nodes[id].rect.height {
                if other.tree.infos[screen.partners[peer]].path == path {
                    return 0;
                }
                count += 1;
            }
            if step % 2 == 0 {
                before = screen.paired_before(infos[peer].rank());
            } else {
                after = screen.paired_from(infos[peer].rank() + 1);
            }
        }
        step += 1;
    }
    count
}

/// The lowest ancestor that holds a paired unit besides the node.
fn family(screen: &Paired<'_>, id: NodeId, around: (NodeId, NodeId)) -> NodeId {
    let mut ancestor = id;
    while ancestor != 0 {
        ancestor = screen.tree.infos[ancestor].parent();
        if (around.0 != NONE && ancestor <= around.0) || around.1 < screen.tree.infos[ancestor].end() {
            break;
        }
    }
    ancestor
}

/// The share of the node's nearest paired relatives whose partners are in the other's family.
fn kept(screen: &Paired<'_>, id: NodeId, family: NodeId, other: &Paired<'_>, other_family: NodeId) -> f32 {
    let (mut before, mut after) = screen.neighbours(id);
    let (mut asked, mut found, mut step) = (0, 0, 0);
    while step < WITNESSES {
        if screen.tree.holds(family, before) {
            asked += 1;
            found += other.tree.holds(other_family, screen.partners[before]) as u32;
            before = screen.paired_before(screen.tree.infos[before].rank());
        }
        if screen.tree.holds(family, after) {
            asked += 1;
            found += other.tree.holds(other_family, screen.partners[after]) as u32;
            after = screen.paired_from(screen.tree.infos[after].rank() + 1);
        }
        step += 1;
    }
    if asked == 0 { 1.0 } else { found as f32 / asked as f32 }
}

/// The share of the paired units in a node whose partners are in `there`; `None` if none is paired.
fn inside(screen: &Paired<'_>, id: NodeId, other: &Paired<'_>, there: NodeId) -> Option<f32> {
    let units = screen.tree.units_in(id);
    let count = units.len().min(INNER_WITNESSES);
    let (mut asked, mut found) = (0, 0);
    for step in 0..count {
        let partner = screen.partners[units[step * (units.len() - 1) / (count - 1).max(1)]];
        if partner != NONE {
            asked += 1;
            found += other.tree.holds(there, partner) as u32;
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
