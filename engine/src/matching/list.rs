//! The decision about a list of elements: all of the new list, or nothing.

use super::{Matching, rules::in_scope, side::Side, view::NONE};
use crate::{
    decision::{Candidate, Decline, Reason, Terms},
    screen::NodeId,
};

/// How many members are decided one by one. The others need only be built like their successors.
const SAMPLE: usize = 12;

/// What the members of a list have in common.
struct Pattern {
    root: NodeId,
    path: u64,
    classes: Vec<u64>,
    /// Their place in their parents, where each has another parent, as the cells of a column do.
    index: Option<u32>,
}

impl Pattern {
    fn of(side: &Side<'_>, members: &[NodeId]) -> Option<Self> {
        let (spots, &first) = (&side.view.spots, members.first()?);
        let mut classes = side.facts(first).classes.clone();
        classes.retain(|class| members.iter().all(|&member| side.facts(member).classes.contains(class)));
        let is_column = members.len() > 1 && members.iter().all(|&member| spots[member].index == spots[first].index);
        let root = members.iter().fold(first, |root, &member| side.view.meeting(root, member));
        let pattern = Self { root, path: spots[first].path, classes, index: is_column.then_some(spots[first].index) };
        members.iter().all(|&member| spots[member].path == pattern.path).then_some(pattern)
    }

    fn members(&self, side: &Side<'_>) -> Vec<NodeId> {
        let fits = |&id: &NodeId| {
            let spot = &side.view.spots[id];
            let placed = spot.shown && spot.path == self.path && self.index.is_none_or(|index| index == spot.index);
            placed && self.classes.iter().all(|class| side.facts(id).classes.contains(class))
        };
        side.view.screen.subtree(self.root).filter(fits).collect()
    }
}

impl Matching<'_> {
    /// The whole list that succeeds `targets`, in order. It may have grown or shrunk.
    pub fn decide_list(&self, targets: &[NodeId], terms: &Terms<'_>) -> Result<Vec<Candidate>, Decline> {
        let count = targets.len().min(SAMPLE);
        let sample = (0..count).map(|step| targets[step * (targets.len() - 1) / (count - 1).max(1)]);
        let (mut sure, mut gone) = (Vec::new(), None);
        for decision in sample.map(|target| self.decide(target, terms)) {
            match decision.outcome {
                Ok(_) => sure.extend(decision.candidates.into_iter().next()),
                Err(decline) if decline.reason == Reason::OtherScreen => return Err(decline),
                Err(decline) => gone = gone.or(Some(decline)),
            }
        }
        let Some(weakest) = sure.iter().min_by(|a, b| a.confidence.total_cmp(&b.confidence)).cloned() else {
            return Err(gone.unwrap_or_else(|| Decline::new(Reason::NoBaseline, "the recorded list was empty")));
        };
        let successors: Vec<_> = sure.iter().map(|candidate| candidate.node).collect();
        let unclear = |why: &str| {
            Decline::new(Reason::Ambiguous, format!("the new list cannot be told from what is around it: {why}"))
        };
        let Some(mut pattern) = Pattern::of(&self.new, &successors) else {
            // Members that never were built alike form a list only if each has its successor.
            let each = targets.iter().map(|&target| self.decide(target, terms));
            let mut all =
                each.map(|mut d| d.outcome.map(|_| d.candidates.swap_remove(0))).collect::<Result<Vec<_>, _>>()?;
            all.sort_by_key(|candidate| candidate.node);
            return Ok(all);
        };
        // The list reaches as far above its members as it did, and at least to their parent.
        let (old, new) = (self.old.view.screen, self.new.view.screen);
        let old_root = targets.iter().fold(targets[0], |root, &member| self.old.view.meeting(root, member));
        let height = (old.depth(targets[0]) - old.depth(old_root)).max(1);
        pattern.root = pattern.root.min(new.ancestors(successors[0]).take(height).last().unwrap_or(0));
        let mut members = pattern.members(&self.new);
        members.retain(|&member| in_scope(new, terms.scope, member));

        let mut sorted = targets.to_vec();
        sorted.sort_unstable();
        let is_outsider = |&member: &NodeId| {
            let unchanged = |&unit: &NodeId| {
                Some(self.new.partners[unit])
                    .filter(|&old| old != NONE && self.old.view.spots[old].look == self.new.view.spots[unit].look)
            };
            let former = self
                .new
                .view
                .units_in(member)
                .iter()
                .filter(|&&unit| !self.new.view.has_twin(unit))
                .find_map(unchanged);
            let listed =
                |unit| std::iter::once(unit).chain(old.ancestors(unit)).any(|id| sorted.binary_search(&id).is_ok());
            !successors.contains(&member) && former.is_some_and(|unit| !listed(unit))
        };
        if let Some(outsider) = members.iter().copied().find(is_outsider) {
            return Err(unclear(&format!("{} is built the same way and was not in it", self.new.portrait(outsider))));
        }
        if sure.len() * 2 < count.min(members.len()) {
            return Err(unclear(&format!("only {} of {count} recorded members are in it", sure.len())));
        }
        let candidate = |node| {
            sure.iter().find(|known| known.node == node).cloned().unwrap_or(Candidate { node, ..weakest.clone() })
        };
        Ok(members.into_iter().map(candidate).collect())
    }
}
