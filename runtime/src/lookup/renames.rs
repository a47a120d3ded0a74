//! What is known of the release: the heals that this run has proved, and the renames that reviewers accepted.

use std::{fs, path::PathBuf};

use healing_locator_engine::{
    decision::{Reason, Rename},
    digest,
    locator::{self, Locator},
};
use serde::{Deserialize, Serialize};

use super::{Attempt, Lookup, Standing};
use crate::{
    files::{entries_where, write_atomically},
    log::Evidence,
};

/// A sure or accepted heal, as the run's other tests and processes read it.
#[derive(Serialize, Deserialize)]
struct Proven {
    old: Locator,
    new: Locator,
    renames: Vec<Rename>,
}

fn folder(lookup: &Lookup<'_>) -> PathBuf {
    lookup.process.log.dir.join("proven").join(digest(&lookup.process.store.dir().to_string_lossy()))
}

fn proven(lookup: &Lookup<'_>) -> impl Iterator<Item = Proven> + use<> {
    let files = entries_where(&folder(lookup), |name| name.ends_with(b".json"));
    files.into_iter().filter_map(|file| serde_json::from_slice(&fs::read(file).ok()?).ok())
}

/// The renames that this run has shown so far.
pub(super) fn of_run(lookup: &Lookup<'_>) -> Vec<Rename> {
    let reviews = lookup.process.rename_reviews();
    let is_rejected = |rename: &Rename| reviews.iter().any(|review| !review.accepted && review.rename == *rename);
    proven(lookup).flat_map(|heal| heal.renames).filter(|rename| !is_rejected(rename)).collect()
}

pub(super) fn known(lookup: &Lookup<'_>) -> Vec<Rename> {
    let accepted = lookup.process.rename_reviews().iter().filter(|review| review.accepted);
    accepted.map(|review| review.rename.clone()).chain(of_run(lookup)).collect()
}

/// Whether other lookups have shown that this locator is broken, and that `new` takes its place.
pub(super) fn bear_out(lookup: &Lookup<'_>, new: &Locator) -> bool {
    let (id, cache) = (lookup.id(), &lookup.process.cache);
    let mut cached = cache.entries(id).into_iter().chain(cache.entries_of_namesakes(id));
    cached.any(|entry| entry.locator == *new && entry.baseline_screen.is_some())
        || proven(lookup).any(|heal| heal.old == id.locator && heal.new == *new)
        || locator::renamed(&id.locator, &known(lookup)).is_some_and(|(carried, _)| carried == *new)
}

/// Writes down the renames that the attempt's successor, or its likely one, implies.
pub(super) fn read(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    let Attempt { capture: Some(capture), basis: Some((_, old)), evidence, standing, .. } = attempt else { return };
    let new = match &*standing {
        Standing::Heal(finding) => Some(&finding.locator),
        Standing::Decline(decline) if matches!(decline.reason, Reason::Unproven | Reason::LowConfidence) => {
            evidence.candidates.first().and_then(|best| best.locator.as_ref())
        }
        _ => None,
    };
    let Some(new) = new else { return evidence.renames.clear() };
    let spelled = locator::renames_between(&lookup.id().locator, &old.screen, new, &capture.screen);
    // Proof spoke of its own candidate, and a name that is still in use has changed only in places.
    evidence.renames.retain(|it| !evidence.accepted && !locator::has_name(&capture.screen, &it.kind, &it.old));
    evidence.renames.retain(|it| !spelled.iter().any(|other| (&other.kind, &other.old) == (&it.kind, &it.old)));
    evidence.renames.extend(spelled);
}

/// Tells the run of a heal, if it is sure or was accepted.
pub(super) fn share(lookup: &Lookup<'_>, new: &Locator, evidence: &Evidence) {
    if !evidence.accepted && (evidence.old.is_none() || evidence.unproven.is_some() || !evidence.models.is_empty()) {
        return;
    }
    let heal = Proven { old: lookup.id().locator.clone(), new: new.clone(), renames: evidence.renames.clone() };
    let (folder, json) = (folder(lookup), serde_json::to_string(&heal).unwrap_or_default());
    let file = folder.join(digest(&json) + ".json");
    if !file.exists() {
        let _ = fs::create_dir_all(&folder).and_then(|()| write_atomically(&file, json.as_bytes()));
    }
}
