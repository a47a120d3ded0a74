//! The idea of proof itself: no word that nobody accounted for gets into a name of the setting or a spelled text.

use healing_locator_engine::{
    decide::Matching,
    decision::{Profile, Question},
    intent::Intent,
    locator::{Kind, Locator},
    screen::{NodeId, Screen},
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{
    VOCABULARY,
    screens::{Page, word},
};

/// The screen's heading, the section's, the row's key, and the link's own words.
type Names = [String; 4];

/// A table in a section, and the link in its first row. A redesign wraps everything, and renames the classes.
fn page(names: &Names, is_redesigned: bool) -> (Screen, NodeId) {
    let (mut page, wrappers) = (Page::default(), 2 * usize::from(is_redesigned));
    let class = &[("class", if is_redesigned { "px-2" } else { "pull-left" })];
    page.add(0, "body", "", &[]);
    (1..=wrappers).for_each(|depth| _ = page.add(depth, "div", "", class));
    let mut add = |depth: usize, tag, text: &str, attrs: &[_]| page.add(depth + wrappers, tag, text, attrs);
    add(1, "h1", &names[0], &[]);
    add(1, "button", "Print", class);
    add(1, "section", "", class);
    add(2, "h2", &names[1], &[]);
    add(2, "table", "", &[]);
    let rows =
        [(&*names[2], &*names[3], "#"), ("Leek", "Pick", "#"), ("Pea", "Pick", "#")].map(|(key, label, address)| {
            add(3, "tr", "", &[]);
            add(4, "td", key, &[]);
            add(4, "td", "", &[]);
            add(5, "a", label, &[("href", address), ("data-testid", if key == names[2] { "first" } else { "other" })])
        });
    (page.finish(), rows[0])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_stray_word_or_number_is_never_sure(
        which in 0..4_usize,
        place in 0..3_usize,
        stray in prop_oneof![(1..5000_usize).prop_map(word), (1..5000_usize).prop_map(|number| number.to_string())],
        is_redesigned: bool,
    ) {
        let mut names = ["Walled garden", "Raised beds", "Curly kale", "Pick early"].map(String::from);
        let ((old, target), intent) = (page(&names, false), Intent::default());
        let locator = Locator::new(Kind::XPath, "//section[@class='pull-left']//a[.='Pick early']");
        let question = Question { locator: Some(&locator), ..Question::new(&intent, Profile::default()) };
        let decide = |new: &Screen| Matching::new(&old, new, &VOCABULARY).decide(target, &question).outcome;

        let (unchanged, successor) = page(&names, is_redesigned);
        prop_assert_eq!(decide(&unchanged), Ok(successor));

        let mut words: Vec<_> = names[which].split(' ').collect();
        words.insert(place, &stray);
        names[which] = words.join(" ");
        prop_assert!(decide(&page(&names, is_redesigned).0).is_err(), "{names:?}");
    }
}
