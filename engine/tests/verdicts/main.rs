//! The verdict on small pages before and after a change, without a browser.

mod captures;
mod cases;
mod native;
#[allow(dead_code)]
#[path = "../screens/mod.rs"]
mod screens;
mod stray_words;

use std::sync::LazyLock;

use cases::Case;
use healing_locator_engine::{
    decide::{Matching, rule_names},
    decision::{Decision, Profile, Question, Reason},
    intent::Intent,
    screen::{NodeId, Screen},
    words::Vocabulary,
};

static CAPTURES: LazyLock<captures::Captures> = LazyLock::new(captures::read);
static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::default);

/// A case's screens, with the target and its successor.
struct Pair {
    old: Screen,
    new: Screen,
    target: NodeId,
    successor: Option<NodeId>,
}

impl Pair {
    fn of(case: &Case) -> Self {
        let open = |scrap: &str, route: &str| {
            let missing = || panic!("{}: its page is not captured. Run `{}`", case.name, captures::HOW_TO_CAPTURE);
            let mut screen = CAPTURES.get(&captures::key(scrap)).unwrap_or_else(missing).clone();
            screen.info.route = route.into();
            // The marks are removed, so that the engine cannot see them.
            let marked = screen.nodes().iter().position(|node| node.attr("data-mark").is_some());
            screen.nodes_mut().iter_mut().for_each(|node| node.attrs.retain(|(key, _)| key != "data-mark"));
            (screen, marked)
        };
        let ((old, target), (new, successor)) = (open(&case.old, case.routes.0), open(&case.new, case.routes.1));
        Self { old, new, target: target.unwrap(), successor }
    }

    fn decide(&self, case: &Case, profile: Profile, ignored_rule: Option<&str>) -> Decision {
        let intent = Intent { action: case.action, context: case.context.map(String::from), ..Intent::default() };
        let question = Question {
            locator: case.locator.as_ref(),
            renames: &case.renames,
            is_other_record: case.is_other_record,
            ..Question::new(&intent, profile)
        };
        let matching = Matching::new(&self.old, &self.new, &VOCABULARY);
        ignored_rule.into_iter().fold(matching, Matching::without_rule).decide(self.target, &question)
    }

    /// How the decision departs from the right one. A likely successor is marked too.
    fn fault(&self, case: &Case, profile: Profile, ignored_rule: Option<&str>) -> Option<String> {
        let reason = case.reason.filter(|&reason| reason != Reason::Unproven || profile != Profile::Aggressive);
        let (expected, decision) = (reason.map_or(Ok(self.successor), Err), self.decide(case, profile, ignored_rule));
        let excuses: Vec<_> = decision.excuses.iter().map(ToString::to_string).collect();
        (decision.outcome.clone().map(Some).map_err(|decline| decline.reason) != expected)
            .then(|| format!("{}: expected {expected:?}, got {:?} with {excuses:?}", case.name, decision.outcome))
    }
}

fn assert_every_case_under(profile: Profile) {
    let faults: Vec<_> = cases::all().iter().filter_map(|case| Pair::of(case).fault(case, profile, None)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_case_gets_its_verdict() {
    assert_every_case_under(Profile::default());
}

#[test]
fn the_aggressive_profile_adds_only_what_is_likely() {
    assert_every_case_under(Profile::Aggressive);
}

#[test]
fn every_rule_decides_a_case() {
    let pairs: Vec<_> = cases::all().into_iter().map(|case| (Pair::of(&case), case)).collect();
    let decides = |rule| {
        pairs.iter().any(|(pair, case)| {
            pair.fault(case, Profile::default(), Some(rule)).is_some()
                && pair.fault(case, Profile::default(), None).is_none()
        })
    };
    assert_eq!(rule_names().filter(|&rule| !decides(rule)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_rule_is_in_the_manual() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/matching.md")).unwrap();
    assert_eq!(rule_names().filter(|rule| !manual.contains(&format!("`{rule}`"))).collect::<Vec<_>>(), [""; 0]);
}

fn decision_on(name: &str) -> Decision {
    let case = cases::all().into_iter().find(|case| case.name == name).unwrap();
    Pair::of(&case).decide(&case, Profile::default(), None)
}

#[test]
fn a_heal_says_why_it_is_safe_and_a_decline_what_is_left() {
    let excuses = |name| decision_on(name).excuses.iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!(excuses("layout is renamed"), [r#"class "pull-left" is now "float-start" (styling)"#]);
    assert_eq!(excuses("26a: Sign in to Log in"), [r#"it showed "Sign in" and shows "Log in" (synonym)"#]);
    let left = |name| decision_on(name).unproven.unwrap();
    assert_eq!(left("an id gives way to another"), r#"id "inbox" is now "quarantine""#);
    assert_eq!(left("a redesign, and a narrower section"), r#"its section was "Beds" and is "Fallow beds""#);
}

#[test]
fn a_new_name_is_a_rename_and_a_new_state_is_not() {
    let renames = |name| {
        decision_on(name).renames.iter().map(|it| format!("{} {} {}", it.kind, it.old, it.new)).collect::<Vec<_>>()
    };
    assert_eq!(renames("a framework's class is renamed"), ["class panel-body card-body"]);
    assert_eq!(renames("an id gives way to another"), ["id inbox quarantine"]);
    for name in ["a plot that is clicked is no longer vacant", "a class is negated", "an id gains an outcome"] {
        assert_eq!(renames(name), [""; 0], "{name}");
    }
}
