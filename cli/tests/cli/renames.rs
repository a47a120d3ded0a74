//! Renames, and the misses that a test may have expected.

use healing_locator::__tool::log::{Attempt, Members, Outcome, Record, SiteInfo};
use healing_locator_engine::decision::{Decline, Reason, Rename};

use crate::scratch::*;

const USES: [&str; 3] = [".panel-body p", ".panel-body #save", "div.panel-body"];
const CHECK: &str = r#"assert!(c.find(Locator::Css(".panel-body .error")).await.is_err());"#;

fn source() -> String {
    let tests = USES.iter().enumerate().map(|(index, it)| finding(&[it]).replace("saves", &format!("t{index}")));
    String::from_iter(tests) + &test_of(&[CHECK]).replace("saves", "guest")
}

fn renamed(scratch: &Scratch, index: usize) -> Attempt {
    let (old, new) = (css(USES[index]), css(&USES[index].replace("panel", "card")));
    let mut attempt = heal(&format!("t{index}"), scratch.site(index), old, new);
    attempt.evidence.renames = vec![Rename { kind: "class".into(), old: "panel-body".into(), new: "card-body".into() }];
    attempt.evidence.candidates.truncate(1);
    attempt.evidence.candidates[0].element = button("old", "Save");
    attempt
}

fn missed(test: &str, site: SiteInfo, value: &str, attempt: Option<Attempt>) -> Record {
    let Record::Found { test, site, lookup } = found(test, site, value) else { unreachable!() };
    Record::Missed { test, site, lookup, attempt: attempt.map(Box::new) }
}

/// The log of the check and of these attempts, whose tests pass.
fn log(scratch: &Scratch, attempts: Vec<Attempt>, more: Vec<Record>) {
    let site = SiteInfo { optional: true, ..scratch.site(3) };
    let check = [Record::Sites { sites: vec![site.clone()] }, missed("guest", site, ".panel-body .error", None)];
    let verdicts = ["t0", "t1", "t2", "guest"].map(|test| verdict(test, true));
    scratch.log(check.into_iter().chain(attempts.into_iter().map(record)).chain(more).chain(verdicts));
}

#[test]
fn one_key_answers_for_every_use_of_a_rename_and_is_kept() {
    for (is_sure, key) in [(true, "a"), (false, "a"), (true, "r"), (false, "r")] {
        let scratch = Scratch::new(&source());
        let likely = Outcome::Declined(Decline::new(Reason::Unproven, "it may be a state"));
        let attempts = (0..3).map(|index| renamed(&scratch, index));
        let attempts = attempts.map(|it| if is_sure { it } else { Attempt { outcome: likely.clone(), ..it } });
        log(&scratch, attempts.collect(), Vec::new());
        let count = if is_sure { ": 4 locators, 4 tests" } else { " (likely): 3 locators, 3 tests" };
        let report = scratch.heal("report");
        assert!(report.starts_with(&format!("Renames:\n  class `panel-body` is now `card-body`{count}\n")), "{report}");

        let sitting = succeed(&mut scratch.cli("review"), key);
        assert_eq!(sitting.matches("[q]uit >").count(), 1, "{sitting}");
        assert_eq!(scratch.read(FILE), if key == "a" { source().replace("panel", "card") } else { source() });
        assert_eq!(scratch.path("heal-baselines/reviews/renames").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_check_stays_where_the_old_name_still_works() {
    let scratch = Scratch::new(&source());
    log(&scratch, vec![renamed(&scratch, 0)], vec![found("t1", scratch.site(1), USES[1])]);
    scratch.heal("apply");
    assert_eq!(scratch.read(FILE), source().replace(".panel-body p", ".card-body p"));
}

#[test]
fn auto_leaves_a_rename_whole_if_its_check_cannot_be_patched() {
    let source = source().replace(r#"".panel-body .error""#, "&selector()");
    let scratch = Scratch::new(&source);
    log(&scratch, (0..3).map(|index| renamed(&scratch, index)).collect(), Vec::new());
    let said = scratch.heal("apply --auto");
    assert_eq!(said.matches("has the same rename, and is not patched").count(), 3, "{said}");
    assert_eq!(scratch.read(FILE), source);
}

#[test]
fn an_ordinary_miss_is_reported_only_if_its_test_fails_there() {
    let scratch = Scratch::new(&finding(&["#banner", "#save"]));
    let miss = || {
        missed(
            "saves",
            scratch.site(0),
            "#banner",
            Some(decline("saves", scratch.site(0), css("#banner"), Reason::Removed)),
        )
    };
    let went_on = found("saves", scratch.site(1), "#save");
    for (records, passed, count) in
        [(vec![miss()], true, 0), (vec![miss(), went_on], false, 0), (vec![miss()], false, 1)]
    {
        scratch.log(records.into_iter().chain([verdict("saves", passed)]));
        assert_eq!(scratch.entries().len(), count);
    }
}

#[test]
fn a_decline_points_at_the_literal_that_ran() {
    let helper = "#[healing_locator]\nasync fn press(c: &Client, it: &str) { c.find(Locator::Css(it)).await; }\n";
    let scratch = Scratch::new(&(test_of(&[r##"press(&c, "#save").await;"##; 3]) + helper));
    for (callers, line) in [(vec![], 3), (vec![("shop.rs".to_owned(), 4)], 4)] {
        let mut attempt = decline("saves", scratch.site(0), css("#save"), Reason::Removed);
        attempt.evidence.callers = callers;
        scratch.log([record(attempt)]);
        assert_eq!(scratch.entries()[0]["literal"]["line"], line);
    }
}

#[test]
fn a_list_shows_its_members_and_both_counts() {
    let scratch = Scratch::new(&source());
    let mut attempt = renamed(&scratch, 0);
    let (old, new) = (vec!["Home".into()], vec!["Home".into(), "Admin".into()]);
    attempt.evidence.members = Some(Members { old_count: 1, new_count: 2, old, new });
    scratch.log([record(attempt)]);
    let report = scratch.heal("report");
    assert!(report.contains("was: 1 member: Home") && report.contains("now: 2 members: Home, Admin"), "{report}");
}
