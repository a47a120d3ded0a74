//! Record, break, heal, patch and pass with healing off.

use healing_locator::__tool::RELEASES;

use super::{NEWEST_THIRTYFOUR, Suite, results};

fn goes_from_a_break_to_a_patch(feature: &str) {
    let (library, _) = feature.split_once('-').unwrap();
    let source = if library == "fantoccini" {
        include_str!("suites/fantoccini.rs")
    } else {
        include_str!("suites/thirtyfour.rs")
    };
    let suite = Suite::new(&format!("on-{feature}"), feature, source);
    let show = |[form, town, pay]: [&str; 3]| {
        let fields = format!("<label>Street <input name=street></label><label>Town <input name={town}></label>");
        let pay = format!(
            "<button type=button id={pay} onclick=\"document.title = this.form.elements[1].value\">Pay now</button>"
        );
        suite.show(
            "/",
            "Your order",
            &format!("<form id={form}>{fields}{pay}<button type=reset>Clear</button></form>"),
        );
    };
    show(["order", "city", "pay"]);
    suite.test("").succeeds().says("No broken locators").never_says("warning");
    let tree = suite.cargo(&["tree", "--prefix", "none"]).succeeds().stdout.clone();
    let mut libraries: Vec<_> =
        tree.lines().filter(|line| line.starts_with("fantoccini ") || line.starts_with("thirtyfour ")).collect();
    libraries.retain(|line| !line.ends_with("(*)"));
    assert_eq!(libraries.len(), 1, "only the user's own library is compiled: {libraries:?}");

    suite.take_commands();
    suite.without_healing().succeeds();
    let plain = suite.take_commands();
    suite.test("").succeeds();
    assert!(plain.contains(&"element".into()));
    assert_eq!(suite.take_commands(), plain, "a passing lookup sends no extra command");

    show(["checkout", "town", "pay-now"]);
    suite.without_healing().fails();
    suite.test("").succeeds();
    assert_eq!(results(&suite), ["pays: confirmed"; 3]);
    suite.heal(&["apply"]).succeeds();
    let patched =
        source.replace("#order", "#checkout").replace("\"city\"", "\"town\"").replace("\"pay\"", "\"pay-now\"");
    assert_eq!(suite.read("tests/shop.rs"), patched);
    suite.without_healing().succeeds();
}

macro_rules! on {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            goes_from_a_break_to_a_patch(&stringify!($name).replace('_', "-"));
        }
    )*};
}
on!(fantoccini_0_19 fantoccini_0_21 fantoccini_0_22 thirtyfour_0_36);

#[test]
fn the_newest_thirtyfour() {
    assert_eq!(RELEASES.last().unwrap().feature, NEWEST_THIRTYFOUR);
    goes_from_a_break_to_a_patch(NEWEST_THIRTYFOUR);
}

/// Each shares its whole adapter with a neighbour above, and CI compiles them all.
#[test]
#[ignore = "it compiles three more libraries"]
fn the_releases_between() {
    ["fantoccini-0-20", "thirtyfour-0-35", "thirtyfour-0-37"].into_iter().for_each(goes_from_a_break_to_a_patch);
}
