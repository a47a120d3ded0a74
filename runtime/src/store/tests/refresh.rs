//! What recording anew changes, and what it leaves.

use super::*;

#[test]
fn other_data_changes_no_file() {
    let (_dir, store) = new_store();
    record(&store, "saves", orders("Order 17", "Saturday 10:00", &["Ann", "Bo"]), &[10]).unwrap();
    record(&store, "edits", orders("Order 17", "", &["k3x9 17.50", "Bo"]), &[6]).unwrap();
    record(&store, "lists", orders("Order 17", "", &["Ann", "Bo"]), &[4, 7]).unwrap();
    let stored = files(store.dir());
    refresh(&store, "saves", orders("Order 93", "Sunday 9:00", &["Cy", "Di", "Ed"]), &[13], true);
    refresh(&store, "edits", orders("Order 93", "", &["p7q2 8.00", "Cy", "Di"]), &[6], true);
    refresh(&store, "lists", orders("Order 93", "", &["Cy", "Di", "Ed"]), &[4, 7, 10], true);
    assert_eq!(files(store.dir()), stored);
}

#[test]
fn other_words_another_row_or_other_blanking_are_recorded() {
    let mut blanked = orders("Orders", "", &["Fern 1", "Fern 2"]);
    blanked.info.blanking = "0a1b2c".into();
    for (screen, node) in [
        (orders("Returns", "", &["Fern 1", "Fern 2"]), 6),
        (orders("Orders", "", &["Moss 1", "Fern 2"]), 6),
        (orders("Orders", "", &["Fern 2", "Fern 1"]), 6),
        (orders("Orders", "", &["Fern 1", "Fern 2"]), 10),
        (blanked, 6),
    ] {
        let (_dir, store) = new_store();
        record(&store, "edits", orders("Orders", "", &["Fern 1", "Fern 2"]), &[6]).unwrap();
        refresh(&store, "edits", screen.clone(), &[node], true);
        let is_whole_anew = !screen.info.blanking.is_empty();
        assert_eq!(baseline_of(&store, "edits").unwrap(), capture(screen, &[node]));
        assert_eq!(store.lines(&test_id("edits")).unwrap().len(), 1);
        assert!(!is_whole_anew || store.screen_ids().len() == 1, "a screen with other secrets is no base");
    }
}

#[test]
fn a_test_that_fails_keeps_its_baselines() {
    let (_dir, store) = new_store();
    record(&store, "saves", orders("Orders", "", &[]), &[4]).unwrap();
    let stored = files(store.dir());
    refresh(&store, "saves", orders("Error", "", &["A-1"]), &[6], false);
    assert_eq!(files(store.dir()), stored);
}

#[test]
fn a_screen_with_merge_markers_is_replaced() {
    for clock in ["10:00", "10:01"] {
        let (_dir, store) = new_store();
        record(&store, "saves", orders("Orders", "10:00", &[]), &[4]).unwrap();
        let (path, text) = files(&store.dir().join("screens")).remove(0);
        fs::write(path, format!("<<<<<<< ours\n{text}=======\n>>>>>>> theirs\n")).unwrap();
        assert!(store.check()[0].to_string().contains("merge conflict"));
        refresh(&store, "saves", orders("Orders", clock, &[]), &[4], true);
        assert!(store.check().is_empty() && store.screen_ids().len() == 1);
    }
}
