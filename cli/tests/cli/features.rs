//! Locators that cucumber's `.feature` files hand to their steps.

use healing_locator::__tool::log::Record;

use crate::scratch::*;

const FEATURE: &str = "tests/features/shop.feature";

/// A crate whose step is under `attributes`, which may follow other items.
fn with_step(attributes: &str, feature: &str) -> Scratch {
    let scratch = Scratch::new(&format!(
        "{attributes} #[healing_locator]
        async fn press(w: &mut World, selector: String) {{ w.c.find(Locator::Css(&selector)).await?; }}"
    ));
    scratch.write(FEATURE, feature.replace("#NEW", "#old"));
    scratch
}

/// What `apply` says of a heal from `#old` in the scenario `Shop::Pay`, and whether it made the patch.
fn apply(attributes: &str, feature: &str, new: &str) -> (String, bool) {
    let scratch = with_step(attributes, feature);
    scratch.log([healed("Shop::Pay", scratch.site(0), "#old", new)]);
    let (output, after) = (scratch.heal("apply"), scratch.read(FEATURE));
    assert!([new, "#old"].iter().any(|value| after == feature.replace("#NEW", value)), "{after}");
    (output, after == feature.replace("#NEW", new))
}

#[test]
fn a_locator_from_a_feature_file_is_patched_there() {
    let attributes = r#"#[when(expr = "I click/press the button(s) {string}")] #[when(regex = r"^I tap (\S+)$")]"#;
    let feature = "\u{feff}Feature: Shop\r\n  Scenario: Pay\r\n    When I press the button \"#NEW\"\r\n  # When I tap #old\r\n  \
        Scenario: Pay later\r\n    When I tap #old\r\n  Scenario Outline: Tap\r\n    When I tap <what>\r\n    Examples:\r\n      \
        | note | more | what |\r\n      # | a | b | #old |\r\n      | a \\| #old | #old | #NEW |\r\n";
    let scratch = with_step(attributes, feature);
    let heals = |test, old| healed(test, scratch.site(0), old, "#new");
    scratch.log([
        heals("Shop::Pay", "#old"),
        heals("Shop::Tap [a | #old | #old | #old]", "#old"),
        found("Shop::Pay later", scratch.site(0), "#old"),
        heals("Shop::Pay", "#from-a-table"),
    ]);
    let output = scratch.heal("apply");
    assert_eq!(scratch.read(FEATURE), feature.replace("#NEW", "#new"), "{output}");
    assert!(output.contains("lives in a `.feature` file"), "{output}");
}

#[test]
fn no_patch_changes_what_a_step_matches() {
    let (by_id, word) = (r#"#[when(regex = r"^I press (#[\w-]+)$")]"#, r#"#[when(expr = "I press {word}")]"#);
    let own_type = r##"#[param(name = "id", regex = r"#\w+")] struct Name(String); #[when(expr = "I press {id}")]"##;
    let rival = |keyword| format!(r#"#[{keyword}("I press enter")] fn enter(w: &mut World) {{}} {word}"#);
    let step = "When I press #NEW";
    let row = "When I press <it>\n    Examples:\n      | it |\n      | #NEW |";
    for (attributes, steps, fitting, unfit, why) in [
        (by_id, step, "#buy", ".buy", "\"I press .buy\" would match no step definition"),
        (by_id, row, "#buy", ".buy", "match no step definition"),
        (word, row, ".buy", "form .buy", "match no step definition"),
        (word, row, ".buy", "[lang|=en]", "be read in another way"),
        (by_id, step, "#größe", ".größe", "match no step definition"),
        (
            word,
            &row.replace("<it>", "#NEW").replace("| #NEW", "| 1"),
            ".buy",
            "[title='<b>']",
            "cannot be written there",
        ),
        (own_type, step, "#buy", ".buy", "match no step definition"),
        (&rival("when"), step, ".buy", "enter", "match several"),
        (&rival("then"), step, "enter", "a b", "match no step definition"),
        (r#"#[when(regex = r"^I press (#\w+)")]"#, step, "#buy", "#buy-now", "be read in another way"),
        (r#"#[when(expr = "I press {string}")]"#, "When I press '#NEW'", "a [b=\"c\"]", "[b='c']", "match no step"),
    ] {
        let feature = format!("Feature: Shop\n  Scenario: Pay\n    {steps}\n");
        let (output, is_patched) = apply(attributes, &feature, fitting);
        assert!(is_patched, "{attributes}: {output}");
        let (output, is_patched) = apply(attributes, &feature, unfit);
        assert!(!is_patched && output.contains(why), "{attributes} {unfit}: {output}");
    }
}

#[test]
fn a_cell_that_another_step_checks_is_not_patched() {
    let steps = r#"#[then(expr = "the log says {word}")] fn says(w: &mut World, text: String) { assert_eq!(w.log, text) }
        #[when(expr = "I press {word}")]"#;
    let feature = "Feature: Shop\n  Scenario Outline: Pay\n    When I press <it>\n    Then the log says <it>\n    \
        Examples:\n      | it |\n      | #NEW |\n";
    let (output, is_patched) = apply(steps, feature, "#new");
    assert!(!is_patched && output.contains("also used"), "{output}");
}

#[test]
fn keywords_may_be_several_words_or_have_no_space_after_them() {
    let step = r#"#[given(expr = "press {word}")]"#;
    let set_in_code = format!(r#"fn main() {{ World::cucumber().language("de"); }} {step}"#);
    for (attributes, feature) in [
        (step, "# language: fr\nFonctionnalité: Shop\n  Scénario: Pay\n    Etant donné que press #NEW\n"),
        (step, "# language: ja\n機能: Shop\n  シナリオ: Pay\n    前提press #NEW"),
        (&set_in_code, "Funktionalität: Shop\n  Grundlage:\n    Gegeben sei press #NEW\n  Szenario: Pay\n    Dann x\n"),
    ] {
        let (output, is_patched) = apply(attributes, feature, "#new");
        assert!(is_patched, "{feature}\n{output}");
    }
}

#[test]
fn a_skipped_scenario_confirms_no_heal() {
    let scratch =
        with_step(r#"#[when(expr = "I press {word}")]"#, "Feature: Shop\n  Scenario: Pay\n    When I press #old\n");
    let confirmation = |ending: Vec<Record>| {
        let begins = Record::Scenario { test: "Shop::Pay".into(), key: "1".into(), line: 2, host: None };
        scratch.log([begins, healed("Shop::Pay", scratch.site(0), "#old", "#new")].into_iter().chain(ending));
        // cucumber exits with 0 all the same.
        scratch
            .write("target/heal/runs/run/verdicts.json", r#"{"version":1,"passed":true,"complete":true,"tests":[]}"#);
        scratch.entries()[0]["confirmation"].clone()
    };
    assert_eq!(confirmation(vec![verdict("Shop::Pay", true)]), "confirmed");
    assert_eq!(confirmation(vec![]), "unconfirmed");
    let namesake = Record::Scenario { test: "Shop::Pay".into(), key: "1".into(), line: 5, host: None };
    assert_eq!(confirmation(vec![namesake, verdict("Shop::Pay", true)]), "unconfirmed");
}
