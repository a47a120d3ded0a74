//! Each scenario is a test.

use std::{
    collections::BTreeMap,
    fs::{self, File},
};

use healing_locator::__tool::store::Store;
use healing_locator_tests::{Run, cargo_heal, files_below};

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

    a_rerun_runs_only_what_the_users_command_did(&suite);
}

/// Three scenarios of one name, of which the first meets a broken locator in its example, and one that meets none.
const NAMESAKES: &str = "Feature: Account
  Scenario Outline: Printing
    Given a note of print
    And the page profile
    When I click \"<button>\"
    Examples:
      | button |
      | #to-printer |
  @destructive
  Scenario: Printing
    Given a note of destructive
  @unfinished
  Scenario: Printing
    Given a note of unfinished
  Scenario: Resting
    Given a note of rest
";

/// Runs a command that is answered with `A`, and gives the notes of the scenarios that ran, sorted.
fn notes(suite: &Suite, arguments: &[&str], environment: &[(&str, &str)]) -> String {
    suite.write("notes", "").write("keys", "A");
    let mut command = suite.command(cargo_heal());
    command.args(arguments).envs(environment.iter().copied()).stdin(File::open(suite.dir().join("keys")).unwrap());
    Run::of(&mut command).succeeds();
    let mut notes = Vec::from_iter(suite.read("notes").split_whitespace().map(String::from));
    notes.sort();
    notes.join(" ")
}

fn a_rerun_runs_only_what_the_users_command_did(suite: &Suite) {
    const SAFE: &str = "not @destructive and not @unfinished";
    let rename = |id| show(suite, ["store", id, "saved"]);
    suite.write("tests/shop.feature", NAMESAKES);
    assert_eq!(notes(suite, &["test", "--test", "shop"], &[]), "destructive print rest");

    rename("print-1st");
    let with_tags = ["fix", "--test", "shop", "--", "--tags", SAFE, "--retry=0"];
    assert_eq!(notes(suite, &with_tags, &[]), "print--retry=0 print--retry=0 print--retry=0 rest--retry=0");
    rename("print-page");
    assert_eq!(notes(suite, &["fix", "--test", "shop"], &[("CUCUMBER_FILTER_TAGS", SAFE)]), "print print print rest");
    rename("print-profile");
    assert_eq!(notes(suite, &["test", "--test", "shop", "--", "--tags", SAFE], &[]), "print rest");
    assert_eq!(notes(suite, &["apply", "--auto"], &[]), "print");
    assert_eq!(suite.read("tests/shop.feature"), NAMESAKES.replace("#to-printer", "#print-profile"));

    // A renamed scenario keeps its baselines.
    suite.write(
        "tests/shop.feature",
        &suite.read("tests/shop.feature").replace("Outline: Printing", "Outline: On paper"),
    );
    rename("print");
    suite.heal(&["test", "--test", "shop", "--", "--name", "paper"]).succeeds();
    assert_eq!(results(suite), ["Account::On paper [#print-profile]: confirmed"]);

    let runs = suite.dir().join("target/heal/runs");
    fs::remove_dir_all(&runs).unwrap();
    notes(suite, &["test"], &[("CUCUMBER_FILTER_TAGS", SAFE)]);
    let (_, verdicts) = files_below(&runs).into_iter().find(|(path, _)| path.ends_with("verdicts.json")).unwrap();
    assert!(String::from_utf8(verdicts).unwrap().contains(r#""complete":false"#));
}

/// The runner is in a variable, and in a test of the usual harness.
fn within_a_test_it_is_fixed_under_either_runner(suite: &Suite) {
    let source = SOURCE
        .replace("#[tokio::main]", "#[tokio::test]")
        .replace(
            "async fn main() {\n    Shopper::cucumber()",
            "async fn features() {\n    let runner = Shopper::cucumber().with_default_cli()",
        )
        .replace("        .filter_run_and_exit", "; runner.filter_run_and_exit")
        + "#[test] fn other() { std::fs::write(\"notes\", \"other \").unwrap() }";
    suite.write("tests/shop.rs", &source).write("tests/shop.feature", NAMESAKES);
    suite.write("Cargo.toml", &suite.read("Cargo.toml").replace("harness = false", ""));
    let fix = ["fix", "--runner", "nextest", "--test", "shop", "-E", "test(features)"];
    show(suite, ["store", "to-printer", "saved"]);
    assert_eq!(notes(suite, &fix, &[]), "destructive print print rest");
    show(suite, ["store", "print", "saved"]);
    assert_eq!(notes(suite, &fix, &[]), "destructive print print print rest");
    assert_eq!(suite.read("tests/shop.feature"), NAMESAKES.replace("#to-printer", "#print"));

    // cucumber now reads the command line, and would refuse the name of the test in a rerun's.
    suite.write(
        "tests/shop.rs",
        &source.replace(".with_default_cli()", "").replace("#[test] fn", "#[ignore] #[test] fn"),
    );
    show(suite, ["store", "to-printer", "saved"]);
    assert_eq!(notes(suite, &["fix", "--test", "shop"], &[]), "destructive print print print rest");
    assert_eq!(suite.read("tests/shop.feature"), NAMESAKES);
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
    suite.heal(&["test", "--test", "shop", "--", "--name", "Saving"]).succeeds();
    suite.heal(&["apply", "--auto"]).fails().says("after a second `--`");
    suite.heal(&["apply", "--auto", "--", "--", "--name", "Saving"]).succeeds();
    assert!(suite.read("tests/shop.rs").contains("Id(\"store\")"));

    // A filter from the environment holds for the rerun of another command too.
    show(&suite, ["keep", "print", "saved"]);
    let destructive = "  @destructive\n  Scenario: Wiping\n    Given a note of destructive\n";
    suite.write("tests/shop.feature", &(suite.read("tests/shop.feature") + destructive));
    assert_eq!(notes(&suite, &["test", "--test", "shop"], &[("CUCUMBER_FILTER_TAGS", "not @destructive")]), "");
    assert_eq!(notes(&suite, &["apply", "--auto"], &[]), "");
    assert!(suite.read("tests/shop.rs").contains("Id(\"keep\")"));

    within_a_test_it_is_fixed_under_either_runner(&suite);
}
