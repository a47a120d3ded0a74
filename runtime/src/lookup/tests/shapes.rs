//! Lookups that are not one plain chain of calls.

use std::time::Duration;

use super::pay_page;
use crate::{
    driver::fake::{Client, Element, Error, Locator, Outcome, Stage},
    healing_locator, log,
};

#[track_caller]
fn heals(test: impl AsyncFn(&Client) -> Outcome) {
    let stage = Stage::new();
    let run = stage.record(&pay_page("pay"), &test).show(&pay_page("checkout")).run(&test);
    assert_eq!(run.heals_to(&["checkout"]).clicked, ["Pay now"]);
}

#[healing_locator]
async fn waits_through_variables(c: &Client) -> Outcome {
    let wait = c.wait();
    let wait: crate::driver::fake::Wait<'_> = wait.at_most(Duration::ZERO);
    wait.for_element(Locator::Id("pay")).await?.click().await
}

#[healing_locator]
fn waits_in_a_returned_block(c: &Client) -> impl Future<Output = Outcome> {
    let wait = c.wait().at_most(Duration::ZERO);
    async { wait.for_element(Locator::Id("pay")).await?.click().await }
}

#[test]
fn a_wait_in_a_variable_heals() {
    heals(waits_through_variables);
    heals(async |c| waits_in_a_returned_block(c).await);
}

#[healing_locator]
async fn calls_by_path(c: &Client) -> Outcome {
    Client::find(c, Locator::Id("pay")).await?.click().await
}

#[test]
fn a_call_by_its_path_heals() {
    heals(calls_by_path);
}

macro_rules! step {
    ($name:literal => $action:expr; $result:expr) => {{
        $action;
        $result
    }};
}

#[healing_locator]
async fn pays_in_a_macro(c: &Client) -> Outcome {
    step!("pays" => c.find(Locator::Id("pay")).await?.click().await?; Ok(()))
}

#[test]
fn a_lookup_in_the_arguments_of_any_macro_heals() {
    heals(pays_in_a_macro);
}

#[healing_locator]
async fn pay_button(c: &Client) -> Option<Element> {
    c.find(Locator::Id("pay")).await.ok()
}

#[test]
fn a_finder_that_returns_an_option_gets_a_suggestion_and_no_heal() {
    let pays = async |c: &Client| pay_button(c).await.ok_or(Error::Stale)?.click().await;
    let stage = Stage::new();
    let run = stage.record(&pay_page("pay"), pays).show(&pay_page("checkout")).run(pays);
    let log::Outcome::Suggested { locator, why } = &run.attempts()[0].outcome else { panic!("{run:?}") };
    assert!(locator.value == "checkout" && why.contains("returns an `Option`"), "{run:?}");
    assert!(run.result.is_err() && run.clicked.is_empty());
}

#[test]
fn a_miss_that_the_caller_of_such_a_finder_expects_is_in_no_report() {
    let has_none = async |c: &Client| pay_button(c).await.map_or(Ok(()), |_| Err(Error::Stale));
    let stage = Stage::new();
    stage.record(&pay_page("checkout"), has_none).run(has_none).passes_untouched();

    let stage = Stage::new();
    let may_have = async |c: &Client| {
        pay_button(c).await;
        Ok(())
    };
    let without = "<h1>Your basket</h1><p>Two ferns</p><button id='cancel'>Cancel</button>";
    stage.record(&pay_page("pay"), may_have).show(without).run(may_have).passes_untouched();
}

#[healing_locator]
async fn pays_in_a_task(c: &Client) -> Outcome {
    let (c, other) = (c.clone(), tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap());
    let task = other.spawn(async move { c.find(Locator::Id("pay")).await?.click().await });
    std::thread::spawn(move || other.block_on(task)).join().unwrap().unwrap()
}

#[test]
fn a_task_on_another_runtime_belongs_to_the_test_that_spawned_it() {
    heals(pays_in_a_task);
}
