//! The size of a store after 40 tests have walked the same 10 screens:
//!
//!     cargo bench -p healing-locator-tests --bench store_size
//!
//! A browser captures each screen with three lengths of table. Each test then gets its own clock, or its own
//! numbers and names throughout, and goes through the store as a recording test does.

use healing_locator::__tool::{
    config::Config,
    harness::Browser,
    page,
    store::{Baseline, LookupId, Occurrence, Store, TestFile, TestId},
};
use healing_locator_engine::{
    locator::{Kind, Locator},
    screen::Screen,
};
use healing_locator_tests::{
    Server, files_below,
    large_page::{large_page, word},
};

const TESTS: usize = 40;
const SCREENS: usize = 10;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let (server, config) = (Server::start(), Config::default());
    let browser = Browser::open(&config).await.unwrap();
    let mut captures = Vec::new();
    for screen in (0..SCREENS).map(word) {
        for rows in [60, 75, 90] {
            let path = format!("/{screen}");
            browser.client().goto(&server.page(&path, &large_page(&screen, "task", rows, 1)).url(&path)).await.unwrap();
            captures.push(page::capture(browser.client(), &config).await.unwrap());
        }
    }
    browser.close().await;

    measure("their own clock", &captures, |text| text.starts_with("Signed"));
    measure("their own data in every row", &captures, |text| {
        text.starts_with("Customer") || text.contains(char::is_numeric)
    });
}

fn measure(what: &str, captures: &[Screen], varies: fn(&str) -> bool) {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::at(dir.path());
    for test in 0..TESTS {
        let mut file = TestFile::of(TestId { binary: "shop".into(), name: format!("walks_the_shop_{test}") });
        for (number, lengths) in captures.chunks(3).enumerate() {
            let screen = with_own_data(&lengths[(test + number) % 3], test, varies);
            // One lookup in five is for a row's button, and so depends on that row's data.
            let name = if (test + number) % 5 == 0 { "Edit".into() } else { format!("Run task {}", word(test % 200)) };
            let node = screen.nodes().iter().rposition(|node| node.name == name).unwrap();
            let baseline = Baseline { screen, nodes: vec![node], scope: None };
            store.record(&mut file, occurrence(number), Some(&baseline), false).unwrap();
        }
    }
    let bytes: usize = files_below(store.dir()).values().map(Vec::len).sum();
    println!("{TESTS} tests on {SCREENS} screens, with {what}: {:.2} MB", bytes as f64 / 1e6);
}

fn with_own_data(captured: &Screen, test: usize, varies: fn(&str) -> bool) -> Screen {
    let mut screen = captured.clone();
    for node in screen.nodes_mut() {
        for text in [&mut node.name, &mut node.text].into_iter().chain(node.attrs.iter_mut().map(|(_, value)| value)) {
            if varies(text) {
                text.push_str(&test.to_string());
            }
        }
    }
    screen
}

fn occurrence(screen: usize) -> Occurrence {
    let (function, locator) = (format!("shop::pages::Screen{screen}::open"), Locator::new(Kind::Css, "#some-button"));
    Occurrence {
        lookup: LookupId { function, locator, within: None, list: false },
        nth: 1,
        browser: "chrome".into(),
        after: Some("0a1b2c".into()),
        family: None,
        missed: false,
        unjudged: false,
        uncaptured: false,
        found: None,
        absent: Vec::new(),
    }
}
