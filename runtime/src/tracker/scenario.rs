//! Makes each cucumber scenario a test.
//!
//! Scenarios take turns on one thread, so neither a thread nor a task tells them apart. But the
//! runner polls each with a waker of its own, which its hooks and its steps all see.

use std::{
    collections::BTreeMap,
    future::poll_fn,
    path::Path,
    pin::Pin,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    task::Poll,
};

use super::{Test, TestScope, lock};
use crate::{log::Record, process::Process, site::Package};

/// What a hook returns.
type Hook<'a> = Pin<Box<dyn Future<Output = ()> + 'a>>;

static WATCHED: AtomicBool = AtomicBool::new(false);
/// The scenarios that are under way, by their waker.
static RUNNING: Mutex<BTreeMap<usize, TestScope>> = Mutex::new(BTreeMap::new());

/// What the hook before a scenario reads from it.
#[derive(Debug)]
pub struct Scenario<'a> {
    pub package: Package,
    pub file: Option<&'a Path>,
    pub line: usize,
    pub feature: &'a str,
    pub rule: Option<&'a str>,
    pub name: &'a str,
    /// The line and the rows of each table of an outline's examples.
    pub examples: Vec<(usize, &'a [Vec<String>])>,
}

impl<'a> Scenario<'a> {
    /// Notes that a runner has our hooks.
    pub fn watch<R>(runner: R) -> R {
        WATCHED.store(true, Ordering::Relaxed);
        runner
    }

    /// Gives the body of the user's hook the type that it must have.
    pub fn hook(body: impl FnOnce() -> Hook<'a>) -> Hook<'a> {
        body()
    }

    /// Starts its test, and then runs the user's own hook.
    pub fn begin(self, own: Hook<'a>) -> Hook<'a> {
        Box::pin(async move {
            let (process, test) = (Process::get(self.package), self.test_name());
            let feature = self.file.map(|file| file.to_string_lossy().replace('\\', "/")).unwrap_or_default();
            process.log.write(&Record::Scenario {
                test: test.clone(),
                name: self.name.into(),
                feature,
                line: self.line as u32,
            });
            let waker = waker().await;
            let earlier = lock(&RUNNING).insert(waker, TestScope::apart(process, test));
            drop(earlier);
            own.await;
        })
    }

    /// `feature::rule::scenario`, and for a row of an outline its values. No line number, which any edit would change.
    fn test_name(&self) -> String {
        let path: Vec<_> = [self.feature].into_iter().chain(self.rule).chain([self.name]).collect();
        let row = match self.examples[..] {
            // Newer releases keep only the heading and the scenario's own row.
            [(_, [_, own])] => Some(own),
            _ => self.examples.iter().rev().find_map(|(line, rows)| rows.get(self.line.checked_sub(line + 1)?)),
        };
        let values = row.map(|row| format!(" [{}]", row.join(" | "))).unwrap_or_default();
        format!("{}{values}", path.join("::"))
    }
}

/// Whether a scenario passed. One with a skipped step has no verdict.
#[derive(Debug)]
pub struct ScenarioEnd(pub Option<bool>);

impl ScenarioEnd {
    /// Runs the user's own hook, and then ends the test.
    pub fn after(self, own: Hook<'_>) -> Hook<'_> {
        /// A hook that panics fails its scenario.
        struct Leaving(usize, Option<bool>);

        impl Drop for Leaving {
            fn drop(&mut self) {
                let scope = lock(&RUNNING).remove(&self.0);
                if let Some(scope) = scope {
                    scope.leave(self.1);
                }
            }
        }

        Box::pin(async move {
            let mut leaving = Leaving(waker().await, Some(false));
            own.await;
            leaving.1 = self.0;
            drop(leaving);
        })
    }
}

/// Whether this process runs scenarios through our hooks.
pub(super) fn are_watched() -> bool {
    WATCHED.load(Ordering::Relaxed)
}

/// The scenario whose step or hook is being polled.
pub(super) async fn current() -> Option<Arc<Test>> {
    if !are_watched() {
        return None;
    }
    let waker = waker().await;
    lock(&RUNNING).get(&waker).map(|scope| scope.test().clone())
}

async fn waker() -> usize {
    poll_fn(|context| Poll::Ready(context.waker().data().addr())).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_an_outline_is_named_by_its_values() {
        let rows = [["plant", "price"], ["fern", "4"], ["moss", "2"]].map(|row| row.map(String::from).to_vec());
        let own = [rows[0].clone(), rows[2].clone()];
        let name = |line, rule, examples| {
            let package = Package { name: "shop", dir: "." };
            Scenario { package, file: None, line, feature: "Shop", rule, name: "Buys", examples }.test_name()
        };
        assert_eq!(name(3, Some("Guests"), vec![]), "Shop::Guests::Buys");
        assert_eq!(name(13, None, vec![(10, &own[..])]), "Shop::Buys [moss | 2]");
        assert_eq!(name(12, None, vec![(10, &rows[..]), (20, &own[..])]), "Shop::Buys [fern | 4]");
        assert_eq!(name(22, None, vec![(10, &rows[..]), (20, &own[..])]), "Shop::Buys [moss | 2]");
    }
}
