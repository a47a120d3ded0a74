//! Works out which test is making a lookup.

use std::{backtrace::Backtrace, env, fs, future::poll_fn, sync::Arc, thread};

use super::{CURRENT, ENDS_WITH_THREAD, Ending, Test, USERS, lock, scenario};
use crate::{
    driver::Session,
    log::{Record, UNNAMED},
    process::Process,
    site::Package,
};

/// How much of a thread's name Linux keeps.
const KEPT_OF_NAME: usize = 15;

/// By its scenario, its attribute or its thread's name. Else by its session or runtime, or what is on the stack.
pub(crate) async fn current(package: Package, session: &Session) -> Arc<Test> {
    if let Some(test) = scenario::current().await.or_else(|| of_thread(package)) {
        return test;
    }
    let known = {
        let users = lock(&USERS);
        users.get(session.id()).or_else(|| users.get(&runtime_key()?)).cloned()
    };
    known.unwrap_or_else(|| {
        let process = Process::get(package);
        let name = env::var("NEXTEST_TEST_NAME").ok().or_else(|| spawning_function(&process.binary));
        if name.is_none() && !scenario::are_watched() {
            process.log.warn(
                "some lookups belong to no test that can be seen, so they share their baselines and get no verdict. \
                 Put #[healing_locator] on the test or, for cucumber, on the function that runs the features",
            );
        }
        if name.is_none() && may_be_filtered() {
            process.log.write(&Record::Filtered { by_command: true });
        }
        let key = name.as_ref().map_or(session.id().into(), |name| format!("test {name}"));
        let mut users = lock(&USERS);
        let test =
            users.entry(key).or_insert_with(|| Test::start(process, name.unwrap_or(UNNAMED.into()), false)).clone();
        users.insert(session.id().into(), test.clone());
        test
    })
}

/// Whether the command may have chosen among this process's tests. Its arguments may be secret, so none is logged.
fn may_be_filtered() -> bool {
    let chooses_none = |argument: &str| {
        ["--nocapture", "--no-capture", "--test-threads="].iter().any(|start| argument.starts_with(start))
    };
    !env::args_os().skip(1).all(|argument| chooses_none(&argument.to_string_lossy()))
}

fn of_thread(package: Package) -> Option<Arc<Test>> {
    CURRENT.with_borrow(Clone::clone).or_else(|| {
        let (name, process) = (thread_test_name()?, Process::get(package));
        let test = Test::start(process, name, false);
        CURRENT.set(Some(test.clone()));
        ENDS_WITH_THREAD.set(Some(Ending::of(process, &test)));
        claim_runtime();
        Some(test)
    })
}

/// Makes a task that is about to be spawned part of this thread's test.
pub fn in_this_test<F: Future>(package: Package, task: F) -> impl Future<Output = F::Output> {
    /// Puts back the thread's own test, even after a panic.
    struct Borrowed(Option<Arc<Test>>);

    impl Drop for Borrowed {
        fn drop(&mut self) {
            CURRENT.set(self.0.take());
        }
    }

    let (test, mut task) = (of_thread(package), Box::pin(task));
    poll_fn(move |context| {
        let _borrowed = test.clone().map(|test| Borrowed(CURRENT.replace(Some(test))));
        task.as_mut().poll(context)
    })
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
pub(super) fn thread_test_name() -> Option<String> {
    let thread = thread::current();
    let is_path =
        |name: &&str| *name != "main" && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | ':' | '#'));
    thread.name().filter(is_path).map(Into::into)
}

/// On a worker thread, the test whose `async` block is being polled. Nothing but the stack says so.
fn spawning_function(binary: &str) -> Option<String> {
    if thread::current().name() == Some("main") {
        return None;
    }
    let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let threads: Vec<_> = tasks.filter_map(|task| fs::read(task.path().join("comm")).ok()).collect();
    outermost(&Backtrace::force_capture().to_string(), binary, &threads)
}

/// The outermost of the crate's functions that a running thread is named after, or else of them all.
fn outermost(backtrace: &str, binary: &str, threads: &[Vec<u8>]) -> Option<String> {
    // With only line tables for debug info, a path may stand just in the type arguments of the frame that polls it.
    let symbols = backtrace.split([' ', '<', '>', ',', '\n']);
    let paths =
        symbols.filter_map(|symbol| Some(symbol.strip_prefix(binary)?.strip_prefix("::")?.split_once("::{")?.0));
    let functions: Vec<_> = paths.filter(|&path| path != "main").collect();
    let has_thread = |path: &&&str| {
        threads.iter().any(|name| name.trim_ascii_end() == &path.as_bytes()[..path.len().min(KEPT_OF_NAME)])
    };
    functions.iter().rfind(has_thread).or(functions.last()).map(|&path| path.into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_test_is_preferred_to_the_helper_that_spawns_it() {
        let backtrace = "   0: healing_locator::call::run::{{closure}}\n   1: shop::pay::{{closure}}\n             at ./tests/shop.rs:4:5\n   \
                         2: shop::basket::pays_by_card::{{closure}}::{{closure}}\n   3: {async_block#0}\n   4: poll<shop::common::run::{async_block_env#0}, tokio::Handle>";
        let named = |threads: &[Vec<u8>]| super::outermost(backtrace, "shop", threads);
        assert_eq!(named(&[b"basket::pays_by\n".into()]).as_deref(), Some("basket::pays_by_card"));
        assert_eq!(named(&[]).as_deref(), Some("common::run"));
        assert_eq!(super::outermost(backtrace, "other", &[]), None);
    }
}
