//! The one value that travels from a miss to its end.

use healing_locator_engine::{
    decision::{Candidate, Decline},
    intent::Intent,
    locator::Locator,
    screen::NodeId,
};
use tokio::task::JoinHandle;

use super::{Lookup, baselines::Precedent};
use crate::{
    cache::Entry,
    log::Evidence,
    page::{Capture, Claim, Finding, Picture},
    store::Baseline,
};

/// One try at healing one miss. Each field names the step that fills it.
pub(super) struct Attempt {
    pub standing: Standing,
    /// `may_heal`: its function polls, and has not yet done so for long enough. Only a cached heal may end that.
    pub too_early: bool,
    /// `waiting`: the real locator was not given its full time.
    pub cut_short: bool,
    /// `baselines`: what it may heal from, the closest first.
    pub sources: Vec<Precedent>,
    /// `cache`: the lookup's earlier heals.
    pub remembered: Vec<Entry>,
    /// `cache`: the one that this heal turned out to repeat.
    pub cached: Option<Entry>,
    /// `cache`: a digest of the choice that proof leaves to models.
    pub choice: Option<String>,
    /// `capture`: it took no screenshot, since the cache may have one, or the miss may be an ordinary result.
    pub owes_screenshot: bool,
    /// `capture`: the screen that is showing.
    pub capture: Option<Capture>,
    /// `capture`: the screenshot, which the browser draws while we match.
    pub drawing: Option<JoinHandle<Option<Picture>>>,
    /// `prove`: the baseline that it judged by.
    pub basis: Option<(Precedent, Baseline)>,
    /// `prove`: the site's intent, as far as the baseline bears it out.
    pub intent: Intent,
    /// `prove`: best first, and in the order of those in `evidence`.
    pub candidates: Vec<Candidate>,
    /// `prove`: the successor, or the members of a list.
    pub nodes: Vec<NodeId>,
    /// `repair`: the locators to check, for the successor or else for each candidate.
    pub proposals: Vec<Claim>,
    /// `check`: for each proposal, the locator that held on the live page.
    pub findings: Vec<Option<Finding>>,
    /// `check`: the finished screenshot.
    pub picture: Option<Picture>,
    /// `review`: it heals with a typed locator that is tied to no element yet.
    pub on_trial: bool,
    /// `check`, `model` and `report`: what the log gets.
    pub evidence: Evidence,
}

/// How far an attempt has come.
pub(super) enum Standing {
    /// Nothing is decided. If it ends so, the miss stands without a word.
    Open,
    /// The real locator works by now.
    RealIsBack,
    /// Its `nodes` are the successor, for which no locator has been checked yet.
    Proven,
    Heal(Finding),
    /// With the reason that it is not a heal.
    Suggest(Locator, String),
    Decline(Decline),
}

impl Attempt {
    pub fn new(lookup: &Lookup<'_>, sources: Vec<Precedent>) -> Self {
        Self {
            standing: Standing::Open,
            too_early: false,
            cut_short: false,
            sources,
            remembered: Vec::new(),
            cached: None,
            choice: None,
            owes_screenshot: false,
            capture: None,
            drawing: None,
            basis: None,
            intent: lookup.site.intent(),
            candidates: Vec::new(),
            nodes: Vec::new(),
            proposals: Vec::new(),
            findings: Vec::new(),
            picture: None,
            on_trial: false,
            evidence: Evidence::default(),
        }
    }

    /// Forgets what was worked out from the last capture.
    pub fn start_again(&mut self, lookup: &Lookup<'_>) {
        let remembered = std::mem::take(&mut self.remembered);
        *self = Self { too_early: self.too_early, remembered, ..Self::new(lookup, std::mem::take(&mut self.sources)) };
    }

    pub fn is_open(&self) -> bool {
        matches!(self.standing, Standing::Open)
    }

    pub fn healed_to(&self) -> Option<&Locator> {
        if let Standing::Heal(finding) = &self.standing { Some(&finding.locator) } else { None }
    }

    pub fn decline(&self) -> Option<&Decline> {
        if let Standing::Decline(decline) = &self.standing { Some(decline) } else { None }
    }

    /// Heals to the candidate at `index`, which becomes the first, if a locator for it held on the live page.
    pub fn choose(&mut self, index: usize) {
        let (Some(Some(finding)), Some(candidate)) = (self.findings.get(index), self.candidates.get(index)) else {
            return;
        };
        (self.standing, self.nodes) = (Standing::Heal(finding.clone()), vec![candidate.node]);
        self.candidates[..=index].rotate_right(1);
        self.findings[..=index].rotate_right(1);
        self.evidence.candidates[..=index].rotate_right(1);
    }
}
