//! The cache saves work, and changes no verdict.

use std::{fs, time::Duration};

use healing_locator_engine::decision::Reason;
use proptest::{prelude::*, test_runner::RngSeed};

use super::{pay_page, pays};
use crate::{
    driver::fake::{Client, Locator, Outcome, Run, Stage},
    healing_locator, log,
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
    assert!(again.dir.join(&again.attempts()[0].evidence.screenshot.as_ref().unwrap().file).is_file());
    let declined = stage.show(&pay_page("checkout").replace("Pay now", "Delete account")).run(pays);
    assert!(declined.result.is_err() && declined.commands.contains(&"screenshot"));
}

#[test]
fn a_cached_heal_is_checked_on_each_use_and_dropped_when_the_locator_works() {
    let (stage, healed) = (Stage::new(), pay_page("checkout"));
    stage.record(&pay_page("pay"), pays).show(&healed).run(pays).heals_to(&["checkout"]);
    stage.show(&healed.replace("Pay now", "Delete account")).run(pays).fails_with("declined");
    stage.show(&healed.replace("'checkout'", "'checkout' disabled=''")).run(pays).declines(Reason::NotActionable);
    stage.show("<title>Refunds</title><h1>Refund desk</h1><input/><button id='checkout'>Pay now</button>");
    stage.run(pays).declines(Reason::OtherScreen);

    assert!(!stage.cache_is_empty());
    stage.show(&pay_page("pay")).run(pays).passes_untouched();
    assert!(stage.cache_is_empty());
}

#[healing_locator]
async fn waits_then_finds(c: &Client, patience: Duration) -> Outcome {
    c.wait().at_most(patience).for_element(Locator::Id("pay")).await?;
    for _ in 0..20 {
        c.find(Locator::Id("pay")).await?;
    }
    Ok(())
}

#[test]
fn forty_tests_pay_one_time_out() {
    let stage = Stage::new();
    let run = |n: usize, patience: Duration| {
        let test =
            async |c: &Client| tokio::time::timeout(Duration::from_secs(60), waits_then_finds(c, patience)).await;
        stage.run_as(&format!("pays_{n}"), async |c| test(c).await.expect("the time-out was paid again"))
    };
    stage.show(&pay_page("pay"));
    for n in 0..40 {
        run(n, Duration::ZERO).passes_untouched();
    }
    stage.show(&pay_page("checkout"));
    for n in 0..40 {
        let run = run(n, Duration::from_secs(if n == 0 { 0 } else { 3600 }));
        let uncached = run.heals_to(&["checkout"; 21]).attempts().iter().filter(|attempt| !attempt.cached).count();
        assert_eq!(uncached, usize::from(n == 0));
    }
}
