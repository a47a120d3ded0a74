//! Page objects for the demo shop. One attribute on the `impl` block heals all of their lookups.

use fantoccini::{Client, Locator, error::CmdError};
use healing_locator::healing_locator;

/// The form that asks for a delivery address.
#[derive(Debug)]
pub struct Checkout<'a> {
    /// The browser, showing `/checkout`.
    pub client: &'a Client,
}

#[healing_locator(context = "checkout")]
impl Checkout<'_> {
    /// Fills in the address.
    pub async fn deliver_to(&self, street: &str, city: &str) -> Result<(), CmdError> {
        self.client.find(Locator::Id("street")).await?.send_keys(street).await?;
        self.client.find(Locator::Id("city")).await?.send_keys(city).await
    }

    /// Sends the form.
    #[healing_locator(intent = "goes on to payment")]
    pub async fn go_on(&self) -> Result<(), CmdError> {
        let continue_button = self.client.find(Locator::Css("#continue")).await?;
        continue_button.click().await
    }
}
