use healing_locator_engine::{
    decision::Scope,
    locator::Kind,
    readers::appium::{MAX_BYTES, ReadError, read},
    screen::{Flags, Platform, Rect, Screen, TreeError},
};

use crate::scrap::written;

const ANDROID: &str = r#"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0" width="1080" height="1920">
  <android.widget.Toolbar><android.widget.TextView text="Your order"/></android.widget.Toolbar>
  <android.widget.EditText resource-id="shop:id/mail" text="ada@example.org" hint="Email"/>
  <android.view.View password="true" text="hunter2" content-desc="Password, hunter2"/>
  <android.widget.Button text="Save &amp;&#10;close" enabled="false" bounds="[10,20][110,70]"/>
  <android.view.View clickable="true"><android.widget.TextView text="Help"/></android.view.View>
  <android.widget.ImageButton/>
</hierarchy>"#;

const IOS: &str = r#"<AppiumAUT><XCUIElementTypeApplication name="Shop" label="Shop" x="0" y="0" width="390" height="844">
  <XCUIElementTypeSecureTextField name="pin" value="hunter2" placeholderValue="PIN"/>
  <XCUIElementTypeTextView value="Dear Ada"><XCUIElementTypeStaticText name="Dear Ada" label="Dear Ada"/></XCUIElementTypeTextView>
  <XCUIElementTypeKeyboard><XCUIElementTypeOther label="Ada"/></XCUIElementTypeKeyboard>
  <XCUIElementTypeButton name="Continue" label="Continue" visible="false"/>
  <XCUIElementTypeAlert><XCUIElementTypeButton name="Continue" label="Continue" x="20" y="400" width="90.5" height="44"/></XCUIElementTypeAlert>
</XCUIElementTypeApplication></AppiumAUT>"#;

fn best(screen: &Screen, address: &str) -> Option<String> {
    let locators = written(screen, &[screen.at_address(address).unwrap()], false, Scope::Document, Kind::XPath);
    assert!(locators.iter().all(|locator| locator.kind == Kind::XPath));
    locators.into_iter().next().map(|locator| locator.value)
}

#[test]
fn an_android_source_gives_roles_names_and_boxes() {
    let screen = read(ANDROID).unwrap();
    assert_eq!((screen.info.platform, screen.info.viewport), (Platform::Android, (1080, 1920)));
    assert_eq!(screen.info.title, "Your order");
    let named: Vec<_> = screen.nodes()[3..7].iter().map(|node| (node.role.as_str(), node.name.as_str())).collect();
    assert_eq!(named, [("textbox", "Email"), ("textbox", ""), ("button", "Save & close"), ("button", "Help")]);
    assert_eq!(screen.node(5).rect, Rect { x: 10, y: 20, width: 100, height: 50 });
    assert_eq!(screen.node(5).flags, Flags::DISABLED);
}

#[test]
fn an_ios_alert_is_a_layer() {
    let screen = read(IOS).unwrap();
    assert_eq!((screen.info.platform, screen.info.viewport), (Platform::Ios, (390, 844)));
    let at = |address| screen.node(screen.at_address(address).unwrap());
    assert_eq!((at("/*[1]/*[1]/*[4]").flags, at("/*[1]/*[1]/*[5]").flags), (Flags::HIDDEN, Flags::LAYER));
    assert_eq!(at("/*[1]/*[1]/*[5]/*[1]").rect, Rect { x: 20, y: 400, width: 90, height: 44 });
}

#[test]
fn an_android_bar_gives_the_title_and_an_older_baseline_does_not_know_it() {
    let in_bar = r#"<android.view.ViewGroup resource-id="shop:id/action_bar"><android.widget.TextView text="Basket"/></android.view.ViewGroup>"#;
    let collapsing = r#"<android.widget.FrameLayout resource-id="shop:id/collapsing_toolbar" content-desc="Basket"/>"#;
    let search = in_bar.replace(r#"action_bar""#, r#"search_action_bar" clickable="true""#);
    let older = Screen::from_text("healing-locator screen 1\n0 1 0 0 0 0\t\thierarchy\nend\n").unwrap();
    for (bar, title) in [(in_bar, "Basket"), (collapsing, "Basket"), (&search, "")] {
        let screen = read(&format!("<hierarchy>{bar}</hierarchy>")).unwrap();
        assert_eq!(screen.info.title, title);
        assert_eq!(Screen::from_text(&screen.to_text()).as_ref(), Ok(&screen));
        let known = screen.as_known_to(&older);
        assert_eq!(known.info.title, "");
        assert!(known.nodes().iter().all(|node| !matches!(node.role.as_str(), "toolbar" | "heading")));
    }
}

#[test]
fn a_switch_keeps_its_value_and_a_footnote_is_no_field() {
    let screen = read(
        r#"<AppiumAUT><XCUIElementTypeSwitch label="Gift wrap" value="1"/>
        <XCUIElementTypeTextView label="How we use your address" height="34"/>
        <XCUIElementTypeTextView label="Note" height="120"/><XCUIElementTypeTextView label="Note" value="Hi" height="17"/>
        <android.widget.Switch checkable="true" checked="false" selected="false"/></AppiumAUT>"#,
    )
    .unwrap();
    assert_eq!((screen.node(1).attr("value"), screen.node(4).attr("value")), (Some("1"), None));
    assert_eq!([2, 3, 4].map(|id| screen.node(id).flags.has(Flags::EDITABLE)), [false, true, true]);
    assert_eq!(screen.node(2).text, "How we use your address");
    assert_eq!(screen.node(5).attrs, [("checked".into(), "false".into())]);
}

#[test]
fn nothing_typed_is_kept() {
    let stored = [ANDROID, IOS].map(|source| read(source).unwrap().to_text()).concat();
    assert!(stored.contains("shop:id/mail") && stored.contains("PIN"));
    assert!(!stored.contains("hunter2") && !stored.to_lowercase().contains("ada"), "{stored}");
}

#[test]
fn suggestions_are_xpath_on_stable_attributes() {
    let android = read(ANDROID).unwrap();
    assert_eq!(best(&android, "/*[1]/*[2]").unwrap(), "//android.widget.EditText[@resource-id='shop:id/mail']");
    assert_eq!(best(&android, "/*[1]/*[4]").unwrap(), "//android.widget.Button[normalize-space(@text)='Save & close']");
    assert_eq!(best(&android, "/*[1]/*[5]").unwrap(), "//android.view.View[.//android.widget.TextView[@text='Help']]");
    assert_eq!(best(&android, "/*[1]/*[6]"), None);
    let in_alert = best(&read(IOS).unwrap(), "/*[1]/*[1]/*[5]/*[1]").unwrap();
    assert_eq!(in_alert, "//XCUIElementTypeAlert//XCUIElementTypeButton[@name='Continue']");
}

#[test]
fn a_row_is_told_from_the_layouts_around_it() {
    let row = |name| format!(r#"<Box><Box><Text text="{name}"/></Box><Button text="Edit"/></Box>"#);
    let screen = read(&format!("<hierarchy><Box>{}{}</Box></hierarchy>", row("Fern"), row("Moss"))).unwrap();
    assert_eq!(best(&screen, "/*[1]/*[1]/*[2]/*[2]").unwrap(), "//Box[*/Text[@text='Moss']]//Button[@text='Edit']");
}

#[test]
fn a_saved_file_and_a_dump_read_like_the_source() {
    assert_eq!(read(&format!("\u{feff}\r\n{}\r\n", ANDROID.replace('\n', "\r\n"))), read(ANDROID));
    let dump = r#"<hierarchy><node class="android.widget.Button" text="Go"/></hierarchy>"#;
    assert_eq!(read(dump), read(r#"<hierarchy><android.widget.Button text="Go"/></hierarchy>"#));
}

#[test]
fn bad_input_is_refused() {
    let entities = r#"<!DOCTYPE a [<!ENTITY x "xx"><!ENTITY y "&x;&x;">]><hierarchy text="&y;"/>"#;
    assert_eq!(read(entities), Err(ReadError::Doctype));
    assert_eq!(read(&" ".repeat(MAX_BYTES + 1)), Err(ReadError::TooLarge));
    assert_eq!(read(&"<hierarchy>".repeat(50_000)), Err(ReadError::Tree(TreeError::TooDeep)));
    assert_eq!(read("<feed/>"), Err(ReadError::NotAPageSource));
    let crossed = read("<hierarchy>\n<a></b></hierarchy>").unwrap_err().to_string();
    assert!(crossed.contains("an unexpected `</b>` on line 2"), "{crossed}");
    for end in 0..ANDROID.len() {
        assert!(matches!(read(&ANDROID[..end]), Err(ReadError::Malformed(_))), "cut at {end}");
    }
}
