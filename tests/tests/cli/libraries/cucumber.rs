//! Each scenario is a test.

use std::collections::BTreeMap;

use healing_locator::__tool::store::Store;
use healing_locator_tests::{Run, cargo_heal};

use super::{NEWEST_THIRTYFOUR, Suite, results};

const SOURCE: &str = include_str!("suites/cucumber.rs");
const PROFILE: &str = "Account::Saving a profile (the usual way)";
const ADDRESS: &str = "Account::Saving an address";

fn suite(name: &str, source: &str) -> Suite {
    let suite = Suite::new(name, NEWEST_THIRTYFOUR, source);
    let manifest = suite.read("Cargo.toml") + "cucumber = '0.23'\n\n[[test]]\nname = 'shop'\nharness = false\n";
    suite.write("Cargo.toml", &manifest).write("tests/shop.feature", include_str!("suites/shop.feature"));
    show(&suite, ["save", "print", "saved"]);
    suite
}

/// The two pages have one id for two different buttons.
fn show(suite: &Suite, [save, print, saved]: [&str; 3]) {
    let button = |id, title, text| format!("<button id={id} onclick=\"document.title='{title}'\">{text}</button>");
    let profile = button(save, "saved", "Save profile") + &button(print, "printed", "Print");
    suite.show("/profile", "Profile", &format!("<label>Name <input name=name></label>{profile}"));
    suite.show(
        "/address",
        "Address",
        &format!("<label>Town <input name=town></label>{}", button(save, saved, "Keep address")),
    );
}

fn together(suite: &Suite) -> Run {
    Run::of(suite.command(cargo_heal()).args(["test", "--test", "shop"]).env("TOGETHER", "1"))
}

#[test]
fn scenarios_that_run_at_once_have_their_own_baselines_and_verdicts() {
    let suite = suite("cucumber-scenarios", SOURCE);
    together(&suite).succeeds().says("No broken locators").never_says("warning");
    let stored = Store::at(suite.dir()).tests().into_iter().map(Result::unwrap);
    let stored: BTreeMap<_, _> = stored.map(|test| (test.test.name, test.occurrences.len())).collect();
    assert_eq!(stored, [(PROFILE.into(), 2), (ADDRESS.into(), 1)].into());

    // Saving an address has a bug besides.
    show(&suite, ["store", "print", "lost"]);
    together(&suite).fails();
    assert_eq!(results(&suite), [format!("{PROFILE}: confirmed"), format!("{ADDRESS}: unconfirmed")]);
    suite.heal(&["apply", "--auto"]).succeeds().says("1 scenario (1 passed)");
    assert_eq!(suite.read("tests/shop.rs"), SOURCE.replace("Id(\"save\")", "Id(\"store\")"));

    show(&suite, ["store", "to-printer", "saved"]);
    together(&suite).succeeds().says("tests/shop.feature");
    suite.heal(&["apply"]).succeeds();
    assert!(suite.read("tests/shop.feature").contains("I click \"#to-printer\""));
    suite.without_healing().succeeds();
}

#[test]
fn without_the_attribute_on_main_it_heals_and_says_what_is_missing() {
    let suite = suite("cucumber-unnamed", &SOURCE.replace("#[tokio::main]\n#[healing_locator]", "#[tokio::main]"));
    suite.write(
        "tests/shop.feature",
        "Feature: Account\n  Scenario: Saving\n    Given the page address\n    When I save\n",
    );
    suite.heal(&["test", "--test", "shop"]).succeeds().says("on the function that runs the features");
    show(&suite, ["store", "print", "saved"]);
    suite.heal(&["test", "--test", "shop"]).succeeds();
    suite.heal(&["apply", "--auto"]).succeeds();
    assert!(suite.read("tests/shop.rs").contains("Id(\"store\")"));
}
