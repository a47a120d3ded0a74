use healing_locator_engine::{
    decide::rank,
    decision::{Decision, Profile, Question, Reason, Scope},
    intent::{
        Action::{self, Click, Read, Type},
        Intent,
    },
    locator::{
        Kind::{self, Css, Id, LinkText, XPath},
        Locator,
    },
    screen::{NodeId, Screen},
    words::Vocabulary,
};

use crate::scrap::scrap;

fn decide(screen: &Screen, scope: Scope, (kind, value): (Kind, &str), intent: &Intent) -> Decision {
    rank(
        screen,
        &Locator::new(kind, value),
        &Question { scope, ..Question::new(intent, Profile::Aggressive) },
        &Vocabulary::default(),
    )
}

fn using(action: Action, variable: &str) -> Intent {
    Intent { action, names: vec![variable.into(), "run".into()], ..Intent::default() }
}

/// Asserts that the marked element is the one that fits, or that none does if none is marked.
#[track_caller]
fn assert_fit(html: &str, locator: (Kind, &str), intent: &Intent) -> Decision {
    let (screen, marked) = scrap(html);
    let decision = decide(&screen, Scope::Document, locator, intent);
    let outcome = decision.outcome.clone().map_err(|decline| decline.reason);
    assert_eq!(outcome, marked.first().copied().ok_or(Reason::NoBaseline), "{decision:#?}");
    decision
}

fn open(decision: &Decision) -> Vec<NodeId> {
    decision.candidates.iter().filter(|candidate| !candidate.barred).map(|candidate| candidate.node).collect()
}

#[test]
fn each_kind_of_locator_gives_its_words() {
    let html = "<h1>Sign in</h1><a>Help</a><button x=''><span>Log in</span></button><button>Sign out</button>";
    for locator in [
        (Id, "signInBtn"),
        (Css, "form button#sign-in.css-1x2y3z"),
        (Css, "[data-testid=\"login-button\"]"),
        (LinkText, "Sign in"),
        (XPath, "//button[contains(normalize-space(.), 'Sign in')]"),
        (XPath, "//*[@resource-id='org.example:id/btn_login']"),
    ] {
        let confidence = assert_fit(html, locator, &using(Click, "it")).candidates[0].confidence;
        assert!((0.5..0.75).contains(&confidence), "{confidence}");
    }
}

#[test]
fn the_variable_speaks_for_a_locator_that_says_nothing() {
    let intent = using(Click, "checkout_continue_button");
    assert_fit("<h1>Checkout</h1><button>Back</button><button x=''>Next</button>", (Id, "ember123"), &intent);
    assert_fit("<h1>Checkout</h1><button x=''>Next</button>", (Id, "b7"), &intent);
    assert_fit("<h1>Returns</h1><button>Back</button><button>Next</button>", (Id, "ember123"), &intent);
}

#[test]
fn the_action_says_what_kind_of_element_it_is() {
    let html = "<label>Search</label><input x='' called='Search'/><button>Search</button>";
    assert_fit(html, (Id, "search"), &using(Type, "it"));
    assert_fit(&html.replace("x=''", ""), (Id, "search"), &using(Read, "it"));
}

#[test]
fn a_label_that_says_more_or_less_does_not_fit() {
    assert_fit("<button>Export all</button>", (Id, "export"), &using(Click, "export"));
    assert_fit("<button>Export</button>", (Id, "export-pdf"), &using(Click, "export_button"));
    assert_fit("<input called='Date to'/>", (Id, "date-from"), &using(Type, "it"));
    assert_fit("<label>I accept the <a>rules</a></label>", (Id, "acceptRules"), &using(Click, "it"));
    assert_fit("<button>Delete</button>", (Id, "delete-order-10423"), &using(Click, "delete_button"));
}

#[test]
fn a_field_is_known_by_the_label_that_the_locator_starts_from() {
    let locator = (XPath, "//label[text()='City']/following-sibling::input");
    assert_fit("<input called='County'/><input x='' called='City'/>", locator, &using(Type, "it"));
}

#[test]
fn twins_are_not_chosen_between() {
    let decision = assert_fit("<button>Save</button><button>Save</button>", (Id, "save"), &using(Click, "it"));
    assert_eq!(decision.outcome.unwrap_err().detail, "2 elements fit the locator's words");
    assert_fit("<button hidden=''>Save</button><button x=''>Save</button>", (Id, "save"), &using(Click, "it"));
}

#[test]
fn a_row_is_known_by_its_data() {
    let row = |order, mark| format!("<tr><td>{order}</td><td>2</td><td><button {mark}>Edit</button></td></tr>");
    let locator = (Css, "tr[data-order='A-2'] .edit");
    assert_fit(&format!("<table>{}{}</table>", row("A-1", ""), row("A-2", "x=''")), locator, &using(Click, "it"));
    let gone = assert_fit(&format!("<table>{}</table>", row("A-9", "")), locator, &using(Click, "it"));
    assert_eq!(open(&gone), [0; 0]);
}

#[test]
fn what_the_locator_says_of_the_surroundings_must_hold() {
    let locator = (Css, "#billing-form .save");
    let shipping = "<h2>Shipping</h2><button>Save</button>";
    assert_fit(&format!("{shipping}<h2>Billing</h2><button x=''>Save</button>"), locator, &using(Click, "it"));
    assert_fit(shipping, locator, &using(Click, "it"));
}

#[test]
fn a_position_or_a_negation_is_never_guessed_at() {
    for locator in [(Css, "li:nth-child(3) .edit"), (Css, ".edit:not(.own)"), (XPath, "(//button[.='Edit'])[2]")] {
        assert_fit("<button>Edit</button>", locator, &using(Click, "it"));
    }
}

#[test]
fn opposite_destructive_and_disabled_elements_are_barred() {
    let html =
        "<button>Back</button><button>Delete account</button><button disabled=''>Next</button><button>Pay</button>";
    assert_eq!(open(&assert_fit(html, (Id, "continue"), &using(Click, "button"))), [5]);
    assert_eq!(open(&assert_fit(html, (Id, "continue"), &using(Click, "first"))), [5]);
}

#[test]
fn the_context_and_the_scope_bound_the_search() {
    let intent = Intent { context: Some("checkout".into()), ..using(Click, "it") };
    assert_fit("<h1>Checkout</h1><button x=''>Next</button>", (Id, "next"), &intent);
    assert_eq!(open(&assert_fit("<h1>Returns</h1><button>Next</button>", (Id, "next"), &intent)), [0; 0]);

    let (screen, marked) = scrap("<button>Save</button><div x=''><button x=''>Save</button></div>");
    assert_eq!(decide(&screen, Scope::Element(marked[0]), (Css, ".save"), &using(Click, "it")).outcome, Ok(marked[1]));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn no_locator_fits_a_screen_that_has_none_of_its_words(value in r#"[\[\]()'"\\/@.:#*=, a-f0-9é😀]{0,40}"#) {
        let (screen, _) = scrap("<button>Zzz</button>");
        for kind in [Css, XPath] {
            assert!(decide(&screen, Scope::Document, (kind, &value), &Intent::default()).outcome.is_err());
        }
    }
}
