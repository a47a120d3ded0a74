//! Turns scores into probabilities, by letting pairs compete on both screens.
//!
//! A candidate's odds are divided by the claims that other old elements have on it, and a claim
//! counts for less where its maker has somewhere else to go. So a neighbour that is the successor
//! of its old self has next to no chance, and two twins have half a chance each.

use super::{
    Matching, candidates,
    kind::Kind,
    shell::fills,
    signals::{Evidence, SIGNAL_COUNT, Sign, Weights},
    view::{NONE, View},
};
use crate::{
    meaning::Phrase,
    screen::{Flags, NodeId},
};

/// How many candidates are followed up, and how many claims on each.
const FINALISTS: usize = 5;
const CLAIMS: usize = 3;
/// A pair with a lower score changes no probability that matters.
const NEGLIGIBLE: f32 = -4.0;

type Scores = [f32; SIGNAL_COUNT];

/// A candidate, with the claims on it.
pub(super) struct Entrant {
    pub node: NodeId,
    pub evidence: Evidence,
    pub score: f32,
    pub claims: Vec<Claim>,
    /// The log-odds that remain after the claims.
    pub standing: f32,
    pub probability: f32,
}

/// Another old element's interest in a candidate.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The old element.
    pub by: NodeId,
    /// The signals of that pair.
    pub scores: Scores,
    /// The signals of the other pairs that the old element could be in.
    pub elsewhere: Vec<Scores>,
}

/// The log-odds that signals add up to.
pub fn weigh(scores: &Scores, weights: &Weights) -> f32 {
    Evidence { scores: *scores, bar: None }.total(weights)
}

/// The logarithm of 1 plus the odds of each of `log_odds`.
pub fn log_one_plus(log_odds: impl Iterator<Item = f32>) -> f32 {
    log_odds.map(|each| f64::from(each).exp()).sum::<f64>().ln_1p() as f32
}

impl Claim {
    /// The log-odds of the claim, given where else its maker could go.
    pub fn strength(&self, weights: &Weights) -> f32 {
        weigh(&self.scores, weights) - log_one_plus(self.elsewhere.iter().map(|scores| weigh(scores, weights)))
    }
}

/// Whether one node wraps the other so closely that they are one thing to a user.
pub(super) fn are_one(view: &View<'_>, a: NodeId, b: NodeId) -> bool {
    let are_alike = view.spots[a].content == view.spots[b].content
        || view.spots[a].kind.is_control()
        || view.spots[b].kind.is_control()
        || view.whole(a) == view.whole(b);
    let (outer, inner) = (a.min(b), a.max(b));
    let is_filled = are_alike && fills(view.nodes[a].rect, view.nodes[b].rect);
    a == b
        || (view.are_kin(a, b)
            && (is_filled || ((view.is_unit(outer) || view.is_unit(inner)) && view.has_only_words_of(outer, inner))))
}

impl Matching<'_> {
    /// Whether a new node is hidden, or unseen where the old one was in plain sight.
    pub(super) fn is_out_of_sight(&self, old: NodeId, new: NodeId) -> bool {
        let (was, is) = (&self.old.view.nodes[old], &self.new.view.nodes[new]);
        let kind = self.new.view.spots[new].kind;
        // Styled inputs are often unseen under what draws them, but a text field is not parked off the page.
        let has_left = if matches!(kind, Kind::Field) {
            is.rect.x < 0 && was.rect.x >= 0
        } else {
            (!kind.is_input() || (kind == Kind::Choice && was.flags.has(Flags::EDITABLE)))
                && !was.flags.has(Flags::UNSEEN)
        };
        is.flags.has(Flags::HIDDEN) || (is.flags.has(Flags::UNSEEN) && has_left)
    }

    /// Whether two old elements that stood together have become one new one, which says all that each said.
    fn are_merged(&self, target: NodeId, rival: NodeId, new: NodeId) -> bool {
        let view = &self.old.view;
        if view.drawn_input(target) == Some(rival) || view.drawn_input(rival) == Some(target) {
            return self.new.view.drawn_input(self.new.view.spots[new].parent.min(new)).is_none();
        }
        let (Some(a), Some(b)) = (self.old.facts(target).labels.first(), self.old.facts(rival).labels.first()) else {
            return false;
        };
        let is_within = |part: &Phrase| {
            self.new.facts(new).labels.iter().any(|whole| {
                let overlap = part.overlap(whole);
                overlap.shared >= overlap.first && overlap.second > overlap.first
            })
        };
        let has_parts = self.new.view.spots[new].end - new > 2 && self.new.facts(new).shows_text;
        has_parts
            && view.spots[rival].path != self.new.view.spots[new].path
            && (view.are_kin(target, rival) || a.overlap(b).swapped)
            && view.ranks(view.meeting(target, rival)).len() <= 6
            && is_within(a)
            && is_within(b)
    }

    /// The candidates for an old node that `allowed` lets through, best first.
    pub(super) fn contest(&self, target: NodeId, allowed: &dyn Fn(NodeId) -> bool) -> Vec<Entrant> {
        let mut entrants: Vec<_> = candidates::all(&self.old, target, &self.new)
            .into_iter()
            .filter(|&new| !self.is_out_of_sight(target, new) && allowed(new))
            .map(|node| {
                let evidence = self.evidence(target, node);
                let score = evidence.total(&self.weights);
                Entrant { node, evidence, score, claims: Vec::new(), standing: score, probability: 0.0 }
            })
            .collect();
        // A barred candidate is kept only to be named in the reason.
        let rank = |entrant: &Entrant, value: f32| if entrant.evidence.bar.is_some() { value - 100.0 } else { value };
        entrants.sort_by(|a, b| rank(b, b.score).total_cmp(&rank(a, a.score)));
        let open = entrants.iter().take_while(|entrant| entrant.evidence.bar.is_none()).count();
        let finalists: Vec<_> = entrants.iter().take(open.min(FINALISTS)).map(|entrant| entrant.node).collect();
        let mut place = 0;
        entrants.retain(|entrant| {
            place += 1;
            let is_free = self.new.partners[entrant.node] == NONE && self.new.view.is_unit(entrant.node);
            place <= finalists.len() || is_free || self.old.partners[target] == entrant.node
        });
        for (place, entrant) in entrants.iter_mut().enumerate() {
            if entrant.evidence.bar.is_none() && (place == 0 || entrant.score > NEGLIGIBLE) {
                entrant.claims = self.claims(target, entrant, &finalists);
                entrant.standing -= log_one_plus(entrant.claims.iter().map(|claim| claim.strength(&self.weights)));
            }
        }
        entrants.sort_by(|a, b| rank(b, b.standing).total_cmp(&rank(a, a.standing)));
        let open = entrants.iter().take_while(|entrant| entrant.evidence.bar.is_none()).count();
        let all = log_one_plus(entrants[..open].iter().map(|entrant| entrant.standing));
        for entrant in &mut entrants[..open] {
            entrant.probability = (entrant.standing - all).exp();
        }
        entrants
    }

    fn claims(&self, target: NodeId, entrant: &Entrant, finalists: &[NodeId]) -> Vec<Claim> {
        let (view, new) = (&self.old.view, entrant.node);
        // A text and the heading or control around it may well have one successor.
        let has_its_words = entrant.evidence.get(Sign::SameName) > 0.0 && !view.nodes[target].text.is_empty();
        let owner = self.new.partners[new];
        let are_units = view.is_unit(target) && self.new.view.is_unit(new);
        let mut rivals: Vec<_> = candidates::all(&self.new, new, &self.old)
            .into_iter()
            .filter(|&old| old != target && view.spots[old].shown && (!are_units || view.is_unit(old)))
            .filter(|&old| !are_units || !self.are_merged(target, old, new))
            .filter(|&old| !has_its_words || !view.holds(old, target) || self.new.view.spots[new].end > new + 1)
            .map(|old| (old, self.evidence(old, new)))
            .filter(|(old, evidence)| evidence.bar.is_none() || (*old == owner && !view.has_twin(owner)))
            .map(|(old, evidence)| (old, evidence.total(&self.weights), evidence))
            .filter(|(_, score, _)| *score > NEGLIGIBLE)
            .collect();
        rivals.sort_by(|a, b| b.1.total_cmp(&a.1));

        let mut claims: Vec<_> = (rivals.into_iter().enumerate())
            .filter(|(place, rival)| *place < CLAIMS || rival.0 == owner)
            .map(|(_, (by, _, evidence))| Claim {
                by,
                scores: evidence.scores,
                elsewhere: self.elsewhere(target, by, new, finalists),
            })
            .collect();
        claims.sort_by(|a, b| b.strength(&self.weights).total_cmp(&a.strength(&self.weights)));
        claims
    }

    /// The pairs that are open to a rival if the target takes `taken`.
    fn elsewhere(&self, target: NodeId, rival: NodeId, taken: NodeId, finalists: &[NodeId]) -> Vec<Scores> {
        let is_unit = self.old.view.is_unit(rival);
        let mut others =
            if is_unit { vec![self.old.partners[rival]] } else { candidates::all(&self.old, rival, &self.new) };
        let is_vacant = |new: NodeId| self.new.partners[new] == NONE || self.new.partners[new] == target;
        others.extend(finalists.iter().take(2).filter(|&&new| is_vacant(new)));
        others.sort_unstable();
        others.dedup();
        let open = others.into_iter().filter(|&new| new != NONE && new != taken && !self.is_out_of_sight(rival, new));
        let pairs = open.map(|new| self.evidence(rival, new));
        pairs
            .filter(|pair| pair.bar.is_none() && pair.total(&self.weights) > NEGLIGIBLE)
            .map(|pair| pair.scores)
            .collect()
    }
}
