//! The engine's decisions on pages that a real browser has laid out, and the commands that show them.

mod cases;
mod commands;

use std::collections::HashMap;

use healing_locator::__tool::{config::Config, page};
use healing_locator_engine::{
    decide::Matching,
    decision::{Profile, Question, Reason},
    intent::Intent,
    words::Vocabulary,
};
use healing_locator_tests::{Lender, Server, repository};

#[tokio::test]
async fn every_case_gets_its_decision() {
    let (server, config, lender) = (Server::start(), Config::load(repository()).unwrap(), Lender::start("chrome"));
    let browser = lender.open().await;
    browser.client().goto(&server.url("/")).await.unwrap();
    // Writing the document is several times quicker than loading it.
    let mut captured = HashMap::new();
    let mut capture = async |scrap: &str, route: &str| {
        if !captured.contains_key(scrap) {
            let write = "document.open(); document.write(arguments[0]); document.close();";
            browser.client().execute(write, vec![cases::page(scrap).into()]).await.unwrap();
            captured.insert(scrap.to_owned(), page::capture(browser.client(), &config).await.unwrap());
        }
        let mut screen = captured[scrap].clone();
        screen.info.route = route.into();
        (cases::take_marks(&mut screen), screen)
    };
    let (vocabulary, mut faults) = (Vocabulary::default(), Vec::new());
    for case in cases::all() {
        let ((targets, old), (marks, new)) =
            (capture(&case.old, case.routes.0).await, capture(&case.new, case.routes.1).await);
        let (intent, matching) =
            (Intent { action: case.action, ..Intent::default() }, Matching::new(&old, &new, &vocabulary));
        for profile in [Profile::Balanced, Profile::Aggressive] {
            let question = Question { locator: case.locator.as_ref(), ..Question::new(&intent, profile) };
            let outcome = matching.decide(targets[0], &question).outcome;
            // A likely successor is marked too, and is all that the bolder profile adds.
            let reason = case.reason.filter(|&reason| reason != Reason::Unproven || profile == Profile::Balanced);
            let expected = reason.map_or_else(|| Ok(marks.first().copied()), Err);
            if outcome.clone().map(Some).map_err(|decline| decline.reason) != expected {
                faults.push(format!("{} ({}): expected {expected:?}, got {outcome:?}", case.name, profile.name()));
                break;
            }
        }
    }
    browser.close().await;
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
