//! The way of a lookup, in real browsers. Most tests stage `#[ignore]`d subjects in child processes.
//!
//! They are one binary so that they can borrow the same few browsers.

mod basics;
mod cache;
mod disk;
mod evaluator;
mod flows;
mod harness;
mod kinds;
mod matching;
mod models;
mod moment;
mod names;
mod pages;
mod proposals;
mod recording;
mod screenshots;
mod secrets;

use fantoccini::{Client, error::CmdError};
use healing_locator::__tool::{config::Config, harness::Browser};
use healing_locator_tests::Run;

type Outcome = Result<(), CmdError>;

/// Opens the stage's page.
async fn open(c: &Client) -> Outcome {
    c.goto(&healing_locator_tests::url("/")).await
}

/// A browser on the stage's page, for tests that do without the harness.
async fn browser() -> Browser {
    let browser = Browser::open(&Config::load(".".as_ref()).unwrap()).await.unwrap();
    open(browser.client()).await.unwrap();
    browser
}

/// What the page's handlers put in `window.did`, to show which control was really used.
async fn did(c: &Client) -> String {
    c.execute("return String(window.did)", Vec::new()).await.unwrap().as_str().unwrap().to_owned()
}

/// A page with a Pay button of this id, beside a Cancel button.
fn pay_page(id: &str) -> String {
    format!(
        "<h1>Your basket</h1><p>Two ferns</p><button id={id} onclick=\"did='pay'\">Pay now</button>\
         <button id=cancel onclick=\"did='cancel'\">Cancel</button>"
    )
}

#[track_caller]
fn warns_once(run: &Run, cause: &str, cure: &str) {
    let warnings: Vec<_> = run.passes_untouched().stderr.lines().filter(|line| line.contains("warning")).collect();
    assert!(matches!(warnings[..], [warning] if warning.contains(cause) && warning.contains(cure)), "{}", run.output());
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn finds_two(c: Client) -> Outcome {
    open(&c).await?;
    c.find(fantoccini::Locator::Id("pay")).await?;
    c.find(fantoccini::Locator::Id("cancel")).await.map(drop)
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn pays(c: Client) -> Outcome {
    open(&c).await?;
    c.find(fantoccini::Locator::Id("pay")).await?.click().await?;
    assert_eq!(did(&c).await, "pay");
    Ok(())
}
