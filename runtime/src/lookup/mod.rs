//! The way of a lookup: return what works, record it once, and heal only a miss.

mod baselines;
mod cached;
mod conclusion;
mod elements;
#[cfg(feature = "llm")]
mod fallback;
mod heal;
mod judge;
mod record;
mod request;
mod settle;
mod success;

use std::{
    borrow::Cow,
    future::{poll_fn, ready},
    pin::{Pin, pin},
    sync::Arc,
    task::Poll,
    time::Instant,
};

use fantoccini::{Client, error::CmdError};
use healing_locator_engine::decision::Profile;

use crate::{
    config::Mode,
    page::{Finding, Searched},
    process::Process,
    site::{Method, Site},
    store::{LookupId, Occurrence},
    tracker::{Given, Test, Turn},
};
use conclusion::{Conclusion, Resolution};
use elements::log_action;
pub(crate) use elements::{acted, entered};
use record::SeenBefore;
pub(crate) use request::borrowed;
use request::is_miss;
pub use request::{Hit, Receiver, Request};

/// The call as the test made it.
type Original<'a> = Pin<&'a mut (dyn Future<Output = Result<Hit, CmdError>> + Send + 'a)>;

/// One call of a lookup.
struct Lookup<'a> {
    process: &'static Process,
    test: Arc<Test>,
    site: &'static Site,
    request: Request<'a>,
    searched: Searched,
    turn: Turn,
    called: Instant,
}

pub(crate) async fn run(
    site: &'static Site,
    request: Request<'_>,
    mut original: Original<'_>,
) -> Result<Hit, CmdError> {
    let process = Process::get(site.package);
    // The books are kept while the browser works, unless the call acts: then the screen may be needed first.
    if !site.method.acts()
        && let Poll::Ready(result) = poll_fn(|context| Poll::Ready(original.as_mut().poll(context))).await
    {
        return Box::pin(follow(process, site, request, pin!(ready(result)))).await;
    }
    // The command passes through other tasks, which may all share this thread.
    tokio::task::yield_now().await;
    Box::pin(follow(process, site, request, original)).await
}

async fn follow(
    process: &'static Process,
    site: &'static Site,
    request: Request<'_>,
    mut original: Original<'_>,
) -> Result<Hit, CmdError> {
    let Some(lookup) = Lookup::begin(process, site, request) else { return original.await };
    if !site.heals || process.config.mode == Mode::Off {
        return lookup.pass_through(original.await);
    }
    let prospect = lookup.prospect();
    // Submitting or selecting may leave the screen, so it is looked at first.
    let seen_before =
        if site.method.acts() && prospect.needs_screen() { Box::pin(lookup.look_before_acting()).await } else { None };
    let result = if site.method == Method::ForElement {
        tokio::select! {
            biased;
            result = &mut original => result,
            conclusion = lookup.await_cached_heal() => {
                return Box::pin(lookup.resolve(conclusion, Err(CmdError::WaitTimeout))).await;
            }
        }
    } else {
        original.await
    };
    // The long ways are boxed, so that a lookup that passes has only a small future to move about.
    if is_miss(&result) {
        return Box::pin(lookup.recover(result, seen_before)).await;
    }
    if let Ok(hit) = &result
        && let Some(errand) = lookup.found(hit, prospect)
    {
        Box::pin(lookup.look(hit, seen_before, errand)).await;
    }
    result
}

impl<'a> Lookup<'a> {
    fn begin(process: &'static Process, site: &'static Site, request: Request<'a>) -> Option<Self> {
        let Some(searched) = request.receiver().searched() else {
            process
                .log
                .warn("lookups in forms and shadow roots do not heal with this fantoccini. Upgrade healing-locator");
            return None;
        };
        let test = Test::current(process, || request.receiver().client().into_owned());
        let mut state = test.state();
        let known = match request.receiver() {
            Receiver::Client(client) => state.is_using(client),
            _ => !state.browser.is_empty(),
        };
        if !known {
            drop(state);
            test.uses(&request.receiver().client());
            state = test.state();
        }
        let parent = searched.id().and_then(|id| state.origins.of(id));
        let key = state.ledger.tallies.of_call(site, &request.locator, parent, &process.config.blanker);
        let turn = state.ledger.turn(key, site, &state.browser);
        let moved_on = state.pending_miss.as_ref().is_some_and(|pending| pending.key != key);
        drop(state);
        if moved_on {
            test.went_on(process);
        }
        Some(Self { process, test, site, request, searched, turn, called: Instant::now() })
    }

    fn id(&self) -> &LookupId {
        &self.turn.id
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
        } else if self.turn.may_check_absence() {
            Some("it missed here before, at the end of its test, so it may be a check for absence")
        } else {
            None
        }
    }

    fn pass_through(&self, result: Result<Hit, CmdError>) -> Result<Hit, CmdError> {
        match (&result, &self.process.mistake) {
            (Ok(hit), _) if !is_miss(&result) => self.note_success(&mut self.test.state(), self.ids_of(hit)),
            (Err(_), Some(mistake)) if self.site.heals => {
                return self.explain(result, &format!("healing is off: {mistake}"));
            }
            _ => {}
        }
        result
    }

    /// What the test gets after a `miss`.
    async fn recover(&self, miss: Result<Hit, CmdError>, seen_before: SeenBefore) -> Result<Hit, CmdError> {
        let again = match self.missed().await {
            Some(Conclusion::RealIsBack) => self.request.issue(self.site.method, &self.request.locator).await,
            Some(conclusion) => return self.resolve(conclusion, miss).await,
            None => return miss,
        };
        if is_miss(&again) {
            return miss;
        }
        if let Ok(hit) = &again
            && let Some(errand) = self.found(hit, self.prospect())
        {
            self.look(hit, seen_before, errand).await;
        }
        again
    }

    /// Works out what to do about a miss. `None` lets it stand without a word.
    async fn missed(&self) -> Option<Conclusion> {
        let (missing_for, being_recorded) = {
            let mut state = self.test.state();
            (state.ledger.miss(self.turn.key, self.called), state.ledger.is_being_recorded(self.turn.key))
        };
        if self.site.retry {
            if missing_for < self.process.config.retry {
                return self
                    .cached_heal(&self.sources())
                    .await
                    .filter(|found| !matches!(found, Conclusion::RealIsBack));
            }
        } else if being_recorded || self.turn.checks_absence() {
            // It worked a moment ago, so this miss is part of the test whatever comes next.
            if self.wants_miss() {
                self.test.state().pending_miss = Some(self.turn.clone());
                self.test.record(self.process, Occurrence { missed: true, ..self.turn.blank() }, None);
            }
            return Some(Conclusion::Known(baselines::MISSED_WHEN_RECORDED.into()));
        }
        match self.work_out_heal().await? {
            Conclusion::RealIsBack if !self.may_heal() => None,
            // Nor is a successor suggested for what the test may expect to be gone.
            conclusion if self.turn.may_check_absence() && conclusion.suggests_a_successor() => {
                self.note_miss();
                Some(Conclusion::Known(baselines::MISSED_WHEN_RECORDED.into()))
            }
            conclusion => Some(conclusion),
        }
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
            let mut state = self.test.state();
            ids.iter().for_each(|id| state.origins.note(id.clone(), self.turn.key));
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
