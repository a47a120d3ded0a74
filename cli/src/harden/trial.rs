//! Patches the source, reruns the tests, and takes back each rewrite that the browser does not bear out.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use anyhow::Result;
use healing_locator::__tool::config::{Former, HARDEN_VAR};

use super::Proposal;
use crate::{
    apply::unchecked::Unchecked,
    interrupt, patch,
    run::{Comparison, Rerun, Run, Sighting, TestId},
    source::Source,
    terminal::{counted, step},
    workspace::Workspace,
};

pub(super) struct Trial<'a> {
    pub workspace: &'a Workspace,
    pub source: &'a Source,
    /// The run before the rewrites.
    pub run: &'a Run,
    pub sightings: &'a [Sighting],
    pub rerun: Rerun,
}

/// The rewrites that stand, and the others with their faults.
type Judged<'a> = (Vec<Proposal<'a>>, Vec<(Proposal<'a>, String)>);

fn tests_of<'a>(proposal: &Proposal<'a>) -> impl Iterator<Item = &'a TestId> + use<'a> {
    proposal.sturdier.moves.iter().map(|one| &one.sighting.test)
}

impl Trial<'_> {
    /// `None` after Ctrl-C, which leaves the files as they were.
    pub fn patch<'a>(&self, mut standing: Vec<Proposal<'a>>) -> Result<Option<Judged<'a>>> {
        let (mut tests, mut taken_back) =
            (BTreeSet::from_iter(standing.iter().flat_map(tests_of).cloned()), Vec::new());
        while !standing.is_empty() {
            let rewrites = patch::rewrites(self.source, standing.iter().flat_map(|one| &one.sturdier.edits))?;
            let unchecked = Unchecked::note(self.workspace, &rewrites, tests.clone())?;
            patch::write(&rewrites)?;
            let faults = self.faults(&standing, &tests);
            let all_stand = faults.as_ref().is_ok_and(BTreeMap::is_empty) && !interrupt::came();
            if !all_stand {
                patch::restore(&rewrites)?;
            }
            unchecked.close()?;
            if all_stand {
                break;
            } else if interrupt::came() {
                return Ok(None);
            }
            let faulty: Vec<_> = faults?.into_iter().rev().map(|(index, why)| (standing.remove(index), why)).collect();
            // Their tests have yet to pass with just the rewrites that are left.
            let left = BTreeSet::from_iter(standing.iter().flat_map(tests_of));
            tests =
                faulty.iter().flat_map(|(one, _)| tests_of(one)).filter(|test| left.contains(test)).cloned().collect();
            taken_back.extend(faulty.into_iter().rev());
        }
        Ok(Some((standing, taken_back)))
    }

    /// Runs the tests, and says what is wrong with which of the proposals.
    fn faults(&self, proposals: &[Proposal<'_>], tests: &BTreeSet<TestId>) -> Result<BTreeMap<usize, String>> {
        let mut faults = BTreeMap::<usize, _>::new();
        if tests.is_empty() {
            return Ok(faults);
        }
        step(&format!("Rerunning {} with healing off", counted(tests.len(), "test")))?;
        let (formers, owners): (Vec<Former>, Vec<Option<usize>>) = self.formers(proposals).into_iter().unzip();
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("formers.json");
        fs::write(&file, serde_json::to_vec(&formers)?)?;
        let environment = [(HARDEN_VAR, &*file.to_string_lossy())];
        let verdicts = self.rerun.run(self.workspace, self.run, tests, &environment, folder.path())?;

        let (owner, mut agreed) = (|former: &usize| owners.get(*former).copied().flatten(), BTreeSet::<usize>::new());
        for Comparison { test, same, other } in Comparison::all_in(folder.path(), &self.workspace.root)? {
            for index in other.iter().filter(|_| same.is_empty()).filter_map(owner) {
                faults
                    .entry(index)
                    .or_insert_with(|| format!("in {} it did not find what the old one finds", test.name));
            }
            agreed.extend(same);
        }
        // A test that has a rewrite at fault gets another run, in which its others show what they do.
        let explained = BTreeSet::from_iter(faults.keys().flat_map(|&index| tests_of(&proposals[index])));
        let passed = BTreeSet::from_iter(verdicts.tests.iter().filter(|one| one.passed).map(|one| &one.test));
        for (index, proposal) in proposals.iter().enumerate() {
            let is_judged = |test: &TestId| tests.contains(test) && !explained.contains(test);
            for one in proposal.sturdier.moves.iter().filter(|one| is_judged(&one.sighting.test)) {
                let test = &one.sighting.test;
                let was_compared = agreed.iter().any(|&at| owner(&at) == Some(index) && formers[at] == one.former);
                if !passed.contains(test) {
                    faults.entry(index).or_insert_with(|| format!("{} did not pass with the rewrites", test.name));
                } else if !was_compared && one.sighting.found {
                    faults
                        .entry(index)
                        .or_insert_with(|| format!("{} was not seen to find its element with it", test.name));
                }
            }
        }
        Ok(faults)
    }

    /// Each with the proposal that it belongs to. A locator that stays, and looks like a new one, is its own former.
    fn formers(&self, proposals: &[Proposal<'_>]) -> Vec<(Former, Option<usize>)> {
        let (mut all, mut moved) = (Vec::<(Former, _)>::new(), BTreeSet::new());
        for (index, proposal) in proposals.iter().enumerate() {
            let start = all.len();
            for one in &proposal.sturdier.moves {
                moved.insert(one.index);
                if !all[start..].iter().any(|(known, _)| *known == one.former) {
                    all.push((one.former.clone(), Some(index)));
                }
            }
        }
        for (_, Sighting { lookup, .. }) in
            self.sightings.iter().enumerate().filter(|(index, _)| !moved.contains(index))
        {
            let own =
                Former { function: lookup.function.clone(), old: lookup.locator.clone(), new: lookup.locator.clone() };
            let is_alike = |former: &Former| former.function == own.function && former.of(&own.new).is_some();
            if all.iter().any(|(former, _)| is_alike(former)) && !all.iter().any(|(former, _)| *former == own) {
                all.push((own, None));
            }
        }
        all
    }
}
