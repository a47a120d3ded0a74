//! The engine's decisions on pages that a real browser has laid out, and the commands that show them.

mod cases;
mod commands;

use healing_locator::__tool::{config::Config, harness::Browser, page};
use healing_locator_engine::{
    decision::{Profile, Scope, Terms},
    intent::Intent,
    matching::Matching,
    meaning::Vocabulary,
};
use healing_locator_tests::{Server, repository};

#[tokio::test]
async fn every_case_gets_its_decision() {
    let (server, config) = (Server::start(), Config::load(repository()).unwrap());
    let browser = Browser::open(&config).await.unwrap();
    browser.client().goto(&server.url("/")).await.unwrap();
    // Writing the document is several times quicker than loading it.
    let capture = async |scrap: &str, route: &str| {
        let write = "document.open(); document.write(arguments[0]); document.close();";
        browser.client().execute(write, vec![cases::page(scrap).into()]).await.unwrap();
        let mut screen = page::capture(browser.client(), &config).await.unwrap();
        screen.info.route = route.into();
        (cases::take_marks(&mut screen), screen)
    };
    let (vocabulary, intent, mut faults) = (Vocabulary::default(), Intent::default(), Vec::new());
    for case in cases::all() {
        let ((targets, old), (marks, new)) =
            (capture(&case.old, case.routes.0).await, capture(&case.new, case.routes.1).await);
        let terms = Terms { scope: Scope::Document, intent: &intent, profile: Profile::Balanced };
        let outcome = Matching::new(&old, &new, &vocabulary).decide(targets[0], &terms).outcome;
        let expected = case.reason.map_or_else(|| Ok(marks[0]), Err);
        if outcome.clone().map_err(|decline| decline.reason) != expected {
            faults.push(format!("{}: expected {expected:?}, got {outcome:?}", case.name));
        }
    }
    browser.close().await;
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
