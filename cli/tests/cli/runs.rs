//! Reading runs: verdicts, retries, shards and damage.

use healing_locator::__tool::log::{Outcome, Process, Record};
use healing_locator_engine::decision::Reason;
use serde_json::json;

use crate::scratch::*;

#[test]
fn a_heal_is_confirmed_contradicted_or_neither() {
    let failed_action = || Record::Acted { attempt: 3, succeeded: false };
    let strayed = Record::Strayed { attempt: 3, detail: "it led to Returns".into() };
    for (records, expected) in [
        (vec![verdict("saves", true)], "confirmed"),
        (vec![], "unconfirmed"),
        (vec![verdict("saves", false)], "unconfirmed"),
        (vec![verdict("saves", true), failed_action()], "unconfirmed"),
        (vec![verdict("saves", false), failed_action()], "contradicted"),
        (vec![verdict("saves", true), strayed], "contradicted"),
    ] {
        let scratch = Scratch::new(&finding(&["#old"]));
        scratch.log([healed("saves", scratch.site(0), "#old", "#new")].into_iter().chain(records));
        assert_eq!(scratch.entries()[0]["confirmation"], expected);
        assert_eq!(scratch.heal("patch").is_empty(), expected == "contradicted");
    }
}

#[test]
fn one_entry_for_each_locator_with_declines_first() {
    let source = test_of(&["c.find(PAY).await?;", "c.find(PAY).await?;", r##"c.find(Locator::Css("#gone")).await?;"##]);
    let scratch = Scratch::new(&(source + r##"const PAY: Locator = Locator::Css("#pay");"##));
    let heals =
        ["b", "a"].into_iter().flat_map(|test| [0, 1, 1].map(|nth| healed(test, scratch.site(nth), "#pay", "#go")));
    scratch.log(heals.chain([record(decline("a", scratch.site(2), css("#gone"), Reason::Removed))]));
    let entries = scratch.entries();
    let brief = entries.iter().map(|e| json!([e["status"], e["file"], e["line"], e["tests"], e["count"], e["reason"]]));
    let expected = [json!(["declined", FILE, 5, ["a"], 1, "removed"]), json!(["healed", FILE, 3, ["a", "b"], 6, null])];
    assert_eq!(Vec::from_iter(brief), expected);
    assert_eq!(entries[1]["patch"]["edits"].as_array().unwrap().len(), 1);
}

#[test]
fn a_suggestion_is_declined_but_has_a_patch() {
    let scratch = Scratch::new(&finding(&["#old"]));
    let mut attempt = heal("saves", scratch.site(0), css("#old"), css("#new"));
    attempt.outcome = Outcome::Suggested { locator: css("#new"), why: "the mode is suggest".into() };
    scratch.log([record(attempt)]);
    let entry = &scratch.entries()[0];
    assert_eq!(
        json!([entry["status"], entry["detail"], entry["patch"]["state"]]),
        json!(["declined", "the mode is suggest", "ready"])
    );
}

#[test]
fn only_a_tests_last_try_counts_and_namesakes_stay_apart() {
    let scratch = Scratch::new(&finding(&["#old"]));
    for (file, binary, tries, passed) in [(1, "shop", 1, false), (2, "shop", 2, true), (3, "admin", 1, false)] {
        let records = [healed("saves", scratch.site(0), "#old", "#new"), verdict("saves", passed)];
        scratch.log_process(&format!("target/heal/runs/run/{file}.jsonl"), process(binary, tries), records);
    }
    let entry = &scratch.entries()[0];
    let results =
        entry["results"].as_array().unwrap().iter().map(|r| json!([r["binary"], r["count"], r["confirmation"]]));
    assert_eq!(Vec::from_iter(results), [json!(["admin", 1, "unconfirmed"]), json!(["shop", 1, "confirmed"])]);
}

#[test]
fn the_last_run_is_the_one_that_started_last() {
    let scratch = Scratch::new(&finding(&["#old"]));
    for (run, started) in [("a", 2), ("b", 3), ("c", 1)] {
        let header = Process { started, ..process("shop", 1) };
        scratch.log_process(
            &format!("target/heal/runs/{run}/1.jsonl"),
            header,
            [healed(run, scratch.site(0), "#old", "#new")],
        );
    }
    assert_eq!(scratch.entries()[0]["tests"], json!(["b"]));
}

#[test]
fn shards_merge_once_each_with_or_without_a_checkout() {
    let scratch = Scratch::new(&finding(&["#old"]));
    for (folder, test) in [("../shards/1/runs/x", "a"), ("../shards/2/target/heal/runs/x", "b")] {
        scratch.log_process(
            &format!("{folder}/1.jsonl"),
            process("shop", 1),
            [healed(test, scratch.site(0), "#old", "#new")],
        );
    }
    assert!(scratch.heal("report --merge ../shards ../shards/1").contains("met 2 times in 2 tests"));
    let outside = succeed(scratch.cli("report --merge 1 2").current_dir(scratch.path("../shards")), "");
    assert!(outside.contains("met 2 times in 2 tests"), "{outside}");
    scratch.heal("apply --merge ../shards");
    assert_eq!(scratch.read(FILE), finding(&["#new"]));
}

#[test]
fn damage_is_reported_and_skipped() {
    let scratch = Scratch::new(&finding(&["#old"]));
    scratch.log([healed("saves", scratch.site(0), "#old", "#new")]);
    let log = scratch.read("target/heal/runs/run/1.jsonl").replace('\n', "\r\n");
    scratch.write("target/heal/runs/run/1.jsonl", [b"\xef\xbb\xbf", log.as_bytes(), b"{\"record\":\"att\xff"].concat());
    scratch.write("target/heal/runs/run/2.jsonl", r#"{"record":"process","version":99}"#);
    scratch.write("target/heal/runs/run/verdicts.json", "{");
    let report = scratch.heal("report");
    for part in ["1 healed", "1.jsonl: skipped a damaged record on line 4", "log version 99", "verdicts.json: skipped"]
    {
        assert!(report.contains(part), "{part}\n{report}");
    }
}

#[test]
fn mistakes_name_their_cure_and_exit_with_2() {
    let scratch = Scratch::new("");
    scratch.write("heal.toml", "mode = 'loud'");
    for (arguments, cure) in [
        ("heal report", "cargo heal test"),
        ("report --merge tests", "holds no run"),
        ("report --merge nowhere", "takes folders"),
        ("report --format pdf", "sarif"),
        ("test --workspace --runner ant", "`cargo` or `nextest`"),
        ("test", "heal, suggest, off"),
    ] {
        let output = scratch.try_heal(arguments);
        assert!(output.code == 2 && output.stderr.contains(cure), "{arguments}: {}", output.stderr);
    }
}
