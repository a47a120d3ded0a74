//! A damaged store never fails a lookup that worked, and never hides the error of one that did not.

use std::fs;

use healing_locator_engine::decision::Reason;
use healing_locator_tests::Stage;

use crate::{pay_page, warns_once};

fn rewrite(stage: &Stage, folder: &str, change: impl Fn(&str) -> String) {
    for (path, bytes) in stage.stored().into_iter().filter(|(path, _)| path.starts_with(folder)) {
        fs::write(stage.store_dir().join(path), change(&String::from_utf8(bytes).unwrap())).unwrap();
    }
}

#[test]
fn a_damaged_baseline_costs_one_warning_and_is_kept() {
    type Damage = fn(&str) -> String;
    let truncate: Damage = |text| text[..text.len() / 2].into();
    let conflict: Damage = |text| format!("<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> branch\n");
    let newer: Damage = |text| text.replace("\"version\":2", "\"version\":9").replace("screen 2", "screen 9");
    let stage = Stage::new("chrome");
    let sound = stage.record(&pay_page("pay"), "pays").stored();
    for folder in ["tests", "screens"] {
        for (damage, cause, cure) in [
            (truncate, "truncated", "--refresh"),
            (conflict, "merge conflict", "--refresh"),
            (newer, "newer", "Upgrade"),
        ] {
            rewrite(&stage, folder, damage);
            let damaged = stage.stored();
            warns_once(&stage.show(&pay_page("pay")).run("pays"), cause, cure);
            assert!(stage.stored() == damaged);
            if cause == "truncated" {
                stage
                    .show(&pay_page("checkout"))
                    .run("pays")
                    .declines(Reason::NoBaseline)
                    .says("NoSuchElement")
                    .says(cause);
                stage.show(&pay_page("pay")).run_with("pays", &[("HEAL_RECORD", "all")]).passes_untouched();
                assert!(stage.stored() == sound, "the cure works");
            }
            sound.iter().for_each(|(path, bytes)| fs::write(stage.store_dir().join(path), bytes).unwrap());
        }
    }
}

#[test]
fn baselines_checked_out_with_crlf_read_the_same() {
    let stage = Stage::new("chrome");
    stage.record(&pay_page("pay"), "pays");
    rewrite(&stage, "", |text| text.replace('\n', "\r\n"));
    let stored = stage.stored();
    assert!(stage.run("pays").passes_untouched().warnings().is_empty() && stage.stored() == stored);
    stage.show(&pay_page("checkout")).run("pays").heals_to(&["checkout"]);
}
