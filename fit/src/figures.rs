//! Scores the engine's decisions, as the benchmark's judge does.

use std::collections::BTreeMap;

use healing_locator_engine::{
    calibration::Outcomes,
    decision::{Decision, Profile, Scope, Terms},
    intent::Intent,
    matching::{Matching, Weights},
    meaning::Vocabulary,
    portrait::Portrait,
    screen::NodeId,
};

use crate::questions::{OWN, Question, Target};

const BANDS: [f32; 5] = [0.99, 0.95, 0.90, 0.75, 0.50];

#[derive(Default)]
pub struct Figures {
    lists_mistakes: bool,
    suites: BTreeMap<String, Outcomes>,
    /// For each band of confidence, its heals and how many were right, on real releases and overall.
    bands: [[(u32, u32); 2]; BANDS.len()],
}

impl Figures {
    pub fn listing_mistakes() -> Self {
        Self { lists_mistakes: true, ..Self::default() }
    }

    pub fn add(&mut self, question: &Question, weights: Weights) {
        let (vocabulary, intent) = (Vocabulary::default(), Intent::default());
        let matching = Matching::with_weights(&question.old, &question.new, &vocabulary, weights);
        let outcomes = self.suites.entry(question.suite.clone()).or_default();
        for target in &question.targets {
            let Some(node) = target.node else {
                outcomes.count(target.has_successor, None);
                continue;
            };
            let decide = |profile| matching.decide(node, &Terms { scope: Scope::Document, intent: &intent, profile });
            let decision = decide(Profile::Balanced);
            let healed_rightly = decision.outcome.as_ref().ok().map(|healed| target.right.contains(healed));
            outcomes.count(target.has_successor, healed_rightly);
            let reason = decision.outcome.as_ref().err().map(|decline| decline.reason);
            let is_mistake =
                !healed_rightly.unwrap_or(!target.has_successor) || (question.suite == OWN && reason != target.reason);
            if is_mistake && self.lists_mistakes {
                print_mistake(question, target, node, &decision);
            }
            let bold = if reason.is_some() { decide(Profile::Aggressive) } else { decision };
            if let Ok(healed) = bold.outcome
                && let Some(band) = BANDS.iter().position(|&floor| bold.candidates[0].confidence >= floor)
                && question.suite != OWN
            {
                for (heals, right) in &mut self.bands[band][usize::from(!question.suite.starts_with("release"))..] {
                    *heals += 1;
                    *right += u32::from(target.right.contains(&healed));
                }
            }
        }
    }

    pub fn print(&self) {
        let percent = |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.1}%", share * 100.0));
        println!("| suite | recall | precision | wrong | false heals |\n|---|---|---|---|---|");
        for (suite, outcomes) in &self.suites {
            let (recall, precision) = (percent(outcomes.recall()), percent(outcomes.precision()));
            println!(
                "| {suite} | {recall} | {precision} | {} | {} of {} |",
                outcomes.wrong, outcomes.false_heals, outcomes.gone
            );
        }
        println!("\n| confidence from | heals on real releases | right | all heals | right |\n|---|---|---|---|---|");
        for (floor, band) in BANDS.iter().zip(self.bands) {
            let [real, all] = band.map(|(heals, right)| {
                format!("{heals} | {}", percent((heals > 0).then(|| f64::from(right) / f64::from(heals))))
            });
            println!("| {floor:.2} | {real} | {all} |");
        }
    }
}

fn print_mistake(question: &Question, target: &Target, node: NodeId, decision: &Decision) {
    let verdict = match (&decision.outcome, target.has_successor) {
        (Ok(_), true) => "wrong".into(),
        (Ok(_), false) => "false_heal".into(),
        (Err(decline), _) => format!("missed({:?})", decline.reason),
    };
    let new = |id: NodeId| format!("{id} {}", Portrait::of(&question.new, id));
    let right = target.right.first().map_or("nothing".into(), |&id| new(id));
    let (suite, source, file) = (&question.suite, &question.source, &question.file);
    println!("{verdict} {suite} {source} {file}: {node} {} -> {right}", Portrait::of(&question.old, node));
    if let Err(decline) = &decision.outcome {
        println!("  ! {}", decline.detail);
    }
    for (place, candidate) in decision.candidates.iter().enumerate() {
        let is_right = target.right.contains(&candidate.node);
        if place == 0 || is_right {
            let signals = candidate.signals.iter().skip(1).filter(|signal| signal.effect.abs() >= 0.4);
            let signals: Vec<_> = signals.map(|signal| format!("{} {:.1}", signal.name, signal.effect)).collect();
            let mark = if is_right { '+' } else { '-' };
            println!("  {mark} {} {:.2}: {}", new(candidate.node), candidate.confidence, signals.join(", "));
        }
    }
}
