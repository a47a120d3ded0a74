//! Heals, declines and what the user is told.

use fantoccini::{Client, Locator};
use healing_locator::{__tool::log, healing_locator};
use healing_locator_engine::{decision::Reason, intent::Action};
use healing_locator_tests::{Stage, html, in_both_browsers, url};

use crate::{Outcome, did, open, pay_page};

in_both_browsers!(
    a_disabled_successor_may_be_read_and_a_heal_leaves_the_page_alone,
    only_a_miss_starts_a_heal,
    a_successor_must_suit_the_action,
    the_layer_decides,
    a_strayed_test_is_declined,
    port_and_ids_in_the_url_do_not_matter
);

#[test]
fn a_heal_is_announced_and_logged_with_its_evidence() {
    let stage = Stage::new("chrome");
    let stored = stage.record(&pay_page("pay"), "pays").stored();
    let run = stage.show(&pay_page("checkout")).run("pays");
    run.heals_to(&["checkout"]).says("main.rs:").says(r#"in pays, healed Id("pay") -> Id("checkout")"#);
    let attempt = run.attempts()[0];
    assert_eq!((attempt.test.as_str(), attempt.intent.action), ("pays", Action::Click));
    assert_eq!(attempt.site.function, "lookups::pays");
    let line = include_str!("main.rs").lines().nth(attempt.site.position.line as usize - 1).unwrap();
    assert!(line[attempt.site.position.column as usize - 1..].starts_with("find("), "{line}");
    let signals: Vec<_> = attempt.evidence.candidates[0].signals.iter().map(|signal| signal.name.as_str()).collect();
    assert!(
        ["type", "parent", "sibling position", "name", "geometry"].iter().all(|name| signals.contains(name)),
        "{signals:?}"
    );
    assert!(stage.run_dir().join(&attempt.evidence.screenshot.as_ref().unwrap().file).is_file());
    assert_eq!(stage.stored(), stored, "a healed element never replaces a baseline");
}

#[test]
fn the_mode_says_what_a_miss_leads_to() {
    let stage = Stage::new("chrome");
    stage.record(&pay_page("pay"), "pays").show(&pay_page("checkout"));
    let suggested = stage.run_with("pays", &[("HEAL_MODE", "suggest")]);
    suggested.fails().says("NoSuchElement").says(r#"suggests Id("checkout")"#);
    assert!(matches!(suggested.attempts()[0].outcome, log::Outcome::Suggested { .. }));
    assert!(
        stage.run_with("pays", &[("HEAL_MODE", "off")]).fails().never_says("healing-locator:").attempts().is_empty()
    );
    stage.configure("mode = 'on'").run("pays").fails().says("\"on\"; the valid ones are heal, suggest, off");
}

#[test]
fn a_resembling_id_counts_for_little_and_a_field_is_known_by_its_label() {
    let page = |export: &str, city: &str| {
        format!(
            "<button id={export} onclick=\"did='one'\">Export</button><button id=exportAll onclick=\"did='all'\">Export all</button>\
             <form><label for={city}>City</label><input id={city}><label for=county>County</label><input id=county></form>"
        )
    };
    let stage = Stage::new("chrome");
    stage.record(&page("export", "city"), "exports").show(&page("dl", "f1")).run("exports").heals_to(&["dl", "f1"]);
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn exports(c: Client) -> Outcome {
    open(&c).await?;
    c.find(Locator::Id("export")).await?.click().await?;
    assert_eq!(did(&c).await, "one");
    c.find(Locator::Id("city")).await?.send_keys("Leeds").await
}

fn a_successor_must_suit_the_action(stage: Stage) {
    let pay = |extra: &str| pay_page(&format!("checkout {extra}"));
    stage.record(&pay_page("pay"), "pays");
    stage.show(&pay("style='display:none'")).run("pays").declines(Reason::NotActionable).says("button#checkout");
    stage.show(&pay("disabled")).run("pays").declines(Reason::NotActionable).says("disabled");
    let cover = "<div style='position:fixed;inset:0'></div>";
    stage.show(&(pay("") + cover)).run("pays").declines(Reason::NotActionable).says("covered");
}

fn a_disabled_successor_may_be_read_and_a_heal_leaves_the_page_alone(stage: Stage) {
    let page = |id: &str| format!("<div style='height:3000px'></div>{}", pay_page(&format!("{id} disabled")));
    stage.record(&page("pay"), "reads_far_down").show(&page("checkout")).run("reads_far_down").heals_to(&["checkout"]);
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn reads_far_down(c: Client) -> Outcome {
    open(&c).await?;
    let watch = "window.did = 0; new MutationObserver(() => did++).observe(document, {subtree: true, attributes: true, childList: true})";
    c.execute(watch, Vec::new()).await?;
    assert_eq!(c.find(Locator::Id("pay")).await?.prop("disabled").await?.as_deref(), Some("true"));
    assert_eq!(c.execute("return [did, scrollY]", Vec::new()).await?, serde_json::json!([0, 0]));
    Ok(())
}

fn the_layer_decides(stage: Stage) {
    let page = |behind: &str, in_front: &str| {
        format!(
            "<h1>Basket</h1><button id={behind} onclick=\"did='page'\">Continue</button>\
             <dialog open><h2>Leave?</h2><button id={in_front} onclick=\"did='pay'\">Continue</button></dialog>"
        )
    };
    stage.record(&page("go", "pay"), "pays").show(&page("one", "two")).run("pays").heals_to(&["two"]);
}

fn a_strayed_test_is_declined(stage: Stage) {
    let wizard = |name: &str, id: &str| {
        html(
            name,
            &format!(
                "<h1>{name}</h1><form><label>Name <input name=name></label><button type=button id={id}>Continue</button></form>"
            ),
        )
    };
    stage.server.page("/checkout", &wizard("Checkout", "continue")).page("/returns", &wizard("Returns", "continue"));
    stage.record("<a id=start href=/checkout>Start</a>", "checks_out");
    stage.record("<a id=back href=/returns>Send back</a>", "returns_a_fern");

    stage.server.page("/checkout", &wizard("Checkout", "onward")).page("/returns", &wizard("Returns", "onward"));
    stage.show("<a id=start href=/checkout>Start</a>").run("checks_out").heals_to(&["onward"]);
    stage.show("<a id=start href=/returns>Start</a>").run("checks_out").declines(Reason::OtherScreen);
}

#[healing_locator]
async fn go_on(c: &Client) -> Outcome {
    c.wait().at_most(std::time::Duration::from_millis(700)).for_element(Locator::Id("continue")).await?.click().await
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn checks_out(c: Client) -> Outcome {
    open(&c).await?;
    c.find(Locator::Id("start")).await?.click().await?;
    go_on(&c).await
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn returns_a_fern(c: Client) -> Outcome {
    open(&c).await?;
    c.find(Locator::Id("back")).await?.click().await?;
    go_on(&c).await
}

fn port_and_ids_in_the_url_do_not_matter(mut stage: Stage) {
    stage.server.page("/order/17", &html("Order 17", &pay_page("pay")));
    stage.run_with("pays_an_order", &[("ORDER", "17?sid=x")]).passes_untouched();
    stage.server = healing_locator_tests::Server::start();
    stage.server.page("/order/93", &html("Order 93", &pay_page("checkout")));
    stage.run_with("pays_an_order", &[("ORDER", "93?sid=y")]).heals_to(&["checkout"]);
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn pays_an_order(c: Client) -> Outcome {
    c.goto(&url(&format!("/order/{}", std::env::var("ORDER").unwrap()))).await?;
    c.find(Locator::Id("pay")).await?.click().await
}

fn only_a_miss_starts_a_heal(stage: Stage) {
    stage.record(&pay_page("pay"), "meets_other_errors").run("meets_other_errors").passes_untouched();
}

#[healing_locator]
async fn look_in(parent: &fantoccini::elements::Element, css: &str) -> Outcome {
    parent.find(Locator::Css(css)).await.map(drop)
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn meets_other_errors(c: Client) -> Outcome {
    open(&c).await?;
    let body = c.find(Locator::Css("body")).await?;
    look_in(&body, "#pay").await?;
    let invalid = look_in(&body, "##").await.unwrap_err();
    c.refresh().await?;
    let stale = look_in(&body, "#pay").await.unwrap_err();
    c.clone().close().await?;
    let lost = look_in(&body, "#pay").await.unwrap_err();
    assert!(invalid.is_invalid_selector() && stale.is_stale_element_reference());
    assert!([invalid, stale, lost].iter().all(|error| !error.to_string().contains("healing-locator")));
    Ok(())
}

#[test]
fn a_state_that_the_locator_asks_for_is_never_healed_away() {
    let page = |field: &str| format!("<h1>Join</h1><label><input type=checkbox {field}> I agree</label>");
    let stage = Stage::new("chrome");
    let run = |field: &str| stage.show(&page(field)).run_with("finds_by_css", &[("CSS", "#terms:checked")]);
    run("id=terms checked").passes_untouched();
    run("id=terms").declines(Reason::MeaningChanged).says(":checked");
    run("id=consent checked").heals_to(&["#consent:checked"]);
    run("id=consent").declines(Reason::MeaningChanged);
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn finds_by_css(c: Client) -> Outcome {
    open(&c).await?;
    c.find(Locator::Css(&std::env::var("CSS").unwrap())).await.map(drop)
}
