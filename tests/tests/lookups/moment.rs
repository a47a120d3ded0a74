//! When a miss is a broken locator, and when it is a wait or a check for absence.

use std::time::Duration;

use fantoccini::{Client, Locator, elements::Element, error::CmdError};
use healing_locator::healing_locator;
use healing_locator_engine::decision::Reason;
use healing_locator_tests::{Stage, in_both_browsers};

use crate::{Outcome, open, pay_page};

in_both_browsers!(
    a_page_that_is_loading_or_changing_settles_first,
    the_real_element_gets_its_time,
    absence_is_not_healed,
    a_wait_for_a_removed_element_times_out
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
    stage.record(&pay_page("pay"), "waits_briefly");
    stage.show("<h1>Your basket</h1><p>Two ferns</p><button id=cancel>Cancel</button>");
    stage.run("waits_briefly").declines(Reason::Removed).says("Error: WaitTimeout").says("declined: removed");
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn waits_briefly(c: Client) -> Outcome {
    open(&c).await?;
    c.wait()
        .at_most(Duration::from_millis(500))
        .every(Duration::from_millis(100))
        .for_element(Locator::Id("pay"))
        .await
        .map(drop)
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
    run("loader", "present").heals_to(&[".loader"]);
}

#[tokio::test]
#[ignore = "a subject"]
async fn looks_once() {
    let browser = crate::browser().await;
    assert_eq!(spinner(browser.client()).await.is_ok(), std::env::var("EXPECTED").unwrap() == "present");
}
