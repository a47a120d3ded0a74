//! Identical twins are known only by their order, which proves nothing once their number changes.

use super::Contender;
use crate::{
    decision::{Decline, Reason},
    index::{NONE, Tree},
    score::{Paired, Screens, Signal},
    screen::NodeId,
};

/// Twins that are more units apart than this have surroundings of their own.
const CLOSE: usize = 8;

/// Whether a unit is found once on this screen and has a partner, and so separates twins.
fn is_landmark(screen: &Paired<'_>, unit: NodeId) -> bool {
    !screen.tree.has_twin(unit) && screen.partners[unit] != NONE
}

/// The element and those around it that cannot be told from it. Classes tell only `by_class`.
fn run_of_twins(screen: &Paired<'_>, id: NodeId, by_class: bool) -> Vec<NodeId> {
    let tree = &screen.tree;
    let unit = tree.whole(id);
    let info = &tree.infos[unit];
    if !tree.is_unit(unit) {
        let siblings: Vec<_> =
            tree.screen.parent(unit).map_or(vec![unit], |parent| tree.screen.children(parent).collect());
        let separates =
            |&other: &NodeId| other != unit && tree.units_in(other).iter().any(|&inner| is_landmark(screen, inner));
        let run = siblings.split(separates).find(|run| run.contains(&unit)).unwrap_or_default();
        let alike = |other: &&NodeId| {
            let other = &tree.infos[**other];
            other.shown == info.shown && other.content == info.content && other.shape == info.shape
        };
        return run.iter().filter(alike).copied().collect();
    }
    if !tree.has_twin(unit) {
        return vec![unit];
    }
    if screen.row(unit).is_some_and(|row| row.is_flat) {
        return tree.units[info.rank()..]
            .iter()
            .copied()
            .take_while(|&other| tree.infos[other].look == info.look)
            .collect();
    }
    let home = screen.row(unit).map_or(0, |row| row.root);
    let in_run = |&&other: &&NodeId| tree.holds(home, other) && !is_landmark(screen, other);
    let before = tree.units[..info.rank()].iter().rev().take_while(in_run);
    let marks = |id: NodeId| {
        let (facts, own) = (screen.facts(id), &screen.facts(unit).classes);
        let is_other_class = by_class && !facts.classes.iter().any(|class| own.contains(class));
        (tree.infos[id].path, facts.link.wording, facts.field, facts.header, is_other_class)
    };
    let run = before.chain(tree.units[info.rank()..].iter().take_while(in_run)).copied();
    run.filter(|&other| tree.infos[other].look == info.look && marks(other) == marks(unit)).collect()
}

/// Whether one of these twins has left, or is new. One that only changed still has its partner.
fn has_odd_one(screen: &Paired<'_>, twins: &[NodeId]) -> bool {
    twins.iter().any(|&twin| screen.tree.units_in(twin).iter().all(|&unit| screen.partners[unit] == NONE))
}

/// Whether the candidate is on the wrong side of a twin's partner, with no row, link or company to say why.
fn has_crossed_its_twin(screens: &Screens<'_>, target: NodeId, best: &Contender) -> bool {
    let (tree, facts, new) = (&screens.old.tree, screens.old.facts(target), best.node);
    let home = match screens.old.row(target) {
        Some(row) if row.is_flat => return false,
        row => row.map_or(0, |row| row.root),
    };
    let twins = <[NodeId; 2]>::from(tree.twins(target));
    twins.into_iter().filter(|&twin| twin != NONE && screens.old.partners[twin] != NONE).any(|twin| {
        let (other, partner) = (screens.old.facts(twin), screens.old.partners[twin]);
        let acts_alike =
            (other.link.wording, other.field, other.header) == (facts.link.wording, facts.field, facts.header);
        let is_close = tree.infos[twin].rank().abs_diff(tree.infos[target].rank()) <= CLOSE;
        let has_moved_alone = is_close || best.evidence.get(Signal::Parent) < 0.9;
        acts_alike && has_moved_alone && tree.holds(home, twin) && partner != new && (twin < target) != (partner < new)
    })
}

/// Whether each twin has a cell or row of its own, all of which are still there, and the
/// candidate is in the target's. Then a twin has left its place, and no other has moved up.
fn holds_its_place(screens: &Screens<'_>, target: NodeId, was: &[NodeId], new: NodeId, is: &[NodeId]) -> bool {
    let (old_tree, new_tree) = (&screens.old.tree, &screens.new.tree);
    let (tree, twins) = if was.len() > is.len() { (old_tree, was) } else { (new_tree, is) };
    let fork = twins.iter().fold(twins[0], |fork, &twin| tree.common_ancestor(fork, twin));
    let depth = tree.screen.depth(fork);
    let steps = |tree: &Tree<'_>, id: NodeId| -> Vec<_> {
        let below = tree.screen.lineage(id).into_iter().skip(depth);
        below.take(3).map(|node| (tree.infos[node].path, tree.infos[node].children, tree.infos[node].index)).collect()
    };
    let (here, there) = (steps(old_tree, target), steps(new_tree, new));
    let has_own_branch = |pair: &[NodeId]| tree.common_ancestor(pair[0], pair[1]) == fork;
    let mut in_order = twins.to_vec();
    in_order.sort_unstable();
    matches!((&here[..], &there[..]), ([a, b, _], [c, d, _]) if (a.0, a.1, b.2) == (c.0, c.1, d.2))
        && in_order.windows(2).all(has_own_branch)
}

pub fn twins_changed(screens: &Screens<'_>, target: NodeId, best: &Contender) -> Option<Decline> {
    let (ids, twins) = (screens.old.facts(target).ids, screens.old.tree.twins(target));
    let shares_id = |other: NodeId| other != NONE && screens.old.facts(other).ids == ids;
    if best.evidence.get(Signal::Id) > 0.0 && !shares_id(twins.0) && !shares_id(twins.1) {
        return None;
    }
    // Where the code of one names the words of the other, more than their order pairs them.
    if best.evidence.get(Signal::Hint) >= 0.5
        && !screens.new.tree.has_twin(best.node)
        && !screens.old.facts(target).is_named()
    {
        return None;
    }
    if has_crossed_its_twin(screens, target, best) {
        let detail = format!("nothing shows that {} has changed places with its twin", screens.old.portrait(target));
        return Some(Decline::new(Reason::Ambiguous, detail));
    }
    let by_class = best.evidence.get(Signal::Class) == 1.0;
    let (was, is) = (run_of_twins(&screens.old, target, by_class), run_of_twins(&screens.new, best.node, by_class));
    let changed = if was.len() > is.len() {
        has_odd_one(&screens.old, &was)
    } else {
        was.len() < is.len() && has_odd_one(&screens.new, &is)
    };
    (changed && !holds_its_place(screens, target, &was, best.node, &is)).then(|| {
        let (portrait, was, is) = (screens.old.portrait(target), was.len(), is.len());
        Decline::new(
            Reason::Ambiguous,
            format!("nothing tells {portrait} from its twins, and their number went from {was} to {is}"),
        )
    })
}
