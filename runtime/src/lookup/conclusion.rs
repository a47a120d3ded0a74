//! Puts the end of an attempt in the run log, the cache and on standard error.

use std::fs;

use healing_locator_engine::{
    decision::{Decline, Reason},
    intent::Intent,
    locator::Locator,
    screen::NodeId,
};

use super::{Lookup, record::scope_node};
use crate::{
    cache::Entry,
    files::unique_name,
    log::{Attempt, CaptureFile, Evidence, Outcome, Record, Screenshot},
    page::{Capture, Finding},
    site::Method,
    tracker::Given,
};

/// How working out a heal ended. Nothing has been logged yet.
pub(super) enum Conclusion {
    /// The real locator works by now.
    RealIsBack,
    /// The miss stands, for a reason that needs no new attempt.
    Known(String),
    Cached(Box<Entry>, Finding),
    Worked(Box<Worked>),
}

/// A fresh attempt.
pub(super) struct Worked {
    pub verdict: Verdict,
    pub evidence: Evidence,
    pub intent: Intent,
    pub capture: Option<Capture>,
    /// The successor, or the members of a list.
    pub nodes: Vec<NodeId>,
    pub png: Option<Vec<u8>>,
    #[cfg(feature = "llm")]
    pub choices: super::fallback::Choices,
}

pub(super) enum Verdict {
    /// With the grounds that it is cached under.
    Heal(Finding, String),
    /// With the reason that it is not a heal.
    Suggest(Locator, String),
    Decline(Decline),
}

/// What the test gets.
pub(super) enum Resolution {
    Healed(Finding, Given),
    /// The original miss, with this explanation.
    Stands(String),
}

impl Conclusion {
    /// Whether it suggests a locator for the successor of a baseline.
    pub fn suggests_a_successor(&self) -> bool {
        let Self::Worked(worked) = self else { return false };
        matches!(worked.verdict, Verdict::Suggest(..)) && worked.evidence.old.is_some()
    }

    pub fn healed_to(&self) -> Option<&Locator> {
        match self {
            Self::Cached(_, finding) => Some(&finding.locator),
            Self::Worked(worked) => match &worked.verdict {
                Verdict::Heal(finding, _) => Some(&finding.locator),
                Verdict::Suggest(..) | Verdict::Decline(_) => None,
            },
            Self::RealIsBack | Self::Known(_) => None,
        }
    }
}

impl Lookup<'_> {
    pub(super) fn commit(&self, conclusion: Conclusion) -> Resolution {
        match conclusion {
            Conclusion::RealIsBack => Resolution::Stands("the element appeared just after the lookup".into()),
            Conclusion::Known(why) => {
                if self.site.method == Method::ForElement {
                    self.explain_failure(&why);
                }
                Resolution::Stands(why)
            }
            Conclusion::Cached(entry, finding) => {
                self.process.cache.lend(self.id(), &entry, &self.process.log.dir);
                self.healed(finding, self.site.intent(), true, entry.evidence)
            }
            Conclusion::Worked(worked) => self.commit_attempt(*worked),
        }
    }

    fn commit_attempt(&self, worked: Worked) -> Resolution {
        let Worked { verdict, mut evidence, intent, capture, nodes, png, .. } = worked;
        // An empty list is an ordinary result. It is worth an entry only with a suggestion.
        let unremarkable = self.id().list && !self.may_heal() && matches!(verdict, Verdict::Decline(_));
        if let Some(capture) = capture.as_ref().filter(|_| !unremarkable) {
            evidence.screenshot =
                png.and_then(|png| self.attach("png", &png)).map(|file| Screenshot { file, view: capture.view });
            if !nodes.is_empty() && !matches!(verdict, Verdict::Decline(_)) {
                let file = self.attach("screen", capture.screen.to_text().as_bytes());
                evidence.capture = file.map(|file| CaptureFile { file, nodes, scope: scope_node(capture.scope) });
            }
        }
        let best =
            evidence.candidates.first().map(|best| format!("{} (confidence {:.2})", best.element, best.confidence));
        let (outcome, why) = match verdict {
            Verdict::Heal(finding, grounds) => {
                if !self.id().list {
                    let entry = Entry::new(grounds, finding.locator.clone(), finding.identity, evidence.clone());
                    self.process.cache.insert(self.id(), &entry, &self.process.log.dir);
                }
                return self.healed(finding, intent, false, evidence);
            }
            Verdict::Suggest(locator, why) => {
                if evidence.old.is_none() {
                    self.note_miss();
                }
                let message = format!("suggests {locator} for {}, but did not heal: {why}", best.unwrap_or_default());
                (Outcome::Suggested { locator, why }, message)
            }
            Verdict::Decline(decline) => {
                let heal = self.heal_to_check(&self.test.state());
                if let Some(heal) = heal.filter(|_| decline.reason == Reason::OtherScreen) {
                    self.contradict(&heal);
                }
                self.note_miss();
                let best = best.map(|best| format!(". Best candidate: {best}")).unwrap_or_default();
                let message = format!("declined: {decline}{best}");
                (Outcome::Declined(decline), message)
            }
        };
        let repeated = {
            let mut state = self.test.state();
            state.unchecked_heal = None;
            state.ledger.tallies[self.turn.key].last_decline.replace(why.clone()).is_some_and(|last| last == why)
        };
        if !unremarkable && !repeated {
            // A time-out and an empty list cannot carry a message.
            if matches!(self.site.method, Method::ForElement | Method::FindAll) {
                self.announce(&format!("{}: {why}", self.id().locator));
            } else {
                self.explain_failure(&why);
            }
            self.log_attempt(outcome, intent, false, evidence);
        }
        Resolution::Stands(why)
    }

    fn healed(&self, finding: Finding, intent: Intent, cached: bool, evidence: Evidence) -> Resolution {
        let confidence = evidence.candidates.first().map_or(0.0, |best| best.confidence);
        self.announce(&format!("healed {} -> {} (confidence {confidence:.2})", self.id().locator, finding.locator));
        let attempt = self.log_attempt(Outcome::Healed { locator: finding.locator.clone() }, intent, cached, evidence);
        Resolution::Healed(finding, Given { attempt, lookup: self.id().clone() })
    }

    fn announce(&self, what: &str) {
        self.process.log.say(&self.in_place(what));
    }

    /// The runner shows this only if the test fails, where it reads better than the error's `Debug` form.
    fn explain_failure(&self, why: &str) {
        eprintln!("healing-locator: {}", self.in_place(&format!("{}: {why}", self.id().locator)));
    }

    fn in_place(&self, what: &str) -> String {
        let position = self.site.position();
        format!("{}:{}: in {}, {what}", position.file, position.line, self.test.id.name)
    }

    fn log_attempt(&self, outcome: Outcome, intent: Intent, cached: bool, evidence: Evidence) -> u32 {
        let id = self.process.next_attempt();
        self.process.log.write(&Record::Attempt(Box::new(Attempt {
            id,
            test: self.test.id.name.clone(),
            site: self.site.info(&self.process.config.blanker),
            lookup: self.id().clone(),
            intent,
            profile: self.profile(),
            outcome,
            cached,
            evidence,
        })));
        id
    }

    /// Saves a file in the run's folder and returns its name. The attempt stands without it.
    fn attach(&self, extension: &str, contents: &[u8]) -> Option<String> {
        let name = format!("{}.{extension}", unique_name());
        fs::write(self.process.log.dir.join(&name), contents).ok().map(|()| name)
    }
}
