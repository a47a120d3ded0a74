//! What is recorded over several runs and tests.

use healing_locator_engine::digest;

use super::{pay_page, pays};
use crate::{
    config::Recording,
    driver::fake::{Client, Locator, Outcome, Stage},
    healing_locator,
};

#[healing_locator]
async fn press(c: &Client, selector: &str) -> Outcome {
    c.find(Locator::Css(selector)).await?.click().await
}

#[test]
fn a_made_up_name_is_recorded_once_and_a_written_one_always() {
    let mut stage = Stage::new();
    let run = |stage: &Stage, seed: u8, written: &[&str]| {
        let name: String = digest(&seed.to_string()).bytes().map(|byte| char::from(b'g' + byte % 20)).collect();
        stage.show(&format!("<h1>Plants</h1><ul><li><a id='{name}'>{name}</a></li></ul><button id='save'>Save</button><button id='draft'>Draft</button>"));
        let test = async |c: &Client| {
            press(c, &format!("#{name}")).await?;
            for selector in written {
                press(c, selector).await?;
            }
            Ok(())
        };
        stage.run(test).passes_untouched();
        String::from_iter(stage.stored().into_values())
    };
    let first = run(&stage, 0, &["#save"]);
    for (seed, record) in (1..).zip([Recording::New, Recording::All].repeat(2)) {
        stage.config.record = record;
        assert_eq!(run(&stage, seed, &["#save"]), first);
    }
    stage.config.record = Recording::New;
    assert!(run(&stage, 9, &["#draft", "#save"]).contains("#draft"));
    // This one could have been made up, until it comes again.
    stage.show("<h1>Plants</h1><button id='send'>Send</button>");
    let is_recorded = || {
        stage.run(async |c| press(c, "#send").await).passes_untouched();
        String::from_iter(stage.stored().into_values()).contains("#send")
    };
    assert_eq!([is_recorded(), is_recorded()], [false, true]);
}

#[test]
fn a_refresh_keeps_the_baselines_of_a_test_that_fails() {
    let mut stage = Stage::new();
    let test = async |c: &Client| press(c, ".tool").await.and(press(c, "#log").await);
    stage.record("<h1>Tools</h1><a class='tool'>Debug</a><button id='log'>Show log</button>", test);
    let stored = stage.stored();
    stage.config.record = Recording::All;
    assert!(stage.show("<h1>Tools</h1><a class='tool'>Help</a>").run(test).result.is_err());
    assert_eq!(stage.stored(), stored);
}

#[test]
fn a_locator_with_a_uuid_heals_and_only_to_its_own_record() {
    let [ann, bo] = ["123e4567-e89b-12d3-a456-426614174000", "9b2f4c1e-07aa-4d55-8c3e-5f6a7b8c9d0e"];
    let row = |id: &str, name: &str, class: &str| {
        format!("<tr data-id='{id}'><td>{name}</td><td><button class='{class}'>Edit</button></td></tr>")
    };
    let page = |rows: &[String]| format!("<h1>Users</h1><table>{}</table>", rows.concat());
    let test = async |c: &Client| press(c, &format!("[data-id='{bo}'] .edit")).await;
    let stage = Stage::new();
    stage.record(&page(&[row(ann, "Ann", "edit"), row(bo, "Bo", "edit")]), test);
    assert!(!String::from_iter(stage.stored().into_values()).contains(&bo[..8]));
    assert_eq!(stage.show(&page(&[row(ann, "Ann", "revise"), row(bo, "Bo", "revise")])).run(test).result, Ok(()));
    assert!(stage.show(&page(&[row(ann, "Ann", "revise")])).run(test).result.is_err());
}

#[test]
fn another_test_s_table_does_not_change_a_verdict() {
    let page = |rows: &[(&str, &str)]| {
        let row = |(name, kind): &(&str, &str)| {
            format!("<tr><td>{name}</td><td>{kind}</td><td><button class='rm-{kind}'>Remove</button></td></tr>")
        };
        format!("<h1>Payments</h1><table>{}</table>", String::from_iter(rows.iter().map(row)))
    };
    let test = async |c: &Client| press(c, ".rm-Card").await;
    let outcomes = [true, false].map(|shares| {
        let stage = Stage::new();
        if shares {
            stage.show(&page(&[("Bo", "Cash"), ("Cy", "Card")])).run_as("other", test).passes_untouched();
        }
        let run = stage
            .record(&page(&[("Ann", "Voucher"), ("Ann", "Card")]), test)
            .show(&page(&[("Ann", "Voucher")]))
            .run(test);
        assert!(run.result.is_err() && run.clicked.is_empty());
        run.attempts()[0].outcome.clone()
    });
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn a_section_that_is_still_loading_does_not_heal_to_another_s_button() {
    let section = |name: &str, content: &str| format!("<section><h2>{name}</h2>{content}</section>");
    let form = |id: &str| format!("<input aria-label='Name'/><button id='{id}'>Save</button>");
    let (loading, test) = ("<p>Loading…</p>", async |c: &Client| press(c, "#save-profile").await);
    for billing_then in [form("save-billing").as_str(), loading] {
        let stage = Stage::new();
        stage.record(&[section("Profile", &form("save-profile")), section("Billing", billing_then)].concat(), test);
        let run =
            stage.show(&[section("Profile", loading), section("Billing", &form("save-billing"))].concat()).run(test);
        assert!(run.result.is_err() && run.clicked.is_empty(), "{billing_then}");
    }
}

#[healing_locator]
async fn pays_under_a_new_name(c: &Client) -> Outcome {
    c.find(Locator::Id("pay")).await?.click().await
}

#[test]
fn a_baseline_outlives_the_names_of_its_function_and_test() {
    let stage = Stage::new();
    stage.record(&pay_page("pay"), pays).show(&pay_page("checkout"));
    stage.run_as("pays_under_a_new_name", pays_under_a_new_name).heals_to(&["checkout"]);
}
