//! Uses a heal that was made before, once the live page has borne it out again.

use std::time::{Duration, Instant};

use healing_locator_engine::{digest, locator::Locator};

use super::{Lookup, baselines::Source, conclusion::Conclusion};
use crate::{
    cache::Entry,
    page::{Claim, Finding, Inspection, Pulse, inspect},
};

const WAIT_POLL: Duration = Duration::from_millis(100);

/// The cached heals of a lookup, as they stand on the live page.
struct Stock {
    /// One that was made from the same baseline and still finds the same control.
    valid: Option<(Entry, Finding)>,
    /// The cached locators that find one element.
    present: Vec<Locator>,
    real: bool,
    pulse: Pulse,
}

impl Lookup<'_> {
    /// What a cached heal is valid for. `source` is `None` for a heal without a baseline.
    pub(super) fn grounds(&self, source: Option<&Source>) -> String {
        let (site, config) = (self.site, &self.process.config);
        let baseline = source.map(|source| (source.recorded.digest(), source.unfamiliar));
        let terms = (self.profile(), site.intent(), &config.synonyms, &config.llm);
        digest(&format!("{} {baseline:?} {terms:?}", env!("CARGO_PKG_VERSION")))
    }

    pub(super) async fn cached_heal(&self, sources: &[Source]) -> Option<Conclusion> {
        let entries = self.cached_entries();
        let mut stock = self.take_stock(entries.clone(), sources).await?;
        let deadline = self.settle_deadline();
        if stock.valid.is_some() && stock.pulse.busy && !stock.real && Instant::now() < deadline {
            self.settle(deadline, true).await;
            stock = self.take_stock(entries, sources).await?;
        }
        if stock.real {
            return Some(Conclusion::RealIsBack);
        }
        stock.valid.map(|(entry, finding)| Conclusion::Cached(Box::new(entry), finding))
    }

    /// Runs beside a wait, and ends it early once a heal that is in the cache holds. Another test
    /// may put one there while this one waits.
    pub(super) async fn await_cached_heal(&self) -> Conclusion {
        if self.turn.checks_absence() {
            return std::future::pending().await;
        }
        // Most waits are over at once, and should not look at the disk.
        if !self.process.cache.knows(self.id()) {
            tokio::time::sleep(WAIT_POLL).await;
        }
        Box::pin(self.watch_cache()).await
    }

    async fn watch_cache(&self) -> Conclusion {
        let (mut sources, mut tried) = (None, None);
        let calm_by = Instant::now() + self.process.config.settle;
        loop {
            let mut entries = self.cached_entries();
            let own = !entries.is_empty();
            if !own && self.may_heal() {
                entries.extend(self.process.cache.entries_of_namesakes(self.id()).find(|entry| {
                    let screen = entry.evidence.baseline_screen.as_ref();
                    let sources: &[Source] = sources.get_or_insert_with(|| self.sources());
                    sources.iter().any(|source| Some(&source.recorded.screen) == screen)
                }));
            }
            if !entries.is_empty() {
                let sources = sources.get_or_insert_with(|| self.sources());
                let stock = self.take_stock(entries, sources).await;
                if let Some(stock) =
                    stock.filter(|stock| !stock.real && (!stock.pulse.busy || Instant::now() > calm_by))
                {
                    if let Some((entry, finding)) = stock.valid.filter(|_| own) {
                        return Conclusion::Cached(Box::new(entry), finding);
                    }
                    // The heal is another function's, or saw other data. Matching must bear it out.
                    if !stock.present.is_empty() && tried.replace(stock.pulse) != Some(stock.pulse) {
                        let conclusion = self.match_screens(sources).await;
                        if conclusion.healed_to().is_some_and(|locator| stock.present.contains(locator)) {
                            return conclusion;
                        }
                    }
                }
            }
            tokio::time::sleep(WAIT_POLL).await;
        }
    }

    fn cached_entries(&self) -> Vec<Entry> {
        if self.may_heal() && !self.id().list { self.process.cache.entries(self.id()) } else { Vec::new() }
    }

    async fn take_stock(&self, entries: Vec<Entry>, sources: &[Source]) -> Option<Stock> {
        let mut locators: Vec<_> = entries.iter().map(|entry| entry.locator.clone()).collect();
        locators.sort();
        locators.dedup();
        if locators.is_empty() {
            return None;
        }
        let claims: Vec<_> = locators.into_iter().map(Claim::to_one).collect();
        let Inspection { real, findings, pulse } =
            inspect(&self.client(), &self.searched, &self.request.locator, &claims, self.site.action).await.ok()?;
        let findings: Vec<_> = findings.into_iter().flatten().collect();

        // Where this place in the test has its own baseline, no other's heal stands in for it.
        let exact = sources.first().filter(|source| source.exact);
        let grounds: Vec<_> = match exact {
            None if !sources.is_empty() => sources.iter().map(|source| self.grounds(Some(source))).collect(),
            only => vec![self.grounds(only)],
        };
        let holds = |entry: Entry| {
            let same = |found: &&Finding| (&found.locator, found.identity) == (&entry.locator, entry.identity);
            let finding = findings.iter().find(same).filter(|found| found.obstacle.is_none())?;
            let element = &entry.evidence.candidates.first()?.element;
            (grounds.contains(&entry.grounds) && self.rejection(&entry.locator, element).is_none())
                .then(|| (entry, finding.clone()))
        };
        let mut valid: Vec<_> = entries.into_iter().filter_map(holds).collect();
        valid.dedup_by(|a, b| a.0.locator == b.0.locator);
        let valid = valid.pop().filter(|_| valid.is_empty());
        Some(Stock { valid, present: findings.into_iter().map(|finding| finding.locator).collect(), real, pulse })
    }
}
