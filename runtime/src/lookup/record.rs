//! What follows a lookup that worked: its baseline, and the check on the heal before it.

use std::slice;

use healing_locator_engine::{
    decision::{Reason, Scope, Terms},
    intent::Intent,
    matching::Matching,
    portrait::Portrait,
};

use super::{Hit, Lookup, success::Errand};
use crate::{
    config::Recording,
    log::Record,
    page::{Capture, Mark, PageError, capture_in},
    store::{Baseline, Occurrence},
    tracker::{Given, State},
};

/// Longer lists get no baseline.
const LONGEST_LIST: usize = 2000;

/// The screen as it was before a lookup that acts, where that is needed.
pub(super) type SeenBefore = Option<Box<Result<Capture, PageError>>>;

impl Lookup<'_> {
    pub(super) async fn look_before_acting(&self) -> SeenBefore {
        Some(Box::new(self.capture(Mark::First(&self.request.locator)).await))
    }

    pub(super) async fn look(&self, hit: &Hit, seen_before: SeenBefore, errand: Errand) {
        let Errand { record, missed_first, heal } = errand;
        let capture = match (seen_before, hit) {
            (Some(capture), _) => *capture,
            (None, Hit::One(element)) => self.capture(Mark::Elements(slice::from_ref(element))).await,
            (None, Hit::All(elements)) if elements.len() > LONGEST_LIST => Err(PageError::Unrendered),
            (None, Hit::All(elements)) => self.capture(Mark::Elements(elements)).await,
            (None, _) => self.capture(Mark::First(&self.request.locator)).await,
        };
        if let (Ok(capture), Some(heal)) = (&capture, heal) {
            self.check_landing(capture, &heal).await;
        }
        if !record {
            return;
        }
        let missed_before = self.process.recording() == Recording::New && self.turn.checks_absence();
        let occurrence = Occurrence { missed: missed_first || missed_before, ..self.turn.blank() };
        match capture {
            // The element came or went between the capture and the lookup. The next run records it.
            Ok(capture) if capture.marked.is_empty() => {}
            Ok(capture) => self.record(occurrence, capture),
            Err(PageError::Unrendered) => self.record_uncaptured(occurrence),
            Err(error) if error.is_passing() => {}
            Err(error) => {
                self.process.log.warn(format!("no baseline was recorded: {error}"));
                self.test.state().ledger.tallies[self.turn.key].uncapturable = true;
                if matches!(error, PageError::Limit(_)) {
                    self.record_uncaptured(occurrence);
                }
            }
        }
    }

    fn record(&self, occurrence: Occurrence, capture: Capture) {
        let Some(nodes) = capture.marked.into_iter().collect() else { return self.record_uncaptured(occurrence) };
        let baseline = Baseline { screen: capture.screen, nodes, scope: scope_node(capture.scope) };
        if self.process.recording() == Recording::All {
            self.warn_of_another_control(&baseline);
        }
        self.test.record(self.process, occurrence, Some(&baseline));
    }

    fn record_uncaptured(&self, occurrence: Occurrence) {
        self.test.record(self.process, Occurrence { uncaptured: true, ..occurrence }, None);
    }

    /// Keeps a miss at a place that has no record, for when the test goes on without the element.
    pub(super) fn note_miss(&self) {
        if self.wants_miss() {
            self.test.keep_miss(self.process, &self.turn);
        }
    }

    pub(super) fn wants_miss(&self) -> bool {
        (self.turn.stored.is_none() || self.turn.may_check_absence())
            && !self.site.retry
            && self.test.state().ledger.wants(&self.turn, self.process.recording())
    }

    pub(super) async fn capture(&self, mark: Mark<'_>) -> Result<Capture, PageError> {
        capture_in(&self.client(), &self.process.config, &self.searched, mark).await
    }

    /// The heal just before this lookup, if this lookup's baseline can show where that heal led.
    pub(super) fn heal_to_check(&self, state: &State) -> Option<Given> {
        let heal = state.unchecked_heal.as_ref()?;
        let stored = self.turn.stored.as_ref()?;
        let inside_it = self.searched.id().is_some_and(|id| state.healed.contains_key(id));
        (stored.found.is_some() && stored.after == self.turn.after() && !inside_it).then(|| heal.clone())
    }

    fn stored_baseline(&self) -> Option<Baseline> {
        self.process.store.baseline(self.turn.stored.as_ref()?.found.as_ref()?).ok()
    }

    async fn check_landing(&self, capture: &Capture, heal: &Given) {
        let Some(baseline) = self.stored_baseline() else { return };
        let is_showing = |capture: &Capture| {
            Matching::new(&baseline.screen, &capture.screen, self.process.vocabulary()).same_screen()
        };
        if is_showing(capture) {
            return;
        }
        // A lookup can find its element while the page is still on its way to the next screen.
        if !self.site.method.acts() {
            self.settle(std::time::Instant::now() + self.process.config.settle, false).await;
            if self.capture(Mark::Elements(&[])).await.map_or(true, |later| is_showing(&later)) {
                return;
            }
        }
        self.contradict(heal);
    }

    pub(super) fn contradict(&self, heal: &Given) {
        let position = self.site.position();
        let detail = format!(
            "the next lookup, at {}:{}, landed on another screen than it used to",
            position.file, position.line
        );
        self.process.log.say(&format!("the heal of {} is contradicted: {detail}", heal.lookup.locator));
        self.process.log.write(&Record::Strayed { attempt: heal.attempt, detail });
        self.process.cache.evict(&heal.lookup);
    }

    fn warn_of_another_control(&self, new: &Baseline) {
        let Some(old) = self.stored_baseline().filter(|_| !self.id().list) else { return };
        let (was, is) = (old.nodes[0], new.nodes[0]);
        let terms = Terms { scope: Scope::Document, intent: &Intent::default(), profile: self.profile() };
        let matching = Matching::new(&old.screen, &new.screen, self.process.vocabulary());
        let refused = matching
            .decide(was, &terms)
            .outcome
            .is_err_and(|decline| matches!(decline.reason, Reason::MeaningChanged | Reason::OtherScreen));
        let (before, now) = (Portrait::of(&old.screen, was), Portrait::of(&new.screen, is));
        let alike = (&before.tag, &before.name, &before.row) == (&now.tag, &now.name, &now.row);
        if refused || (matching.successor(was) != Some(is) && !alike) {
            let position = self.site.position();
            self.process.log.warn(format!(
                "{} at {}:{} still works, but now finds a different control: {now}, not {before}. \
                 Check the locator before you commit the new baseline",
                self.id().locator,
                position.file,
                position.line
            ));
        }
    }
}

pub(super) fn scope_node(scope: Scope) -> Option<usize> {
    match scope {
        Scope::Document => None,
        Scope::Element(id) | Scope::Shadow(id) => Some(id),
    }
}
