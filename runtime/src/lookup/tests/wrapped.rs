//! Lookups in a suite's own helpers and polling loops.

use std::time::Duration;

use super::pay_page;
use crate::{
    driver::fake::{Client, Element, Error, Locator, Outcome, Run, Stage},
    healing_locator,
    log::Record,
};

#[healing_locator]
async fn maybe(c: &Client, selector: &str) -> Option<Element> {
    c.find(Locator::Css(selector)).await.ok()
}

pub(super) fn hasty() -> Stage {
    let mut stage = Stage::new();
    stage.config.retry = Duration::ZERO;
    stage
}

fn count(run: &Run, command: &str) -> usize {
    run.commands.iter().filter(|&&other| other == command).count()
}

#[test]
fn an_option_heals_where_it_held_something_and_stays_none_where_it_did_not() {
    let test = async |c: &Client| {
        assert!(maybe(c, ".alert").await.is_none());
        maybe(c, "#pay").await.ok_or(Error::Stale)?.click().await
    };
    let stage = hasty();
    let run = stage.record(&pay_page("pay"), test).show(&pay_page("checkout")).run(test);
    assert_eq!(run.heals_to(&["#checkout"]).clicked, ["Pay now"]);

    let removed = stage.show("<h1>Your basket</h1><p>Two ferns</p><button id='cancel'>Cancel</button>").run(test);
    assert!(removed.result.is_err() && removed.clicked.is_empty() && removed.attempts().is_empty());
    assert!(removed.records.iter().any(|record| matches!(record, Record::Missed { attempt: Some(_), .. })));
    assert_eq!(count(&removed, "screenshot"), 0);
}

/// Polls for `#total`, and gives its text. `between` gets the number of each round that missed.
async fn total(c: &Client, between: impl Fn(usize)) -> Outcome<String> {
    for round in 0..40 {
        if let Some(total) = maybe(c, "#total").await {
            return total.text().await;
        }
        between(round);
    }
    Err(Error::WaitTimeout)
}

fn basket(id: &str, sum: u32) -> String {
    format!("<h1>Basket</h1><p>Total <b id='{id}'>{sum}</b></p>")
}

#[test]
fn a_placeholder_does_not_end_a_polling_loop() {
    let stage = Stage::new();
    stage.record(&basket("total", 14), async |c| total(c, drop).await.map(drop));
    let run = stage.show(&basket("sum", 14)).run(async |c| {
        let arrives = async {
            tokio::time::sleep(Duration::from_millis(200)).await;
            c.show(&basket("total", 15));
        };
        assert_eq!(tokio::join!(total(c, drop), arrives).0?, "15");
        Ok(())
    });
    run.passes_untouched();
}

#[test]
fn a_polling_loop_heals_when_the_successor_arrives_and_captures_only_what_changed() {
    let (stage, loading) = (hasty(), "<h1>Basket</h1><p>One moment</p>");
    let run = |id: &str| {
        let arrives = |c: &Client, round| {
            if round == 20 {
                c.show(&basket(id, 14));
            }
        };
        stage.show(loading).run(async |c| total(c, |round| arrives(c, round)).await.map(drop))
    };
    assert!(count(run("total").passes_untouched(), "capture") <= 3);
    let stored = stage.stored();
    assert!(count(run("total").passes_untouched(), "capture") <= 2);
    assert!(count(run("sum").heals_to(&["#sum"]), "capture") <= 3);
    assert_eq!(stage.stored(), stored);
}

#[test]
fn polling_a_healed_element_proves_it_once() {
    let test = async |c: &Client| {
        for _ in 0..20 {
            total(c, drop).await?;
        }
        Ok(())
    };
    let stage = hasty();
    let run = stage.record(&basket("total", 14), test).show(&basket("sum", 14)).run(test);
    assert_eq!(count(run.heals_to(&["#sum"]), "capture"), 1);
}

#[test]
fn a_spinner_that_has_left_early_is_not_healed_to_what_it_becomes() {
    let page = |class: &str| format!("<h1>Orders</h1><span class='{class}'>Loading</span>");
    let test = async |c: &Client| {
        for _ in 0..5 {
            if maybe(c, ".spinner").await.is_none() {
                return Ok(());
            }
            c.show(&page("wheel"));
        }
        Err(Error::WaitTimeout)
    };
    hasty().record(&page("spinner"), test).show(&page("wheel")).run(test).passes_untouched();
}
