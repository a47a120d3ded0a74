//! What git makes of two branches' changes to the store.

use std::process::Command;

use super::*;

const ROWS: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];
const SAVE: usize = 28;

struct Repository {
    dir: tempfile::TempDir,
    store: Store,
}

impl Repository {
    /// With the test `saves` committed on the branch `start`.
    fn new() -> Self {
        let (dir, store) = new_store();
        record(&store, "saves", orders("Orders", "", &ROWS), &[SAVE]).unwrap();
        let repository = Self { dir, store };
        assert!(["init -q -b start", "add -A", "commit -qm start"].iter().all(|command| repository.git(command)));
        repository
    }

    fn git(&self, arguments: &str) -> bool {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        let mut git = Command::new("git");
        git.current_dir(self.dir.path()).args(identity).args(arguments.split(' ')).output().unwrap().status.success()
    }

    /// Makes each change on a branch of its own, and says whether they merge without conflict.
    fn merges(&self, ours: impl Fn(&Store), theirs: impl Fn(&Store)) -> bool {
        for (name, change) in [("theirs", &theirs as &dyn Fn(&Store)), ("ours", &ours)] {
            assert!(self.git(&format!("checkout -qb {name} start")));
            change(&self.store);
            assert!(self.git("add -A") && self.git("commit -qm change --allow-empty"));
        }
        self.git("merge -q --no-edit theirs")
    }

    fn finds(&self, test: &str) -> Result<String, StoreError> {
        baseline_of(&self.store, test).map(|baseline| baseline.screen.node(baseline.nodes[0]).name.clone())
    }
}

/// Records `saves` anew on a screen that shares nothing with the first, with one more row at `at`.
fn redesign(store: &Store, at: usize) {
    let mut rows = vec!["Fern"; 30];
    rows.insert(at, "Moss");
    refresh(store, "saves", orders("Plants", "", &rows), &[97], true);
}

#[test]
fn a_test_that_is_added_keeps_its_screen_through_another_branch_s_refresh() {
    let repository = Repository::new();
    let adds = |store: &Store| drop(record(store, "added", orders("Orders", "", &ROWS), &[SAVE]).unwrap());
    assert!(repository.merges(|store| redesign(store, 0), adds));
    assert_eq!([repository.finds("saves").unwrap(), repository.finds("added").unwrap()], ["Save", "Save"]);
    assert!(repository.store.check().is_empty());
}

#[test]
fn a_screen_that_another_branch_pruned_is_missed_loudly_and_a_refresh_brings_it_back() {
    let repository = Repository::new();
    let adds = |store: &Store| drop(record(store, "added", orders("Orders", "", &ROWS), &[SAVE]).unwrap());
    assert!(repository.merges(|store| assert_eq!(store.prune(|_, _| false).unwrap().screens, 1), adds));
    assert!(repository.finds("added").is_err() && repository.store.check()[0].to_string().contains("--refresh"));
    refresh(&repository.store, "added", orders("Orders", "", &ROWS), &[SAVE], true);
    assert!(repository.store.check().is_empty());
}

#[test]
fn two_refreshes_of_one_test_conflict_in_its_file_and_either_side_is_right() {
    let repository = Repository::new();
    assert!(!repository.merges(|store| redesign(store, 0), |store| redesign(store, 30)));
    assert!(matches!(&repository.store.check()[..], [StoreError { fault: Fault::Conflicted, .. }]));
    for side in ["ours", "theirs"] {
        assert!(repository.git(&format!("checkout -q --{side} heal-baselines/tests/shop/saves.json")));
        assert_eq!(repository.finds("saves").unwrap(), "Save");
    }
}

#[test]
fn git_does_not_merge_screens_that_it_takes_for_renamed() {
    let repository = Repository::new();
    let gains_a_row = |at: usize| {
        move |store: &Store| {
            let mut rows = ROWS.to_vec();
            rows.insert(at, "New");
            store.prune(|_, _| false).unwrap();
            record(store, "saves", orders("Orders", "", &rows), &[SAVE + 3]).unwrap();
        }
    };
    assert!(!repository.merges(gains_a_row(0), gains_a_row(8)));
    assert!(repository.store.screen_ids().iter().all(|id| repository.store.screen(id).is_ok()));
}

#[test]
fn branches_that_store_one_screen_in_two_ways_merge() {
    let repository = Repository::new();
    let later =
        |store: &Store, test| drop(record(store, test, orders("Orders", "10:00", &ROWS[1..]), &[SAVE - 3]).unwrap());
    let by_way_of_another = |store: &Store| {
        let mut file = TestFile::of(test_id("b"));
        for (locator, clock) in [("#x", "9:00"), ("#y", "10:00")] {
            let capture = capture(orders("Orders", clock, &ROWS[1..]), &[SAVE - 3]);
            store.record(&mut file, occurrence(locator), Some(&capture), false).unwrap();
        }
    };
    assert!(repository.merges(|store| later(store, "a"), by_way_of_another));
    assert!(repository.store.check().is_empty());
}
