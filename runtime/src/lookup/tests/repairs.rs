//! A heal uses the repaired locator.

use healing_locator_engine::decision::Reason;

use crate::{
    driver::fake::{Client, Locator, Outcome, Stage},
    healing_locator,
};

#[healing_locator]
async fn clicks(c: &Client, selector: &str) -> Outcome {
    c.find(Locator::Css(selector)).await?.click().await
}

fn shop(class: &str) -> String {
    let row = |name| format!("<li><h2>{name}</h2><button class='{class}'>Add to basket</button></li>");
    format!("<h1>Plants</h1><ul id='plants'>{}{}</ul>", row("Fern"), row("Moss"))
}

#[test]
fn a_repair_keeps_the_scope_and_still_takes_the_first() {
    let (stage, test) = (Stage::new(), async |c: &Client| clicks(c, "#plants .add").await);
    stage.record(&shop("add"), test).show(&shop("buy")).run(test).heals_to(&["#plants .buy"]);
}

#[test]
fn a_successor_that_has_lost_its_state_is_declined() {
    let tabs = |id: &str, on| format!("<h1>Order</h1><button id='{id}' aria-expanded='{on}'>Details</button>");
    let (stage, test) = (Stage::new(), async |c: &Client| clicks(c, "#more[aria-expanded=true]").await);
    stage.record(&tabs("more", true), test);
    stage.show(&tabs("details", false)).run(test).declines(Reason::MeaningChanged);
    stage.show(&tabs("details", true)).run(test).heals_to(&["#details[aria-expanded=true]"]);
}

#[test]
fn a_blanked_key_stays_in_the_repair_and_out_of_the_log() {
    const KEY: &str = "123e4567-e89b-12d3-a456-426614174000";
    let page = |class| shop(class).replacen("<li>", &format!("<li data-id='{KEY}'>"), 1);
    let (stage, test) = (Stage::new(), async |c: &Client| clicks(c, &format!("[data-id='{KEY}'] .add")).await);
    let run = stage.record(&page("add"), test).show(&page("buy")).run(test);
    let outcome = format!("{:?}", run.attempts()[0].outcome);
    assert!(run.result.is_ok() && outcome.contains("[data-id='***") && outcome.contains("'] .buy"), "{outcome}");
    assert!(!format!("{:?}", run.records).contains(KEY));
}
