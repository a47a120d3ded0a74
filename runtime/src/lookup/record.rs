//! What follows a lookup that worked: its baseline, and the check on the heal before it.

use std::slice;

use healing_locator_engine::{
    decision::{Reason, Scope, Terms},
    digest,
    intent::Intent,
    matching::Matching,
    portrait::Portrait,
};

use super::{Hit, Lookup};
use crate::{
    config::Recording,
    log::Record,
    page::{Capture, Mark, PageError, Searched, capture_in},
    site::Site,
    store::{Baseline, LookupId, Occurrence},
    tracker::Given,
};

/// Longer lists get no baseline.
const LONGEST_LIST: usize = 2000;

/// What the values of a built or passed-in locator have in common, and `None` for a fixed one.
pub(super) fn family(site: &Site, lookup: &LookupId) -> Option<String> {
    let varies = |word: &str| {
        word.bytes().any(|byte| byte.is_ascii_digit())
            || (word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let masked = |value: &str| {
        value.split(|c: char| !c.is_alphanumeric()).filter(|word| !varies(word)).collect::<Vec<_>>().join(" ")
    };
    let within = lookup.within.as_ref().map_or("", |within| &within.value);
    if site.literal.is_some() && !within.split(|c: char| !c.is_alphanumeric()).any(varies) {
        return None;
    }
    let own = site.template.map_or_else(|| masked(&lookup.locator.value), Into::into);
    Some(digest(&format!("{own}\n{}", masked(within)))[..6].to_owned())
}

impl Lookup {
    pub(super) async fn look_before_acting(&self) -> Option<Result<Capture, PageError>> {
        let needed = self.wants_baseline() || self.heal_to_check().is_some();
        if needed { Some(Box::pin(self.capture(Mark::First(&self.request.locator))).await) } else { None }
    }

    pub(super) async fn found(&self, hit: &Hit, seen_before: Option<Result<Capture, PageError>>) {
        let ids = self.ids_of(hit);
        let first = ids.first().cloned();
        self.note_success(ids);
        let recorded = self.turn.stored.as_ref().and_then(|stored| stored.found.as_ref());
        self.process.cache.evict_for_screen(self.id(), recorded.map(|recorded| recorded.screen.as_str()));

        let (wanted, heal) = (self.wants_baseline(), self.heal_to_check());
        let (is_new, missed_first) = {
            let mut state = self.test.state();
            state.unchecked_heal = None;
            (state.ledger.hit(&self.turn, first), state.pending_miss.take().is_some())
        };
        if is_new && (wanted || heal.is_some()) {
            Box::pin(self.look(hit, seen_before, wanted.then_some(missed_first), heal)).await;
        }
    }

    /// Captures the screen, to record it (`record` says whether the lookup missed first) and to check `heal`.
    async fn look(
        &self,
        hit: &Hit,
        seen_before: Option<Result<Capture, PageError>>,
        record: Option<bool>,
        heal: Option<Given>,
    ) {
        let capture = match (seen_before, hit) {
            (Some(capture), _) => capture,
            (None, Hit::One(element)) => self.capture(Mark::Elements(slice::from_ref(element))).await,
            (None, Hit::All(elements)) if elements.len() > LONGEST_LIST => Err(PageError::Unrendered),
            (None, Hit::All(elements)) => self.capture(Mark::Elements(elements)).await,
            (None, _) => self.capture(Mark::First(&self.request.locator)).await,
        };
        if let (Ok(capture), Some(heal)) = (&capture, heal) {
            self.check_landing(capture, &heal).await;
        }
        let Some(missed_first) = record else { return };
        let missed_before =
            self.process.recording() == Recording::New && self.turn.stored.as_ref().is_some_and(|stored| stored.missed);
        let occurrence = Occurrence { missed: missed_first || missed_before, ..self.turn.blank.clone() };
        match capture {
            // The element came or went between the capture and the lookup. The next run records it.
            Ok(capture) if capture.marked.is_empty() => {}
            Ok(capture) => self.record(occurrence, capture),
            Err(PageError::Unrendered) => self.record_uncaptured(occurrence),
            Err(error) if error.is_passing() => {}
            Err(error) => {
                self.process.log.warn(format!("no baseline was recorded: {error}"));
                self.test.state().uncapturable.insert(self.id().clone());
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
    pub(super) fn note_miss(&self) -> Option<Occurrence> {
        let mut state = self.test.state();
        let wanted =
            self.turn.stored.is_none() && !self.site.retry && state.ledger.wants(&self.turn, self.process.recording());
        wanted.then(|| state.pending_miss.insert(Occurrence { missed: true, ..self.turn.blank.clone() }).clone())
    }

    pub(super) async fn capture(&self, mark: Mark<'_>) -> Result<Capture, PageError> {
        capture_in(&self.client(), &self.process.config, &self.searched, mark).await
    }

    fn wants_baseline(&self) -> bool {
        let state = self.test.state();
        state.ledger.wants(&self.turn, self.process.recording()) && !state.uncapturable.contains(self.id())
    }

    /// The heal just before this lookup, if this lookup's baseline can show where that heal led.
    pub(super) fn heal_to_check(&self) -> Option<Given> {
        let state = self.test.state();
        let heal = state.unchecked_heal.as_ref()?;
        let stored = self.turn.stored.as_ref()?;
        let inside_it = matches!(&self.searched, Searched::Element(id) if state.healed.contains_key(id));
        (stored.found.is_some() && stored.after == self.turn.blank.after && !inside_it).then(|| heal.clone())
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
