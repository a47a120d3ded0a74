//! Lookups that an audit saw find another element. Each is read as a miss, so that it is reported like one.

use std::{collections::BTreeSet, mem, path::Path};

use healing_locator::__tool::log::{Attempt, Contender, Drift, Evidence, Outcome};
use healing_locator_engine::{
    decision::{Decline, Profile, Reason},
    intent::Intent,
};

use super::{Miss, Run, TestId};

impl Miss {
    pub(super) fn of_drift(drift: Drift, test: TestId, passed: Option<bool>, folder: &Path) -> Self {
        let Drift { site, lookup, detail, old, found, successor, suggested, capture, screenshot, baseline, .. } = drift;
        let outcome = match suggested.clone() {
            Some(locator) => Outcome::Suggested { locator, why: detail },
            None => Outcome::Declined(Decline::new(Reason::MeaningChanged, detail)),
        };
        let contender = |element| Contender {
            element,
            confidence: 1.0,
            signals: Vec::new(),
            taken_by: None,
            locator: suggested,
            node: None,
        };
        let candidates = Vec::from_iter(successor.map(contender));
        let evidence = Evidence { old: Some(old), candidates, baseline, capture, screenshot, ..Evidence::default() };
        let (intent, profile) = (Intent::default(), Profile::default());
        let attempt =
            Attempt { id: 0, test: test.name.clone(), site, lookup, intent, profile, outcome, cached: false, evidence };
        Self {
            attempt,
            test,
            passed,
            confirmation: None,
            objection: None,
            found_instead: Some(found),
            is_last: false,
            folder: folder.into(),
        }
    }
}

impl Run {
    /// Counts the drifts of these tests among the misses where they have a suggestion, so that they get patches.
    pub fn count_drifts_as_misses(&mut self, tests: &BTreeSet<TestId>) {
        let is_mendable = |drift: &Miss| tests.contains(&drift.test) && drift.new_locator().is_some();
        let (mendable, others): (Vec<_>, _) = mem::take(&mut self.drifts).into_iter().partition(is_mendable);
        for Miss { test, attempt, .. } in &mendable {
            self.hits
                .retain(|hit| (&hit.test, &hit.site, &hit.lookup) != (test, &attempt.site.position, &attempt.lookup));
        }
        self.misses.extend(mendable);
        self.drifts = others;
    }
}
