//! The names in a test's source tell its flow from a look-alike.

use fantoccini::{Client, Locator};
use healing_locator_engine::decision::Reason;
use healing_locator_tests::{Stage, html, in_both_browsers, url};

use crate::Outcome;

in_both_browsers!(a_variable_names_its_flow);

fn a_variable_names_its_flow(stage: Stage) {
    // Both flows have one title and one route, so the screens alone allow for a reworded heading.
    let show = |heading: &str, id: &str| {
        let fields = ["Name", "Street", "City", "Phone"].map(|field| format!("<label>{field} <input></label>"));
        let body = format!("<h1>{heading}</h1>{}<button id={id}>Continue</button>", fields.concat());
        stage.server.page("/wizard", &html("Shop", &body));
    };
    show("Checkout", "next");
    stage.run("goes_on").passes_untouched();
    show("Secure checkout", "onward");
    stage.run("goes_on").declines(Reason::Unproven);
    stage.run_with("goes_on", &[("HEAL_PROFILE", "aggressive")]).heals_to(&["onward"]);
    show("Returns", "onward");
    stage.run("goes_on").declines(Reason::OtherScreen).says("checkout_continue_button");
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn goes_on(c: Client) -> Outcome {
    c.goto(&url("/wizard")).await?;
    let checkout_continue_button = c.find(Locator::Id("next")).await?;
    checkout_continue_button.click().await
}
