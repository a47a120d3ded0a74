//! Lookups that are not one plain chain of calls.

use std::time::Duration;

use super::pay_page;
use crate::{
    driver::fake::{Client, Locator, Outcome, Stage},
    healing_locator,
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
async fn pays_in_a_task(c: &Client) -> Outcome {
    let (c, other) = (c.clone(), tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap());
    let task = other.spawn(async move { c.find(Locator::Id("pay")).await?.click().await });
    std::thread::spawn(move || other.block_on(task)).join().unwrap().unwrap()
}

#[test]
fn a_task_on_another_runtime_belongs_to_the_test_that_spawned_it() {
    heals(pays_in_a_task);
}
