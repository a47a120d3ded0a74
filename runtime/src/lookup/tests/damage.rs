//! A damaged store never fails a lookup that worked, and never hides the error of one that did not.

use std::fs;

use healing_locator_engine::decision::Reason;

use super::{pay_page, pays};
use crate::{config::Recording, driver::fake::Stage};

fn rewrite(stage: &Stage, folder: &str, change: impl Fn(&str) -> String) {
    for (path, text) in stage.stored().iter().filter(|(path, _)| path.starts_with(stage.store().dir().join(folder))) {
        fs::write(path, change(text)).unwrap();
    }
}

/// Damages a test's file, and on another stage a screen.
fn costs_one_warning_and_is_kept(damage: fn(&str) -> String, cause: &str, cure: &str) -> [Stage; 2] {
    ["tests", "screens"].map(|folder| {
        let stage = Stage::new();
        rewrite(stage.record(&pay_page("pay"), pays), folder, damage);
        let (damaged, run) = (stage.stored(), stage.run(pays));
        let warnings = run.passes_untouched().warnings();
        assert!(matches!(warnings[..], [one] if one.contains(cause) && one.contains(cure)), "{folder}: {warnings:?}");
        assert_eq!(stage.stored(), damaged);
        stage
    })
}

#[test]
fn a_truncated_baseline_is_named_in_the_error_and_a_refresh_cures_it() {
    for mut stage in costs_one_warning_and_is_kept(|text| text[..text.len() / 2].into(), "truncated", "--refresh") {
        let run = stage.show(&pay_page("checkout")).run(pays);
        run.declines(Reason::NoBaseline).fails_with("no such element");
        assert!(run.warnings().concat().contains("truncated"));
        stage.config.record = Recording::All;
        let cured = stage.record(&pay_page("pay"), pays).stored();
        assert!(cured.values().eq(Stage::new().record(&pay_page("pay"), pays).stored().values()));
    }
}

#[test]
fn a_merge_conflict_is_named() {
    let conflict = |text: &str| format!("<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> branch\n");
    costs_one_warning_and_is_kept(conflict, "merge conflict", "--refresh");
}

#[test]
fn a_newer_format_asks_for_an_upgrade() {
    let newer = |text: &str| text.replace("\"version\":3", "\"version\":9").replace("screen 2", "screen 9");
    costs_one_warning_and_is_kept(newer, "newer", "Upgrade");
}

#[test]
fn baselines_checked_out_with_crlf_read_the_same() {
    let stage = Stage::new();
    rewrite(stage.record(&pay_page("pay"), pays), "", |text| text.replace('\n', "\r\n"));
    let stored = stage.stored();
    assert!(stage.run(pays).passes_untouched().warnings().is_empty() && stage.stored() == stored);
    stage.show(&pay_page("checkout")).run(pays).heals_to(&["checkout"]);
}
