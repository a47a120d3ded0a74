//! Declines: how they are shown, and how `review` takes an answer.

use healing_locator::__tool::{
    log::{Attempt, Outcome},
    store::Store,
};
use healing_locator_engine::{
    decision::{Decline, Reason},
    portrait::Portrait,
};
use serde_json::{Value, json};

use crate::scratch::*;

const FORMATS: [&str; 6] = ["text", "json", "html", "markdown", "junit", "sarif"];

fn likely(scratch: &Scratch, test: &str, screen: &str) -> Attempt {
    let mut attempt = decline(test, scratch.site(0), css("#old"), Reason::Unproven);
    attempt.outcome = Outcome::Declined(Decline::new(Reason::Unproven, "Save became Commit"));
    let element = Portrait { setting: vec![screen.into()], ..button("new", "Commit") };
    attempt.evidence.candidates =
        vec![contender(element, 0.9, Some(css("#new"))), contender(button("far", "Logout"), 0.001, Some(css("#far")))];
    attempt
}

fn one_likely() -> Scratch {
    let scratch = Scratch::new(&finding(&["#old"]));
    scratch.log([record(likely(&scratch, "saves", "Cart")), verdict("saves", false)]);
    scratch
}

#[test]
fn every_format_names_the_likely_candidate_and_what_changed() {
    let scratch = one_likely();
    for format in FORMATS {
        let report = scratch.heal(&format!("report --format {format}"));
        assert!(["unproven", "Save became Commit", "#new"].iter().all(|part| report.contains(part)), "{report}");
        assert_eq!(report.contains("Logout"), format == "json", "a candidate of no merit in {report}");
    }
    let entry = &scratch.entries()[0];
    assert_eq!(json!([entry["status"], entry["reason"], entry["patch"]]), json!(["declined", "unproven", null]));
}

#[test]
fn a_likely_candidate_that_healed_is_marked_in_every_format() {
    let scratch = Scratch::new(&finding(&["#old"]));
    let mut attempt = heal("saves", scratch.site(0), css("#old"), css("#new"));
    attempt.evidence.unproven = Some("Save became Commit".into());
    scratch.log([record(attempt), verdict("saves", true)]);
    for format in FORMATS {
        assert!(scratch.heal(&format!("report --format {format}")).contains("Save became Commit"), "{format}");
    }
    assert!(scratch.heal("apply --auto").ends_with("Nothing to apply.\n"));
}

#[test]
fn a_control_that_may_be_out_of_sight_is_not_called_a_bug() {
    let scratch = Scratch::new(&finding(&["#old"]));
    for (hint, advice) in [("", "bug"), ("; it may be in the new, closed menu that More opens", "open that first")] {
        let mut attempt = decline("saves", scratch.site(0), css("#old"), Reason::Removed);
        attempt.outcome = Outcome::Declined(Decline::new(Reason::Removed, format!("it is gone{hint}")));
        scratch.log([record(attempt)]);
        assert!(scratch.entries()[0]["next_step"].as_str().unwrap().ends_with(advice));
    }
}

#[test]
fn one_key_accepts_a_likely_candidate_and_accept_all_does_not() {
    for (keys, expected) in [("a", "#new"), ("1", "#new"), ("2", "#old"), ("A", "#old"), ("s", "#old"), ("r", "#old")] {
        let scratch = one_likely();
        succeed(&mut scratch.cli("review"), keys);
        scratch.heal("apply");
        assert_eq!(scratch.read(FILE), finding(&[expected]), "{keys}");
    }
}

#[test]
fn a_rejected_candidate_is_not_offered_again() {
    let scratch = one_likely();
    succeed(&mut scratch.cli("review"), "r");
    assert_eq!(scratch.heal("review"), "Nothing to review.\n");
}

#[test]
fn one_answer_serves_each_screen_that_it_was_shown_for() {
    let scratch = Scratch::new(&finding(&["#old"]));
    scratch.log([record(likely(&scratch, "a::saves", "Cart")), record(likely(&scratch, "b::saves", "Wish list"))]);
    assert!(succeed(&mut scratch.cli("review"), "a").contains("The same on \"Wish list\""));
    assert_eq!((scratch.read(FILE), Store::at(&scratch.path("")).reviews().len()), (finding(&["#new"]), 2));
}

#[test]
fn reports_point_at_the_literal_and_then_at_the_helper() {
    let helper =
        "#[healing_locator]\nasync fn click(c: &Client, css: &str) {\n    c.find(Locator::Css(css)).await;\n}\n";
    let scratch = Scratch::new(&(helper.to_owned() + &test_of(&["click(&c, \"#old\").await;"])));
    scratch.log([record(likely(&scratch, "saves", "Cart"))]);
    for format in ["text", "html", "markdown", "junit"] {
        let report = scratch.heal(&format!("report --format {format}"));
        let [literal, site] = ["tests/shop.rs:7:15", "tests/shop.rs:3, in shop::click"].map(|place| report.find(place));
        assert!(literal.is_some() && literal < site, "{report}");
    }
    let sarif: Value = serde_json::from_str(&scratch.heal("report --format sarif")).unwrap();
    let line = |key: &str| sarif["runs"][0]["results"][0][key][0]["physicalLocation"]["region"]["startLine"].clone();
    let entry = &scratch.entries()[0];
    assert_eq!(
        json!([line("locations"), line("relatedLocations"), entry["literal"]["line"], entry["line"]]),
        json!([7, 3, 7, 3])
    );
}

#[test]
fn a_confirmed_entry_shows_the_successor_of_a_test_that_confirmed_it() {
    let scratch = Scratch::new(&finding(&["#old"]));
    let mut doubtful = heal("fails", scratch.site(0), css("#old"), css("#new"));
    doubtful.evidence.candidates[0] = contender(button("new", "Elsewhere"), 0.8, None);
    let sure = healed("saves", scratch.site(0), "#old", "#new");
    scratch.log([record(doubtful), sure, verdict("fails", false), verdict("saves", true)]);
    let entry = &scratch.entries()[0];
    assert_eq!(json!([entry["confirmation"], entry["candidate"]["element"]["name"]]), json!(["confirmed", "Save"]));
}
