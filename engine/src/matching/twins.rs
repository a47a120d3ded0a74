//! Identical twins are known only by their order, which proves nothing once their number changes.

use super::{
    Matching,
    contest::Entrant,
    side::Side,
    signals::Sign,
    view::{NONE, View},
};
use crate::{
    decision::{Decline, Reason},
    screen::NodeId,
};

/// Twins that are more units apart than this have surroundings of their own.
const CLOSE: usize = 8;

impl Side<'_> {
    /// Whether a unit is found once on this screen and has a partner, and so separates twins.
    fn is_landmark(&self, unit: NodeId) -> bool {
        !self.view.has_twin(unit) && self.partners[unit] != NONE
    }

    /// The element and those around it that cannot be told from it. Classes tell only `by_class`.
    fn run_of_twins(&self, id: NodeId, by_class: bool) -> Vec<NodeId> {
        let view = &self.view;
        let unit = view.whole(id);
        let spot = &view.spots[unit];
        if !view.is_unit(unit) {
            let siblings: Vec<_> =
                view.screen.parent(unit).map_or(vec![unit], |parent| view.screen.children(parent).collect());
            let separates =
                |&other: &NodeId| other != unit && view.units_in(other).iter().any(|&inner| self.is_landmark(inner));
            let run = siblings.split(separates).find(|run| run.contains(&unit)).unwrap_or_default();
            let alike = |other: &&NodeId| {
                let other = &view.spots[**other];
                other.shown == spot.shown && other.content == spot.content && other.shape == spot.shape
            };
            return run.iter().filter(alike).copied().collect();
        }
        if !view.has_twin(unit) {
            return vec![unit];
        }
        if self.row(unit).is_some_and(|row| row.is_flat) {
            return view.units[spot.rank..]
                .iter()
                .copied()
                .take_while(|&other| view.spots[other].look == spot.look)
                .collect();
        }
        let home = self.row(unit).map_or(0, |row| row.root);
        let in_run = |&&other: &&NodeId| view.holds(home, other) && !self.is_landmark(other);
        let before = view.units[..spot.rank].iter().rev().take_while(in_run);
        let marks = |id: NodeId| {
            let (facts, own) = (self.facts(id), &self.facts(unit).classes);
            let is_other_class = by_class && !facts.classes.iter().any(|class| own.contains(class));
            (view.spots[id].path, facts.link.wording, facts.field, facts.header, is_other_class)
        };
        let run = before.chain(view.units[spot.rank..].iter().take_while(in_run)).copied();
        run.filter(|&other| view.spots[other].look == spot.look && marks(other) == marks(unit)).collect()
    }

    /// Whether one of these twins has left, or is new. One that only changed still has its partner.
    fn has_odd_one(&self, twins: &[NodeId]) -> bool {
        twins.iter().any(|&twin| self.view.units_in(twin).iter().all(|&unit| self.partners[unit] == NONE))
    }
}

impl Matching<'_> {
    /// Whether the candidate is on the wrong side of a twin's partner, with no row, link or company to say why.
    fn has_crossed_its_twin(&self, target: NodeId, best: &Entrant) -> bool {
        let (view, facts, new) = (&self.old.view, self.old.facts(target), best.node);
        let home = match self.old.row(target) {
            Some(row) if row.is_flat => return false,
            row => row.map_or(0, |row| row.root),
        };
        let twins = [view.spots[target].twins.0, view.spots[target].twins.1];
        twins.into_iter().filter(|&twin| twin != NONE && self.old.partners[twin] != NONE).any(|twin| {
            let (other, partner) = (self.old.facts(twin), self.old.partners[twin]);
            let acts_alike =
                (other.link.wording, other.field, other.header) == (facts.link.wording, facts.field, facts.header);
            let is_close = view.spots[twin].rank.abs_diff(view.spots[target].rank) <= CLOSE;
            let has_moved_alone = is_close || best.evidence.get(Sign::Parent) < 0.9;
            acts_alike
                && has_moved_alone
                && view.holds(home, twin)
                && partner != new
                && (twin < target) != (partner < new)
        })
    }

    /// Whether each twin has a cell or row of its own, all of which are still there, and the
    /// candidate is in the target's. Then a twin has left its place, and no other has moved up.
    fn holds_its_place(&self, target: NodeId, was: &[NodeId], new: NodeId, is: &[NodeId]) -> bool {
        let (old_view, new_view) = (&self.old.view, &self.new.view);
        let (view, twins) = if was.len() > is.len() { (old_view, was) } else { (new_view, is) };
        let fork = twins.iter().fold(twins[0], |fork, &twin| view.meeting(fork, twin));
        let depth = view.screen.depth(fork);
        let steps = |view: &View<'_>, id: NodeId| -> Vec<_> {
            let below = view.screen.lineage(id).into_iter().skip(depth);
            below
                .take(3)
                .map(|node| (view.spots[node].path, view.spots[node].children, view.spots[node].index))
                .collect()
        };
        let (here, there) = (steps(old_view, target), steps(new_view, new));
        let has_own_branch = |pair: &[NodeId]| view.meeting(pair[0], pair[1]) == fork;
        let mut in_order = twins.to_vec();
        in_order.sort_unstable();
        matches!((&here[..], &there[..]), ([a, b, _], [c, d, _]) if (a.0, a.1, b.2) == (c.0, c.1, d.2))
            && in_order.windows(2).all(has_own_branch)
    }

    pub(super) fn twins_changed(&self, target: NodeId, best: &Entrant) -> Option<Decline> {
        let (ids, twins) = (self.old.facts(target).ids, self.old.view.spots[target].twins);
        let shares_id = |other: NodeId| other != NONE && self.old.facts(other).ids == ids;
        if best.evidence.get(Sign::Id) > 0.0 && !shares_id(twins.0) && !shares_id(twins.1) {
            return None;
        }
        // Where the code of one names the words of the other, more than their order pairs them.
        if best.evidence.get(Sign::Hint) >= 0.5
            && !self.new.view.has_twin(best.node)
            && !self.old.facts(target).is_named()
        {
            return None;
        }
        if self.has_crossed_its_twin(target, best) {
            let detail = format!("nothing shows that {} has changed places with its twin", self.old.portrait(target));
            return Some(Decline::new(Reason::Ambiguous, detail));
        }
        let by_class = best.evidence.get(Sign::Class) == 1.0;
        let (was, is) = (self.old.run_of_twins(target, by_class), self.new.run_of_twins(best.node, by_class));
        let changed = if was.len() > is.len() {
            self.old.has_odd_one(&was)
        } else {
            was.len() < is.len() && self.new.has_odd_one(&is)
        };
        (changed && !self.holds_its_place(target, &was, best.node, &is)).then(|| {
            let (portrait, was, is) = (self.old.portrait(target), was.len(), is.len());
            Decline::new(
                Reason::Ambiguous,
                format!("nothing tells {portrait} from its twins, and their number went from {was} to {is}"),
            )
        })
    }
}
