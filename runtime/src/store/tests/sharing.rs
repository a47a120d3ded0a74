//! A baseline reads back as it was captured, whatever other tests have stored.

use healing_locator_engine::screen::{Flags, Rect};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// A node's depth, and a number that its other fields come from.
type Sketch = (usize, usize);

fn drawn(sketches: &[Sketch]) -> Screen {
    const WORDS: [&str; 7] = ["", "Ann", "Card", "= 1", "@2", "-", "Größe"];
    let (mut builder, mut depth) = (ScreenBuilder::default(), 0);
    builder.push(0, Node { tag: "body".into(), ..Node::default() }).unwrap();
    for &(wanted, n) in sketches {
        depth = wanted.min(depth + 1);
        let node = Node {
            omits: String::new(),
            position: (n % 3) as u32,
            tag: ["tr", "td", "button"][n % 3].into(),
            role: ["row", "", "button"][n % 3].into(),
            name: WORDS[n / 3 % 7].into(),
            text: WORDS[n / 5 % 7].into(),
            attrs: Vec::from_iter((n % 4 == 0).then(|| ("class".into(), WORDS[n % 7].into()))),
            rect: if n % 5 == 0 {
                Rect::default()
            } else {
                Rect { x: 9 - n as i32, y: n as i32, width: 80, height: 20 }
            },
            flags: if n % 5 == 0 { Flags::HIDDEN } else { Flags::default() },
        };
        builder.push(depth, node).unwrap();
    }
    builder.finish(ScreenInfo::default()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_capture_reads_back_exactly(
        mut page in prop::collection::vec((1..5_usize, 0..100_usize), 30..80),
        edits in prop::collection::vec((0..4_u8, 0..25_usize, (1..5_usize, 0..100_usize), 0..3_usize), 1..14),
    ) {
        let (_dir, store) = new_store();
        let (mut files, mut recorded) = (["a", "b", "c"].map(|name| TestFile::of(test_id(name))), Vec::new());
        for (n, (kind, at, sketch, test)) in edits.into_iter().enumerate() {
            let at = at % page.len();
            match kind {
                0 => page[at].1 = sketch.1,
                1 => page.insert(at, sketch),
                2 => drop(page.remove(at)),
                _ => page.rotate_left(at),
            }
            let capture = capture(drawn(&page), &[at]);
            recorded.push((store.record(&mut files[test], occurrence(&format!("#x{n}")), Some(&capture), false).unwrap(), capture));
        }
        store.prune(|test, _| test.name != "a").unwrap();
        let kept: Vec<_> = store.tests().into_iter().flat_map(|file| file.unwrap().occurrences).collect();
        for (occurrence, capture) in recorded.iter().filter(|(occurrence, _)| kept.contains(occurrence)) {
            prop_assert_eq!(&restored(&store, occurrence), capture);
        }
        prop_assert!(store.check().is_empty());
    }
}

#[test]
fn a_capture_is_stored_as_what_differs() {
    let (_dir, store) = new_store();
    let rows = ["A-1", "A-2", "A-3", "A-4", "A-5", "A-6", "A-7", "A-8"];
    record(&store, "first", orders("Orders", "10:00", &rows), &[1]).unwrap();
    record(&store, "same", orders("Orders", "10:00", &rows), &[1]).unwrap();
    record(&store, "later", orders("Orders", "10:07", &rows[1..]), &[1]).unwrap();
    let stored = files(&store.dir().join("screens"));
    let diffs: Vec<_> = stored.iter().filter(|(path, _)| path.extension().unwrap() == "diff").collect();
    assert_eq!((stored.len(), diffs.len()), (2, 1));
    assert!(
        diffs[0].1.contains("\n~ 1 span\t\t\t10:07\n") && diffs[0].1.contains("\n- 3 td\tcell\t\tA-1\n"),
        "{}",
        diffs[0].1
    );
    assert!(diffs[0].1.lines().count() < 12, "{}", diffs[0].1);
}

#[test]
fn a_diff_that_does_not_fit_its_base_gives_no_screen() {
    for changes in ["= 3", "@ 9\n= 1", "@ 2\n~ x", "= 18446744073709551615", "é", "? 1", "= 2\n@ 0\n= 2\n@ 0\n= 2"] {
        assert_eq!(diff::apply("a\nb\n", changes, 5), None, "{changes}");
    }
}
