use healing_locator_engine::{
    locator::{Kind, Locator},
    screen::{Node, Screen, ScreenBuilder, ScreenInfo},
};

use super::*;
use crate::files::entries;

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

fn record(store: &Store, test: &str, screen: Screen, nodes: &[usize]) -> Result<Occurrence, StoreError> {
    let occurrence = Occurrence {
        lookup: lookup("#x"),
        nth: 1,
        browser: "chrome".into(),
        after: None,
        family: None,
        missed: false,
        unjudged: false,
        uncaptured: false,
        found: None,
    };
    store.record(
        &mut TestFile::of(test_id(test)),
        occurrence,
        Some(&Baseline { screen, nodes: nodes.into(), scope: None }),
        false,
    )
}

fn restored(store: &Store, occurrence: &Occurrence) -> Baseline {
    store.baseline(occurrence.found.as_ref().unwrap()).unwrap()
}

#[test]
fn captures_that_differ_in_data_share_a_screen_and_keep_what_their_lookup_needs() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::at(dir.path());
    record(&store, "first", orders("Hello Ann", "10:00", &["A-1", "A-2"]), &[10]).unwrap();
    let save = record(&store, "save", orders("Hello Bo", "10:07", &["B-1", "B-2", "B-3"]), &[13]).unwrap();
    let edit = record(&store, "edit", orders("Hello Ann", "10:09", &["C-1", "C-2", "C-3"]), &[12]).unwrap();
    let moved = record(&store, "moved", orders("Hello Ann", "10:11", &["A-2", "Z-1"]), &[6]).unwrap();
    let list = record(&store, "list", orders("Hello Ann", "10:12", &["D-1", "D-2", "D-3"]), &[4, 7, 10]).unwrap();
    assert_eq!(store.screen_ids().len(), 1);

    let save = restored(&store, &save);
    assert_eq!(save.screen.node(save.nodes[0]).name, "Save");
    assert_eq!(save.screen.node(1).name, "Hello Bo");
    for (occurrence, row) in [(&edit, "C-3 Edit"), (&moved, "A-2 Edit")] {
        let Baseline { screen, nodes, .. } = restored(&store, occurrence);
        assert_eq!(screen.text_within(screen.parent(nodes[0]).unwrap(), 99), row);
    }
    assert_eq!(moved.found.unwrap().data, []);
    assert_eq!(restored(&store, &list).nodes, [4, 7]);
}

#[test]
fn another_structure_is_another_screen() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::at(dir.path());
    record(&store, "full", orders("Orders", "", &["A-1"]), &[1]).unwrap();
    record(&store, "empty", orders("Orders", "", &[]), &[1]).unwrap();
    assert_eq!(store.screen_ids().len(), 2);
}

#[test]
fn a_damaged_file_is_explained_and_not_overwritten() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::at(dir.path());
    record(&store, "buys", orders("Orders", "", &[]), &[1]).unwrap();
    let path = store.dir().join("tests/shop/buys.json");
    let sound = fs::read_to_string(&path).unwrap();
    for (text, cause) in [
        (sound[..sound.len() - 4].to_owned(), "truncated"),
        (format!("<<<<<<< ours\n{sound}=======\n>>>>>>> theirs\n"), "merge conflict"),
        (sound.replace("\"version\":1", "\"version\":9"), "Upgrade"),
    ] {
        fs::write(&path, &text).unwrap();
        let error = record(&store, "buys", orders("Orders", "", &[]), &[2]).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("buys.json"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        assert_eq!(store.prune(|_, _| false).unwrap(), Pruned::default());
    }
    fs::write(&path, format!("\u{feff}{}", sound.replace('\n', "\r\n"))).unwrap();
    assert_eq!(store.occurrences(&test_id("buys")).unwrap().len(), 1);
}

#[test]
fn a_baseline_follows_its_patched_locator() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::at(dir.path());
    record(&store, "buys", orders("Orders", "", &[]), &[4]).unwrap();
    let healed = Baseline { screen: orders("Orders", "", &["A-1"]), nodes: vec![7], scope: None };
    store.follow(&lookup("#x"), &Locator::new(Kind::Css, "#y"), |_| true, |_, _| Some(healed.clone())).unwrap();
    let occurrences = store.occurrences(&test_id("buys")).unwrap();
    assert_eq!(occurrences[0].lookup, lookup("#y"));
    assert_eq!(restored(&store, &occurrences[0]), healed);
    assert_eq!(store.screen_ids().len(), 1);
}

#[test]
fn tests_whose_names_differ_only_in_case_or_signs_get_their_own_files() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::at(dir.path());
    for name in ["a::b", "a.b", "A::b", "../../a::b", "kauft_größe"] {
        record(&store, name, orders("Orders", "", &[]), &[1]).unwrap();
    }
    let names: std::collections::BTreeSet<_> =
        entries(&store.dir().join("tests/shop")).iter().map(|path| path.to_string_lossy().to_lowercase()).collect();
    assert_eq!(names.len(), 5);
}
