//! From a miss to its end, and what each way costs.

use std::time::Duration;

use healing_locator_engine::decision::Reason;

use super::{pay_page, pays};
use crate::{
    config::Mode,
    driver::fake::{Client, Error, Locator, Outcome, Run, Stage},
    healing_locator,
    log::{self, Record},
};

#[test]
fn a_lookup_is_recorded_once_and_then_costs_no_command() {
    let stage = Stage::new();
    assert_eq!(stage.show(&pay_page("pay")).run(pays).passes_untouched().commands, ["find", "capture", "click"]);
    assert_eq!(stage.run(pays).passes_untouched().commands, ["find", "click"]);
    assert_eq!(stage.store().tests().len(), 1);
}

#[test]
fn a_miss_heals_and_the_action_on_its_successor_is_logged() {
    let stage = Stage::new();
    let run: Run = stage.record(&pay_page("pay"), pays).show(&pay_page("checkout")).run(pays);
    assert_eq!(run.heals_to(&["checkout"]).clicked, ["Pay now"]);
    assert_eq!(run.commands, ["find", "capture", "screenshot", "inspect", "click"]);
    assert!(run.records.contains(&Record::Acted { attempt: 1, succeeded: true }));
    assert!(stage.run(pays).heals_to(&["checkout"]).attempts()[0].cached);
}

#[test]
fn a_decline_keeps_the_error_and_adds_the_reason() {
    let stage = Stage::new();
    stage
        .record(&pay_page("pay"), pays)
        .show("<h1>Your basket</h1><p>Two ferns</p><button id='cancel'>Cancel</button>");
    let run = stage.run(pays);
    run.declines(Reason::Removed)
        .fails_with("no such element\\nhealing-locator: declined: removed")
        .fails_with("was there before");
    assert!(run.clicked.is_empty());
}

#[test]
fn another_screen_is_declined_and_not_recorded() {
    let stage = Stage::new();
    let stored = stage.record(&pay_page("pay"), pays).stored();
    for page in [
        "<h1>Your basket</h1><p>Two ferns</p><button id='cancel'>Cancel</button>",
        "",
        "<title>Error</title><h1>Something went wrong</h1><button>Try again</button>",
        "<title>Sign in</title><h1>Sign in</h1><form><input name='user'/><input type='password'/><button>Sign in</button></form>",
    ] {
        stage.show(page).run(pays).declines(if page.contains("basket") {
            Reason::Removed
        } else {
            Reason::OtherScreen
        });
    }
    assert_eq!(stage.stored(), stored);
}

#[test]
fn the_mode_can_hold_a_heal_back() {
    let mut stage = Stage::new();
    stage.record(&pay_page("pay"), pays).show(&pay_page("checkout"));
    stage.config.mode = Mode::Suggest;
    assert!(matches!(stage.run(pays).fails_with("suggests").attempts()[0].outcome, log::Outcome::Suggested { .. }));
    stage.config.mode = Mode::Off;
    assert_eq!(stage.run(pays).commands, ["find"]);
}

#[healing_locator]
async fn waits(c: &Client, time: Duration) -> Outcome {
    c.wait().at_most(time).for_element(Locator::Id("pay")).await?.click().await
}

#[test]
fn a_cached_heal_ends_a_wait() {
    let stage = Stage::new();
    let briefly = async |c: &Client| waits(c, Duration::ZERO).await;
    stage.record(&pay_page("pay"), briefly).show(&pay_page("checkout")).run(briefly).heals_to(&["checkout"]);
    let endless = async |c: &Client| {
        let wait = tokio::time::timeout(Duration::from_secs(60), waits(c, Duration::from_secs(600)));
        wait.await.expect("the wait ends early")
    };
    stage.run(endless).heals_to(&["checkout"]);
}

#[healing_locator]
async fn looks_in_a_stale_element(c: &Client) -> Outcome {
    let menu = c.find_all(Locator::Css("nav")).await?.remove(0);
    assert!(menu.find(Locator::XPath("//form")).await.is_err());
    menu.find(Locator::LinkText("Help")).await?;
    c.show("<h1>Gone</h1>");
    menu.find(Locator::LinkText("Help")).await.map(drop)
}

#[test]
fn another_error_than_a_miss_passes_through() {
    let run = Stage::new().show("<nav><a href='/help'>Help</a></nav>").run(looks_in_a_stale_element);
    assert_eq!((&run.result, run.attempts().len()), (&Err(Error::Stale), 0));
}

#[test]
fn an_alert_or_a_lost_browser_is_no_limit() {
    let stage = Stage::new();
    stage.record(&pay_page("pay"), pays).show(&pay_page("checkout"));
    for (code, cure) in [
        (Some("unexpected alert open"), "Accept or dismiss it"),
        (Some("invalid session id"), "the browser is still running"),
        (None, "the browser is still running"),
        (Some("javascript error"), "built-ins"),
    ] {
        let run = stage.run(async |c| {
            c.refuse(code);
            pays(c).await
        });
        run.declines(Reason::Unreadable).fails_with("no such element").fails_with(cure);
    }
}
