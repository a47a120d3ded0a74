mod branches;
mod files;
mod refresh;
mod sharing;

use healing_locator_engine::{
    locator::{Kind, Locator},
    screen::{Node, Screen, ScreenBuilder, ScreenInfo},
};

use super::*;

/// A heading, a clock, a table with an Edit button in each row, and a Save button.
fn orders(heading: &str, clock: &str, rows: &[&str]) -> Screen {
    let mut builder = ScreenBuilder::default();
    let mut add = |depth, tag: &str, role: &str, text: &str| {
        let name = if matches!(role, "button" | "heading") { text } else { "" };
        let node = Node { tag: tag.into(), role: role.into(), name: name.into(), text: text.into(), ..Node::default() };
        builder.push(depth, node).unwrap();
    };
    add(0, "body", "", "");
    add(1, "h1", "heading", heading);
    add(1, "span", "", clock);
    add(1, "table", "table", "");
    for row in rows {
        add(2, "tr", "row", "");
        add(3, "td", "cell", row);
        add(3, "button", "button", "Edit");
    }
    add(1, "button", "button", "Save");
    builder.finish(ScreenInfo::default()).unwrap()
}

fn lookup(value: &str) -> LookupId {
    LookupId { function: "shop::open".into(), locator: Locator::new(Kind::Css, value), within: None, list: false }
}

fn test_id(name: &str) -> TestId {
    TestId { binary: "shop".into(), name: name.into() }
}

fn occurrence(locator: &str) -> Occurrence {
    Occurrence {
        lookup: lookup(locator),
        nth: 1,
        browser: "chrome".into(),
        after: None,
        family: None,
        missed: false,
        unjudged: false,
        uncaptured: false,
        found: None,
        absent: Vec::new(),
    }
}

fn capture(screen: Screen, nodes: &[usize]) -> Baseline {
    Baseline { screen, nodes: nodes.into(), scope: None }
}

fn record(store: &Store, test: &str, screen: Screen, nodes: &[usize]) -> Result<Occurrence, StoreError> {
    store.record(&mut TestFile::of(test_id(test)), occurrence("#x"), Some(&capture(screen, nodes)), false)
}

fn refresh(store: &Store, test: &str, screen: Screen, nodes: &[usize], passed: bool) {
    store.record(&mut TestFile::of(test_id(test)), occurrence("#x"), Some(&capture(screen, nodes)), true).unwrap();
    store.judge(&test_id(test), passed).unwrap();
}

fn new_store() -> (tempfile::TempDir, Store) {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::at(dir.path());
    (dir, store)
}

/// The text of each file below a folder.
fn files(dir: &Path) -> Vec<(PathBuf, String)> {
    let below = |path: PathBuf| {
        if path.is_dir() { files(&path) } else { vec![(path.clone(), fs::read_to_string(path).unwrap())] }
    };
    crate::files::entries(dir).into_iter().flat_map(below).collect()
}

fn baseline_of(store: &Store, test: &str) -> Result<Baseline, StoreError> {
    store.baseline(store.occurrences(&test_id(test))?[0].found.as_ref().unwrap())
}

fn restored(store: &Store, occurrence: &Occurrence) -> Baseline {
    store.baseline(occurrence.found.as_ref().unwrap()).unwrap()
}
