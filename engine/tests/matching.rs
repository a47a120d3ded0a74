//! Properties of the matcher, its limits, and lookups with a scope, a context or a list.

mod screens;

use healing_locator_engine::{
    calibration::{Calibration, SeededEdit, likely_targets, rename, without},
    decide::Matching,
    decision::{Decision, Profile, Question, Reason, Scope},
    intent::{Action, Intent},
    screen::{Flags, MAX_DEPTH, NodeId, Rect, Screen},
    words::Vocabulary,
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use screens::{Page, application, button_of_row, table, word};

fn decide_with(old: &Screen, new: &Screen, target: NodeId, terms: &Question<'_>) -> Decision {
    Matching::new(old, new, &Vocabulary::default()).decide(target, terms)
}

fn terms(intent: &Intent) -> Question<'_> {
    Question::new(intent, Profile::Balanced)
}

fn outcome(old: &Screen, new: &Screen, target: NodeId) -> Result<NodeId, Reason> {
    decide_with(old, new, target, &terms(&Intent::default())).outcome.map_err(|decline| decline.reason)
}

fn screen_and_control() -> impl Strategy<Value = (Screen, NodeId)> {
    (20..160_usize, 0..1000_usize, any::<Index>()).prop_map(|(nodes, seed, pick)| {
        let screen = application(nodes, seed);
        let target = *pick.get(&likely_targets(&screen));
        (screen, target)
    })
}

/// Any tree, with any text and boxes.
fn wild_screen() -> impl Strategy<Value = Screen> {
    let tag =
        prop::sample::select(vec!["button", "a", "h2", "input", "tr", "td", "div", "svg", "select", "span", "label"]);
    let text = prop_oneof![Just(String::new()), "[ab1(×]{1,3}", "(a |1,|ms |Ctrl\\+|⌘|1:){1,5}", "\\PC{0,12}"];
    prop::collection::vec((0..4_usize, tag, text, 0..9_usize, any::<i32>()), 0..30).prop_map(|nodes| {
        let (mut page, mut depth) = (Page::default(), 0);
        page.add(0, "body", "", &[]);
        for (up, tag, text, key, _) in &nodes {
            depth = (depth + 1_usize).saturating_sub(*up).max(1);
            page.add(depth, tag, text, &[(["href", "class", "id", "name"][key % 4], text)]);
        }
        let mut screen = page.finish();
        for (node, (.., flag, side)) in screen.nodes_mut().iter_mut().zip(nodes) {
            node.flags = *[Flags::HIDDEN, Flags::LAYER, Flags::POINTER].get(flag).unwrap_or(&Flags::default());
            if let Some(role) =
                ["checkbox", "table", "row", "columnheader", "listitem"].get(side.unsigned_abs() as usize % 12)
            {
                node.role = (*role).into();
            }
            node.rect = Rect { x: side, y: !side, width: side, height: side };
        }
        screen
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_screen_matches_itself(nodes in 20..100_usize, seed in 0..1000_usize) {
        let (screen, vocabulary, intent) = (application(nodes, seed), Vocabulary::default(), Intent::default());
        let matching = Matching::new(&screen, &screen, &vocabulary);
        prop_assert_eq!(matching.likeness(), 1.0);
        for id in 0..screen.nodes().len() {
            prop_assert_eq!(matching.decide(id, &terms(&intent)).outcome, Ok(id));
        }
    }

    #[test]
    fn a_removed_control_never_heals((old, target) in screen_and_control()) {
        let (mut new, intent) = (without(&old, target).unwrap(), Intent::default());
        rename(&mut new, 1);
        for profile in Profile::ALL {
            let decision = decide_with(&old, &new, target, &Question { profile, ..terms(&intent) });
            prop_assert!(decision.outcome.is_err());
        }
    }

    #[test]
    fn renaming_ids_changes_no_decision((old, removed) in screen_and_control(), seed: u64) {
        let new = without(&old, removed).unwrap();
        let mut renamed = new.clone();
        rename(&mut renamed, seed);
        for target in likely_targets(&old).into_iter().filter(|target| target.abs_diff(removed) < 8) {
            prop_assert_eq!(outcome(&old, &new, target), outcome(&old, &renamed, target));
        }
    }

    #[test]
    fn a_renamed_control_is_sure_enough_to_apply((old, target) in screen_and_control()) {
        let (new, _) = SeededEdit::Rename.apply(&old, target, 1).unwrap();
        let decision = decide_with(&old, &new, target, &terms(&Intent::default()));
        prop_assert_eq!(decision.outcome, Ok(target));
        prop_assert!(decision.candidates[0].confidence >= 0.95);
    }

    #[test]
    fn any_two_screens_give_the_same_answer_on_every_run(old in wild_screen(), new in wild_screen()) {
        let (vocabulary, intent) = (Vocabulary::default(), Intent::default());
        let (first, second) = (Matching::new(&old, &new, &vocabulary), Matching::new(&old, &new, &vocabulary));
        let all: Vec<_> = (0..old.nodes().len()).collect();
        for &id in &all {
            let decision = first.decide(id, &terms(&intent));
            prop_assert!(decision.candidates.iter().all(|candidate| (0.0..=1.0).contains(&candidate.confidence)));
            prop_assert_eq!(decision, second.decide(id, &terms(&intent)));
        }
        prop_assert_eq!(first.decide_list(&all, &terms(&intent)), second.decide_list(&all, &terms(&intent)));
    }
}

#[test]
fn a_row_is_followed_through_a_long_table_in_reverse() {
    let (old, new) = (table(0..2000, "Edit"), table((0..2000).rev(), "Modify"));
    assert_eq!(outcome(&old, &new, button_of_row(700)), Ok(button_of_row(1299)));
}

#[test]
fn the_deepest_screen_fits_a_small_stack() {
    let mut page = Page::default();
    (0..MAX_DEPTH - 1).for_each(|depth| _ = page.add(depth, "div", "", &[]));
    let target = page.add(MAX_DEPTH - 1, "button", "Go", &[]);
    let screen = page.finish();
    let thread = std::thread::Builder::new().stack_size(128 * 1024).spawn(move || outcome(&screen, &screen, target));
    assert_eq!(thread.unwrap().join().unwrap(), Ok(target));
}

#[test]
fn the_action_the_context_and_the_scope_must_suit() {
    let mut page = Page::default();
    page.add(0, "body", "", &[]);
    page.add(1, "h2", "Checkout", &[]);
    let host = page.add(1, "pay-box", "", &[]);
    let pay = page.add(2, "button", "Pay", &[]);
    let mut screen = page.finish();
    screen.nodes_mut()[pay].flags = Flags::SHADOW_CHILD.with(Flags::DISABLED);
    let ask = |scope, action, context: &str| {
        let intent = Intent { action, context: Some(context.into()), ..Intent::default() };
        decide_with(&screen, &screen, pay, &Question { scope, ..terms(&intent) })
            .outcome
            .map_err(|decline| decline.reason)
    };
    assert_eq!(ask(Scope::Shadow(host), Action::Read, "checkout"), Ok(pay));
    assert_eq!(ask(Scope::Shadow(host), Action::Click, "checkout"), Err(Reason::NotActionable));
    assert_eq!(ask(Scope::Shadow(host), Action::Read, "returns"), Err(Reason::OtherScreen));
    assert_eq!(ask(Scope::Document, Action::Read, "checkout"), Err(Reason::Removed));
}

/// A page of tiles, each a class and a name, and the nodes of those with the class `wanted`.
fn tiles(tiles: &[(&str, &str)], wanted: &str) -> (Screen, Vec<NodeId>) {
    let mut page = Page::default();
    page.add(0, "body", "", &[]);
    page.add(1, "h2", "Plants", &[]);
    page.add(1, "div", "", &[]);
    let mut members = Vec::new();
    for (class, name) in tiles {
        members.extend(Some(page.add(2, "div", "", &[("class", class)])).filter(|_| *class == wanted));
        page.add(3, "p", name, &[]);
    }
    (page.finish(), members)
}

#[test]
fn a_list_heals_whole_or_not_at_all() {
    let (old, targets) = tiles(&[("tile", "Fern"), ("tile", "Ivy"), ("tile", "Palm"), ("advert", "Sale")], "tile");
    let check = |new_tiles: &[(&str, &str)], heals: bool| {
        let ((new, members), vocabulary) = (tiles(new_tiles, "card"), Vocabulary::default());
        let list = Matching::new(&old, &new, &vocabulary).decide_list(&targets, &terms(&Intent::default()));
        let nodes = list.ok().map(|list| list.members.iter().map(|candidate| candidate.node).collect::<Vec<_>>());
        assert_eq!(nodes, heals.then_some(members), "{new_tiles:?}");
    };
    check(&[("card", "Fern"), ("card", "Ivy"), ("card", "Palm"), ("advert", "Sale")], true);
    check(&[("card", "Moss"), ("card", "Palm"), ("card", "Fern"), ("card", "Ivy"), ("card", "Yucca")], true);
    check(&[("card", "Ivy"), ("advert", "Sale")], true);
    check(&[("empty", "No plants yet"), ("advert", "Sale")], false);
    check(&[("card", "Fern"), ("card", "Ivy"), ("card", "Palm"), ("card", "Sale")], false);
}

/// A bar of `count` buttons of one class, of which the one at `place` says `label`.
fn buttons(class: &str, count: usize, place: usize, label: &str) -> (Screen, Vec<NodeId>) {
    let mut page = Page::default();
    page.add(0, "body", "", &[]);
    page.add(1, "h2", "Server", &[]);
    page.add(1, "div", "", &[]);
    let label = |at: usize| if at == place { label.into() } else { word(at + 1) };
    let members = (0..count).map(|at| page.add(2, "button", &label(at), &[("class", class)])).collect();
    (page.finish(), members)
}

#[test]
fn a_list_is_as_proven_as_its_least_proven_member_wherever_that_stands() {
    for (count, place) in (0..3).map(|place| (3, place)).chain((0..20).map(|place| (20, place))) {
        let is_sure = |was: &str, is: &str| {
            let ((old, targets), (new, _)) = (buttons("action", count, place, was), buttons("cmd", count, place, is));
            let list =
                Matching::new(&old, &new, &Vocabulary::default()).decide_list(&targets, &terms(&Intent::default()));
            list.map(|list| list.unproven.is_none()).map_err(|decline| decline.reason)
        };
        assert_eq!(is_sure("Add user", "Add User"), Ok(true), "{place} of {count}");
        assert_eq!(is_sure("Add user", "Add user or group"), Ok(false), "{place} of {count}");
        assert_eq!(is_sure("Enable backups", "Disable backups"), Err(Reason::MeaningChanged), "{place} of {count}");
    }
}

#[test]
fn calibration_counts_every_change() {
    let (screen, mut calibration) = (application(60, 2), Calibration::default());
    let targets = likely_targets(&screen);
    targets.iter().for_each(|&target| calibration.try_target(&screen, target, &Vocabulary::default(), 1));
    let ([aggressive, balanced, _], count) = (calibration.outcomes, targets.len() as u32);
    assert_eq!((balanced.present, balanced.gone), (4 * count, 2 * count));
    // A rewording that adds a word is only likely, and so is a replacement.
    assert!((2 * count..4 * count).contains(&balanced.right) && balanced.mistakes() == 0, "{balanced:?}");
    assert_eq!((aggressive.right, aggressive.wrong), (4 * count, 0));
    assert_eq!(balanced.for_review, aggressive.right - balanced.right + aggressive.false_heals);
    assert_eq!(calibration.recommendation().0, Profile::Balanced);
}

/// A step of a wizard whose title and route are the same in every flow, and its button.
fn wizard(tag: &str, heading: &str) -> (Screen, NodeId) {
    let mut page = Page::default();
    page.add(0, "body", "", &[]);
    page.add(1, tag, heading, &[]);
    for field in ["Name", "Street", "City", "Country", "Phone"] {
        page.add(1, "input", field, &[]);
    }
    let button = page.add(1, "button", "Continue", &[]);
    let mut screen = page.finish();
    (screen.info.title, screen.info.route) = ("Shop".into(), "/wizard".into());
    (screen, button)
}

#[test]
fn names_in_the_source_tell_a_flow_from_its_look_alike() {
    let (old, button) = wizard("h2", "Checkout");
    let ask = |(new, _): (Screen, NodeId), names: &[&str], purpose: Option<&str>| {
        let names = names.iter().map(|&name| name.into()).collect();
        let intent = Intent { names, purpose: purpose.map(Into::into), ..Intent::default() };
        decide_with(&old, &new, button, &terms(&intent)).outcome.map_err(|decline| decline.reason)
    };
    let returns = || wizard("h2", "Returns");
    // The screens alone cannot tell another flow from a reworded heading.
    assert_eq!(ask(returns(), &["next", "buys_a_fern"], Some("goes on")), Err(Reason::Unproven));
    assert_eq!(ask(returns(), &["checkout_continue_button", "buys"], None), Err(Reason::OtherScreen));
    assert_eq!(ask(returns(), &["CHECKOUT_NEXT", "buys"], None), Err(Reason::OtherScreen));
    assert_eq!(ask(returns(), &["next", "finish_checkout"], None), Err(Reason::OtherScreen));
    assert_eq!(ask(returns(), &["next", "buys"], Some("leaves the checkout")), Err(Reason::OtherScreen));
    assert_eq!(
        ask(wizard("h2", "Secure checkout"), &["checkout_continue_button", "buys"], None),
        Err(Reason::Unproven)
    );
    assert_eq!(ask(wizard("div", "Checkout"), &["checkout_continue_button", "buys"], None), Ok(button));
}
