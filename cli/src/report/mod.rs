//! The report on a run: one entry for each broken locator, and its formats.

mod changes;
mod drawing;
mod entry;
mod facts;
pub mod github;
mod html;
mod json;
mod junit;
pub mod markdown;
mod renames;
mod sarif;
pub mod text;

use std::collections::HashMap;

use anyhow::Result;
pub use entry::Entry;
use healing_locator::__tool::store::Review;
use healing_locator_engine::decision::Rename;

use crate::{
    patch::{self, Patch, Tracer},
    run::{Confirmation, Run},
    source::Source,
    terminal::counted,
    workspace::Workspace,
};

const DRIFTS: &str = "Drifts: locators that still work, but find another element";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Html,
    Markdown,
    Junit,
    Sarif,
}

pub struct Report {
    pub workspace: Workspace,
    pub run: Run,
    pub source: Source,
    /// Declines first.
    pub entries: Vec<Entry>,
    /// Locators that still work, but find another element.
    pub drifts: Vec<Entry>,
    /// Those that a reviewer has said are none.
    pub rejected_renames: Vec<Rename>,
    /// Whether the matcher's signals are shown.
    pub is_verbose: bool,
}

impl Report {
    pub fn new(workspace: Workspace, mut run: Run) -> Self {
        let mut reviews: HashMap<&str, Vec<Review>> = HashMap::new();
        for package in workspace.healing_packages() {
            for review in package.store().reviews() {
                match review {
                    Ok(review) => reviews.entry(&package.name).or_default().push(review),
                    Err(error) => drop(run.warnings.insert(error.to_string())),
                }
            }
        }
        for miss in &mut run.misses {
            miss.heed(reviews.get(miss.test.package.as_str()).map_or(&[], Vec::as_slice));
        }
        let mut rejected_renames = Vec::new();
        for package in workspace.healing_packages() {
            let decided = package.store().rename_reviews().into_iter();
            let decided: Vec<_> =
                decided.filter_map(|it| it.map_err(|error| run.warnings.insert(error.to_string())).ok()).collect();
            run.carry_into_checks(
                &package.name,
                reviews.get(package.name.as_str()).map_or(&[], Vec::as_slice),
                &decided,
            );
            rejected_renames.extend(decided.into_iter().filter(|it| !it.accepted).map(|it| it.rename));
        }
        let source = if run.misses.is_empty() && run.drifts.is_empty() && run.failing().is_empty() {
            Source::default()
        } else {
            Source::read(&workspace)
        };
        run.warnings.extend(source.faults.iter().cloned());
        let tracer = Tracer::new(&workspace, &source, &run);
        let mut entries: Vec<_> = patch::plans(&tracer, &reviews).into_iter().map(Entry::new).collect();
        entries.sort_by_key(|entry| (entry.is_healed(), !entry.is_contradicted(), entry.place().clone()));
        let mut drifts: Vec<_> = patch::gather(&tracer, &run.drifts).into_iter().map(Entry::new).collect();
        drifts.sort_by_key(|drift| drift.place().clone());
        Self { workspace, run, source, entries, drifts, rejected_renames, is_verbose: false }
    }

    /// The report once more, after a rerun or a decision.
    pub fn read_again(self) -> Result<Self> {
        let run = Run::read(&self.run.folders, &self.workspace.root)?;
        Ok(Self::new(self.workspace, run))
    }

    pub fn render(&self, format: Format, colour: bool) -> Result<String> {
        match format {
            Format::Text => Ok(text::render(self, colour)),
            Format::Json => Ok(json::render(self)),
            Format::Html => html::render(self),
            Format::Markdown => Ok(markdown::render(self)),
            Format::Junit => junit::render(self),
            Format::Sarif => Ok(sarif::render(self)),
        }
    }

    /// Such as `3 broken locators: 1 declined, 2 healed (2 confirmed)`.
    pub fn summary(&self) -> String {
        match self.drifts.len() {
            0 => self.summary_of_entries(),
            count => format!("{}; {}", self.summary_of_entries(), counted(count, "drift")),
        }
    }

    fn facts(&self, entry: &Entry) -> impl Iterator<Item = (String, String)> {
        entry.facts().into_iter().chain(entry.signals().filter(|_| self.is_verbose))
    }

    /// The entries, then the drifts.
    pub fn findings(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(&self.drifts)
    }

    fn summary_of_entries(&self) -> String {
        if self.entries.is_empty() {
            let caveat = if self.run.tests_with_lookups().next().is_none() {
                ", but no annotated lookup was seen to run"
            } else {
                ""
            };
            return format!("No broken locators{caveat}");
        }
        let healed: Vec<_> = self.entries.iter().filter(|entry| entry.is_healed()).collect();
        let confirmations = [Confirmation::Confirmed, Confirmation::Unconfirmed, Confirmation::Contradicted];
        let counts = confirmations.into_iter().filter_map(|confirmation| {
            let count = healed.iter().filter(|entry| entry.confirmation() == Some(confirmation)).count();
            (count > 0).then(|| format!("{count} {}", confirmation.name()))
        });
        let counts =
            if healed.is_empty() { String::new() } else { format!(" ({})", Vec::from_iter(counts).join(", ")) };
        let (all, healed) = (self.entries.len(), healed.len());
        format!("{}: {} declined, {healed} healed{counts}", counted(all, "broken locator"), all - healed)
    }

    /// The entries that have a safe edit.
    pub fn patchable(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| matches!(entry.patch, Patch::Ready(_)))
    }
}
