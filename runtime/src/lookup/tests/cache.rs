//! The cache saves work, and changes no verdict.

use std::fs;

use proptest::{prelude::*, test_runner::RngSeed};

use super::{pay_page, pays};
use crate::{
    driver::fake::{Run, Stage},
    log,
};

/// What the button's surroundings say: the dialog's title, its column, its row, its label, its icon and a note.
const WORDS: [[&str; 3]; 6] = [
    ["Pay the invoice", "Cancel the invoice", "Pay the invoices"],
    ["Card", "Voucher", "Cards"],
    ["Ann", "Bo", "Ann 2"],
    ["Pay now", "Refund", "Pay"],
    ["coin", "bin", "coins"],
    ["Due at 10:00", "Your card was declined", "Due at 10:07"],
];

fn page(id: &str, picks: [usize; 6]) -> String {
    let [title, column, row, label, icon, note] = std::array::from_fn(|part| WORDS[part][picks[part]]);
    format!(
        "<h1>Invoices</h1><dialog aria-label='{title}'><p>{note}</p><table><tr><th>Name</th><th>{column}</th></tr>\
         <tr><td>{row}</td><td><button id='{id}'><i class='icon-{icon}'/>{label}</button></td></tr>\
         <tr><td>Cy</td><td><button>Pay now</button></td></tr></table></dialog>"
    )
}

fn verdict(run: &Run) -> (Vec<log::Outcome>, Vec<String>) {
    (run.attempts().iter().map(|attempt| attempt.outcome.clone()).collect(), run.clicked.clone())
}

/// The verdicts on the changed page with a heal in the cache, and without.
fn warm_and_cold(picks: [usize; 6]) -> [(Vec<log::Outcome>, Vec<String>); 2] {
    let stage = Stage::new();
    stage.record(&page("pay", [0; 6]), pays).show(&page("settle", [0; 6])).run(pays).heals_to(&["settle"]);
    let warm = verdict(&stage.show(&page("settle", picks)).run(pays));
    fs::remove_dir_all(stage.heal_dir().join("cache")).unwrap();
    [warm, verdict(&stage.run(pays))]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(36), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn warm_and_cold_verdicts_agree(picks in prop::array::uniform6(prop_oneof![3 => Just(0_usize), 1 => 1..3_usize])) {
        let [warm, cold] = warm_and_cold(picks);
        prop_assert_eq!(warm, cold);
    }
}

#[test]
fn a_cached_heal_does_not_outlive_its_dialog_column_or_row() {
    for (part, words) in WORDS.iter().enumerate().take(4) {
        let [warm, cold] = warm_and_cold(std::array::from_fn(|at| usize::from(at == part)));
        assert!(warm == cold && warm.1.is_empty(), "{:?}: {warm:?}", words[1]);
    }
}

#[test]
fn a_repeated_heal_borrows_its_screenshot_and_a_decline_takes_its_own() {
    let stage = Stage::new();
    stage.record(&pay_page("pay"), pays).show(&pay_page("checkout")).run(pays);
    let again = stage.run(pays);
    assert_eq!(again.commands, ["find", "capture", "inspect", "click"]);
    assert!(again.attempts()[0].evidence.screenshot.is_some());
    let declined = stage.show(&pay_page("checkout").replace("Pay now", "Delete account")).run(pays);
    assert!(declined.result.is_err() && declined.commands.contains(&"screenshot"));
}
