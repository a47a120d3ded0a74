//! The screens that the engine's verdicts are tested on, and the commands that show a decision.

#[allow(dead_code)]
#[path = "../../../../engine/tests/verdicts/captures.rs"]
mod captures;
#[allow(dead_code)]
#[path = "../../../../engine/tests/verdicts/cases/mod.rs"]
mod cases;
mod commands;

use std::{env, fs};

use healing_locator::__tool::{config::Config, page};
use healing_locator_engine::screen::{Node, Rect, Screen};
use healing_locator_tests::{Lender, Server, repository};

/// Boxes differ with the machine's fonts.
fn without_boxes(screen: &Screen) -> (&str, Vec<(usize, Node)>) {
    let node = |id| (screen.depth(id), Node { rect: Rect::default(), ..screen.node(id).clone() });
    (&screen.info.title, (0..screen.nodes().len()).map(node).collect())
}

#[tokio::test]
async fn captures_are_what_a_browser_makes_of_the_pages() {
    let (server, config, lender) = (Server::start(), Config::load(repository()).unwrap(), Lender::start("chrome"));
    let browser = lender.open().await;
    browser.client().goto(&server.url("/")).await.unwrap();
    let (stored, mut fresh, mut stale) = (captures::read(), captures::Captures::new(), Vec::new());
    for case in cases::all() {
        for scrap in [&case.old, &case.new] {
            let key = captures::key(scrap);
            if fresh.contains_key(&key) {
                continue;
            }
            // Writing the document is several times quicker than loading it.
            let write = "document.open(); document.write(arguments[0]); document.close();";
            let page = format!("<!doctype html><meta charset=utf-8>{}", scrap.replace(" @", " data-mark=here"));
            browser.client().execute(write, vec![page.into()]).await.unwrap();
            let mut screen = page::capture(browser.client(), &config).await.unwrap();
            screen.info.route.clear();
            match stored.get(&key).filter(|stored| without_boxes(stored) == without_boxes(&screen)) {
                Some(stored) => screen = stored.clone(),
                None => stale.push(case.name),
            }
            fresh.insert(key, screen);
        }
    }
    browser.close().await;
    if env::var_os("RECAPTURE").is_some() {
        return fs::write(repository().join("engine/tests/verdicts/captures.txt"), captures::to_text(&fresh)).unwrap();
    }
    let is_true = stale.is_empty() && stored.len() == fresh.len();
    assert!(is_true, "the captures are out of date, for {stale:?}. Run `{}`", captures::HOW_TO_CAPTURE);
}
