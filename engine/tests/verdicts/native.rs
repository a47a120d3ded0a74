//! Proof on native screens, and what a decline says of where an element may be.

use healing_locator_engine::{
    decide::Matching,
    decision::{Decline, Profile, Question, Reason},
    intent::Intent,
    locator::{Kind, Locator},
    readers::appium,
    screen::{Flags, NodeId, Screen},
    words::Vocabulary,
};

use crate::screens::Page;

fn decide(old: &Screen, new: &Screen, target: NodeId, xpath: Option<&str>) -> Result<NodeId, Decline> {
    let (intent, locator) = (Intent::default(), xpath.map(|xpath| Locator::new(Kind::XPath, xpath)));
    let question = Question { locator: locator.as_ref(), ..Question::new(&intent, Profile::default()) };
    Matching::new(old, new, &Vocabulary::default()).decide(target, &question).outcome
}

fn with_role(screen: &Screen, role: &str) -> NodeId {
    screen.nodes().iter().position(|node| node.role == role).unwrap()
}

#[test]
fn the_value_of_an_ios_switch_is_data() {
    let screen = |name: &str, value: u8| {
        let switch = format!(
            r#"<XCUIElementTypeSwitch name="{name}" label="Rain alerts" value="{value}" width="50" height="30"/>"#
        );
        appium::read(&format!(
            r#"<AppiumAUT><XCUIElementTypeApplication name="Garden">{switch}</XCUIElementTypeApplication></AppiumAUT>"#
        ))
        .unwrap()
    };
    let (old, locator) = (screen("s1", 1), Some("//XCUIElementTypeSwitch[@name='s1' and @value='1']"));
    let switch = with_role(&old, "switch");
    assert_eq!(decide(&old, &screen("s2", 1), switch, locator), Ok(switch));
    assert_eq!(decide(&old, &screen("s2", 0), switch, locator).unwrap_err().reason, Reason::MeaningChanged);
}

#[test]
fn the_text_of_an_android_field_is_data() {
    let screen = |text: &str| {
        let field = format!(r#"<android.widget.EditText text="{text}" hint="Bed" bounds="[0,0][200,40]"/>"#);
        appium::read(&format!("<hierarchy>{field}</hierarchy>")).unwrap()
    };
    let old = screen("North");
    let outcome =
        decide(&old, &screen("South"), with_role(&old, "textbox"), Some("//android.widget.EditText[@text='North']"));
    assert_eq!(outcome.unwrap_err().reason, Reason::MeaningChanged);
}

/// A heading, and a box with these attributes around these buttons.
fn toolbar(attrs: &[(&str, &str)], buttons: &[(&str, &[(&str, &str)])]) -> Screen {
    let mut page = Page::default();
    page.add(0, "body", "", &[]);
    page.add(1, "h2", "Beds", &[]);
    page.add(1, "div", "", attrs);
    for (label, attrs) in buttons {
        page.add(2, "button", label, attrs);
    }
    page.finish()
}

#[test]
fn a_decline_says_where_the_element_may_be() {
    let (old, export) = (toolbar(&[], &[("Print", &[]), ("Export", &[]), ("Share", &[])]), 4);
    let detail = |new: &Screen| decide(&old, new, export, None).unwrap_err().detail;
    let more: &[_] = &[("aria-haspopup", "menu"), ("aria-expanded", "false"), ("aria-controls", "rest")];

    let mut in_menu = toolbar(&[], &[("Print", &[]), ("Share", &[]), ("More", more), ("Export", &[("id", "rest")])]);
    in_menu.nodes_mut()[6].flags = Flags::HIDDEN;
    assert_eq!(detail(&in_menu), r#"button "Export" has moved into a closed menu, which button "More" opens"#);

    let undrawn = detail(&toolbar(&[], &[("Print", &[]), ("Share", &[]), ("More", more)]));
    assert!(undrawn.ends_with(r#"it may be in the new, closed menu that button "More" opens"#), "{undrawn}");

    let scrolled = detail(&toolbar(&[("~scrolls", "true")], &[("Print", &[]), ("Share", &[])]));
    assert!(scrolled.ends_with("its list scrolls, and may hold it further on"), "{scrolled}");
    assert!(!detail(&toolbar(&[], &[("Print", &[]), ("Share", &[])])).contains("may"));
}
