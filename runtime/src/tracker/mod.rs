//! Follows each running test: which lookups it has made, and what was recorded for them.

mod ledger;
mod scope;

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use fantoccini::Client;
use healing_locator_engine::locator::Locator;

use crate::{
    config::Mode,
    process::Process,
    store::{LookupId, Occurrence, TestId},
};
pub(crate) use ledger::{Ledger, Turn};
pub use scope::{TestInfo, TestResult, TestScope, UnknownResult, run_in_browser, with_output};

/// The name of lookups made outside any test's thread or browser session.
const UNNAMED: &str = "(unnamed)";

thread_local! {
    static CURRENT: RefCell<Option<Arc<Test>>> = const { RefCell::new(None) };
}

/// The test that last used each browser session and each tokio runtime, for lookups in spawned tasks.
static USERS: Mutex<BTreeMap<String, Arc<Test>>> = Mutex::new(BTreeMap::new());

/// One running test.
pub(crate) struct Test {
    pub id: TestId,
    state: Mutex<State>,
}

/// A heal that the test has been given.
#[derive(Clone)]
pub(crate) struct Given {
    pub attempt: u32,
    pub lookup: LookupId,
}

#[derive(Default)]
pub(crate) struct State {
    pub ledger: Ledger,
    /// The session that this test was last entered under in [`USERS`].
    session: String,
    pub browser: String,
    /// The locator that gave each element or form, by its WebDriver id.
    pub origins: BTreeMap<String, Arc<Locator>>,
    /// The healed elements, by their WebDriver id.
    pub healed: BTreeMap<String, Given>,
    /// The heal whose next lookup has not been seen yet.
    pub unchecked_heal: Option<Given>,
    /// A miss that is recorded once the test shows that it goes on without the element.
    pub pending_miss: Option<Occurrence>,
    /// The last decline of each lookup. A caller that polls gets it many times, and the log once.
    pub declines: BTreeMap<LookupId, String>,
    /// By a site's address, the lookups whose success is in the run log.
    pub logged: BTreeMap<usize, BTreeSet<LookupId>>,
    /// Lookups whose capture failed. They are not captured again in this run.
    pub uncapturable: BTreeSet<LookupId>,
}

impl Test {
    fn start(process: &Process, name: String) -> Arc<Self> {
        let id = TestId { binary: process.binary.clone(), name };
        let ledger = if process.config.mode == Mode::Off { Ledger::default() } else { Ledger::load(process, &id) };
        Arc::new(Self { id, state: Mutex::new(State { ledger, ..State::default() }) })
    }

    /// The test that is making a lookup: by its attribute, else its thread's name, else its session or runtime.
    pub fn current(process: &Process, client: impl FnOnce() -> Client) -> Arc<Self> {
        if let Some(test) = CURRENT.with_borrow(Clone::clone) {
            return test;
        }
        if let Some(name) = thread_test_name() {
            let test = Self::start(process, name);
            CURRENT.set(Some(test.clone()));
            claim_runtime();
            return test;
        }
        let session = session_of(&client()).to_owned();
        let name = || std::env::var("NEXTEST_TEST_NAME").unwrap_or_else(|_| UNNAMED.into());
        let mut users = lock(&USERS);
        let of_runtime = runtime_key().and_then(|key| users.get(&key).cloned());
        users.entry(session).or_insert_with(|| of_runtime.unwrap_or_else(|| Self::start(process, name()))).clone()
    }

    /// Notes the session and browser that the test is using.
    pub fn uses(self: &Arc<Self>, client: &Client) {
        let mut state = self.state();
        let session = session_of(client);
        if state.session != session || state.browser.is_empty() {
            state.session = session.into();
            state.browser = crate::page::browser_of(client);
            drop(state);
            lock(&USERS).insert(session.into(), self.clone());
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Records the pending miss, as the test has gone on.
    pub fn went_on(&self, process: &Process) {
        let pending = self.state().pending_miss.take();
        if let Some(occurrence) = pending {
            self.record(process, occurrence, None);
        }
    }

    pub fn record(&self, process: &Process, occurrence: Occurrence, capture: Option<&crate::store::Baseline>) {
        let refresh = process.recording() == crate::config::Recording::All;
        match process.store.record(&self.id, occurrence, capture, refresh) {
            Ok(stored) => self.state().ledger.note(stored),
            Err(error) => process.warn_of_store(&error),
        }
    }
}

/// Notes that tasks on the current tokio runtime belong to this thread's test.
pub fn claim_runtime() {
    if let Some((key, test)) = runtime_key().zip(CURRENT.with_borrow(Clone::clone)) {
        lock(&USERS).insert(key, test);
    }
}

fn runtime_key() -> Option<String> {
    Some(format!("runtime {}", tokio::runtime::Handle::try_current().ok()?.id()))
}

/// The runner names each test's thread after the test.
fn thread_test_name() -> Option<String> {
    let thread = std::thread::current();
    let is_path =
        |name: &&str| *name != "main" && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | ':' | '#'));
    thread.name().filter(is_path).map(Into::into)
}

fn session_of(client: &Client) -> &str {
    client.session_creation_response().map_or("", |response| response.session_id())
}

/// A test that panicked while it held a lock must not fail the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
