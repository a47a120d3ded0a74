//! Locators that were broken before the crate was adopted.

use fantoccini::{Client, Locator, error::CmdError};
use healing_locator::__tool::log::Outcome;
use healing_locator_engine::decision::Reason;
use healing_locator_tests::{Stage, url};

use super::server::ModelServer;

const CHECKOUT: &str = "<h1>Checkout</h1><button id=back>Back</button><button id=next>Next</button>";
const AGGRESSIVE: [(&str, &str); 1] = [("HEAL_PROFILE", "aggressive")];

#[healing_locator::test]
#[ignore = "a subject"]
async fn continues(c: Client) -> Result<(), CmdError> {
    c.goto(&url("/")).await?;
    let checkout_continue_button = c.find(Locator::Css("#ember123")).await?;
    checkout_continue_button.click().await
}

#[test]
fn the_default_profile_suggests_and_aggressive_heals() {
    let stage = Stage::new("chrome");
    let run = stage.show(CHECKOUT).run("continues");
    run.fails().says("suggests Css(\"#next\")").says("no baseline");
    assert!(matches!(run.attempts()[0].outcome, Outcome::Suggested { .. }));

    let run = stage.run_with("continues", &AGGRESSIVE);
    assert_eq!(run.heals_to(&["#next"]).attempts()[0].evidence.old, None);
}

#[test]
fn aggressive_declines_where_two_fit() {
    let stage = Stage::new("chrome");
    stage.show(&format!("{CHECKOUT}<button id=go>Continue</button>"));
    stage.run_with("continues", &AGGRESSIVE).declines(Reason::NoBaseline).says("2 elements fit");
}

#[test]
fn the_projects_synonyms_count() {
    let stage = Stage::new("chrome");
    stage
        .configure("synonyms = [['Continue', 'Onwards']]")
        .show(&CHECKOUT.replace("Next", "Onwards").replace("next", "b"));
    stage.run_with("continues", &AGGRESSIVE).heals_to(&["#b"]);
}

#[test]
fn with_a_model_it_goes_to_the_fallback_in_every_profile() {
    let (stage, model, doubter) = (Stage::new("chrome"), ModelServer::choosing("Next"), ModelServer::choosing(""));
    stage.configure(&doubter.table("doubter")).show(CHECKOUT);
    stage.run_with("continues", &AGGRESSIVE).declines(Reason::NoBaseline).says("doubter chose none");

    stage.configure(&model.table("m")).run("continues").heals_to(&["#next"]);
    let request = &model.requests()[0];
    assert_eq!((request.candidates(), request.case()["old"].is_null()), (vec!["Next".to_owned()], true));
}
