//! The formats.

use healing_locator::__tool::log::ModelAnswer;
use healing_locator_engine::decision::Reason;
use serde_json::{Value, json};

use crate::scratch::*;

const HOSTILE: &str = "<script>x</script>]]>&\u{1b}[2J\u{9b}\u{202e}\n::error::x ``` [a](b) ##[x] %0A";

fn one_of_each() -> Scratch {
    let scratch = Scratch::new(&finding(&["#old", "#gone"]));
    let gone = decline("saves", scratch.site(1), css("#gone"), Reason::Removed);
    scratch.log([healed("saves", scratch.site(0), "#old", "#new"), record(gone), verdict("saves", true)]);
    scratch
}

#[test]
fn text_reads_like_a_compilers() {
    assert_eq!(one_of_each().heal("report"), include_str!("report.txt").replace("\r\n", "\n"));
}

#[test]
fn every_format_says_why_a_heal_was_safe_and_signals_are_verbose() {
    let scratch = one_of_each();
    for format in ["markdown", "html", "junit", "sarif"] {
        let report = scratch.heal(&format!("report --format {format}"));
        assert_eq!(report.matches("(same words)").count(), 1, "{report}");
    }
    let report: Value = serde_json::from_str(&scratch.heal("report --format json")).unwrap();
    let excuse = json!({ "difference": r#"id "old" is now "new""#, "rule": "same-words" });
    assert_eq!(json!([report["entries"][0]["excuses"], report["entries"][1]["excuses"]]), json!([[], [excuse]]));
    assert!(scratch.heal("report --verbose").contains("signals: name 1.00 (+2.5)"));
}

#[test]
fn sarif_has_a_fix_for_the_literal() {
    let sarif: Value = serde_json::from_str(&one_of_each().heal("report --format sarif")).unwrap();
    let results = &sarif["runs"][0]["results"];
    assert_eq!(json!([sarif["version"], results[0]["level"], results[0]["fixes"]]), json!(["2.1.0", "error", null]));
    let change = &results[1]["fixes"][0]["artifactChanges"][0];
    let region = json!({ "startLine": 3, "startColumn": 25, "endLine": 3, "endColumn": 31 });
    assert_eq!(change["artifactLocation"]["uri"], FILE);
    assert_eq!(change["replacements"], json!([{ "deletedRegion": region, "insertedContent": { "text": "\"#new\"" } }]));
}

#[test]
fn junit_fails_only_the_decline() {
    let xml = one_of_each().heal("report --format junit");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let failures: Vec<_> = cases.map(|case| case.children().find_map(|child| child.attribute("type"))).collect();
    assert_eq!(failures, [Some("removed"), None]);
}

#[test]
fn annotations_appear_on_github_actions_with_the_repositorys_paths() {
    let scratch = one_of_each();
    scratch.git("init --quiet ..");
    let output = succeed(scratch.cli("report").env("GITHUB_ACTIONS", "true"), "");
    let commands: Vec<_> = output.lines().filter_map(|line| line.strip_prefix("::")?.split(",title").next()).collect();
    assert_eq!(
        commands,
        ["error file=shop/tests/shop.rs,line=4,col=25", "warning file=shop/tests/shop.rs,line=3,col=25"]
    );
}

#[test]
fn a_models_choice_is_marked_with_its_answer() {
    let scratch = Scratch::new(&finding(&["#old"]));
    let mut attempt = heal("saves", scratch.site(0), css("#old"), css("#new"));
    attempt.evidence.models.push(ModelAnswer {
        model: "tiny".into(),
        prompt_version: "v7".into(),
        candidate: Some(1),
        reason: "same job".into(),
        input_tokens: Some(300),
        output_tokens: Some(20),
        milliseconds: 450,
        ..ModelAnswer::default()
    });
    scratch.log([record(attempt)]);
    for format in ["text", "html", "markdown", "junit", "sarif"] {
        let report = scratch.heal(&format!("report --format {format}"));
        assert!(
            ["chosen by", "tiny", "same job", "prompt v7, 300+20 tokens, 450 ms"]
                .iter()
                .all(|part| report.contains(part)),
            "{report}"
        );
    }
    assert_eq!(scratch.entries()[0]["chosen_by_model"], true);
}

#[test]
fn text_from_a_page_stays_text() {
    let scratch = Scratch::new(&finding(&["#old"]));
    let mut attempt = heal(HOSTILE, scratch.site(0), css("#old"), css(HOSTILE));
    attempt.evidence.candidates[0].element = button(HOSTILE, HOSTILE);
    attempt.evidence.candidates[1].taken_by = Some(HOSTILE.into());
    scratch.log([record(attempt), healing_locator::__tool::log::Record::Warning { message: HOSTILE.into() }]);

    let render = |format: &str| {
        let report = succeed(scratch.cli(&format!("report --format {format}")).env("GITHUB_ACTIONS", "true"), "");
        assert!(
            !report.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !report.contains("\n::error"),
            "{format}: {report}"
        );
        report
    };
    render("text");
    assert_eq!(render("html").matches("<script").count(), 1);
    assert!(
        roxmltree::Document::parse(&render("junit")).unwrap().descendants().all(|node| !node.has_tag_name("script"))
    );
    assert!(!render("sarif").contains("[a](b) ##"));
    assert_eq!(serde_json::from_str::<Value>(&render("json")).unwrap()["entries"][0]["new_locator"]["value"], HOSTILE);
    let markdown = render("markdown");
    let mut outside_code = markdown.split("````").step_by(2);
    assert!(markdown.contains("<script>") && outside_code.all(|text| !text.contains("<script>")), "{markdown}");
}

#[test]
fn a_log_cannot_put_another_file_into_the_html() {
    let scratch = Scratch::new(&finding(&["#old"]));
    scratch.write("private.png", b"\x89PNG\r\n\x1a\n");
    scratch.write("target/heal/runs/run/own.png", b"\x89PNG\r\n\x1a\n");
    for (file, is_shown) in [("own.png", true), ("../../../../private.png", false)] {
        let mut attempt = heal("saves", scratch.site(0), css("#old"), css("#new"));
        attempt.evidence.screenshot = Some(healing_locator::__tool::log::Screenshot { file: file.into(), view: None });
        scratch.log([record(attempt)]);
        assert_eq!(scratch.heal("report --format html").contains("data:image/png"), is_shown);
    }
}

#[test]
fn with_screenshots_off_the_html_embeds_none_of_an_earlier_run() {
    let scratch = Scratch::new(&finding(&["#old"]));
    scratch.write("target/heal/runs/run/own.png", b"\x89PNG\r\n\x1a\n");
    let mut attempt = heal("saves", scratch.site(0), css("#old"), css("#new"));
    attempt.evidence.screenshot = Some(healing_locator::__tool::log::Screenshot { file: "own.png".into(), view: None });
    scratch.log([record(attempt)]);
    for (settings, is_shown) in [("", true), ("screenshots = false", false), ("screenshots = flase", false)] {
        scratch.write("heal.toml", settings);
        assert_eq!(scratch.heal("report --format html").contains("data:image/png"), is_shown, "{settings}");
    }
}

#[test]
fn the_manual_names_every_field_of_the_json() {
    let manual = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reports.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    for field in one_of_each().entries()[1].as_object().unwrap().keys() {
        assert!(manual.contains(&format!("`{field}`")), "{field}");
    }
}

#[test]
fn a_green_run_suits_the_tools_that_read_it() {
    let scratch = Scratch::new(&finding(&["#old"]));
    scratch.log([found("saves", scratch.site(0), "#old")]);
    assert_eq!(scratch.heal("report --format junit").matches("<testcase ").count(), 1);
    let sarif: Value = serde_json::from_str(&scratch.heal("report --format sarif")).unwrap();
    let rules = sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(!rules.is_empty());
    assert!(rules.iter().all(|rule| rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string()));
}

#[test]
fn a_ci_command_is_not_quoted_from_the_source_either() {
    let locator = "[title='##[error]x']";
    let scratch = Scratch::new(&finding(&[locator]));
    scratch.log([healed("saves", scratch.site(0), locator, "[alt='##[error]x']")]);
    let report = scratch.heal("report");
    assert!(report.contains("[error]x") && !report.contains("##["), "{report}");
}

#[test]
fn drifts_stand_apart_from_the_entries_and_are_never_applied() {
    use healing_locator::__tool::log::{Drift, Record};
    let scratch = Scratch::new(&finding(&["a:nth-child(2)"]));
    let attempt = heal("saves", scratch.site(0), css("a:nth-child(2)"), css("#debug"));
    let drift = Drift {
        test: attempt.test,
        site: attempt.site,
        lookup: attempt.lookup,
        detail: "its words differ".into(),
        old: button("debug", "Debug"),
        found: button("help", "Helpdesk"),
        successor: Some(button("debug", "Debug")),
        suggested: Some(css("a#debug")),
        baseline: None,
        capture: None,
        screenshot: None,
    };
    scratch.log([found("saves", scratch.site(0), "a:nth-child(2)"), Record::Drift(Box::new(drift))]);
    for format in ["text", "html", "markdown", "junit", "sarif"] {
        let report = scratch.heal(&format!("report --format {format}"));
        assert!(["rifted", "Helpdesk", "a#debug"].iter().all(|part| report.contains(part)), "{report}");
    }
    let report: Value = serde_json::from_str(&scratch.heal("report --format json")).unwrap();
    let drift = &report["drifts"][0];
    assert_eq!(
        json!([report["entries"], drift["line"], drift["found_element"]["name"], drift["new_locator"]["value"]]),
        json!([[], 3, "Helpdesk", "a#debug"])
    );
    assert_eq!(scratch.heal("apply"), "Nothing to apply.\n");
}
