//! `review`, `apply --branch`, and what `apply --auto` holds back or leaves when it is killed.

use healing_locator::__tool::{
    log::{Attempt, ModelAnswer, Outcome},
    store::Store,
};
use healing_locator_engine::decision::Reason;

use crate::scratch::*;

fn three_heals() -> Scratch {
    let scratch = Scratch::new(&finding(&["#a", "#b", "#c"]));
    scratch.log(
        [(0, "#a", "#x"), (1, "#b", "#y"), (2, "#c", "#z")]
            .map(|(n, old, new)| healed("saves", scratch.site(n), old, new)),
    );
    scratch
}

#[test]
fn review_takes_one_key_for_each_suggestion() {
    for (keys, expected) in [("asa", ["#x", "#b", "#z"]), ("s?A", ["#a", "#y", "#z"]), ("a\nq\na", ["#x", "#b", "#c"])]
    {
        let scratch = three_heals();
        assert!(succeed(&mut scratch.cli("review"), keys).contains("runner-up"));
        assert_eq!(scratch.read(FILE), finding(&expected), "{keys}");
    }
}

#[test]
fn review_without_keys_names_the_other_commands() {
    let output = three_heals().try_heal("review");
    assert!(output.code == 2 && output.stderr.contains("cargo heal apply"), "{}", output.stderr);
}

#[test]
fn a_rejection_is_stored_and_holds_for_apply() {
    let scratch = three_heals();
    succeed(&mut scratch.cli("review"), "srq");
    let review = Store::at(&scratch.path("")).reviews().remove(0).unwrap();
    assert_eq!((review.accepted, review.suggested), (false, css("#y")));
    assert!(scratch.heal("apply").contains("a reviewer rejected"));
    assert_eq!(scratch.read(FILE), finding(&["#x", "#b", "#z"]));
}

#[test]
fn a_reviewer_picks_a_candidate_only_after_a_decline_in_doubt() {
    for (reason, expected) in [(Reason::Ambiguous, "#two"), (Reason::MeaningChanged, "#old")] {
        let scratch = Scratch::new(&finding(&["#old"]));
        let mut attempt = decline("saves", scratch.site(0), css("#old"), reason);
        attempt.evidence.candidates =
            ["#one", "#two"].map(|id| contender(button(id, "Save"), 0.5, Some(css(id)))).into();
        scratch.log([record(attempt)]);
        succeed(&mut scratch.cli("review"), "a2");
        assert_eq!(scratch.read(FILE), finding(&[expected]));
    }
}

#[test]
fn a_branch_holds_the_patches_and_none_of_the_users_other_work() {
    let scratch = three_heals();
    assert!(scratch.try_heal("apply --branch mend").stderr.contains("needs a git repository"));
    for step in ["init --quiet --initial-branch main ..", "add --all", "commit --quiet --message start"] {
        scratch.git(step);
    }
    assert!(scratch.try_heal("apply --branch main").stderr.contains("exists already"));
    assert!(scratch.try_heal("apply --branch a..b").stderr.contains("not a valid name"));
    scratch.write(FILE, scratch.read(FILE) + "// mine\n");
    assert!(scratch.try_heal("apply --branch mend").stderr.contains("not committed"));
    scratch.git("checkout .");

    scratch.write("notes.txt", "mine");
    scratch.git("add notes.txt");
    scratch.heal("apply --branch mend");
    assert_eq!(scratch.git("show --name-only --format=%s mend"), "Patch 3 broken locators\n\nshop/tests/shop.rs\n");
    assert_eq!(scratch.git("status --short"), "A  notes.txt\n");
    assert!(scratch.read("target/heal/pull-request.md").contains(r##"+ c.find(Locator::Css("#y")).await?;"##));
}

#[test]
fn auto_leaves_every_doubtful_heal_for_review() {
    type Doubt = fn(&mut Attempt);
    let doubts: [(Doubt, &str); 6] = [
        (|attempt| attempt.evidence.candidates[0].confidence = 0.949, "below 0.95"),
        (|attempt| attempt.evidence.models.push(ModelAnswer::default()), "a model chose it"),
        (|attempt| attempt.outcome = Outcome::Healed { locator: css("p:nth-child(2)") }, "is fragile"),
        (|attempt| attempt.evidence.old = None, "no baseline"),
        (|attempt| attempt.test = "unfinished".into(), "unconfirmed"),
        (
            |attempt| attempt.outcome = Outcome::Suggested { locator: css("#new"), why: String::new() },
            "only a suggestion",
        ),
    ];
    for (doubt, reason) in doubts {
        let scratch = Scratch::new(&finding(&["#old"]));
        let mut attempt = heal("saves", scratch.site(0), css("#old"), css("#new"));
        doubt(&mut attempt);
        scratch.log([record(attempt), verdict("saves", true)]);
        let output = scratch.heal("apply --auto");
        assert!(output.contains(reason) && output.ends_with("Nothing to apply.\n"), "{output}");
    }
}

#[test]
fn auto_leaves_a_sure_heal_that_no_test_could_check() {
    let scratch = Scratch::new(&finding(&["#a", "#b"]));
    let mut unsure = heal("saves", scratch.site(1), css("#b"), css("#y"));
    unsure.evidence.candidates[0].confidence = 0.8;
    scratch.log([healed("saves", scratch.site(0), "#a", "#x"), record(unsure), verdict("saves", true)]);
    assert!(scratch.heal("apply --auto").contains("needs another heal too"));
}

/// Runs `apply --auto` with a cargo that kills it as soon as the patches are to be checked.
#[cfg(unix)]
fn killed_while_checking() -> Scratch {
    use std::os::unix::process::ExitStatusExt;

    let scratch = Scratch::new(&finding(&["#a"]));
    scratch.log([healed("saves", scratch.site(0), "#a", "#x"), verdict("saves", true)]);
    // `sh` takes cargo's first argument for the name of a script.
    scratch.write("metadata", format!("exec '{}' metadata \"$@\"", env!("CARGO")));
    scratch.write("test", "kill -9 $PPID");
    assert_eq!(scratch.cli("apply --auto").env("CARGO", "sh").output().unwrap().status.signal(), Some(9));
    assert_eq!(scratch.read(FILE), finding(&["#x"]));
    scratch
}

#[cfg(unix)]
#[test]
fn the_patches_of_a_killed_auto_are_checked_by_the_next_and_other_edits_stay() {
    let scratch = killed_while_checking();
    scratch.write(FILE, scratch.read(FILE) + "// mine\n");
    scratch.write("test", "exit 101");
    let output = run(scratch.cli("apply --auto").env("CARGO", "sh"), "");
    assert!(output.stderr.contains("Took back") && output.stderr.contains("Rerunning 1 test"), "{}", output.stderr);
    assert_eq!(scratch.read(FILE), finding(&["#a"]) + "// mine\n");
    assert!(!scratch.try_heal("apply").stderr.contains("Took back"));
}

#[cfg(unix)]
#[test]
fn the_patches_of_a_killed_auto_stay_once_they_are_committed_edited_or_checked() {
    let committed = killed_while_checking();
    for step in ["init --quiet", "add --all", "commit --quiet --message mine"] {
        committed.git(step);
    }
    let checked = killed_while_checking();
    let later = healing_locator::__tool::log::Process { started: u64::MAX, ..process("shop", 2) };
    checked.log_process("target/heal/runs/later/2.jsonl", later, [verdict("saves", true)]);
    for scratch in [committed, checked] {
        assert!(scratch.heal("apply --auto").ends_with("Nothing to apply.\n"));
        assert_eq!(scratch.read(FILE), finding(&["#x"]));
    }

    let edited = killed_while_checking();
    edited.write(FILE, finding(&["#mine"]));
    assert!(edited.try_heal("apply --auto").stderr.contains("Check them by hand"));
    assert_eq!(edited.read(FILE), finding(&["#mine"]));
}
