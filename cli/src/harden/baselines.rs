//! Moves the baselines of rewritten locators to their new ones.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use healing_locator::__tool::store::{Baseline, LookupId, Occurrence, Store};
use healing_locator_engine::{
    locator::{self, Locator, Target},
    screen::Screen,
};

use super::Proposal;
use crate::{
    run::{Sighting, TestId},
    source::Source,
    workspace::Workspace,
};

struct Mover<'a> {
    source: &'a Source,
    sightings: &'a [Sighting],
    proposals: &'a [Proposal<'a>],
    /// The new locator of each sighting that has one, by its index.
    moved: HashMap<usize, &'a Locator>,
    screens: HashMap<String, Option<Screen>>,
}

pub(super) fn follow(
    workspace: &Workspace,
    source: &Source,
    sightings: &[Sighting],
    proposals: &[Proposal<'_>],
) -> Result<()> {
    let moved = proposals.iter().flat_map(|one| &one.sturdier.moves).map(|one| (one.index, &one.locator)).collect();
    let mut mover = Mover { source, sightings, proposals, moved, screens: HashMap::new() };
    for package in workspace.healing_packages().into_iter().filter(|_| !proposals.is_empty()) {
        let store = package.store();
        store.relocate(|test, occurrences| {
            let test = TestId { package: package.name.clone(), binary: test.binary.clone(), name: test.name.clone() };
            mover.relocate(&store, &test, occurrences)
        })?;
    }
    Ok(())
}

impl<'a> Mover<'a> {
    fn relocate(&mut self, store: &Store, test: &TestId, occurrences: &mut [Occurrence]) -> Vec<(usize, Baseline)> {
        let own = Vec::from_iter(self.sightings.iter().enumerate().filter(|(_, one)| one.test == *test));
        let (mut renewed, mut order) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (at, occurrence) in occurrences.iter_mut().enumerate() {
            // One function may have the same locator from two literals, so the occurrence's number decides.
            let namesakes = own.iter().filter(|(_, one)| one.lookup == occurrence.lookup);
            let seen = namesakes
                .min_by_key(|(_, one)| (one.nth.abs_diff(occurrence.nth), one.found != occurrence.found.is_some()));
            let new = match seen {
                Some((index, _)) => self.moved.get(index).copied(),
                None => self.unseen(test, |one| one.lookup == occurrence.lookup),
            };
            if let Some(within) = occurrence.lookup.within.clone() {
                let before = own.iter().take_while(|(index, _)| seen.is_none_or(|(own, _)| index < own));
                let parent = match before.filter(|(_, one)| *one.locator() == within).last() {
                    Some((index, _)) => self.moved.get(index).copied(),
                    None => self.unseen(test, |one| *one.locator() == within),
                };
                occurrence.lookup.within = Some(parent.cloned().unwrap_or(within));
            }
            if let Some(new) = new {
                occurrence.lookup.locator = new.clone();
                let today = seen.filter(|_| self.is_outdated(store, occurrence)).and_then(|(_, one)| one.baseline());
                renewed.extend(today.map(|baseline| (at, baseline)));
            }
            let place = (seen.map(|(index, _)| *index), occurrence.nth, at, new.is_some());
            order.entry((occurrence.lookup.clone(), occurrence.browser.clone())).or_default().push(place);
        }
        // Two lookups may have become one, and one two.
        let was_touched =
            |lookup: &LookupId| own.iter().any(|(index, one)| one.lookup == *lookup && self.moved.contains_key(index));
        for ((lookup, _), mut places) in order {
            if places.iter().any(|(.., has_moved)| *has_moved) || was_touched(&lookup) {
                places.sort();
                (1..).zip(places).for_each(|(nth, (_, _, at, _))| occurrences[at].nth = nth);
            }
        }
        renewed
    }

    /// For a lookup that its test did not make in this run: the new locator, if the test can come to an edited text.
    fn unseen(&self, test: &TestId, is_it: impl Fn(&Sighting) -> bool) -> Option<&'a Locator> {
        self.proposals.iter().find_map(|Proposal { sturdier, .. }| {
            let found = sturdier.moves.iter().find(|one| is_it(one.sighting))?;
            sturdier.texts.iter().any(|&text| self.source.is_part_of(text, &test.name)).then_some(&found.locator)
        })
    }

    /// Whether its screen is from before the page had what the new locator asks for.
    fn is_outdated(&mut self, store: &Store, occurrence: &Occurrence) -> bool {
        let Some(recorded) = &occurrence.found else { return false };
        let screen = self.screens.entry(recorded.screen.clone()).or_insert_with(|| store.screen(&recorded.screen).ok());
        let fits = |screen: &&Screen| recorded.nodes.iter().chain(&recorded.scope).all(|&id| id < screen.nodes().len());
        screen.as_ref().filter(fits).is_none_or(|screen| {
            let scope = Target::within(screen, recorded.scope, &recorded.nodes).scope;
            let found = locator::find(&occurrence.lookup.locator, screen, scope).unwrap_or_default();
            !recorded.nodes.iter().all(|&node| found.iter().any(|one| one.node == node))
        })
    }
}
