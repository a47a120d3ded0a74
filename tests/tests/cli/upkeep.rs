//! `locators`, `--prune`, `--refresh` and `doctor`.

use healing_locator_tests::{Run, cargo_heal};

use crate::shop::{Shop, clicking, columns};

const CONTROLS: &str = "<button id=save>Save</button><button data-testid=share>Share</button>";

#[test]
fn locators_lists_what_no_test_reached_and_prunes_only_what_the_source_lost() {
    let by_position = clicking("shares", "/order", "form > button:nth-child(3)");
    let unused = r##"#[healing_locator] async fn unused(c: &Client) -> Done { "ab".find('b'); c.find(Locator::Id("x")).await.map(drop) }"##;
    let shop = Shop::new("cli-locators", &(clicking("saves", "/order", "#save") + &by_position + unused));
    shop.write_tests("tests/other.rs", &clicking("saves", "/profile", "#save"));
    shop.show("/order", CONTROLS).show("/profile", "<button id=save>Save</button>").record();
    let stored = shop.stored();

    shop.heal(&["test", "--test", "shop", "saves"]).succeeds();
    let listed = shop.json(&["locators", "--prune"]);
    assert_eq!(
        columns(listed["locators"].as_array().unwrap(), &["/file", "/line", "/baseline", "/last_run"]),
        [
            r#"["tests/other.rs",2,"recorded","not reached"]"#,
            r#"["tests/shop.rs",2,"recorded","found"]"#,
            r#"["tests/shop.rs",3,"recorded","not reached"]"#,
            r#"["tests/shop.rs",4,"missing","not reached"]"#,
        ]
    );
    assert!(listed["locators"][2]["sturdier"]["value"].as_str().unwrap().contains("data-testid"));
    shop.heal(&["locators"]).succeeds().says("4 locators: 1 without a baseline, 1 fragile");
    assert_eq!(shop.stored(), stored);

    shop.write_tests("tests/shop.rs", &by_position.replace("shares", "renamed"));
    shop.write("tests/other.rs", "fn broken(");
    shop.heal(&["locators", "--prune"]).says("nothing was pruned").exits_with(2);
    shop.write("tests/other.rs", "");
    shop.heal(&["locators", "--prune"]).succeeds().says("Pruned 2 baselines and 1 screen");
    shop.record();
    shop.heal(&["locators", "--prune"]).succeeds().says("Pruned 1 baseline and 0 screens");
}

#[test]
fn refresh_records_anew_and_reports_a_locator_that_finds_another_control() {
    let shop = Shop::new("cli-refresh", &clicking("saves", "/order", "#save"));
    shop.show("/order", CONTROLS).record();
    let stored = shop.stored();
    shop.show("/order", "<button id=keep>Save</button><button data-testid=share id=save>Share</button>").record();
    assert_eq!(shop.stored(), stored);
    shop.heal(&["test", "--refresh"]).succeeds();
    assert_ne!(shop.stored(), stored);
    let warnings = shop.json(&["report"])["warnings"].to_string();
    assert!(warnings.contains("#save") && warnings.contains("Share"), "{warnings}");
}

#[test]
fn doctor_names_each_fault_and_its_cure() {
    let shop = healing_locator_tests::Scratch::new("cli-doctor");
    shop.heal(&["doctor"]).succeeds().says("its screen can be captured").says("All is well");

    shop.write("heal-baselines/tests/shop/saves.json", "<<<<<<< ours\n");
    Run::of(
        shop.command(cargo_heal())
            .arg("doctor")
            .env("HEAL_BROWSER", "chrome")
            .env("PATH", std::path::Path::new(env!("CARGO")).parent().unwrap()),
    )
    .says("merge conflict markers")
    .says("no chromedriver is on PATH")
    .fails();
    shop.write("heal.toml", "profile = 'bold'");
    shop.heal(&["doctor"]).says("balanced").exits_with(5);
}

#[test]
fn a_check_for_absence_fails_while_the_successor_stays_and_is_patched_with_it() {
    let test = r##"#[healing_locator::test] async fn removes(c: Client) -> Done { open(&c, "/order").await?;
        c.find(Locator::Css("#rm")).await?.click().await?;
        assert!(c.find(Locator::Css("#rm")).await.is_err()); Ok(()) }"##;
    let shop = Shop::new("cli-absence", test);
    shop.show("/order", "<button id=rm onclick='this.remove()'>Remove</button>").record();
    shop.show("/order", "<button id=remove>Remove</button>").heal(&["test"]).fails();
    shop.show("/order", "<button id=remove onclick='this.remove()'>Remove</button>").heal(&["test"]).succeeds();
    shop.heal(&["apply", "--auto"]).succeeds();
    assert_eq!(shop.tests(), test.replace("#rm", "#remove"));
}

#[test]
fn an_audit_reports_the_drift_that_fails_a_test_and_a_refresh_keeps_its_baselines() {
    // Without our attribute on it, only the runner knows how the test ends.
    let test = r##"#[healing_locator] async fn steps(c: &Client) -> Done { open(c, "/order").await?;
        c.find(Locator::Css("[name=note]")).await?;
        assert_eq!(c.find(Locator::Css("form a:nth-of-type(2)")).await?.text().await?, "Debug"); Ok(()) }
        #[tokio::test] async fn debugs() { use healing_locator::__tool::{config::Config, harness::Browser};
            let browser = Browser::open(&Config::load(".".as_ref()).unwrap()).await.unwrap();
            steps(browser.client()).await.unwrap() }"##;
    let shop = Shop::new("cli-audit", test);
    let links = |names: &[&str]| String::from_iter(names.iter().map(|name| format!("<a href=/{name}>{name}</a> ")));
    shop.show("/order", &links(&["Start", "Debug"])).record();
    let stored = shop.stored();
    shop.show("/order", &links(&["Start", "Manual", "Debug"])).heal(&["test", "--audit"]).fails();
    let drifts = shop.json(&["report"])["drifts"].clone();
    assert!(drifts.as_array().unwrap().len() == 1 && drifts.to_string().contains("nth-of-type(2)"), "{drifts}");
    assert_eq!(shop.stored(), stored);
    shop.heal(&["test", "--refresh"]).fails();
    assert_eq!(shop.stored(), stored);
}
