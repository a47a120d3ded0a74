//! Drops the baselines that no lookup can use. It goes by the source alone, so what a run did or
//! did not reach cannot matter.

use std::collections::HashSet;

use anyhow::{Result, bail};
use healing_locator::__tool::store::{Occurrence, Pruned, TestId};

use super::{Values, blanker};
use crate::{source::Source, workspace::Workspace};

pub fn prune(workspace: &Workspace, source: &Source) -> Result<Pruned> {
    if let Some(fault) = source.faults.first() {
        bail!("nothing was pruned, since {fault}. Mend that file first.");
    }
    let mut total = Pruned::default();
    for package in workspace.healing_packages() {
        let blanker = blanker(package)?;
        let (mut functions, mut open_functions, mut literals) = (HashSet::new(), HashSet::new(), HashSet::new());
        for (node, lookup) in source.graph.lookups() {
            let values = Values::of(source, node, &blanker);
            functions.extend(&lookup.functions);
            open_functions.extend(lookup.functions.iter().filter(|_| values.is_open));
            literals.extend(values.literals.into_iter().map(|(locator, _)| locator));
        }
        // A function from a macro, or from outside the workspace, may hold any lookup.
        let is_unseen = |function: &String| {
            let crate_name = function.split("::").next().unwrap_or_default();
            let is_foreign = package.names_crate(crate_name) && !source.crates.contains(crate_name);
            !functions.contains(function) && (is_foreign || source.may_be_generated(function))
        };
        let is_in_place = |test: &TestId, occurrence: &Occurrence| {
            functions.contains(&occurrence.lookup.function)
                && package.select_binary(&test.binary).is_some()
                && source.may_have_test(&test.name)
        };
        let store = package.store();
        let mut recorded_in_place = HashSet::new();
        for file in store.tests().into_iter().flatten() {
            let in_place = file.occurrences.iter().filter(|one| one.found.is_some() && is_in_place(&file.test, one));
            recorded_in_place.extend(in_place.map(|one| one.lookup.locator.clone()));
        }
        // What a renamed test or function left is still the baseline until it has been recorded anew.
        let pruned = store.prune(|test, occurrence| {
            let (function, locator) = (&occurrence.lookup.function, &occurrence.lookup.locator);
            let may_have_moved =
                !functions.contains(function) && !open_functions.is_empty() && occurrence.family.is_some();
            let is_used = literals.contains(locator) || open_functions.contains(function) || may_have_moved;
            let may_be_needed = occurrence.found.is_some() && !recorded_in_place.contains(locator);
            is_unseen(function) || (is_used && (is_in_place(test, occurrence) || may_be_needed))
        })?;
        total.occurrences += pruned.occurrences;
        total.screens += pruned.screens;
    }
    Ok(total)
}
