//! Uses a heal that was made before, once the live page has borne it out again.

use std::time::Instant;

use healing_locator_engine::{digest, locator::Locator};

use super::{Attempt, Lookup, Standing, baselines::Source, check, may_heal::may_heal, review, waiting};
use crate::{
    cache::Entry,
    page::{Claim, Finding, Inspection, Pulse},
};

/// The cached heals of a lookup, as they stand on the live page.
pub(super) struct Stock {
    /// One that was made from the same baseline and still finds the same control.
    pub valid: Option<(Entry, Finding)>,
    /// The cached locators that find one element.
    pub present: Vec<Locator>,
    pub real: bool,
    pub pulse: Pulse,
}

pub(super) async fn recall(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    let entries = entries(lookup);
    let Some(mut stock) = take_stock(lookup, entries.clone(), &attempt.sources).await else { return };
    let deadline = waiting::settle_deadline(lookup);
    if stock.valid.is_some() && stock.pulse.busy && !stock.real && Instant::now() < deadline {
        waiting::settle(lookup, deadline, true).await;
        let Some(later) = take_stock(lookup, entries, &attempt.sources).await else { return };
        stock = later;
    }
    if stock.real {
        attempt.standing = Standing::RealIsBack;
    } else if let Some((entry, finding)) = stock.valid {
        take(attempt, entry, finding);
    }
}

pub(super) fn take(attempt: &mut Attempt, entry: Entry, finding: Finding) {
    (attempt.standing, attempt.evidence) = (Standing::Heal(finding), entry.evidence.clone());
    attempt.cached = Some(entry);
}

/// Keeps a fresh heal, or lends the run the files of a cached one.
pub(super) fn keep(lookup: &Lookup<'_>, attempt: &Attempt) {
    let (cache, run_dir) = (&lookup.process.cache, &lookup.process.log.dir);
    match (&attempt.standing, &attempt.cached) {
        (Standing::Heal(_), Some(entry)) => cache.lend(lookup.id(), entry, run_dir),
        (Standing::Heal(finding), None) if !lookup.id().list => {
            let grounds = grounds(lookup, attempt.basis.as_ref().map(|(source, _)| source));
            let entry = Entry::new(grounds, finding.locator.clone(), finding.identity, attempt.evidence.clone());
            cache.insert(lookup.id(), &entry, run_dir);
        }
        _ => {}
    }
}

/// Drops the heals of a locator that works again.
pub(super) fn forget(lookup: &Lookup<'_>) {
    if lookup.process.cache.knows(lookup.id()) {
        let recorded = lookup.turn.stored.as_ref().and_then(|stored| stored.found.as_ref());
        lookup.process.cache.evict_for_screen(lookup.id(), recorded.map(|recorded| recorded.screen.as_str()));
    }
}

/// What a cached heal is valid for. `source` is `None` for a heal without a baseline.
fn grounds(lookup: &Lookup<'_>, source: Option<&Source>) -> String {
    let (site, config) = (lookup.site, &lookup.process.config);
    let baseline = source.map(|source| (source.recorded.digest(), source.unfamiliar));
    let terms = (lookup.profile(), site.intent(), &config.synonyms, &config.llm);
    digest(&format!("{} {baseline:?} {terms:?}", env!("CARGO_PKG_VERSION")))
}

pub(super) fn entries(lookup: &Lookup<'_>) -> Vec<Entry> {
    if may_heal(lookup) && !lookup.id().list { lookup.process.cache.entries(lookup.id()) } else { Vec::new() }
}

pub(super) async fn take_stock(lookup: &Lookup<'_>, entries: Vec<Entry>, sources: &[Source]) -> Option<Stock> {
    let mut locators: Vec<_> = entries.iter().map(|entry| entry.locator.clone()).collect();
    locators.sort();
    locators.dedup();
    if locators.is_empty() {
        return None;
    }
    let claims: Vec<_> = locators.into_iter().map(Claim::to_one).collect();
    let Inspection { real, findings, pulse } = check::claims(lookup, &claims, lookup.site.action).await.ok()?;
    let findings: Vec<_> = findings.into_iter().flatten().collect();

    // Where this place in the test has its own baseline, no other's heal stands in for it.
    let exact = sources.first().filter(|source| source.exact);
    let grounds: Vec<_> = match exact {
        None if !sources.is_empty() => sources.iter().map(|source| grounds(lookup, Some(source))).collect(),
        only => vec![grounds(lookup, only)],
    };
    let holds = |entry: Entry| {
        let same = |found: &&Finding| (&found.locator, found.identity) == (&entry.locator, entry.identity);
        let finding = findings.iter().find(same).filter(|found| found.obstacle.is_none())?;
        let element = &entry.evidence.candidates.first()?.element;
        (grounds.contains(&entry.grounds) && review::rejection(lookup, &entry.locator, element).is_none())
            .then(|| (entry, finding.clone()))
    };
    let mut valid: Vec<_> = entries.into_iter().filter_map(holds).collect();
    valid.dedup_by(|a, b| a.0.locator == b.0.locator);
    let valid = valid.pop().filter(|_| valid.is_empty());
    Some(Stock { valid, present: findings.into_iter().map(|finding| finding.locator).collect(), real, pulse })
}
