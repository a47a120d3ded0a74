//! Tells a broken locator from an ordinary miss, by what its test went on to do.

use std::collections::{HashMap, HashSet};

use healing_locator::__tool::{
    log::{Attempt, Outcome, Position, Record},
    store::LookupId,
};

/// What follows a record in its test.
#[derive(Clone, Copy, Default)]
pub struct Sequel {
    /// Nothing was found or healed after it.
    pub is_last: bool,
    /// The next thing found or healed was the same lookup, as when it polls.
    is_made_good: bool,
}

/// The test, site and lookup of a record of a miss.
pub fn miss_in(record: &Record) -> Option<(&String, &Position, &LookupId)> {
    match record {
        Record::Attempt(attempt) => Some((&attempt.test, &attempt.site.position, &attempt.lookup)),
        Record::Missed { test, site, lookup, .. } => Some((test, site, lookup)),
        _ => None,
    }
}

fn is_heal(attempt: &Attempt) -> bool {
    matches!(attempt.outcome, Outcome::Healed { .. })
}

impl Sequel {
    pub fn of_each(records: &[Record]) -> Vec<Self> {
        let (mut next_found, mut missed_again) = (HashMap::new(), HashSet::new());
        let mut sequels = vec![Self::default(); records.len()];
        for (record, sequel) in records.iter().zip(&mut sequels).rev() {
            if let Some((test, _, lookup)) = miss_in(record) {
                let (next, is_outdated) = (next_found.get(test), !missed_again.insert((test, lookup)));
                *sequel = Self { is_last: next.is_none() && !is_outdated, is_made_good: next == Some(&lookup) };
            }
            match record {
                Record::Found { test, lookup, .. } => next_found.insert(test, lookup),
                Record::Attempt(attempt) if is_heal(attempt) => next_found.insert(&attempt.test, &attempt.lookup),
                _ => None,
            };
        }
        sequels
    }

    /// The record's attempt, if that is about a broken locator. `passed` is its test's verdict.
    pub fn broken_locator(self, record: &Record, passed: Option<bool>) -> Option<&Attempt> {
        match record {
            Record::Attempt(attempt) if is_heal(attempt) => Some(attempt),
            Record::Attempt(attempt) if attempt.evidence.may_be_expected && passed == Some(true) => None,
            Record::Attempt(attempt) => {
                let may_poll = attempt.site.optional || attempt.lookup.list || passed == Some(true);
                (!(may_poll && self.is_made_good)).then_some(attempt)
            }
            Record::Missed { attempt, .. } => attempt.as_deref().filter(|_| self.is_last && passed == Some(false)),
            _ => None,
        }
    }
}
