//! A release that the build does not serve is named by the compiler, the test and `doctor`.

use super::{Suite, manifest};

#[test]
fn a_missing_feature_is_named_once_by_each() {
    let source = "use fantoccini::{ClientBuilder, Locator};
        #[healing_locator::healing_locator] async fn read(c: &fantoccini::Client) { c.find(Locator::Css(\"h1\")).await.unwrap(); }
        #[healing_locator::healing_locator] #[tokio::test] async fn reads() {
            let connector = hyper_util::client::legacy::connect::HttpConnector::new();
            let c = ClientBuilder::new(connector).connect(&std::env::var(\"HEAL_WEBDRIVER_URL\").unwrap()).await.unwrap();
            c.goto(&std::env::var(\"SHOP\").unwrap()).await.unwrap();
            c.find(Locator::Css(\"h1\")).await.unwrap();
            read(&c).await;
        }";
    let suite = Suite::new("unserved", "fantoccini-0-21", source);
    let manifest = |library| manifest("unserved", library, "fantoccini-0-22") + "hyper-util = '0.1'\n";
    suite.write("Cargo.toml", &manifest("fantoccini-0-21"));
    let cure = "lookups on fantoccini 0.21.";
    let run = suite.show("/", "Shop", "").cargo(&["test", "--test", "shop"]);
    run.succeeds().says("Add `features = [\"fantoccini-0-21\"]`");
    assert_eq!(
        [cure, "lookups on fantoccini cannot heal"].map(|text| run.output().matches(text).count()),
        [1, 1],
        "{}",
        run.output()
    );
    suite.heal(&["doctor"]).fails().says(cure).says("--features fantoccini-0-21").never_says("All is well");

    suite.write("Cargo.toml", &manifest("fantoccini-0-18"));
    suite.heal(&["doctor"]).fails().says("fantoccini 0.18.0").says("0.19, 0.20, 0.21, 0.22");
    suite.write("Cargo.toml", &manifest("fantoccini-0-22"));
    suite.heal(&["doctor"]).succeeds().says("fantoccini 0.22.");
}
