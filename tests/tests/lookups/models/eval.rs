//! `cargo heal eval` on scratch crates.

use healing_locator::__tool::store::{Review, Store};
use healing_locator_tests::{Run, Scratch};
use serde_json::json;

use super::server::{ModelServer, completion, response};

/// A row of the table: right, wrong and declined.
fn row(run: &Run, model: &str) -> Vec<usize> {
    let numbers = |rest: &str| rest.split_whitespace().map(|number| number.parse().ok()).collect::<Option<Vec<_>>>();
    run.stdout.lines().find_map(|line| numbers(line.strip_prefix(model)?)).unwrap_or_else(|| panic!("{}", run.output()))
}

#[test]
fn it_grades_each_model_and_their_agreement() {
    let scratch = Scratch::new("eval-grades");
    let babbler = ModelServer::start(|_, _| completion("Hm."));
    let tables =
        [ModelServer::eager().table("eager"), ModelServer::choosing("?").table("shy"), babbler.table("babbler")];
    let run = scratch.write("heal.toml", &tables.concat()).heal(&["eval"]);
    run.succeeds().says("wrong  eager, button removed beside its like").says("eager has no saved result");
    assert_eq!([row(&run, "eager"), row(&run, "shy"), row(&run, "babbler")], [[3, 17, 0], [10, 0, 10], [0, 0, 20]]);
    assert_eq!(row(&run, "(in agreement)"), [0, 0, 20]);
}

#[test]
fn it_fails_when_a_model_does_worse_than_the_saved_result() {
    let scratch = Scratch::new("eval-worse");
    scratch.write("heal.toml", &ModelServer::choosing("?").table("m")).heal(&["eval", "--save"]).succeeds();
    let saved = format!("\u{feff}{}", scratch.read("heal-eval.json").replace('\n', "\r\n"));
    scratch.write("heal-eval.json", &saved).heal(&["eval"]).succeeds().says("m does no worse");

    let run = scratch.write("heal.toml", &ModelServer::eager().table("m")).heal(&["eval"]);
    assert_eq!(run.says("3 right and 17 wrong, against 10 and 0").code, Some(5));
    assert_eq!(scratch.read("heal-eval.json"), saved);

    scratch.write("heal-eval.json", "{\"version\": 2}").heal(&["eval"]).fails().says("upgrade cargo-heal");
    scratch.write("heal-eval.json", "<<<<<<< HEAD").heal(&["eval", "--save"]).fails().says("restore it");
}

#[test]
fn reviewed_heals_are_cases_too() {
    let scratch = Scratch::new("eval-reviews");
    for (id, accepted) in [("accepted", true), ("rejected", false)] {
        let review = json!({
            "lookup": {"function": "shop::pay", "locator": {"kind": "id", "value": id}},
            "suggested": {"kind": "id", "value": "onwards"},
            "accepted": accepted,
            "intent": {},
            "candidates": [{"name": "Other"}, {"name": "Onwards"}],
            "chosen": 1,
        });
        Store::at(scratch.dir()).save_review(&serde_json::from_value::<Review>(review).unwrap()).unwrap();
    }
    let run = scratch.write("heal.toml", &ModelServer::choosing("Onwards").table("m")).heal(&["eval"]);
    assert_eq!(row(run.succeeds().says("2 reviewed").says("of Id(\"rejected\")"), "m "), [11, 1, 10]);
}

#[test]
fn without_a_model_that_answers_there_is_no_result() {
    let scratch = Scratch::new("eval-unanswered");
    scratch.heal(&["eval"]).fails().says("add an [[llm]] table");
    let server = ModelServer::start(|_, _| response(401, "", json!({"error": {"message": "no key"}})));
    scratch
        .write("heal.toml", &server.table("m"))
        .heal(&["eval", "--save"])
        .fails()
        .says("m does not answer")
        .says("no key");
    assert!(!scratch.dir().join("heal-eval.json").exists());

    let misplaced = server.table("m") + "api_key_env = \"sk-live-123\"";
    scratch.write("heal.toml", &misplaced).heal(&["eval"]).fails().says("not the key itself").never_says("sk-live");
}
