//! `cargo test` records release 1 of the shop. With `SHOP_RELEASE=2`, one test heals and one is declined.

use healing_locator::healing_locator;
use healing_locator_fixtures::shop;
use thirtyfour::prelude::*;

#[healing_locator]
async fn click(driver: &WebDriver, by: By) -> WebDriverResult<()> {
    driver.query(by).and_clickable().nowait().first().await?.click().await
}

#[healing_locator::test]
async fn buys_a_fern(driver: WebDriver) -> WebDriverResult<()> {
    let shop = shop();
    driver.goto(shop.url("/fern")).await?;
    click(&driver, By::Id("add-to-basket")).await?;
    assert_eq!(driver.find(By::Id("notice")).await?.text().await?, "One fern is in your basket.");
    Ok(())
}

/// Any tab would let this test pass, so a heal onto the neighbouring one would go unnoticed.
#[healing_locator::test]
async fn opens_the_reviews(driver: WebDriver) -> WebDriverResult<()> {
    let shop = shop();
    driver.goto(shop.url("/fern")).await?;
    click(&driver, By::Css("#tab-reviews")).await?;
    assert!(driver.query(By::Id("panel")).and_displayed().exists().await?);
    Ok(())
}
