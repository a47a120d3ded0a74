#![deny(warnings)]

use std::time::Duration;

use fantoccini::{Client, Locator, error::CmdError};

#[healing_locator::test]
async fn pays(c: Client) -> Result<(), CmdError> {
    c.goto(&std::env::var("SHOP").unwrap()).await?;
    c.form(Locator::Css("#order")).await?.set_by_name("city", "Leeds").await?;
    let wait = c.wait().at_most(Duration::from_millis(300));
    wait.for_element(Locator::Id("pay")).await?.click().await?;
    assert_eq!(c.title().await?, "Leeds");
    Ok(())
}
