//! A heal uses the repaired locator.

use std::time::Duration;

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

#[test]
fn a_page_that_renders_again_before_the_check_still_heals_to_the_same_element() {
    let page = |above: &str, attrs: &str, name: &str| {
        let row = |name, attrs| format!("<tr><td>{name}</td><td><button {attrs}>Archive</button></td></tr>");
        format!("<h1>Orders</h1>{above}<table>{}{}</table>", row("Fern", ""), row(name, attrs))
    };
    let (old, new, toast) = ("id='archive'", "data-testid='archive'", "<p>Synced</p>");
    let mut stage = Stage::new();
    // As after a wait, which has had its time.
    stage.config.settle = Duration::ZERO;
    stage.record(&page("", old, "Moss"), async |c: &Client| clicks(c, "#archive").await);
    let run = |next: String| {
        stage.show(&page("", new, "Moss")).run(async |c: &Client| {
            c.show_after_capture(&next);
            clicks(c, "#archive").await
        })
    };
    run(page(toast, new, "Ivy")).declines(Reason::Ambiguous).fails_with("the page kept changing");
    run(page(toast, new, "Moss")).heals_to(&["[data-testid='archive']"]);
}

#[test]
fn on_a_page_that_changed_a_name_takes_the_place_of_a_position() {
    let page = |clock: u32, class: &str| {
        format!(
            "<h1>Orders</h1><div><p>Help</p></div><div><button class='{class}' data-testid='go'>Export</button></div><p>{clock}</p>"
        )
    };
    let mut stage = Stage::new();
    stage.config.settle = Duration::ZERO;
    let test = async |c: &Client| clicks(c, "div:nth-child(3) .export").await;
    let run = stage.record(&page(1, "export"), test).show(&page(1, "export-button")).run(async |c: &Client| {
        c.show_after_capture(&page(2, "export-button"));
        test(c).await
    });
    run.heals_to(&["[data-testid='go']"]);
}
