//! What `cargo heal` does to the store.

use std::fs;

use healing_locator_engine::locator::Locator;

use super::{Baseline, LookupId, Occurrence, Store, StoreError, TestId};

/// What [`Store::prune`] removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pruned {
    pub occurrences: usize,
    pub screens: usize,
}

impl Store {
    /// Moves a lookup's baselines to its patched locator, in the tests that `in_test` accepts, and
    /// tells the lookups made within it.
    ///
    /// `healed_on` gives the screen on which an occurrence of that test was healed, to replace its
    /// baseline. Without one the old screen stays, under the new locator.
    pub fn follow(
        &self,
        lookup: &LookupId,
        patched: &Locator,
        in_test: impl Fn(&TestId) -> bool,
        mut healed_on: impl FnMut(&TestId, &Occurrence) -> Option<Baseline>,
    ) -> Result<(), StoreError> {
        if !self.dir.is_dir() {
            return Ok(());
        }
        let _lock = self.lock()?;
        let moved = LookupId { locator: patched.clone(), ..lookup.clone() };
        for mut file in self.tests().into_iter().flatten() {
            let former = file.occurrences.clone();
            if !in_test(&file.test) || !former.iter().any(|occurrence| occurrence.lookup == *lookup) {
                continue;
            }
            for occurrence in &mut file.occurrences {
                if occurrence.lookup == *lookup {
                    if let Some(capture) = healed_on(&file.test, occurrence).filter(|_| occurrence.found.is_some()) {
                        occurrence.found = Some(self.place(&capture)?);
                    }
                    occurrence.lookup = moved.clone();
                } else if occurrence.lookup.within.as_ref() == Some(&lookup.locator) {
                    occurrence.lookup.within = Some(patched.clone());
                }
            }
            let renamed: Vec<_> =
                former.iter().zip(&file.occurrences).map(|(old, new)| (old.lookup.mark(), new.lookup.mark())).collect();
            for occurrence in &mut file.occurrences {
                if let Some((_, new)) = renamed.iter().find(|(old, _)| Some(old) == occurrence.after.as_ref()) {
                    occurrence.after = Some(new.clone());
                }
            }
            self.save_test(&file.test, file.occurrences)?;
            self.release_screens(former.into_iter().filter(|occurrence| occurrence.lookup == *lookup));
        }
        Ok(())
    }

    /// Settles the test's [`unjudged`](Occurrence::unjudged) misses by its verdict: they were checks for
    /// absence if it passed, and are forgotten if it failed.
    pub fn judge(&self, test: &TestId, passed: bool) -> Result<(), StoreError> {
        if !self.occurrences(test).is_ok_and(|occurrences| occurrences.iter().any(|old| old.unjudged)) {
            return Ok(());
        }
        let _lock = self.lock()?;
        let mut occurrences = self.occurrences(test)?;
        occurrences.retain_mut(|occurrence| !std::mem::take(&mut occurrence.unjudged) || passed);
        self.save_test(test, occurrences)
    }

    /// Drops the occurrences that `keep` refuses, then the screens that none uses. A file that
    /// cannot be read stays as it is, and so do the screens that it mentions.
    pub fn prune(&self, mut keep: impl FnMut(&TestId, &Occurrence) -> bool) -> Result<Pruned, StoreError> {
        let mut pruned = Pruned::default();
        if !self.dir.is_dir() {
            return Ok(pruned);
        }
        let _lock = self.lock()?;
        for mut file in self.tests().into_iter().flatten() {
            let before = file.occurrences.len();
            file.occurrences.retain(|occurrence| keep(&file.test, occurrence));
            if file.occurrences.len() < before {
                pruned.occurrences += before - file.occurrences.len();
                self.save_test(&file.test, file.occurrences)?;
            }
        }
        for id in self.screen_ids().into_iter().filter(|id| !self.is_in_use(id)) {
            fs::remove_file(self.screen_path(&id)).map_err(|error| self.unwritable(error))?;
            pruned.screens += 1;
        }
        Ok(pruned)
    }

    /// Reads everything, and returns what is wrong.
    pub fn check(&self) -> Vec<StoreError> {
        let (mut errors, mut screens) = (Vec::new(), self.screen_ids());
        for file in self.tests() {
            match file {
                Ok(file) => screens.extend(file.occurrences.into_iter().filter_map(|o| Some(o.found?.screen))),
                Err(error) => errors.push(error),
            }
        }
        screens.sort();
        screens.dedup();
        errors.extend(screens.iter().filter_map(|id| self.screen(id).err()));
        errors.extend(self.reviews().into_iter().filter_map(Result::err));
        errors
    }
}
