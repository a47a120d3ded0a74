//! Damaged, edited and long files.

use super::*;
use crate::files::entries;

#[test]
fn a_test_of_an_earlier_format_counts_as_outdated_until_it_is_refreshed() {
    let dir = tempfile::tempdir().unwrap();
    let (store, test) = (Store::at(dir.path()), test_id("old"));
    store.record(&mut TestFile::of(test.clone()), occurrence("#pay"), None, false).unwrap();
    assert_eq!(store.outdated_tests(), 0);
    let path = store.test_path(&test);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"version\":3", "\"version\":2")).unwrap();
    assert_eq!(store.outdated_tests(), 1);
    store.retain(&test, |_| true).unwrap();
    assert_eq!((store.outdated_tests(), store.occurrences(&test).unwrap().len()), (0, 1));
}

#[test]
fn a_damaged_file_is_explained_and_not_overwritten() {
    let (_dir, store) = new_store();
    record(&store, "buys", orders("Orders", "", &[]), &[1]).unwrap();
    let path = store.dir().join("tests/shop/buys.json");
    let sound = fs::read_to_string(&path).unwrap();
    for (text, cause) in [
        (sound[..sound.len() - 4].to_owned(), "truncated"),
        (format!("<<<<<<< ours\n{sound}=======\n>>>>>>> theirs\n"), "merge conflict"),
        (sound.replace("\"version\":3", "\"version\":9"), "Upgrade"),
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
    let (_dir, store) = new_store();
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
    let (_dir, store) = new_store();
    for name in ["a::b", "a.b", "A::b", "../../a::b", "kauft_größe"] {
        record(&store, name, orders("Orders", "", &[]), &[1]).unwrap();
    }
    let names: std::collections::BTreeSet<_> =
        entries(&store.dir().join("tests/shop")).iter().map(|path| path.to_string_lossy().to_lowercase()).collect();
    assert_eq!(names.len(), 5);
}

#[test]
fn a_screen_that_is_not_what_was_recorded_is_damaged() {
    let (_dir, store) = new_store();
    record(&store, "whole", orders("Orders", "10:00", &["A-1"; 9]), &[31]).unwrap();
    record(&store, "diff", orders("Orders", "10:01", &["A-1"; 9]), &[31]).unwrap();
    let screens = files(&store.dir().join("screens"));
    assert_eq!(screens.len(), 2);
    for (path, sound) in screens {
        fs::write(&path, sound.replace("10:0", "11:0")).unwrap();
        assert!(baseline_of(&store, "diff").unwrap_err().to_string().contains("not what was recorded"));
        assert!(matches!(&store.check()[..], [error] if error.path == path));
        fs::write(&path, format!("\u{feff}{}", sound.replace('\n', "\r\n"))).unwrap();
        assert!(baseline_of(&store, "diff").is_ok() && store.check().is_empty());
    }
}

#[test]
fn an_occurrence_must_name_its_node() {
    let (_dir, store) = new_store();
    record(&store, "saves", orders("Orders", "", &["A-1"]), &[7]).unwrap();
    let path = store.dir().join("tests/shop/saves.json");
    let sound = fs::read_to_string(&path).unwrap();
    assert!(sound.contains(r#""element":"button: Save""#), "{sound}");
    fs::write(&path, sound.replace("[7]", "[6]")).unwrap();
    assert!(baseline_of(&store, "saves").is_err());
    assert!(matches!(&store.check()[..], [error] if error.path == path));
}

#[cfg(unix)]
#[test]
fn a_long_file_gains_lines_without_being_written_again() {
    use std::os::unix::fs::MetadataExt;
    let (_dir, store) = new_store();
    let (mut file, mut other) = (TestFile::of(test_id("long")), TestFile::of(test_id("long")));
    let capture = capture(orders("Orders", "", &[]), &[4]);
    let add = |file: &mut TestFile, n: usize| {
        store.record(file, occurrence(&format!("#x{n}")), Some(&capture), false).unwrap()
    };
    (0..150).for_each(|n| drop(add(&mut file, n)));
    // While it is open, no new file can take its number.
    let held = File::open(store.dir().join("tests/shop/long.json")).unwrap();
    (150..300).for_each(|n| drop(add(&mut file, n)));
    assert_eq!(held.metadata().unwrap().nlink(), 1);

    add(&mut other, 300);
    add(&mut file, 301);
    assert_eq!(store.occurrences(&test_id("long")).unwrap().len(), 302);
}

#[test]
fn the_first_format_is_read_with_what_is_blanked_today() {
    const UUID: &str = "123e4567-e89b-12d3-a456-426614174000";
    let (_dir, store) = new_store();
    let text = format!("healing-locator screen 1\nroute\t/o/{UUID}\n0 1 0 0 9 9\t\ta\tlink\tOpen\tOpen\nend\n");
    let id = format!("0a1b2c3d-{}", &healing_locator_engine::digest(&text)[..10]);
    let line = format!(
        r##"{{"function":"f","locator":{{"kind":"css","value":"#o-{UUID}"}},"nth":1,"browser":"chrome","found":{{"screen":"{id}","nodes":[0],"data":[[0,"Show","Show"]]}}}}"##
    );
    fs::create_dir(store.dir()).unwrap();
    store.write(&store.screen_path(&id), &text).unwrap();
    store
        .write(
            &store.test_path(&test_id("old")),
            &format!(r#"{{"version":1,"binary":"shop","test":"old","occurrences":[{line}]}}"#),
        )
        .unwrap();
    let blanker = crate::config::Blanker::default();
    assert_eq!(
        store.occurrences(&test_id("old")).unwrap()[0].lookup.locator.value,
        blanker.text(&format!("#o-{UUID}"))
    );
    assert_eq!(store.occurrences_of(&blanker.text(&format!("#o-{UUID}"))).len(), 1, "other tests can borrow it");
    let Baseline { screen, .. } = baseline_of(&store, "old").unwrap();
    assert_eq!((screen.node(0).name.as_str(), &*screen.info.route), ("Show", &*blanker.text(&format!("/o/{UUID}"))));
}
