//! The examples that are workspaces of their own do what their first lines say.

use healing_locator_tests::{Lender, Scratch, files_below, repository};

use super::results;

fn on_release_2(example: &str) -> Vec<String> {
    let (mut scratch, lender) = (Scratch::new(&format!("example-{example}")), Lender::start("chrome"));
    scratch.env("HEAL_WEBDRIVER_URL", &lender.url()).env("WEBDRIVER_URL", &lender.url());
    let dir = repository().join("examples").join(example);
    let manifest = std::fs::read_to_string(dir.join("Cargo.toml")).unwrap();
    scratch.write("Cargo.toml", &manifest.replace("../..", &repository().to_string_lossy().replace('\\', "/")));
    for (path, bytes) in files_below(&dir.join("tests")) {
        scratch.write(&format!("tests/{}", path.display()), &String::from_utf8(bytes).unwrap());
    }
    scratch.heal(&["test", "--test", "shop"]).succeeds().says("No broken locators").never_says("warning");
    scratch.env("SHOP_RELEASE", "2").heal(&["test", "--test", "shop"]).fails();
    results(&scratch)
}

#[test]
fn thirtyfour() {
    assert_eq!(on_release_2("thirtyfour"), ["buys_a_fern: confirmed", "opens_the_reviews: declined"]);
}

#[test]
fn cucumber() {
    let reviews = "Shop::Opening a tab [#tab-reviews | Five stars from most buyers.]: declined";
    assert_eq!(on_release_2("cucumber"), ["Shop::Buying a fern: confirmed", reviews]);
}
