//! The way of a lookup: return what works, record it once, and heal only a miss.

mod baselines;
mod cached;
mod conclusion;
#[cfg(feature = "llm")]
mod fallback;
mod heal;
mod judge;
mod record;
mod request;
mod settle;

use std::{borrow::Cow, pin::Pin, sync::Arc, time::Instant};

use fantoccini::{Client, error::CmdError};
use healing_locator_engine::decision::Profile;

use crate::{
    config::Mode,
    log::Record,
    page::{Finding, Searched},
    process::Process,
    site::{Method, Package, Site},
    store::LookupId,
    tracker::{Given, Test, Turn},
};
use conclusion::{Conclusion, Resolution};
pub(crate) use request::borrowed;
pub use request::{Hit, Receiver, Request};
use request::{form_id, is_miss};

/// The call as the test made it.
type Original<'a> = Pin<&'a mut (dyn Future<Output = Result<Hit, CmdError>> + Send + 'a)>;

/// One call of a lookup.
struct Lookup {
    process: &'static Process,
    test: Arc<Test>,
    site: &'static Site,
    request: Request,
    searched: Searched,
    turn: Turn,
    called: Instant,
}

pub(crate) async fn run(site: &'static Site, request: Request, mut original: Original<'_>) -> Result<Hit, CmdError> {
    let Some(lookup) = Lookup::begin(site, request) else { return original.await };
    if !site.heals || lookup.process.config.mode == Mode::Off {
        return lookup.pass_through(original.await);
    }
    // Submitting or selecting may leave the screen, so it is looked at first.
    let seen_before = if site.method.acts() { lookup.look_before_acting().await } else { None };
    let mut result = if site.method == Method::ForElement {
        tokio::select! {
            biased;
            result = &mut original => result,
            conclusion = Box::pin(lookup.await_cached_heal()) => return lookup.resolve(conclusion, Err(CmdError::WaitTimeout)).await,
        }
    } else {
        original.await
    };
    if is_miss(&result) {
        match Box::pin(lookup.missed()).await {
            Some(Conclusion::RealIsBack) => {
                let again = lookup.request.issue(site.method, &lookup.request.locator).await;
                if is_miss(&again) {
                    return result;
                }
                result = again;
            }
            Some(conclusion) => return Box::pin(lookup.resolve(conclusion, result)).await,
            None => return result,
        }
    }
    if let Ok(hit) = &result {
        lookup.found(hit, seen_before).await;
    }
    result
}

/// Notes that the test acted on an element, which matters where that element was healed.
pub(crate) fn acted(package: Package, receiver: &Receiver, succeeded: bool) {
    let Receiver::Element(element) = receiver else { return };
    let process = Process::get(package);
    let test = Test::current(process, || element.clone().client());
    let given = test.state().healed.get(&*element.element_id()).cloned();
    if let Some(given) = given {
        log_action(process, &given, succeeded);
    }
}

fn log_action(process: &Process, given: &Given, succeeded: bool) {
    process.log.write(&Record::Acted { attempt: given.attempt, succeeded });
    if !succeeded {
        process.cache.evict(&given.lookup);
    }
}

impl Lookup {
    fn begin(site: &'static Site, request: Request) -> Option<Self> {
        let process = Process::get(site.package);
        let Some(searched) = request.receiver().searched() else {
            process
                .log
                .warn("lookups in forms and shadow roots do not heal with this fantoccini. Upgrade healing-locator");
            return None;
        };
        let test = Test::current(process, || request.receiver().client().into_owned());
        if matches!(request.receiver(), Receiver::Client(_)) || test.state().browser.is_empty() {
            test.uses(&request.receiver().client());
        }
        let state = test.state();
        let within = match &searched {
            Searched::Document => None,
            Searched::Element(id) | Searched::Shadow(id) => state.origins.get(id).map(|origin| (**origin).clone()),
        };
        let locator = process.config.blanker.locator(&request.locator);
        let id = LookupId { function: site.path(), locator, within, list: site.method == Method::FindAll };
        let moved_on = state.pending_miss.as_ref().is_some_and(|pending| pending.lookup != id);
        let mut turn = state.ledger.turn(id, &state.browser);
        if state.ledger.is_open(&turn, process.recording()) {
            turn.blank.family = record::family(site, &turn.blank.lookup);
        }
        drop(state);
        if moved_on {
            test.went_on(process);
        }
        Some(Self { process, test, site, request, searched, turn, called: Instant::now() })
    }

    fn id(&self) -> &LookupId {
        &self.turn.blank.lookup
    }

    fn client(&self) -> Cow<'_, Client> {
        self.request.receiver().client()
    }

    fn profile(&self) -> Profile {
        self.site.profile.unwrap_or(self.process.config.profile)
    }

    /// Whether a heal would be used, and not merely reported.
    fn may_heal(&self) -> bool {
        self.why_it_may_not_heal().is_none()
    }

    fn why_it_may_not_heal(&self) -> Option<&'static str> {
        if self.process.config.mode != Mode::Heal {
            Some("the mode is `suggest`")
        } else if self.id().list && !self.site.lists && !self.process.config.lists {
            Some("an empty list heals only where `lists` is set")
        } else if self.id().locator != self.request.locator {
            Some("part of the locator is blanked as a secret, so its baseline may be that of another value")
        } else {
            None
        }
    }

    fn pass_through(&self, result: Result<Hit, CmdError>) -> Result<Hit, CmdError> {
        match (&result, &self.process.mistake) {
            (Ok(hit), _) if !is_miss(&result) => self.note_success(self.ids_of(hit)),
            (Err(_), Some(mistake)) if self.site.heals => {
                return self.explain(result, &format!("healing is off: {mistake}"));
            }
            _ => {}
        }
        result
    }

    /// Logs that the real locator works, and remembers it as the origin of what it gave.
    fn note_success(&self, ids: Vec<String>) {
        self.note_origin(ids);
        let site = std::ptr::from_ref(self.site).addr();
        let first = {
            let mut state = self.test.state();
            let logged = state.logged.entry(site).or_default();
            !logged.contains(self.id()) && logged.insert(self.id().clone())
        };
        if first {
            let (test, site, lookup) = (self.test.id.name.clone(), self.site.position(), self.id().clone());
            self.process.log.write(&Record::Found { test, site, lookup });
        }
    }

    fn note_origin(&self, ids: Vec<String>) {
        let origin = Arc::new(self.id().locator.clone());
        let mut state = self.test.state();
        for id in ids {
            state.origins.insert(id, origin.clone());
        }
    }

    /// The WebDriver ids of what the lookup found.
    fn ids_of(&self, hit: &Hit) -> Vec<String> {
        match hit {
            Hit::One(element) => vec![element.element_id().into()],
            Hit::All(elements) => elements.iter().map(|element| element.element_id().into()).collect(),
            Hit::Form(form) if self.site.method == Method::Form => form_id(form).into_iter().collect(),
            Hit::Form(_) | Hit::Done(()) => Vec::new(),
        }
    }

    /// Works out what to do about a miss. `None` lets it stand without a word.
    async fn missed(&self) -> Option<Conclusion> {
        let (missing_for, being_recorded) = {
            let mut state = self.test.state();
            (state.ledger.miss(self.id(), self.called), state.ledger.is_being_recorded(self.id()))
        };
        if self.site.retry {
            if missing_for < self.process.config.retry {
                return self
                    .cached_heal(&self.sources())
                    .await
                    .filter(|found| !matches!(found, Conclusion::RealIsBack));
            }
        } else if being_recorded || self.turn.stored.as_ref().is_some_and(|stored| stored.missed) {
            // It worked a moment ago, so this miss is part of the test whatever comes next.
            if let Some(miss) = self.note_miss() {
                self.test.record(self.process, miss, None);
            }
            return Some(Conclusion::Known(baselines::MISSED_WHEN_RECORDED.into()));
        }
        let conclusion = self.work_out_heal().await;
        conclusion.filter(|conclusion| self.may_heal() || !matches!(conclusion, Conclusion::RealIsBack))
    }

    /// Logs the conclusion, and gives the test its healed result or its original `miss`.
    async fn resolve(&self, conclusion: Conclusion, miss: Result<Hit, CmdError>) -> Result<Hit, CmdError> {
        match self.commit(conclusion) {
            Resolution::Healed(finding, given) => self.use_heal(finding, given).await,
            Resolution::Stands(why) => self.explain(miss, &why),
        }
    }

    async fn use_heal(&self, finding: Finding, given: Given) -> Result<Hit, CmdError> {
        let Finding { locator, mut elements, .. } = finding;
        let result = match (self.site.method, elements.len()) {
            (Method::Find | Method::ForElement, 1) => Ok(Hit::One(elements.remove(0))),
            (Method::FindAll, _) => Ok(Hit::All(elements)),
            (method, _) => self.request.issue(method, &locator).await,
        };
        if self.site.method.acts() {
            log_action(self.process, &given, result.is_ok());
        }
        if let Ok(hit) = &result {
            let ids = self.ids_of(hit);
            self.note_origin(ids.clone());
            let mut state = self.test.state();
            state.ledger.hit(&self.turn, ids.first().cloned());
            state.pending_miss = None;
            state.healed.extend(ids.into_iter().map(|id| (id, given.clone())));
            state.unchecked_heal = Some(given);
        }
        result
    }

    /// The original miss, of the same variant, with our reason in its message where it has one.
    fn explain(&self, mut miss: Result<Hit, CmdError>, why: &str) -> Result<Hit, CmdError> {
        if let Err(CmdError::Standard(error)) = &mut miss {
            error.message = format!("{}\nhealing-locator: {why}", error.message).into();
        }
        miss
    }
}
