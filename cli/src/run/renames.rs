//! Carries a run's renames and heals into its checks for absence, which never throw and so would be left behind.

use healing_locator::__tool::{
    log::{Attempt, Evidence, Outcome},
    store::{RenameReview, Review},
};
use healing_locator_engine::{
    decision::{Profile, Rename},
    intent::Intent,
    locator::{self, Locator},
    portrait::Portrait,
};

use super::{Confirmation, Hit, Miss, Run};

impl Miss {
    /// Whether it has a successor that is sure or was accepted, and that nothing contradicts.
    fn is_proven(&self) -> bool {
        let evidence = &self.attempt.evidence;
        let is_sure = !self.lacks_baseline() && evidence.unproven.is_none() && evidence.models.is_empty();
        self.new_locator().is_some()
            && (evidence.accepted || (is_sure && !evidence.may_be_expected))
            && self.confirmation != Some(Confirmation::Contradicted)
    }

    /// The renames that it proves.
    pub fn renames(&self) -> &[Rename] {
        if self.is_proven() { &self.attempt.evidence.renames } else { &[] }
    }

    pub fn is_check(&self) -> bool {
        self.attempt.evidence.is_check
    }

    /// One that only follows a rename needs none.
    pub fn lacks_baseline(&self) -> bool {
        self.attempt.evidence.old.is_none() && self.attempt.evidence.renames.is_empty()
    }

    pub fn is_rejected_by(&self, reviews: &[Review]) -> bool {
        let nobody = Portrait::default();
        let element = self.attempt.evidence.candidates.first().map_or(&nobody, |best| &best.element);
        self.new_locator()
            .is_some_and(|new| reviews.iter().any(|review| review.rejects(&self.attempt.lookup, new, element)))
    }
}

impl Run {
    /// Counts a package's checks among the misses, where the name that they spell has gone from the release.
    pub fn carry_into_checks(&mut self, package: &str, reviews: &[Review], decided: &[RenameReview]) {
        let is_own = |hit: &&Hit| hit.test.package == package;
        let mut heals: Vec<_> = self.misses.iter().filter(|miss| miss.test.package == package).collect();
        heals.retain(|miss| miss.is_proven() && !miss.is_rejected_by(reviews));
        let working: Vec<_> = self.hits.iter().filter(is_own).map(|hit| &hit.lookup.locator).collect();

        let accepted = decided.iter().filter(|review| review.accepted).map(|review| &review.rename);
        let mut renames: Vec<_> = heals.iter().flat_map(|miss| miss.renames()).chain(accepted).cloned().collect();
        renames.sort();
        renames.dedup();
        renames.retain(|rename| {
            !decided.iter().any(|review| !review.accepted && review.rename == *rename)
                && !working.iter().any(|locator| locator::spells(locator, rename))
        });

        let mut carried: Vec<Miss> = Vec::new();
        for check in self.checks.iter().filter(is_own) {
            let is_it = |miss: &Miss| {
                (&miss.test, &miss.attempt.site.position, &miss.attempt.lookup)
                    == (&check.test, &check.site, &check.lookup)
            };
            if self.misses.iter().chain(&carried).any(is_it) {
                continue;
            }
            let old = &check.lookup.locator;
            let followed = match same_heal(&heals, check).filter(|_| !working.contains(&old)) {
                Some(heal) => {
                    let evidence = Evidence { baseline_screen: None, members: None, ..heal.attempt.evidence.clone() };
                    heal.new_locator().cloned().map(|new| (new, evidence, Some(heal)))
                }
                None => locator::renamed(old, &renames)
                    .map(|(new, renames)| (new, Evidence { renames, ..Evidence::default() }, None)),
            };
            let miss = followed.and_then(|(new, evidence, heal)| self.following(check, new, evidence, heal));
            carried.extend(miss.filter(|miss| !miss.is_rejected_by(reviews)));
        }
        self.misses.append(&mut carried);
    }

    fn following(&self, check: &Hit, locator: Locator, evidence: Evidence, heal: Option<&Miss>) -> Option<Miss> {
        let is_suggestion = heal.is_some_and(|heal| heal.confirmation.is_none());
        let attempt = Attempt {
            id: 0,
            test: check.test.name.clone(),
            site: self.sites.get(&check.site)?.clone(),
            lookup: check.lookup.clone(),
            intent: Intent::default(),
            profile: Profile::default(),
            outcome: match heal.map(|heal| &heal.attempt.outcome) {
                Some(outcome) => outcome.clone(),
                None => Outcome::Healed { locator },
            },
            cached: false,
            evidence: Evidence { is_check: true, ..evidence },
        };
        Some(Miss {
            attempt,
            test: check.test.clone(),
            passed: self.endings.get(&check.test).copied(),
            confirmation: (!is_suggestion).then_some(Confirmation::Unconfirmed),
            objection: None,
            found_instead: None,
            is_last: false,
            folder: heal.map(|heal| heal.folder.clone()).unwrap_or_default(),
        })
    }
}

/// The heal of the check's very locator: that of its own test, or else the one on which all tests agree.
fn same_heal<'a>(heals: &[&'a Miss], check: &Hit) -> Option<&'a Miss> {
    let is_same = |heal: &&Miss| {
        (&heal.attempt.lookup.locator, &heal.attempt.lookup.within) == (&check.lookup.locator, &check.lookup.within)
    };
    let same: Vec<_> = heals.iter().copied().filter(is_same).collect();
    let agreed = same.first().filter(|first| same.iter().all(|heal| heal.new_locator() == first.new_locator()));
    same.iter().find(|heal| heal.test == check.test).or(agreed).copied()
}
