//! Scores the engine's decisions, as the benchmark's judge does.

use std::collections::BTreeMap;

use healing_locator_engine::{
    calibration::Outcomes,
    decide::{Matching, Weights},
    decision::{Decision, Profile, Question},
    intent::Intent,
    portrait::Portrait,
    screen::NodeId,
    words::Vocabulary,
};

use crate::questions::{Pages, Target};

#[derive(Clone, Copy, Default)]
struct Suite {
    sure: Outcomes,
    likely_right: u32,
    likely_wrong: u32,
}

#[derive(Default)]
pub struct Figures {
    lists_mistakes: bool,
    ignored_rule: Option<&'static str>,
    suites: BTreeMap<String, Suite>,
}

impl Figures {
    pub fn listing_mistakes() -> Self {
        Self { lists_mistakes: true, ..Self::default() }
    }

    pub fn without_rule(name: &'static str) -> Self {
        Self { ignored_rule: Some(name), ..Self::default() }
    }

    pub fn add(&mut self, pages: &Pages, weights: Weights) {
        let vocabulary = Vocabulary::default();
        let matching = Matching::with_weights(&pages.old, &pages.new, &vocabulary, weights);
        let matching = self.ignored_rule.into_iter().fold(matching, Matching::without_rule);
        let suite = self.suites.entry(pages.suite.clone()).or_default();
        for target in &pages.targets {
            let Some(node) = target.node else {
                suite.sure.count(target.has_successor, None);
                continue;
            };
            let intent = Intent { action: target.action, ..Intent::default() };
            let question = Question { locator: target.locator.as_ref(), ..Question::new(&intent, Profile::Balanced) };
            let decision = matching.decide(node, &question);
            let healed_rightly = decision.outcome.as_ref().ok().map(|healed| target.right.contains(healed));
            suite.sure.count(target.has_successor, healed_rightly);
            let likely_rightly =
                decision.unproven.as_ref().map(|_| target.right.contains(&decision.candidates[0].node));
            suite.likely_right += u32::from(likely_rightly == Some(true));
            suite.likely_wrong += u32::from(likely_rightly == Some(false));
            let mistake = match (healed_rightly, likely_rightly) {
                (Some(true), _) => continue,
                (Some(false), _) => "wrong_heal",
                (_, Some(true)) => "only_likely",
                (_, Some(false)) => "wrong_likely",
                _ if target.has_successor => "missed",
                _ => continue,
            };
            if self.lists_mistakes {
                print_mistake(mistake, pages, target, node, &decision);
            }
        }
    }

    /// The right heals, the right likely answers, the wrong heals and the wrong likely answers of all suites.
    pub fn totals(&self) -> [u32; 4] {
        let counts = |suite: &Suite| [suite.sure.right, suite.likely_right, suite.sure.mistakes(), suite.likely_wrong];
        std::array::from_fn(|at| self.suites.values().map(|suite| counts(suite)[at]).sum())
    }

    pub fn print(&self) {
        let percent = |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.1}%", share * 100.0));
        println!(
            "| suite | healed | offered | precision | wrong | false heals | likely answers right |\n|---|---|---|---|---|---|---|"
        );
        for (name, &Suite { sure, likely_right, likely_wrong }) in &self.suites {
            let offered = percent(Outcomes { right: sure.right + likely_right, ..sure }.recall());
            let (recall, precision, likely) =
                (percent(sure.recall()), percent(sure.precision()), likely_right + likely_wrong);
            let (wrong, false_heals, gone) = (sure.wrong, sure.false_heals, sure.gone);
            println!(
                "| {name} | {recall} | {offered} | {precision} | {wrong} | {false_heals} of {gone} | {likely_right} of {likely} |"
            );
        }
    }
}

fn print_mistake(mistake: &str, pages: &Pages, target: &Target, node: NodeId, decision: &Decision) {
    let new = |id: NodeId| format!("{id} {}", Portrait::of(&pages.new, id));
    let right = target.right.first().map_or("nothing".into(), |&id| new(id));
    let (suite, source, file) = (&pages.suite, &pages.source, &pages.file);
    println!("{mistake} {suite} {source} {file}: {node} {} -> {right}", Portrait::of(&pages.old, node));
    if let Some(locator) = &target.locator {
        println!("  by {locator}");
    }
    if decision.outcome.is_ok() {
        decision.excuses.iter().for_each(|excuse| println!("  = {excuse}"));
    }
    if let Err(decline) = &decision.outcome {
        println!("  ! {}", decision.unproven.clone().unwrap_or_else(|| decline.to_string()));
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
