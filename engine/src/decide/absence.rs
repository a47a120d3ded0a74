//! Why an element has no successor.

use super::{element::owner, hidden::is_closed_opener};
use crate::{
    decision::{Candidate, Decline, Reason},
    index::NONE,
    pair::Contender,
    score::{Mismatch, Screens, Signal},
    screen::NodeId,
};

/// How many units from where an element was its neighbours, and a menu that may hold it, are looked for.
const NEAR: usize = 3;

/// Names what stands in the element's place, or who has taken what resembles it, and where it may be instead.
pub fn why_gone(
    screens: &Screens<'_>,
    target: NodeId,
    contenders: &[Contender],
    candidates: &mut [Candidate],
) -> Decline {
    let was = screens.old.portrait(target);
    if screens.old.tree.is_in_layer(target) && !screens.new.tree.has_layer {
        return Decline::new(Reason::OtherScreen, format!("{was} was in a dialog, and no dialog is open"));
    }
    let gone =
        other_record(screens, target, contenders).unwrap_or_else(|| taken(screens, target, contenders, candidates));
    Decline::new(Reason::Removed, gone + &hiding_place(screens, target).unwrap_or_default())
}

/// The element in the old one's place, where that belongs to another row, column or control.
fn other_record(screens: &Screens<'_>, target: NodeId, contenders: &[Contender]) -> Option<String> {
    let fit = |it: &Contender| it.evidence.get(Signal::Neighbours) + it.evidence.get(Signal::Name);
    let is_free = |it: &&Contender| {
        owner(screens, target, it).is_none() && it.evidence.get(Signal::OtherType) == 0.0 && fit(it) >= 0.5
    };
    let closest = contenders.iter().filter(is_free).max_by(|a, b| fit(a).total_cmp(&fit(b)))?;
    let (old, was, is) = (&screens.old, screens.old.portrait(target), screens.new.portrait(closest.node));
    Some(match closest.evidence.mismatch? {
        Mismatch::Kind => return None,
        Mismatch::Unit => {
            format!("{was} was part of {}, and {is} is part of something else", old.portrait(old.tree.whole(target)))
        }
        Mismatch::Column => {
            format!("{was} stood under {:?}, and {is} is in another column", old.tree.label(old.facts(target).header?))
        }
        Mismatch::Row => {
            format!("{was} belonged to {:?}, and {is} belongs to something else", old.row(target)?.key(&old.tree))
        }
    })
}

fn taken(screens: &Screens<'_>, target: NodeId, contenders: &[Contender], candidates: &mut [Candidate]) -> String {
    let was = screens.old.portrait(target);
    let of_its_kind = contenders.iter().filter(|contender| contender.evidence.mismatch != Some(Mismatch::Kind));
    let Some(closest) = of_its_kind.max_by(|a, b| a.score.total_cmp(&b.score)) else {
        return format!("nothing on the screen resembles {was}");
    };
    if let Some(neighbour) = look_alike_neighbour(screens, target).filter(|_| closest.evidence.get(Signal::Name) <= 0.5)
    {
        let node = screens.old.partners[neighbour];
        if let Some(place) = candidates.iter().position(|candidate| candidate.node == node) {
            candidates[..=place].rotate_right(1);
        }
        return format!("{was} is gone; its neighbour, {}", accounted_for(screens, neighbour, node));
    }
    match owner(screens, target, closest) {
        Some(owner) => format!("{was} is gone; the closest element, {}", accounted_for(screens, owner, closest.node)),
        None => format!("{was} is gone, and nothing on the screen resembles it"),
    }
}

/// Says of a new element which old one it is.
fn accounted_for(screens: &Screens<'_>, old: NodeId, new: NodeId) -> String {
    let (was, is) = (screens.old.portrait(old).to_string(), screens.new.portrait(new).to_string());
    if was == is { format!("{is}, was there before") } else { format!("{is}, is the former {was}") }
}

/// The paired unit of the same build that would move up into the target's place, or else the one before it.
fn look_alike_neighbour(screens: &Screens<'_>, target: NodeId) -> Option<NodeId> {
    let tree = &screens.old.tree;
    let ranks = tree.ranks(target);
    let around = tree.units[ranks.end..].iter().take(NEAR).chain(tree.units[..ranks.start].iter().rev().take(NEAR));
    around.copied().find(|&unit| tree.infos[unit].path == tree.infos[target].path && screens.old.partners[unit] != NONE)
}

/// A closed menu or a scrolling list may hold an element that the page has not drawn.
fn hiding_place(screens: &Screens<'_>, target: NodeId) -> Option<String> {
    let (old, new) = (&screens.old, &screens.new);
    let (before, after) = old.neighbours(target);
    let beside =
        [before, after].into_iter().filter(|&unit| unit != NONE).map(|unit| new.tree.infos[old.partners[unit]].rank());
    let near = beside
        .flat_map(|rank| rank.saturating_sub(NEAR)..=rank + NEAR)
        .filter_map(|rank| new.tree.units.get(rank))
        .copied();
    let is_new_opener = |&unit: &NodeId| {
        new.partners[unit] == NONE && is_closed_opener(&new.tree, unit) && new.tree.label(unit).len() < 30
    };
    if let Some(opener) = near.clone().find(is_new_opener).filter(|_| old.tree.infos[target].kind.is_control()) {
        return Some(format!("; it may be in the new, closed menu that {} opens", new.portrait(opener)));
    }
    let is_peer = |&unit: &NodeId| new.tree.infos[unit].path == old.tree.infos[target].path;
    let peer = near.chain(new.tree.units.iter().copied()).find(is_peer)?;
    let scrolls = |id: NodeId| {
        new.tree.nodes[id].attr("~scrolls").is_some()
            && !matches!(new.tree.nodes[id].tag.as_str(), "html" | "body" | "main")
    };
    new.tree
        .screen
        .ancestors(peer)
        .take(6)
        .any(scrolls)
        .then(|| "; its list scrolls, and may hold it further on".into())
}
