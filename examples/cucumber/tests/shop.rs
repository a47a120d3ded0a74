//! Start `chromedriver --port=4444`, or set `WEBDRIVER_URL`. Then `cargo test` records release 1 of the
//! shop. With `SHOP_RELEASE=2`, one scenario heals and one is declined.

use cucumber::{World, given, then, when};
use healing_locator::healing_locator;
use healing_locator_fixtures::{Server, shop};
use thirtyfour::prelude::*;

#[derive(Debug, World)]
#[world(init = Self::open)]
struct ShopWorld {
    driver: WebDriver,
    shop: Server,
}

impl ShopWorld {
    async fn open() -> WebDriverResult<Self> {
        let url = std::env::var("WEBDRIVER_URL").unwrap_or("http://localhost:4444".into());
        Ok(Self { driver: WebDriver::new(url, DesiredCapabilities::chrome()).await?, shop: shop() })
    }
}

#[given(expr = "I am on {string}")]
async fn visit(world: &mut ShopWorld, path: String) -> WebDriverResult<()> {
    world.driver.goto(world.shop.url(&path)).await
}

#[healing_locator]
#[when("I add it to the basket")]
async fn add_to_basket(world: &mut ShopWorld) -> WebDriverResult<()> {
    world.driver.find(By::Id("add-to-basket")).await?.click().await
}

#[healing_locator]
#[when(expr = "I click {string}")]
async fn click(world: &mut ShopWorld, selector: String) -> WebDriverResult<()> {
    world.driver.find(By::Css(selector)).await?.click().await
}

#[then(expr = "I read {string}")]
async fn read(world: &mut ShopWorld, text: String) -> WebDriverResult<()> {
    assert!(world.driver.find(By::Tag("body")).await?.text().await?.contains(&text));
    Ok(())
}

/// The attribute here makes each scenario a test, with its own baselines and verdict.
#[healing_locator]
#[tokio::main]
async fn main() {
    ShopWorld::run("tests/features").await;
}
