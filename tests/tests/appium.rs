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

    #[healing_locator::test]
    #[ignore = "a subject"]
    async fn holds_a_button_while_it_lists_rows(c: Client) -> Result<(), CmdError> {
        let button = c.find(Locator::XPath("//android.widget.Button[@text='Continue']")).await?;
        let rows = c.find_all(Locator::XPath("//android.widget.CheckBox")).await?;
        rows[0].click().await?;
        button.click().await
    }

    #[healing_locator::test]
    #[ignore = "a subject"]
    async fn continues_after_a_redraw(c: Client) -> Result<(), CmdError> {
        let help = c.find(Locator::XPath("//android.widget.Button[@text='Help']")).await?;
        let button = c.find(Locator::XPath("//android.widget.Button[@text='Continue']")).await?;
        help.click().await?;
        button.click().await?;
        help.click().await?;
        assert_eq!(button.attr("waits").await?, env::var("WAITS").ok());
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
    show(stage, screen, "").run(subject)
}

/// See `tests/uiautomator2.mjs`.
fn show_strictly<'a>(stage: &'a Stage, screen: &str) -> &'a Stage {
    show(stage, screen, "'appium:likeUiAutomator2' = true")
}

fn show<'a>(stage: &'a Stage, screen: &str, capability: &str) -> &'a Stage {
    let (server, app) = (env::var("APPIUM_URL").expect(".ci/appium runs this test"), stage.dir().join("screen.xml"));
    fs::write(&app, screen).unwrap();
    stage.configure(&format!(
        "webdriver_url = {server:?}\n[capabilities]\nplatformName = 'Fake'\n'appium:automationName' = 'Fake'\n'appium:app' = {app:?}\n{capability}"
    ))
}

fn recorded(screen: &str, subject: &str) -> Stage {
    let stage = Stage::new("chrome").unshared();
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
        assert_eq!(run.heals_to(&["//android.widget.Button[@text='Next']"]).attempts()[0].cached, cached);
    }
    // The id and the place are the same, but it is another control.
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
        run(&stage, &ios("a", "b"), subject).heals_to(&[&format!("//*[@name='{name}']")]);
    }
}

#[test]
#[ignore = "needs Appium"]
fn an_empty_list_heals() {
    let stage = recorded(&android(CONTINUE), "counts_buttons");
    let renamed = android(CONTINUE).replace("android.widget.Button", "shop.RoundButton");
    run(&stage, &renamed, "counts_buttons").heals_to(&["//shop.RoundButton"]);
}

#[test]
#[ignore = "needs Appium"]
fn recording_a_list_on_a_large_screen_leaves_the_tests_elements_usable() {
    let row = |number: u32| {
        let bounds = format!(r#"bounds="[0,{}][1080,{}]""#, 1000 + 3 * number, 1003 + 3 * number);
        let class = if number < 20 { "CheckBox" } else { "TextView" };
        format!(
            r#"<android.view.View {bounds}><android.widget.{class} text="Row {number}" {bounds}/></android.view.View>"#
        )
    };
    let screen = android(&(0..300).map(row).fold(CONTINUE.to_owned(), |all, row| all + &row));
    let stage = Stage::new("chrome").unshared();
    let run = show_strictly(&stage, &screen).run("holds_a_button_while_it_lists_rows");
    assert!(run.passes_untouched().warnings().is_empty(), "{}", run.output());
    // The list has its baseline.
    let renamed = screen.replace("android.widget.CheckBox", "shop.RoundCheckBox");
    let run = show_strictly(&stage, &renamed).run("holds_a_button_while_it_lists_rows");
    run.heals_to(&["//shop.RoundCheckBox"]);
}

#[test]
#[ignore = "needs Appium"]
fn a_healed_element_outlasts_a_redraw_and_only_the_miss_waits() {
    // The wrapper has its button's box and class, so only a search tells them apart.
    let wrapped = format!(r#"<android.widget.Button bounds="[540,800][1040,920]">{CONTINUE}</android.widget.Button>"#);
    for button in [CONTINUE, &wrapped] {
        let (stage, subject) = (Stage::new("chrome").unshared(), "continues_after_a_redraw");
        show_strictly(&stage, &android(button)).run_with(subject, &[("WAITS", "0")]).passes_untouched();
        show_strictly(&stage, &android(&button.replace("Continue", "Next")));
        for cached in [false, true] {
            let run = stage.run_with(subject, &[("WAITS", "1")]);
            assert_eq!(run.succeeds().attempts()[0].cached, cached);
        }
    }
}

#[test]
#[ignore = "needs Appium"]
fn a_source_that_is_refused_leaves_a_working_lookup_alone() {
    let run = run(&Stage::new("chrome").unshared(), &format!("<!DOCTYPE hierarchy>{}", android(CONTINUE)), "continues");
    assert!(run.passes_untouched().warnings()[0].contains("DOCTYPE"), "{}", run.output());
}
