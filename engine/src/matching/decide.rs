//! The decision about one element.

use super::{
    Matching,
    contest::{Entrant, are_one},
    rules::in_scope,
    signals::{Bar, SIGNALS, Sign},
    view::{NONE, View},
};
use crate::{
    decision::{Candidate, Decision, Decline, Profile, Reason, Signal, Terms},
    screen::{Flags, NodeId},
};

const SHORTLIST: usize = 5;
/// No evidence makes a heal certain.
const SUREST: f32 = 0.999;
/// Below this, a candidate is not worth a model's or a reviewer's time.
const FAINT: f32 = 0.05;
/// Below this, a candidate that another old element claims is that element's.
const TAKEN: f32 = 0.15;
/// These are in every breakdown, present or not.
const ALWAYS_SHOWN: [Sign; 5] = [Sign::Name, Sign::Type, Sign::Parent, Sign::Sibling, Sign::Geometry];

impl Matching<'_> {
    /// Whether an element of the old screen has a successor, and which.
    pub fn decide(&self, target: NodeId, terms: &Terms<'_>) -> Decision {
        if target >= self.old.view.nodes.len() {
            let decline = Decline::new(Reason::NoBaseline, "the baseline points outside its screen");
            return Decision { outcome: Err(decline), candidates: Vec::new() };
        }
        let allowed = |new| in_scope(self.new.view.screen, terms.scope, new);
        let (sought, target) = (target, self.old.view.core(target));
        let entrants = self.contest(target, &allowed);
        let mut candidates: Vec<_> =
            entrants.iter().take(SHORTLIST).map(|entrant| self.candidate(target, entrant, &entrants, terms)).collect();
        let outcome = match self.other_screen() {
            Some(evidence) => Err(Decline::new(Reason::OtherScreen, evidence)),
            None => self.conclude(target, &entrants, &mut candidates, terms),
        };
        let counterpart = |node| Some(self.counterpart(sought, node)).filter(|&node| allowed(node)).unwrap_or(node);
        candidates.iter_mut().for_each(|candidate| candidate.node = counterpart(candidate.node));
        Decision { outcome: outcome.map(counterpart), candidates }
    }

    fn conclude(
        &self,
        target: NodeId,
        entrants: &[Entrant],
        candidates: &mut Vec<Candidate>,
        terms: &Terms<'_>,
    ) -> Result<NodeId, Decline> {
        let confidence = candidates.first().map_or(0.0, |candidate| candidate.confidence);
        if confidence < terms.profile.floor()
            && let Some(hidden) = self.hidden_successor(target, entrants.first(), terms)
        {
            candidates.insert(0, self.candidate(target, &hidden, &[], terms));
            candidates.truncate(SHORTLIST);
            let (was, is) = (self.old.portrait(target), self.new.portrait(hidden.node));
            return Err(Decline::new(
                Reason::NotActionable,
                format!("{is} would be the successor of {was}, but it is hidden"),
            ));
        }
        let is_taken = |best: &Entrant| confidence < TAKEN && self.owner(target, best).is_some();
        let Some(best) = entrants.first().filter(|best| confidence >= FAINT && !is_taken(best)) else {
            return Err(self.why_gone(target, entrants, candidates, terms));
        };
        let lenient = terms.profile == Profile::Aggressive;
        let objection = (self.objection(target, best, terms))
            .or_else(|| self.twins_changed(target, best))
            .or_else(|| if lenient { None } else { self.nothing_in_common(target, best) });
        match objection {
            Some(decline) => Err(decline),
            None if confidence >= terms.profile.floor() => Ok(best.node),
            None => Err(self.why_unsure(target, best, candidates, terms.profile)),
        }
    }

    /// What rules a candidate out for every profile, model and reviewer.
    fn objection(&self, target: NodeId, entrant: &Entrant, terms: &Terms<'_>) -> Option<Decline> {
        let new = entrant.node;
        (entrant.evidence.bar.map(|bar| self.explain(target, new, bar)))
            .or_else(|| self.other_layer(target, new).map(|evidence| Decline::new(Reason::OtherScreen, evidence)))
            .or_else(|| self.item_changed(target, entrant))
            .or_else(|| self.out_of_context(new, terms.intent.context.as_deref()?))
            .or_else(|| self.other_flow(target, new, terms.intent))
            .or_else(|| self.not_actionable(new, terms.intent.action))
    }

    fn candidate(&self, target: NodeId, entrant: &Entrant, all: &[Entrant], terms: &Terms<'_>) -> Candidate {
        let same = all.iter().filter(|other| are_one(&self.new.view, entrant.node, other.node));
        let confidence = same.map(|other| other.probability).sum::<f32>().min(SUREST);
        let shown =
            |at: usize| entrant.evidence.scores[at] > 0.0 || ALWAYS_SHOWN.iter().any(|&sign| sign as usize == at);
        let mut signals: Vec<_> = (0..SIGNALS.len())
            .filter(|&at| shown(at))
            .map(|at| {
                let score = entrant.evidence.scores[at];
                Signal { name: SIGNALS[at].name.into(), score, effect: score * self.weights[at] }
            })
            .collect();
        if entrant.probability > 0.0 {
            let effect = (entrant.probability.ln() - (1.0 - confidence).ln() - entrant.score).min(0.0);
            if confidence < SUREST && effect < -0.005 {
                signals.push(Signal { name: "rivals".into(), score: 1.0 - effect.exp(), effect });
            }
        }
        Candidate {
            node: entrant.node,
            confidence,
            signals,
            owner: self.owner(target, entrant),
            barred: self.is_out_of_sight(target, entrant.node)
                || !self.same_screen()
                || self.objection(target, entrant, terms).is_some(),
        }
    }

    /// The other old element that a candidate is clearly the successor of.
    fn owner(&self, target: NodeId, entrant: &Entrant) -> Option<NodeId> {
        let partner = Some(self.new.partners[entrant.node]).filter(|&old| old != NONE && old != target);
        let claim = entrant.claims.first().filter(|claim| claim.strength(&self.weights) > 0.0).map(|claim| claim.by);
        partner.or(claim).filter(|_| entrant.probability < TAKEN)
    }

    /// A hidden element that would be the successor if it were shown.
    fn hidden_successor(&self, target: NodeId, best: Option<&Entrant>, terms: &Terms<'_>) -> Option<Entrant> {
        let (old, new) = (&self.old.view, &self.new.view);
        let (spot, node) = (&old.spots[target], &old.nodes[target]);
        let unseen = if node.flags.has(Flags::UNSEEN) { Flags::HIDDEN } else { Flags::HIDDEN.with(Flags::UNSEEN) };
        let namesakes = |view: &View<'_>| -> Vec<NodeId> {
            let alike = |&id: &NodeId| {
                let (other, twin) = (&view.spots[id], &view.nodes[id]);
                let named = (!node.name.is_empty() && twin.name == node.name)
                    || (!node.text.is_empty() && twin.text == node.text);
                twin.flags.has(unseen)
                    && (other.tag == spot.tag || other.kind == spot.kind)
                    && (named || (other.path == spot.path && other.shape == spot.shape && other.look == spot.look))
            };
            (0..view.spots.len()).filter(alike).collect()
        };
        let hidden = namesakes(new);
        // One that was hidden all along is its own successor.
        if spot.shown && hidden.len() <= namesakes(old).len() {
            return None;
        }
        let entrants = hidden
            .into_iter()
            .filter(|&id| self.is_out_of_sight(target, id) && in_scope(new.screen, terms.scope, id))
            .take(50)
            .map(|node| {
                let mut evidence = self.evidence(target, node);
                evidence.set(Sign::Sight, 0.0);
                let score = evidence.total(&self.weights);
                Entrant { node, evidence, score, claims: Vec::new(), standing: score, probability: 0.0 }
            });
        let floor = best.filter(|best| best.evidence.bar.is_none()).map_or(0.0, |best| best.standing.max(0.0));
        entrants
            .filter(|entrant| entrant.evidence.bar.is_none() && entrant.score > floor)
            .max_by(|a, b| a.score.total_cmp(&b.score))
    }

    /// Names what stands in the element's place, or who has taken what resembles it.
    fn why_gone(
        &self,
        target: NodeId,
        entrants: &[Entrant],
        candidates: &mut [Candidate],
        terms: &Terms<'_>,
    ) -> Decline {
        let was = self.old.portrait(target);
        let in_place = |entrant: &&Entrant| {
            let signal = |sign| entrant.evidence.get(sign);
            let is_free = self.owner(target, entrant).is_none() && entrant.evidence.bar != Some(Bar::Kind);
            is_free && signal(Sign::OtherType) == 0.0 && (signal(Sign::Neighbours) >= 0.5 || signal(Sign::Name) > 0.5)
        };
        let place = |entrant: &Entrant| entrant.evidence.get(Sign::Neighbours) + entrant.evidence.get(Sign::Name);
        if let Some(entrant) = entrants.iter().filter(in_place).max_by(|a, b| place(a).total_cmp(&place(b)))
            && let Some(decline) =
                self.objection(target, entrant, terms).or_else(|| self.nothing_in_common(target, entrant))
            && (entrant.evidence.bar.is_some() || entrant.evidence.get(Sign::Slot) > 0.0)
        {
            return decline;
        }
        let layer = self.old.view.spots[target].layer;
        if layer != NONE && !self.new.has_layer {
            return Decline::new(Reason::OtherScreen, format!("{was} was in a dialog, and no dialog is open"));
        }
        let closest = entrants.iter().filter(|entrant| entrant.evidence.bar != Some(Bar::Kind));
        let closest = closest.max_by(|a, b| a.score.total_cmp(&b.score));
        let is_namesake = closest.is_some_and(|entrant| entrant.evidence.get(Sign::Name) > 0.5);
        if let Some(neighbour) = self.look_alike_neighbour(target).filter(|_| !is_namesake) {
            let node = self.old.partners[neighbour];
            if let Some(place) = candidates.iter().position(|candidate| candidate.node == node) {
                candidates[..=place].rotate_right(1);
            }
            let (is, owner) = (self.new.portrait(node), self.old.portrait(neighbour));
            return Decline::new(
                Reason::Removed,
                format!("{was} is gone; its neighbour, {is}, is taken: it is the successor of {owner}"),
            );
        }
        let detail = match closest {
            None => format!("nothing on the screen resembles {was}"),
            Some(entrant) => match (self.new.portrait(entrant.node), self.owner(target, entrant)) {
                (is, Some(owner)) => format!(
                    "{was} is gone; the closest element, {is}, is taken: it is the successor of {}",
                    self.old.portrait(owner)
                ),
                (is, None) => {
                    let confidence = candidates.iter().find(|c| c.node == entrant.node).map_or(0.0, |c| c.confidence);
                    format!("{was} is gone; the closest element, {is}, has a confidence of {confidence:.2}")
                }
            },
        };
        Decline::new(Reason::Removed, detail)
    }

    /// The paired unit of the same build that would move up into the target's place, or else the one before it.
    fn look_alike_neighbour(&self, target: NodeId) -> Option<NodeId> {
        let view = &self.old.view;
        let ranks = view.ranks(target);
        let around = view.units[ranks.end..].iter().take(3).chain(view.units[..ranks.start].iter().rev().take(3));
        around
            .copied()
            .find(|&unit| view.spots[unit].path == view.spots[target].path && self.old.partners[unit] != NONE)
    }

    fn why_unsure(&self, target: NodeId, best: &Entrant, candidates: &[Candidate], profile: Profile) -> Decline {
        let (is, confidence) = (self.new.portrait(best.node), candidates[0].confidence);
        let mut others = candidates.iter().filter(|other| !are_one(&self.new.view, best.node, other.node));
        if let Some(second) = others.find(|other| other.confidence > confidence / 3.0) {
            let (was, other) = (self.old.portrait(target), self.new.portrait(second.node));
            let detail = format!("{is} ({confidence:.2}) and {other} ({:.2}) both fit {was}", second.confidence);
            return Decline::new(Reason::Ambiguous, detail);
        }
        if let Some(claim) = best.claims.first().filter(|claim| claim.strength(&self.weights) > 0.0) {
            let (was, rival) = (self.old.portrait(target), self.old.portrait(claim.by));
            return Decline::new(Reason::Ambiguous, format!("{is} could be the successor of {was} or of {rival}"));
        }
        let detail =
            format!("{is} has {confidence:.2}, and the {} profile needs {:.2}", profile.name(), profile.floor());
        Decline::new(Reason::LowConfidence, detail)
    }
}
