//! Finds the weights under which the known answers are most likely, staying near the priors.

use healing_locator_engine::{
    decide::{Matching, SIGNAL_COUNT, SIGNALS, Scored, Weights, log_one_plus, weigh},
    words::Vocabulary,
};

use crate::questions::Pages;

const STEPS: i32 = 120;
const STEP_SIZE: f32 = 0.06;
/// The cost of moving a weight from its prior, for each square of the distance.
const STIFFNESS: f32 = 5.0;
/// Signals that go together in the examples need not elsewhere, so each keeps this share of its prior.
const LEAST_SHARE: f32 = 0.25;
/// A wrong heal is worse than a missed one, so a target that is gone counts for more.
const GONE_WEIGHT: f32 = 2.0;
/// The share of labels that are taken to be wrong, so that none of them can bend the fit far.
const NOISE: f32 = 0.002;
/// An example whose answer is this likely under the priors is left out, for speed.
const SETTLED: f32 = 0.9998;

pub struct Example {
    application: String,
    contenders: Vec<Scored>,
    is_right: Vec<bool>,
    weight: f32,
}

fn priors() -> Weights {
    std::array::from_fn(|at| SIGNALS[at].prior)
}

/// The contest for each target. The screens are paired under the priors, so that no application
/// shapes the examples of another.
pub fn examples(questions: &[Pages]) -> Vec<Example> {
    let (vocabulary, weights, mut examples) = (Vocabulary::default(), priors(), Vec::new());
    // A look-alike in an element's place is what that element became. Turning it down is for proof.
    for question in questions.iter().filter(|question| question.is_for_fitting() && question.suite != "replaced") {
        let seeds = questions.iter().filter(|other| other.suite == "release" && other.source == question.source);
        let seeds = seeds.count().max(1) as f32;
        let matching = Matching::with_weights(&question.old, &question.new, &vocabulary, weights);
        for target in &question.targets {
            let Some(node) = target.node else { continue };
            let contenders = matching.scored(node);
            let is_right: Vec<_> = contenders.iter().map(|contender| target.right.contains(&contender.node)).collect();
            if target.has_successor != is_right.contains(&true) {
                continue;
            }
            let weight = if target.has_successor { 1.0 } else { GONE_WEIGHT } / seeds;
            let example = Example { application: question.application().into(), contenders, is_right, weight };
            if example.add_gradient(&weights, &mut [0.0; SIGNAL_COUNT]) < SETTLED {
                examples.push(example);
            }
        }
    }
    examples
}

fn add(to: &mut Weights, scores: &Weights, factor: f32) {
    to.iter_mut().zip(scores).for_each(|(sum, score)| *sum += score * factor);
}

impl Example {
    /// Adds the gradient of the log-likelihood of the answer, and returns that answer's probability.
    fn add_gradient(&self, weights: &Weights, gradient: &mut Weights) -> f32 {
        let strengths: Vec<Vec<f32>> =
            self.contenders.iter().map(|c| c.rivals.iter().map(|rival| rival.strength(weights)).collect()).collect();
        let burdens: Vec<_> = strengths.iter().map(|strengths| log_one_plus(strengths.iter().copied())).collect();
        let standings: Vec<_> =
            self.contenders.iter().zip(&burdens).map(|(c, b)| weigh(&c.scores, weights) - b).collect();
        let all = log_one_plus(standings.iter().copied());
        let chances: Vec<_> = standings.iter().map(|standing| (standing - all).exp()).collect();
        let right: f32 =
            chances.iter().zip(&self.is_right).filter(|(_, right)| **right).map(|(chance, _)| chance).sum();
        let answer = if self.is_right.contains(&true) { right } else { (-all).exp() };
        for (at, contender) in self.contenders.iter().enumerate() {
            let pull = self.weight * chances[at] * (f32::from(self.is_right[at]) - answer) / (answer + NOISE);
            if pull.abs() < 1e-5 {
                continue;
            }
            add(gradient, &contender.scores, pull);
            for (rival, strength) in contender.rivals.iter().zip(&strengths[at]) {
                let push = pull * (strength - burdens[at]).exp();
                add(gradient, &rival.scores, -push);
                let options = weigh(&rival.scores, weights) - strength;
                for scores in &rival.elsewhere {
                    add(gradient, scores, push * (weigh(scores, weights) - options).exp());
                }
            }
        }
        answer
    }
}

/// Gradient ascent with Adam's step sizes.
pub fn fit(examples: &[Example], left_out: Option<&str>) -> Weights {
    let (mut weights, priors) = (priors(), priors());
    let (mut mean, mut square) = ([0.0_f32; SIGNAL_COUNT], [0.0_f32; SIGNAL_COUNT]);
    for step in 1..=STEPS {
        let mut gradient = std::array::from_fn(|at| 2.0 * STIFFNESS * (priors[at] - weights[at]));
        for example in examples.iter().filter(|example| Some(example.application.as_str()) != left_out) {
            example.add_gradient(&weights, &mut gradient);
        }
        for at in 0..SIGNAL_COUNT {
            mean[at] = 0.8 * mean[at] + 0.2 * gradient[at];
            square[at] = 0.95 * square[at] + 0.05 * gradient[at] * gradient[at];
            let scale = (square[at] / (1.0 - 0.95_f32.powi(step))).sqrt() + 1e-6;
            let size = STEP_SIZE * (2.0 - 2.0 * step as f32 / STEPS as f32);
            let moved = weights[at] + size * mean[at] / (1.0 - 0.8_f32.powi(step)) / scale;
            weights[at] = priors[at] * (moved / priors[at]).max(LEAST_SHARE);
        }
    }
    weights.map(|weight| (weight * 100.0).round() / 100.0)
}
