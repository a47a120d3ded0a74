//! The tests that are cucumber scenarios. No runner names them, so all that is known of them is in the log.

use std::collections::{BTreeMap, BTreeSet};

use healing_locator::__tool::log::Record;

use super::{TestId, process::ProcessLog};

/// A scenario, or several of one name.
#[derive(Default)]
pub struct Scenario {
    /// The key and the line of each.
    places: BTreeSet<(String, u32)>,
    /// The runner's test that ran it, unless its binary has no harness.
    pub host: Option<String>,
    /// `None` if it did not come to its end, as after a step that matches no definition.
    pub passed: Option<bool>,
    unfinished: usize,
}

impl Scenario {
    /// What a rerun selects them by.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.places.iter().map(|(key, _)| key.as_str())
    }
}

pub(super) fn in_log(log: &ProcessLog) -> BTreeMap<TestId, Scenario> {
    let mut scenarios: BTreeMap<_, Scenario> = BTreeMap::new();
    for record in &log.records {
        match record {
            Record::Scenario { test, key, line, host } => {
                let scenario = scenarios.entry(log.test(test)).or_default();
                // cucumber tries it again, and no namesake has a share in the verdict.
                if !scenario.places.insert((key.clone(), *line)) && scenario.places.len() == 1 {
                    scenario.passed = None;
                }
                scenario.host.clone_from(host);
                scenario.unfinished += 1;
            }
            Record::Verdict { test, passed } if let Some(scenario) = scenarios.get_mut(&log.test(test)) => {
                *scenario.passed.get_or_insert(true) &= passed;
                scenario.unfinished = scenario.unfinished.saturating_sub(1);
            }
            _ => {}
        }
    }
    for scenario in scenarios.values_mut().filter(|scenario| scenario.unfinished > 0) {
        scenario.passed.take_if(|passed| *passed);
    }
    scenarios
}
