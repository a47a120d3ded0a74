//! When a miss is a broken locator, and when it is a wait or a check for absence.

use std::time::{Duration, Instant};

use fantoccini::{Client, Locator, elements::Element, error::CmdError};
use healing_locator::healing_locator;
use healing_locator_engine::decision::Reason;
use healing_locator_tests::{Stage, in_both_browsers};

use crate::{Outcome, did, open, pay_page};

in_both_browsers!(
    a_page_that_is_loading_or_changing_settles_first,
    the_real_element_gets_its_time,
    absence_is_not_healed,
    a_wait_for_a_removed_element_times_out,
    a_polling_helper_heals_after_its_time
);

/// A look-alike shows at once, and the real total takes its place after 800 ms.
fn late_total(sign_of_life: &str) -> String {
    format!(
        "<h1>Basket</h1><p>Total <b id=estimate {sign_of_life}>12</b></p>\
         <script>setTimeout(() => estimate.outerHTML = '<b id=total>14</b>', 800)</script>"
    )
}

fn the_real_element_gets_its_time(stage: Stage) {
    stage.record("<h1>Basket</h1><p>Total <b id=total>14</b></p>", "waits_for_the_total");
    stage.show(&late_total("")).run("waits_for_the_total").passes_untouched();
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn waits_for_the_total(c: Client) -> Outcome {
    open(&c).await?;
    assert_eq!(c.wait().for_element(Locator::Id("total")).await?.text().await?, "14");
    open(&c).await?;
    let total = loop {
        if let Ok(total) = c.find(Locator::Id("total")).await {
            break total;
        }
    };
    assert_eq!(total.text().await?, "14");
    Ok(())
}

fn a_page_that_is_loading_or_changing_settles_first(stage: Stage) {
    stage.record("<h1>Basket</h1><p>Total <b id=total>14</b></p>", "reads_the_total").configure("settle_ms = 20000");
    stage.show(&late_total("aria-busy=true")).run("reads_the_total").passes_untouched();
    let ticking = "<i id=tick></i><script>setInterval(() => tick.textContent += '.', 10)</script>";
    stage.show(&(late_total("") + ticking)).run("reads_the_total").passes_untouched();

    stage.configure("settle_ms = 200").show(&format!("<h1>Basket</h1><p>Total <b id=sum>14</b></p>{ticking}"));
    stage.run("reads_the_total").heals_to(&["sum"]);
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn reads_the_total(c: Client) -> Outcome {
    open(&c).await?;
    assert_eq!(c.find(Locator::Id("total")).await?.text().await?, "14");
    Ok(())
}

fn absence_is_not_healed(stage: Stage) {
    let page = "<h1>Orders</h1><span class=spinner>Loading</span><span class=badge>Loading</span>";
    stage.record(page, "sees_the_spinner_leave").run("sees_the_spinner_leave").passes_untouched();
}

/// The macro cannot see what the caller does with this result.
#[healing_locator]
async fn spinner(c: &Client) -> Result<Element, CmdError> {
    c.find(Locator::Css(".spinner")).await
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn sees_the_spinner_leave(c: Client) -> Outcome {
    open(&c).await?;
    spinner(&c).await?;
    c.execute("setTimeout(() => document.querySelector('.spinner').className = 'done', 200)", Vec::new()).await?;
    while !c.find(Locator::Css(".spinner")).await.is_err_and(|error| error.is_no_such_element()) {}
    assert!(spinner(&c).await.is_err());
    Ok(())
}

fn a_wait_for_a_removed_element_times_out(stage: Stage) {
    stage.record(&pay_page("pay"), "waits_two_seconds");
    stage.show("<h1>Your basket</h1><p>Two ferns</p><button id=cancel>Cancel</button>");
    stage.run("waits_two_seconds").declines(Reason::Removed).says("Error: WaitTimeout").says("declined: removed");
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn waits_two_seconds(c: Client) -> Outcome {
    open(&c).await?;
    c.wait()
        .at_most(Duration::from_secs(2))
        .every(Duration::from_millis(100))
        .for_element(Locator::Id("pay"))
        .await
        .map(drop)
}

#[test]
fn a_wait_for_ever_and_an_opted_out_lookup_never_heal() {
    let stage = Stage::new("chrome");
    stage.show(&pay_page("pay")).run("declines_to_be_healed").fails();
    stage.show(&pay_page("checkout")).run("declines_to_be_healed").heals_to(&["checkout"]);
}

#[healing_locator]
async fn opted_out(c: &Client) -> Outcome {
    #[healing_locator(off)]
    let button = c.find(Locator::Id("pay")).await?;
    button.click().await
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn declines_to_be_healed(c: Client) -> Outcome {
    open(&c).await?;
    c.find(Locator::Id("pay")).await?;
    let for_ever = async { c.wait().forever().for_element(Locator::Id("pay")).await.map(drop).unwrap() };
    assert!(tokio::time::timeout(Duration::from_secs(1), for_ever).await.is_err());
    assert!(opted_out(&c).await.unwrap_err().is_no_such_element());
    Ok(())
}

fn a_polling_helper_heals_after_its_time(stage: Stage) {
    stage.record(&pay_page("pay"), "pays_with_retries").configure("retry_ms = 1000");
    stage
        .show(&pay_page("checkout"))
        .run_with("pays_with_retries", &[("NOT_BEFORE_MS", "1000")])
        .heals_to(&["#checkout"]);
}

#[healing_locator(retry)]
async fn retry_find(c: &Client, selector: &str) -> Element {
    for _ in 0..600 {
        if let Ok(element) = c.find(Locator::Css(selector)).await {
            return element;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("{selector} never came");
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn pays_with_retries(c: Client) -> Outcome {
    open(&c).await?;
    let start = Instant::now();
    retry_find(&c, "#pay").await.click().await?;
    assert!(start.elapsed().as_millis() >= std::env::var("NOT_BEFORE_MS").map_or(0, |time| time.parse().unwrap()));
    assert_eq!(did(&c).await, "pay");
    Ok(())
}

#[test]
fn a_last_check_for_absence_is_recorded_without_a_verdict() {
    let stage = Stage::new("chrome");
    stage
        .record("<h1>Orders</h1><span class=spinner>Loading</span>", "ends_on_a_check")
        .run("ends_on_a_check")
        .passes_untouched();
}

#[tokio::test]
#[ignore = "a subject"]
async fn ends_on_a_check() -> Outcome {
    let browser = crate::browser().await;
    let c = browser.client();
    spinner(c).await?;
    c.execute("document.querySelector('.spinner').className = 'done'", Vec::new()).await?;
    assert!(spinner(c).await.is_err());
    Ok(())
}

#[test]
fn a_last_miss_without_a_verdict_never_heals_until_the_lookup_has_worked_there() {
    let stage = Stage::new("chrome");
    let page = |class: &str| format!("<h1>Orders</h1><span class={class}>Loading</span>");
    let run = |class: &str, expected: &str| stage.show(&page(class)).run_with("looks_once", &[("EXPECTED", expected)]);
    run("done", "absent").succeeds();
    // From now on another test has a baseline that would heal the miss.
    let stored = stage.record(&page("spinner"), "ends_on_a_check").stored();
    run("done", "absent").passes_untouched();
    assert!(stage.stored() == stored);

    // The test may just as well have failed at that miss, and have been mended since.
    run("spinner", "present").passes_untouched();
    run("done", "present").heals_to(&[".done"]);
}

#[tokio::test]
#[ignore = "a subject"]
async fn looks_once() {
    let browser = crate::browser().await;
    assert_eq!(spinner(browser.client()).await.is_ok(), std::env::var("EXPECTED").unwrap() == "present");
}

#[test]
fn a_polling_helper_heals_once_the_successor_can_be_used() {
    let stage = Stage::new("chrome");
    stage.record(&pay_page("pay"), "pays_with_retries").configure("retry_ms = 0");
    let shown_later = "<script>setTimeout(() => checkout.hidden = false, 2000)</script>";
    let run = stage.show(&(pay_page("checkout hidden") + shown_later)).run("pays_with_retries");
    assert!(run.succeeds().says("healed").attempts().len() <= 3, "a repeated decline is logged once");
}
