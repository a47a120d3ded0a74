//! The candidates of a miss that a person may pick, and what earlier decisions make of them.

use healing_locator::__tool::{
    log::{Contender, Outcome},
    store::Review,
};
use healing_locator_engine::{decision::Reason, locator::Locator};

use super::Miss;

/// There is a key for each of this many.
const MOST_CHOICES: usize = 9;

pub struct Choice<'a> {
    /// Its place among the miss's candidates.
    pub index: usize,
    pub candidate: &'a Contender,
    pub locator: &'a Locator,
}

impl Miss {
    /// The candidates worth a look, with their indices: those of merit, and the one that the outcome is about.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Contender)> {
        let is_about_first = self.attempt.outcome.is_about_first_candidate();
        let candidates = self.attempt.evidence.candidates.iter().enumerate();
        candidates.filter(move |(index, candidate)| candidate.has_merit() || (*index == 0 && is_about_first))
    }

    /// In the order of their keys. Of a suggestion, its successor is the only one.
    pub fn choices(&self) -> Vec<Choice<'_>> {
        let choice = |(index, candidate)| {
            let candidate: &Contender = candidate;
            let locator = match &self.attempt.outcome {
                Outcome::Suggested { locator, .. } if index == 0 => locator,
                Outcome::Declined(decline) if decline.reason.is_doubt() || decline.reason == Reason::Removed => {
                    candidate.locator.as_ref()?
                }
                _ => return None,
            };
            Some(Choice { index, candidate, locator })
        };
        self.shown().filter_map(choice).take(MOST_CHOICES).collect()
    }

    /// Takes in what was decided since the run: a rejected candidate is no choice, and an accepted one is a suggestion.
    pub fn heed(&mut self, reviews: &[Review]) {
        let (lookup, evidence) = (&self.attempt.lookup, &mut self.attempt.evidence);
        if matches!(self.attempt.outcome, Outcome::Declined(_)) {
            for Contender { locator, element, .. } in &mut evidence.candidates {
                locator.take_if(|locator| reviews.iter().any(|review| review.rejects(lookup, locator, element)));
            }
        }
        let is_accepted = |choice: &Choice| {
            reviews.iter().any(|review| {
                review.answers(&self.attempt.lookup, self.attempt.evidence.old.as_ref())
                    && review.suggested == *choice.locator
                    && review.saw(&choice.candidate.element)
            })
        };
        let Some(Choice { index, locator, .. }) = self.choices().into_iter().find(is_accepted) else { return };
        let (locator, evidence) = (locator.clone(), &mut self.attempt.evidence);
        (evidence.accepted, evidence.unproven) = (true, None);
        evidence.renames.retain(|_| index == 0);
        if matches!(self.attempt.outcome, Outcome::Declined(_)) {
            evidence.candidates[..=index].rotate_right(1);
            if let Some(capture) = &mut evidence.capture {
                capture.nodes = Vec::from_iter(evidence.candidates[0].node);
            }
            self.attempt.outcome = Outcome::Suggested { locator, why: "a reviewer accepted it after this run".into() };
        }
    }
}
