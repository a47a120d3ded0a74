//! Works out a heal: capture, judge, write a locator, and check it on the live page.

use std::time::Instant;

use healing_locator_engine::{
    decision::{Candidate, Decline, Profile, Reason},
    locator::{self, Fragility, Locator, State},
    portrait::Portrait,
};

use super::{
    Lookup,
    baselines::Source,
    conclusion::{Conclusion, Verdict, Worked},
    judge::Judgement,
};
use crate::{
    log::{Contender, Evidence},
    page::{Capture, Claim, Finding, Inspection, Mark, PageError, inspect, screenshot},
};

impl Lookup<'_> {
    /// `None` where there is nothing to say: an empty list that never had members.
    pub(super) async fn work_out_heal(&self) -> Option<Conclusion> {
        let sources = self.sources();
        if self.id().list && sources.is_empty() {
            self.note_miss();
            return None;
        }
        if let Some(conclusion) = self.cached_heal(&sources).await {
            return Some(conclusion);
        }
        let conclusion = self.match_screens(&sources).await;
        #[cfg(feature = "llm")]
        let conclusion = self.ask_models(conclusion, &sources).await;
        if cfg!(not(feature = "llm")) && !self.process.config.llm.is_empty() {
            self.process.log.warn(crate::model::FEATURE_MISSING);
        }
        Some(conclusion)
    }

    /// The page is watched for as long as this takes, so a still page waits for nothing. If it
    /// changed meanwhile, it gets time to settle and the work starts again.
    pub(super) async fn match_screens(&self, sources: &[Source]) -> Conclusion {
        let mut deadline = None;
        loop {
            let may_wait =
                deadline.is_none_or(|deadline| Instant::now() < deadline) && self.settle_deadline() > Instant::now();
            match self.try_once(sources, may_wait).await {
                Ok(Some(conclusion)) => return conclusion,
                Ok(None) => {}
                Err(error) if may_wait && deadline.is_none() && error.is_passing() => {}
                Err(error) => return self.unreadable(&error),
            }
            if self.settle(*deadline.get_or_insert_with(|| self.settle_deadline()), true).await {
                return Conclusion::RealIsBack;
            }
        }
    }

    /// `None` where the page is still changing and `may_wait` allows another try.
    async fn try_once(&self, sources: &[Source], may_wait: bool) -> Result<Option<Conclusion>, PageError> {
        let capture = self.capture(Mark::Elements(&[])).await?;
        if capture.pulse.busy && may_wait {
            return Ok(None);
        }
        let (png, (judgement, proposals)) = self
            .screenshot_during(capture.in_front, || {
                let judgement = self.judge(sources, &capture);
                let proposals = self.propose(&judgement, &capture);
                (judgement, proposals)
            })
            .await;
        let claim = |(nodes, locators): (Vec<usize>, Vec<Locator>)| Claim::to_nodes(locators, &capture.screen, &nodes);
        let claims: Vec<_> = proposals.into_iter().map(claim).collect();
        let action = judgement.intent.action;
        let inspection = inspect(&self.client(), &self.searched, &self.request.locator, &claims, action).await?;
        // WebDriver reads link text a little differently from a script, so it has the last word.
        if inspection.real && self.real_works().await {
            return Ok(Some(Conclusion::RealIsBack));
        }
        if inspection.pulse != capture.pulse && may_wait {
            return Ok(None);
        }
        Ok(Some(Conclusion::Worked(Box::new(self.conclude(judgement, capture, inspection, png)))))
    }

    /// The browser draws while we match.
    async fn screenshot_during<T>(&self, in_front: bool, work: impl FnOnce() -> T) -> (Option<Vec<u8>>, T) {
        let repeated = self.test.state().ledger.tallies[self.turn.key].last_decline.is_some();
        if !self.process.config.screenshots || repeated {
            return (None, work());
        }
        let client = self.client().into_owned();
        let png = tokio::spawn(async move { screenshot(&client, in_front).await });
        // The request passes through several tasks, which may all share this thread.
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        let result = work();
        (png.await.ok().flatten(), result)
    }

    async fn real_works(&self) -> bool {
        if self.site.method.acts() {
            return true;
        }
        !super::is_miss(&self.request.issue(self.site.method, &self.request.locator).await)
    }

    /// Locators for the successor or, after a decline in doubt, for each candidate in turn.
    fn propose(&self, judgement: &Judgement, capture: &Capture) -> Vec<(Vec<usize>, Vec<Locator>)> {
        let (screen, kind) = (&capture.screen, self.id().locator.kind);
        let state = State::of(&self.id().locator);
        let for_one = |node| (vec![node], state.require_of(locator::propose(screen, node, capture.scope, kind)));
        let for_choice = |candidate: &Candidate| {
            if candidate.barred || candidate.owner.is_some() {
                (Vec::new(), Vec::new())
            } else {
                for_one(candidate.node)
            }
        };
        match &judgement.outcome {
            Ok(nodes) if self.id().list => {
                vec![(nodes.clone(), state.require_of(locator::propose_list(screen, nodes, capture.scope, kind)))]
            }
            Ok(nodes) => nodes.iter().copied().map(for_one).collect(),
            Err(decline) if decline.reason.is_doubt() => judgement.candidates.iter().map(for_choice).collect(),
            Err(_) => Vec::new(),
        }
    }

    fn conclude(&self, judgement: Judgement, capture: Capture, inspection: Inspection, png: Option<Vec<u8>>) -> Worked {
        let Judgement { outcome, candidates, basis, intent } = judgement;
        // On a page that moved since the capture, a position may lead to another element by now.
        let moved = inspection.pulse != capture.pulse;
        let trusted = |found: &Finding| !moved || locator::fragility(&found.locator) != Some(Fragility::Position);
        let findings: Vec<_> = inspection.findings.into_iter().map(|finding| finding.filter(trusted)).collect();

        let grounds = self.grounds(basis.as_ref().map(|(source, _)| source));
        #[cfg(feature = "llm")]
        let choices = super::fallback::Choices::new(&candidates, &findings, &grounds);

        let old = |node| basis.as_ref().map(|(_, baseline)| Portrait::of(&baseline.screen, node));
        let contender = |(index, candidate): (usize, Candidate)| Contender {
            element: Portrait::of(&capture.screen, candidate.node),
            confidence: candidate.confidence,
            signals: candidate.signals,
            node: Some(candidate.node),
            taken_by: candidate.owner.and_then(old).map(|owner| owner.to_string()),
            locator: findings
                .get(index)
                .cloned()
                .flatten()
                .filter(|found| found.obstacle.is_none())
                .map(|found| found.locator),
        };
        let mut evidence = Evidence {
            old: basis.as_ref().and_then(|(_, baseline)| old(baseline.nodes[0])),
            candidates: candidates.into_iter().enumerate().map(contender).collect(),
            baseline_screen: basis.as_ref().map(|(source, _)| source.recorded.screen.clone()),
            ..Evidence::default()
        };
        let nodes = outcome.clone().unwrap_or_default();
        let checked = outcome.and_then(|_| self.validate(findings.into_iter().next().flatten(), &evidence));
        for contender in &mut evidence.candidates {
            contender.locator.take_if(|locator| self.rejection(locator, &contender.element).is_some());
        }
        let verdict = match checked {
            Ok(finding) => match self.why_only_suggested(basis.is_some()) {
                Some(why) => Verdict::Suggest(finding.locator, why),
                None => Verdict::Heal(finding, grounds),
            },
            Err(decline) => Verdict::Decline(decline),
        };
        Worked {
            verdict,
            evidence,
            intent,
            capture: Some(capture),
            nodes,
            png,
            #[cfg(feature = "llm")]
            choices,
        }
    }

    fn validate(&self, finding: Option<Finding>, evidence: &Evidence) -> Result<Finding, Decline> {
        let element = evidence.candidates.first().map(|best| best.element.clone()).unwrap_or_default();
        let finding = finding.ok_or_else(|| match State::of(&self.id().locator) {
            State::Any => Decline::new(
                Reason::Ambiguous,
                format!("no locator finds just its successor {element} on the live page"),
            ),
            State::Css(state) => Decline::new(
                Reason::MeaningChanged,
                format!("its successor {element} is not in the state {state:?} that the locator asks for"),
            ),
            State::Inseparable => Decline::new(
                Reason::MeaningChanged,
                format!(
                    "its successor is {element}, but a new locator could not keep the state that this one asks for"
                ),
            ),
        })?;
        if let Some(obstacle) = &finding.obstacle {
            return Err(Decline::new(Reason::NotActionable, format!("its successor is {element}, but {obstacle}")));
        }
        self.rejection(&finding.locator, &element).map_or(Ok(finding), Err)
    }

    /// A review that cannot be read may be a rejection, so it counts as one.
    pub(super) fn rejection(&self, locator: &Locator, element: &Portrait) -> Option<Decline> {
        let detail = self.process.reviews().iter().find_map(|review| match review {
            Ok(review) if review.rejects(self.id(), locator, element) => Some(format!("it must not heal to {element}")),
            Ok(_) => None,
            Err(error) => Some(format!("a decision that may concern it cannot be read: {error}")),
        });
        detail.map(|detail| Decline::new(Reason::Rejected, detail))
    }

    fn why_only_suggested(&self, has_baseline: bool) -> Option<String> {
        if !has_baseline && self.profile() != Profile::Aggressive {
            Some(format!("there is no baseline: {}", self.why_no_baseline()))
        } else {
            self.why_it_may_not_heal().map(Into::into)
        }
    }

    fn unreadable(&self, error: &PageError) -> Conclusion {
        let verdict = Verdict::Decline(Decline::new(Reason::Limit, error.to_string()));
        let (evidence, intent) = (Evidence::default(), self.site.intent());
        Conclusion::Worked(Box::new(Worked {
            verdict,
            evidence,
            intent,
            capture: None,
            nodes: Vec::new(),
            png: None,
            #[cfg(feature = "llm")]
            choices: Default::default(),
        }))
    }
}
