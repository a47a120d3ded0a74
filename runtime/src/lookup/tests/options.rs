//! The attribute's arguments, and the lookups that they or their locator keep from healing.

use std::time::{Duration, Instant};

use healing_locator_engine::decision::Reason;

use super::{pay_page, pays};
use crate::{
    driver::fake::{Client, Element, Error, Locator, Outcome, Stage},
    healing_locator, log,
};

#[healing_locator]
async fn finds(c: &Client, locator: Locator<'_>) -> Outcome {
    c.find(locator).await.map(drop)
}

#[test]
fn a_locator_without_a_baseline_says_why_and_what_to_do() {
    let stage = Stage::new();
    let run = stage.show("<h1>Ferns</h1><a href='/x'>More</a>").run(pays);
    run.declines(Reason::NoBaseline).fails_with("has never passed");
    run.fails_with("run the test once on a version where it works");
    assert!(stage.store().tests().is_empty());

    stage.record(&pay_page("pay"), async |c| finds(c, Locator::Id("pay")).await);
    let edited = stage.run(async |c| finds(c, Locator::Id("zzz")).await);
    edited.declines(Reason::NoBaseline).fails_with(r#"seems to be an edit of Id(\"pay\")"#);
}

#[test]
fn a_locator_with_a_blanked_value_only_gets_a_suggestion() {
    let stage = Stage::new();
    let page = "<h1>Orders</h1><a href='/order?id=17'>Open</a>";
    stage.record(page, async |c| finds(c, Locator::Css("a[href='/order?id=17']")).await);
    stage.run(async |c| finds(c, Locator::Css("a[href='/order?id=99']")).await).fails_with("blanked as a secret");
}

#[healing_locator(context = "basket", intent = "takes the money")]
async fn pays_in_two_contexts(c: &Client) -> Outcome {
    let pay_button = c.find(Locator::Id("pay")).await?;
    pay_button.click().await?;
    #[healing_locator(context = "returns")]
    c.find(Locator::Css("#pay")).await?.click().await?;
    Ok(())
}

#[test]
fn a_context_must_be_borne_out() {
    let stage = Stage::new();
    let run =
        stage.record(&pay_page("pay"), pays_in_two_contexts).show(&pay_page("checkout")).run(pays_in_two_contexts);
    let first = run.declines(Reason::OtherScreen).attempts()[0];
    assert!(matches!(first.outcome, log::Outcome::Healed { .. }));
    assert_eq!(first.intent.names, ["pay_button", "pays_in_two_contexts"]);
    assert_eq!(first.intent.purpose.as_deref(), Some("takes the money"));
}

#[healing_locator]
async fn opted_out(c: &Client) -> Outcome {
    #[healing_locator(off)]
    let button = c.find(Locator::Id("pay")).await?;
    button.click().await
}

#[healing_locator]
async fn declines_to_be_healed(c: &Client) -> Outcome {
    c.find(Locator::Id("pay")).await?;
    let for_ever = async { c.wait().forever().for_element(Locator::Id("pay")).await.map(drop).unwrap() };
    tokio::time::timeout(Duration::from_millis(300), for_ever).await.err().ok_or(Error::WaitTimeout)?;
    assert!(matches!(opted_out(c).await, Err(Error::NoSuchElement(_))));
    Ok(())
}

#[test]
fn a_wait_for_ever_and_an_opted_out_lookup_never_heal() {
    let stage = Stage::new();
    assert!(stage.show(&pay_page("pay")).run(declines_to_be_healed).result.is_err());
    stage.show(&pay_page("checkout")).run(declines_to_be_healed).heals_to(&["checkout"]);
}

/// Calls `between` with the number of each try that missed.
#[healing_locator(retry)]
async fn retry_find(c: &Client, selector: &str, between: impl Fn(usize)) -> Outcome<Element> {
    for tries in 0..3000 {
        if let Ok(element) = c.find(Locator::Css(selector)).await {
            return Ok(element);
        }
        between(tries);
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    Err(Error::WaitTimeout)
}

async fn pays_with_retries(c: &Client) -> Outcome {
    retry_find(c, "#pay", drop).await?.click().await
}

#[test]
fn a_polling_helper_heals_after_its_time() {
    let mut stage = Stage::new();
    stage.config.retry = Duration::from_millis(300);
    stage.record(&pay_page("pay"), pays_with_retries).show(&pay_page("checkout"));
    let start = Instant::now();
    assert_eq!(stage.run(pays_with_retries).heals_to(&["#checkout"]).clicked, ["Pay now"]);
    assert!(start.elapsed() >= stage.config.retry);
}

#[test]
fn a_polling_helper_heals_once_the_successor_can_be_used() {
    let mut stage = Stage::new();
    stage.config.retry = Duration::ZERO;
    stage.record(&pay_page("pay"), pays_with_retries).show(&pay_page("checkout' hidden='"));
    let run = stage.run(async |c| {
        let show_later = |tries| {
            if tries == 10 {
                c.show(&pay_page("checkout"));
            }
        };
        retry_find(c, "#pay", show_later).await?.click().await
    });
    assert_eq!((&run.result, run.attempts().len()), (&Ok(()), 2), "a repeated decline is logged once");
    assert_eq!(run.clicked, ["Pay now"]);
}
