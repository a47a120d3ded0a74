//! Cached heals, and what confirms or contradicts a heal.

use std::time::Duration;

use fantoccini::{Client, Locator};
use healing_locator::{__tool::log::Record, healing_locator};
use healing_locator_engine::decision::Reason;
use healing_locator_tests::{Run, Stage, files_below, html, in_both_browsers};

use crate::{Outcome, open, pay_page};

in_both_browsers!(a_wait_is_paid_once);

fn cached(run: &Run) -> Vec<bool> {
    run.attempts().iter().map(|attempt| attempt.cached).collect()
}

fn cache_is_empty(stage: &Stage) -> bool {
    files_below(&stage.heal_dir().join("cache")).is_empty()
}

fn a_wait_is_paid_once(stage: Stage) {
    stage.record(&pay_page("pay"), "waits_then_finds").record(&pay_page("pay"), "waits_in_another_test");
    let first = stage.show(&pay_page("checkout")).run("waits_then_finds");
    assert_eq!(first.heals_to(&["checkout"; 21]).stderr.matches("healed").count(), 2, "one line for each site");
    assert_eq!(cached(&first).iter().filter(|cached| !**cached).count(), 1);
    // These would run for an hour if they waited.
    assert_eq!(cached(stage.run_with("waits_in_another_test", &[("WAIT", "3600")]).heals_to(&["checkout"])), [true]);
    stage.show(&pay_page("checkout").replace("Two", "Nine"));
    stage.run_with("waits_in_another_test", &[("WAIT", "3600")]).heals_to(&["checkout"]);
}

#[healing_locator]
async fn wait_then_find(c: &Client, finds: usize) -> Outcome {
    let seconds = std::env::var("WAIT").map_or(1, |seconds| seconds.parse().unwrap());
    open(c).await?;
    c.wait().at_most(Duration::from_secs(seconds)).for_element(Locator::Id("pay")).await?;
    for _ in 0..finds {
        c.find(Locator::Id("pay")).await?;
    }
    Ok(())
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn waits_then_finds(c: Client) -> Outcome {
    wait_then_find(&c, 20).await
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn waits_in_another_test(c: Client) -> Outcome {
    wait_then_find(&c, 0).await
}

#[test]
fn a_cached_heal_is_checked_on_each_use_and_dropped_when_the_locator_works() {
    let stage = Stage::new("chrome");
    stage.record(&pay_page("pay"), "pays").show(&pay_page("checkout")).run("pays").heals_to(&["checkout"]);
    let again = stage.run("pays");
    assert_eq!(cached(&again), [true]);
    assert!(stage.run_dir().join(&again.attempts()[0].evidence.screenshot.as_ref().unwrap().file).is_file());

    stage.show(&pay_page("checkout").replace("Pay now", "Delete account")).run("pays").fails().says("declined");
    stage.show(&pay_page("checkout disabled")).run("pays").declines(Reason::NotActionable);
    stage
        .server
        .page("/", &html("Refunds", "<h1>Refund desk</h1><textarea></textarea><button id=checkout>Pay now</button>"));
    stage.run("pays").declines(Reason::OtherScreen);

    assert!(!cache_is_empty(&stage));
    stage.show(&pay_page("pay")).run("pays").passes_untouched();
    assert!(cache_is_empty(&stage));
}

#[test]
fn a_heal_whose_action_fails_leaves_the_cache() {
    let stage = Stage::new("chrome");
    stage.record(&pay_page("pay"), "clicks_later").show(&pay_page("checkout"));
    let run = stage.run("clicks_later");
    assert!(run.fails().records.contains(&Record::Acted { attempt: 1, succeeded: false }), "{}", run.output());
    assert!(cache_is_empty(&stage));
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn clicks_later(c: Client) -> Outcome {
    open(&c).await?;
    let pay = c.find(Locator::Id("pay")).await?;
    c.execute("document.getElementById('checkout')?.remove()", Vec::new()).await?;
    pay.click().await
}

#[test]
fn a_heal_that_leads_to_another_screen_is_contradicted() {
    let stage = Stage::new("chrome");
    let page = |id: &str, to: &str| {
        format!("<h1>Your basket</h1><button id={id} onclick=\"location = '{to}'\">Pay now</button>")
    };
    stage.server.page(
        "/payment",
        &html("Payment", "<h1 class=top>Payment</h1><label>Card <input></label><button>Confirm</button>"),
    );
    stage.server.page(
        "/lost",
        &html("Careers", "<nav><a href=/a>Jobs</a></nav><h1 class=top>Work with us</h1><p>We hire.</p>"),
    );
    let strayed =
        |run: &Run| run.succeeds().records.iter().any(|record| matches!(record, Record::Strayed { attempt: 1, .. }));

    stage.record(&page("pay", "/payment"), "pays_and_reads_on");
    assert!(!strayed(&stage.show(&page("checkout", "/payment")).run("pays_and_reads_on")));
    assert!(!cache_is_empty(&stage));
    assert!(strayed(stage.show(&page("checkout", "/lost")).run("pays_and_reads_on").says("contradicted")));
    assert!(cache_is_empty(&stage));
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn pays_and_reads_on(c: Client) -> Outcome {
    open(&c).await?;
    c.find(Locator::Id("pay")).await?.click().await?;
    c.wait().for_element(Locator::Css(".top")).await.map(drop)
}
