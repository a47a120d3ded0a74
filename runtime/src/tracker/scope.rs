//! The start and end of a test that is under one of our attributes.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Arc,
};

use super::{CURRENT, Ending, Test, USERS, claim_runtime, lock, naming::thread_test_name};
use crate::{config::Recording, driver::Opens, harness::Opened, log::Record, process::Process, site::Package};

/// What the macro read from a test.
#[derive(Clone, Copy, Debug)]
pub struct TestInfo {
    pub package: Package,
    pub module: &'static str,
    pub function: &'static str,
    /// Only the runner can judge such a test, as it checks the panic's message.
    pub should_panic: bool,
}

/// Names this thread's lookups after a test, and logs the verdict when it ends.
pub struct TestScope {
    process: &'static Process,
    test: Arc<Test>,
    should_panic: bool,
    passed: Option<bool>,
    _ending: Ending,
}

impl TestScope {
    pub fn enter(info: TestInfo) -> Self {
        let path: Vec<_> = info.module.split("::").skip(1).chain([info.function]).collect();
        // Where a macro makes several tests of one function, the runner's name is the exact one.
        let name = thread_test_name().unwrap_or_else(|| path.join("::"));
        Self::named(Process::get(info.package), name, info.should_panic)
    }

    pub(crate) fn named(process: &'static Process, name: String, should_panic: bool) -> Self {
        let mut scope = Self::apart(process, name);
        scope.should_panic = should_panic;
        CURRENT.set(Some(scope.test.clone()));
        claim_runtime();
        scope
    }

    /// A test that has no thread to itself.
    pub(super) fn apart(process: &'static Process, name: String) -> Self {
        let test = Test::start(process, name, true);
        Self { _ending: Ending::of(process, &test), process, test, should_panic: false, passed: None }
    }

    pub(super) fn test(&self) -> &Arc<Test> {
        &self.test
    }

    pub fn leave(mut self, passed: Option<bool>) {
        self.passed = passed;
    }
}

impl Drop for TestScope {
    fn drop(&mut self) {
        let Self { process, test, .. } = self;
        let passed = if std::thread::panicking() { Some(false) } else { self.passed }.filter(|_| !self.should_panic);
        if passed == Some(true) {
            test.went_on();
            let state = test.state();
            if process.recording() == Recording::All && state.ledger.earlier().next().is_some() {
                let kept =
                    process.store.retain(&test.id, |old| *old.browser != *state.browser || state.ledger.reached(old));
                kept.unwrap_or_else(|error| process.warn_of_store(&error));
            }
        }
        if passed == Some(false) && process.recording() == Recording::All {
            process.store.judge(&test.id, false).unwrap_or_else(|error| process.warn_of_store(&error));
        }
        match passed {
            Some(passed) => process.log.write(&Record::Verdict { test: test.id.name.clone(), passed }),
            None => test.may_have_gone_on(),
        }
        lock(&USERS).retain(|_, other| !Arc::ptr_eq(other, test));
        CURRENT.with_borrow_mut(|current| current.take_if(|current| Arc::ptr_eq(current, test)));
    }
}

/// What a test returned. Types other than `()` and `Result` leave the verdict to the runner.
#[derive(Debug)]
pub struct TestResult<'a, T>(pub &'a T);

impl TestResult<'_, ()> {
    pub fn passed(self) -> Option<bool> {
        Some(true)
    }
}

impl<T, E> TestResult<'_, Result<T, E>> {
    pub fn passed(self) -> Option<bool> {
        Some(self.0.is_ok())
    }
}

pub trait UnknownResult: Sized {
    fn passed(self) -> Option<bool> {
        None
    }
}

impl<T> UnknownResult for TestResult<'_, T> {}

/// Gives an `async` block the output type that its `?` needs.
pub fn with_output<T, F: Future<Output = T>>(body: F) -> F {
    body
}

/// Runs a test's body with a browser, which is closed however the body ends.
/// The error says why the test could not be run.
pub fn run_in_browser<C: Opens, T>(
    info: TestInfo,
    body: impl AsyncFnOnce(C) -> T,
    passed: impl FnOnce(&T) -> Option<bool>,
) -> Result<T, String> {
    let scope = TestScope::enter(info);
    let opened = open::<C>(scope.process);
    let Ok((runtime, browser)) = opened else {
        scope.leave(Some(false));
        return Err(format!("healing-locator: {}", opened.err().unwrap_or_default()));
    };
    scope.test.uses(&runtime.block_on(browser.client().session()));
    let outcome = catch_unwind(AssertUnwindSafe(|| runtime.block_on(body(browser.client().clone()))));
    runtime.block_on(browser.close());
    scope.leave(outcome.as_ref().map_or(Some(false), passed));
    Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
}

fn open<C: Opens>(process: &Process) -> Result<(tokio::runtime::Runtime, Opened<C>), String> {
    if let Some(mistake) = &process.mistake {
        return Err(mistake.to_string());
    }
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| error.to_string())?;
    let browser = runtime.block_on(Opened::open(&process.config)).map_err(|error| error.to_string())?;
    Ok((runtime, browser))
}
