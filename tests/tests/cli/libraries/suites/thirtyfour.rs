#![deny(warnings)]

use std::time::Duration;

use healing_locator::healing_locator;
use thirtyfour::prelude::*;

const BRIEFLY: Duration = Duration::from_millis(100);

#[healing_locator]
async fn fill(form: &WebElement, field: By, text: &str) -> WebDriverResult<()> {
    form.find(field).await?.send_keys(text).await
}

#[healing_locator::test]
async fn pays(driver: WebDriver) -> WebDriverResult<()> {
    driver.goto(std::env::var("SHOP").unwrap()).await?;
    let form = driver.find(By::Css("#order")).await?;
    fill(&form, By::Name("city"), "Leeds").await?;
    driver.query(By::Id("pay")).wait(BRIEFLY, BRIEFLY).and_clickable().first().await?.click().await?;
    assert_eq!(driver.title().await?, "Leeds");
    Ok(())
}

#[healing_locator]
async fn _takes_keys_of_every_type(field: &WebElement, text: String, any: impl Into<String>) -> WebDriverResult<()> {
    field.send_keys(&text).await?;
    field.send_keys(text).await?;
    field.send_keys(Key::Enter).await?;
    field.send_keys(Key::Control + "a").await?;
    field.send_keys(any).await
}
