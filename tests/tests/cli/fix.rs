//! `cargo heal fix`, with its keys piped in. The sittings share one scratch crate, and each selects its own tests.

use std::fs::{self, File};

use healing_locator_tests::{Run, cargo_heal};

use crate::shop::Shop;

const TESTS: &str = r##"
#[healing_locator] async fn click(c: &Client, selector: &str) -> Done { c.find(Locator::Css(selector)).await?.click().await }
async fn clicked(c: &Client) -> String { c.execute("return window.clicked", vec![]).await.unwrap().to_string() }

#[healing_locator::test] async fn asked_twice(c: Client) -> Done {
    open(&c, "/order").await?;
    // Sitting this out would outlast any test run.
    c.wait().at_most(std::time::Duration::from_secs(900)).for_element(Locator::Css("#save")).await?.click().await?;
    click(&c, "#send").await?;
    click(&c, "#print").await?;
    assert_eq!(clicked(&c).await, "\"save send print \"");
    Ok(())
}
#[healing_locator::test] async fn asked_never(c: Client) -> Done {
    std::fs::write("runs", std::fs::read_to_string("runs").unwrap_or_default() + "+").unwrap();
    open(&c, "/order").await?;
    click(&c, "[type=reset]").await
}
#[healing_locator::test] async fn drifts(c: Client) -> Done {
    open(&c, "/tools").await?;
    click(&c, ".tools > :nth-child(2)").await?;
    assert_eq!(clicked(&c).await, "\"debug \"");
    Ok(())
}
"##;

fn control(tag: &str, attributes: &str, job: &str, label: &str) -> String {
    format!("<{tag} {attributes} onclick=\"window.clicked = (window.clicked ?? '') + '{job} '\">{label}</{tag}> ")
}

fn button(id: &str, job: &str, label: &str) -> String {
    control("button", &format!("type=button id={id}"), job, label)
}

fn fix(shop: &Shop, filter: &str, keys: &str) -> Run {
    fix_with(shop, &[filter, "--", "--test-threads=1"], keys)
}

fn fix_with(shop: &Shop, arguments: &[&str], keys: &str) -> Run {
    let file = shop.dir().join("keys");
    fs::write(&file, keys).unwrap();
    let mut command = shop.command(cargo_heal());
    command.args(["fix", "--test", "shop"]).args(arguments).env("HEAL_PROFILE", "aggressive");
    Run::of(command.stdin(File::open(file).unwrap()))
}

#[test]
fn a_red_suite_is_carried_to_green() {
    let shop = Shop::new("cli-fix", TESTS);
    let tools = |labels: &[&str]| {
        let buttons = labels.iter().map(|label| control("button", "type=button", &label.to_lowercase(), label));
        format!("<div class=tools>{}</div>", String::from_iter(buttons))
    };
    let old = [("save", "Save"), ("send", "Send invoice"), ("print", "Print")].map(|(id, label)| button(id, id, label));
    shop.show("/order", &old.concat()).show("/tools", &tools(&["Run", "Debug", "Stop"])).record();

    // One is renamed, one is reworded, and the job of the third has gone to something quite unlike it.
    let order = |send: &str| {
        let paper = control("span", "class=paper", "print", "Hard copy");
        format!("<p>{paper}</p>{}{}", button("keep", "save", "Save"), button("mail", "send", send))
    };
    shop.show("/order", &order("Send invoice to customer")).show("/tools", &tools(&["Run", "Help", "Debug", "Stop"]));

    // With no answer, the unproven candidate is never used, whatever the profile.
    fix(&shop, "asked_twice", "").exits_with(1).says("declined[unproven]").says("tests/shop.rs:10:15: Css(\"#send\")");
    assert_eq!(shop.tests(), TESTS);

    // An answer outlasts its sitting, and a wrong typed locator is asked for again.
    fix(&shop, "asked_twice", "a t .nothing\n q").exits_with(1).says("declined[removed]").says("finds no element");

    // It holds for what was shown, and not for other words in the same place.
    shop.show("/order", &order("Send invoice to everyone"));
    fix(&shop, "asked_twice", "q").exits_with(1).says("tests/shop.rs:10:15: Css(\"#send\")");

    shop.show("/order", &order("Send invoice to customer"));
    // A patch to the wrong element is taken back with its answer, and those before it stay.
    fix(&shop, "asked_twice", "t [type=reset]\n A").exits_with(1).says("fails with that patch, so it was taken back");
    assert_eq!(shop.tests(), TESTS.replace("#save", "#keep").replace("#send", "#mail"));

    fs::remove_file(shop.dir().join("runs")).unwrap();
    fix_with(&shop, &["--runner", "nextest", "-E", "test(asked_)", "--test-threads", "1"], "t .paper\n A")
        .succeeds()
        .says("With healing off, 1 of 1 test passed")
        .says("Nothing is left");
    assert_eq!(shop.tests(), TESTS.replace("#save", "#keep").replace("#send", "#mail").replace("#print", ".paper"));
    assert_eq!(shop.read("runs"), "++", "a test with no break runs once, and once in the audit");

    fix(&shop, "drifts", "s").exits_with(1).says("Auditing 1 failure").says("now finds button \"Help\"");
    fix(&shop, "drifts", "a").succeeds();
}
