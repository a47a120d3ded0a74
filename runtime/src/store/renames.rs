//! What reviewers decided of renames. Each decision holds for every locator that spells the old name.

use std::fs;

use healing_locator_engine::{decision::Rename, digest};
use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, REVIEWS, Store, StoreError, files_in, read_json};

const RENAMES: &str = "renames";

/// A reviewer's decision on a rename.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RenameReview {
    #[serde(flatten)]
    pub rename: Rename,
    pub accepted: bool,
}

#[derive(Serialize, Deserialize)]
struct RenameFile {
    version: u32,
    #[serde(flatten)]
    review: RenameReview,
}

impl Store {
    /// Every decision on a rename, or why its file cannot be read.
    pub fn rename_reviews(&self) -> Vec<Result<RenameReview, StoreError>> {
        let paths = files_in(&self.dir.join(REVIEWS).join(RENAMES), "json");
        paths.iter().map(|path| read_json::<RenameFile>(path).map(|file| file.review)).collect()
    }

    /// Saves a decision in the place of any earlier one. A name that comes back ends the rename that took it away.
    pub fn save_rename(&self, review: &RenameReview) -> Result<(), StoreError> {
        let file = RenameFile { version: FORMAT_VERSION, review: review.clone() };
        let text = serde_json::to_string_pretty(&file).map_err(|error| self.unwritable(error.into()))?;
        let Rename { kind, new, .. } = &review.rename;
        for earlier in self.rename_reviews().into_iter().flatten().filter(|it| it.accepted && review.accepted) {
            if (&earlier.rename.kind, &earlier.rename.old) == (kind, new) {
                self.withdraw_rename(&earlier.rename)?;
            }
        }
        let _lock = self.lock()?;
        self.write(&self.rename_path(&review.rename), &(text + "\n"))
    }

    /// Takes back the decision on a rename, if there is one.
    pub fn withdraw_rename(&self, rename: &Rename) -> Result<(), StoreError> {
        let path = self.rename_path(rename);
        if path.exists() { fs::remove_file(path).map_err(|error| self.unwritable(error)) } else { Ok(()) }
    }

    fn rename_path(&self, Rename { kind, old, new }: &Rename) -> std::path::PathBuf {
        self.dir.join(REVIEWS).join(RENAMES).join(digest(&format!("{kind}\n{old}\n{new}")) + ".json")
    }
}
