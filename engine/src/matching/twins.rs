//! Identical twins are known only by their order, which proves nothing once their number changes.

use super::{Matching, contest::Entrant, side::Side, signals::Sign, view::NONE};
use crate::{
    decision::{Decline, Reason},
    screen::NodeId,
};

impl Side<'_> {
    /// Whether a unit is found once on this screen and has a partner, and so separates twins.
    fn is_landmark(&self, unit: NodeId) -> bool {
        !self.view.has_twin(unit) && self.partners[unit] != NONE
    }

    /// The element and those around it that cannot be told from it.
    fn run_of_twins(&self, id: NodeId) -> Vec<NodeId> {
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
        let marks = |id: NodeId| (view.spots[id].path, self.facts(id).link.wording, self.facts(id).field);
        let run = before.chain(view.units[spot.rank..].iter().take_while(in_run)).copied();
        run.filter(|&other| view.spots[other].look == spot.look && marks(other) == marks(unit)).collect()
    }

    /// Whether one of these twins has left, or is new. One that only changed still has its partner.
    fn has_odd_one(&self, twins: &[NodeId]) -> bool {
        twins.iter().any(|&twin| self.view.units_in(twin).iter().all(|&unit| self.partners[unit] == NONE))
    }
}

impl Matching<'_> {
    pub(super) fn twins_changed(&self, target: NodeId, best: &Entrant) -> Option<Decline> {
        let (ids, twins) = (self.old.facts(target).ids, self.old.view.spots[target].twins);
        let shares_id = |other: NodeId| other != NONE && self.old.facts(other).ids == ids;
        if best.evidence.get(Sign::Id) > 0.0 && !shares_id(twins.0) && !shares_id(twins.1) {
            return None;
        }
        let (was, is) = (self.old.run_of_twins(target), self.new.run_of_twins(best.node));
        let changed = if was.len() > is.len() {
            self.old.has_odd_one(&was)
        } else {
            was.len() < is.len() && self.new.has_odd_one(&is)
        };
        changed.then(|| {
            let (portrait, was, is) = (self.old.portrait(target), was.len(), is.len());
            Decline::new(
                Reason::Ambiguous,
                format!("nothing tells {portrait} from its twins, and their number went from {was} to {is}"),
            )
        })
    }
}
