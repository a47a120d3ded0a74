//! Deletes the screens that no test uses.

use std::{
    collections::HashSet,
    fs,
    process::{Command, Stdio},
};

use super::{Fault, Occurrence, SCREENS, Store, StoreError, read, screen_id::ScreenId};

impl Store {
    /// Deletes the screens that only these former occurrences used, unless git has them: another branch may be
    /// adding a test on one, and would lose it in a clean merge. The caller holds the lock.
    pub(super) fn release_screens(&self, former: impl IntoIterator<Item = Occurrence>) {
        let released: HashSet<_> =
            former.into_iter().flat_map(|one| one.found.into_iter().chain(one.absent)).map(|one| one.screen).collect();
        if released.is_empty() {
            return;
        }
        let listed = self.files_in_git();
        let is_in_git = |id: &str| listed.as_ref().is_none_or(|names| names.contains(&ScreenId(id).file_name()));
        let is_damaged = |id: &str| {
            matches!(self.screen_file(id), Err(StoreError { fault: Fault::Conflicted | Fault::Damaged(_), .. }))
        };
        if released.iter().all(|id| is_in_git(id) && self.glance_at_screen(id).is_ok()) {
            return;
        }
        for id in self.unused_screens().iter().filter(|id| !is_in_git(id) || is_damaged(id)) {
            let _ = fs::remove_file(self.screen_path(id));
        }
    }

    /// The screens that no test mentions, and that are the base of none that one does. This goes by the
    /// text, so that a file with conflict markers keeps its screens. An unreadable one keeps all.
    pub(super) fn unused_screens(&self) -> Vec<String> {
        let (ids, mut mentioned) = (self.screen_ids(), HashSet::new());
        for path in self.test_paths() {
            let Ok(text) = read(&path) else { return Vec::new() };
            mentioned
                .extend(text.split("\"screen\"").skip(1).filter_map(|rest| rest.split('"').nth(1)).map(String::from));
        }
        let (mut used, mut unused): (Vec<_>, Vec<_>) = ids.into_iter().partition(|id| mentioned.contains(id));
        while !used.is_empty() {
            let bases: HashSet<_> = used.iter().filter_map(|id| ScreenId(id).base().map(String::from)).collect();
            (used, unused) = unused.into_iter().partition(|id| bases.contains(ScreenId(id).as_base()));
        }
        unused
    }

    /// The names of the screens' files that git tracks. `None` where it will not say.
    fn files_in_git(&self) -> Option<HashSet<String>> {
        if !self.dir.ancestors().any(|dir| dir.join(".git").exists()) {
            return Some(HashSet::new());
        }
        let mut git = Command::new("git");
        let listing = git.arg("ls-files").current_dir(self.dir.join(SCREENS)).stdin(Stdio::null()).output().ok()?;
        listing.status.success().then(|| String::from_utf8_lossy(&listing.stdout).lines().map(String::from).collect())
    }
}
