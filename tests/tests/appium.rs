//! Heals on native screens, against a real Appium server with its fake driver. `.ci/appium` runs these.

use std::{env, fs};

use fantoccini::{Client, Locator, error::CmdError};
use healing_locator_engine::decision::Reason;
use healing_locator_tests::{Run, Stage};

const CONTINUE: &str = r#"<android.widget.Button text="Continue" resource-id="shop:id/go" clickable="true" bounds="[540,800][1040,920]"/>"#;

mod subject {
    use super::*;

    #[healing_locator::test]
    #[ignore = "a subject"]
    async fn continues(c: Client) -> Result<(), CmdError> {
        let button = c.find(Locator::XPath("//android.widget.Button[@text='Continue']")).await?;
        button.click().await?;
        assert_eq!(button.attr("clicks").await?.as_deref(), Some("1"));
        Ok(())
    }

    #[healing_locator::test]
    #[ignore = "a subject"]
    async fn reads_in_the_alert(c: Client) -> Result<(), CmdError> {
        let button = c.find(Locator::XPath("//*[@name='confirm']")).await?;
        assert_eq!(button.rectangle().await?.1, 480.0);
        Ok(())
    }

    #[healing_locator::test]
    #[ignore = "a subject"]
    async fn reads_behind_the_alert(c: Client) -> Result<(), CmdError> {
        let button = c.find(Locator::XPath("//*[@name='step']")).await?;
        assert_eq!(button.rectangle().await?.1, 760.0);
        Ok(())
    }

    #[healing_locator::test]
    #[ignore = "a subject"]
    async fn counts_buttons(c: Client) -> Result<(), CmdError> {
        assert_eq!(c.find_all(Locator::XPath("//android.widget.Button")).await?.len(), 2);
        Ok(())
    }
}

fn android(button: &str) -> String {
    format!(
        r#"<hierarchy width="1080" height="1920"><android.widget.LinearLayout bounds="[0,0][1080,1920]">
          <android.widget.TextView text="Delivery" heading="true" bounds="[40,100][1040,200]"/>
          <android.widget.EditText text="ada@example.org" hint="Email" bounds="[40,300][1040,420]"/>
          <android.widget.EditText text="hunter2" password="true" hint="Password" bounds="[40,500][1040,620]"/>
          <android.widget.Button text="Help" clickable="true" bounds="[40,800][500,920]"/>{button}
        </android.widget.LinearLayout></hierarchy>"#
    )
}

/// The fake driver reports a box from `left` and `top`, so these stand beside `x` and `y`.
fn ios(behind: &str, in_alert: &str) -> String {
    let control = |kind: &str, name: &str, label: &str, y: u32| {
        format!(
            r#"<XCUIElementType{kind} name="{name}" label="{label}" x="60" left="60" y="{y}" top="{y}" width="270" height="44"/>"#
        )
    };
    format!(
        r#"<AppiumAUT><XCUIElementTypeApplication name="Shop" x="0" y="0" width="390" height="844">{}{}
           <XCUIElementTypeAlert x="50" y="360" width="290" height="180">{}{}{}</XCUIElementTypeAlert>
           </XCUIElementTypeApplication></AppiumAUT>"#,
        control("StaticText", "Your order", "Your order", 90),
        control("Button", behind, "Continue", 760),
        control("StaticText", "Deliver abroad?", "Deliver abroad?", 380),
        control("Button", "Cancel", "Cancel", 430),
        control("Button", in_alert, "Continue", 480),
    )
}

fn run(stage: &Stage, screen: &str, subject: &str) -> Run {
    let (server, app) = (env::var("APPIUM_URL").expect(".ci/appium runs this test"), stage.dir().join("screen.xml"));
    fs::write(&app, screen).unwrap();
    stage.configure(&format!(
        "webdriver_url = {server:?}\n[capabilities]\nplatformName = 'Fake'\n'appium:automationName' = 'Fake'\n'appium:app' = {app:?}"
    ));
    stage.run(subject)
}

fn recorded(screen: &str, subject: &str) -> Stage {
    let stage = Stage::new("chrome");
    let run = run(&stage, screen, subject);
    assert!(run.passes_untouched().warnings().is_empty() && !stage.stored().is_empty(), "{}", run.output());
    stage
}

#[test]
#[ignore = "needs Appium"]
fn continue_heals_to_next_and_then_from_the_cache() {
    let stage = recorded(&android(CONTINUE), "continues");
    let stored = String::from_utf8(stage.stored().into_values().flatten().collect()).unwrap();
    assert!(stored.contains("Password") && !stored.contains("hunter2") && !stored.contains("ada@"), "{stored}");

    let next = android(&CONTINUE.replace("Continue", "Next"));
    for cached in [false, true] {
        let run = run(&stage, &next, "continues");
        assert_eq!(run.heals_to(&["//android.widget.Button[@resource-id='shop:id/go']"]).attempts()[0].cached, cached);
    }
    // The cached locator still finds one element here, but it is another control.
    run(&stage, &android(&CONTINUE.replace("Continue", "Delete account")), "continues")
        .declines(Reason::MeaningChanged);
}

#[test]
#[ignore = "needs Appium"]
fn a_button_without_an_id_heals_by_its_text() {
    let plain = CONTINUE.replace(r#"resource-id="shop:id/go""#, "");
    let stage = recorded(&android(&plain), "continues");
    let next = android(&plain.replace("Continue", "Next"));
    run(&stage, &next, "continues").heals_to(&["//android.widget.Button[@text='Next']"]);
}

#[test]
#[ignore = "needs Appium"]
fn a_removed_or_disabled_button_is_declined() {
    let stage = recorded(&android(CONTINUE), "continues");
    run(&stage, &android(""), "continues").declines(Reason::Removed).says("NoSuchElement");
    let disabled = CONTINUE.replace(r#"text="Continue""#, r#"text="Next" enabled="false""#);
    run(&stage, &android(&disabled), "continues").declines(Reason::NotActionable);
}

#[test]
#[ignore = "needs Appium"]
fn continue_in_an_alert_is_told_from_continue_behind_it() {
    for (subject, name) in [("reads_in_the_alert", "b"), ("reads_behind_the_alert", "a")] {
        let stage = recorded(&ios("step", "confirm"), subject);
        run(&stage, &ios("a", "b"), subject).heals_to(&[&format!("//XCUIElementTypeButton[@name='{name}']")]);
    }
}

#[test]
#[ignore = "needs Appium"]
fn an_empty_list_gets_a_suggestion() {
    let stage = recorded(&android(CONTINUE), "counts_buttons");
    let renamed = android(CONTINUE).replace("android.widget.Button", "shop.RoundButton");
    run(&stage, &renamed, "counts_buttons").fails().says("suggests XPath(\"//shop.RoundButton\")");
}

#[test]
#[ignore = "needs Appium"]
fn a_source_that_is_refused_leaves_a_working_lookup_alone() {
    let run = run(&Stage::new("chrome"), &format!("<!DOCTYPE hierarchy>{}", android(CONTINUE)), "continues");
    assert!(run.passes_untouched().warnings()[0].contains("DOCTYPE"), "{}", run.output());
}
