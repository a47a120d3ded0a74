//! Starts and ends the driver and browser of one test.

mod capabilities;
mod driver;

use std::{fmt, time::Duration};

use fantoccini::{Client, ClientBuilder, error::CmdError, wd::Capabilities};
use hyper_util::client::legacy::connect::HttpConnector;

use crate::config::{BrowserKind, Config};
use driver::Driver;
pub use driver::{DriverProgram, find_driver};

/// Long enough for a busy grid to find a free browser.
const OPEN_TIME: Duration = Duration::from_secs(300);
const CLOSE_TIME: Duration = Duration::from_secs(10);

/// Why no browser could be opened, and how to mend that.
#[derive(Clone, Debug)]
pub struct HarnessError(String);

impl fmt::Display for HarnessError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for HarnessError {}

/// An open browser, and its driver where we started that.
#[derive(Debug)]
pub struct Browser {
    client: Client,
    driver: Option<Driver>,
}

impl Browser {
    /// Opens a browser as configured.
    pub async fn open(config: &Config) -> Result<Self, HarnessError> {
        if let Some(url) = &config.webdriver_url {
            let kind = config.browser.unwrap_or(BrowserKind::Chrome);
            let client = connect(url, capabilities::capabilities(kind, config)).await.map_err(|why| {
                HarnessError(format!(
                    "the WebDriver server at {} opened no browser: {why}\nCheck that it is running and that `browser` \
                     names one that it has, or unset `webdriver_url` and HEAL_WEBDRIVER_URL",
                    config.blanker.text(url)
                ))
            })?;
            return Ok(Self { client, driver: None });
        }
        let program = find_driver(config)?;
        let driver = Driver::start(&program).await?;
        let client = connect(&driver.url, capabilities::capabilities(program.kind, config)).await.map_err(|why| {
            HarnessError(format!(
                "{} opened no browser: {why}\nThe browser may be missing, or of another version than its driver. \
                 Install a matching pair with:\n    {}",
                program.path.display(),
                program.kind.install_line()
            ))
        })?;
        Ok(Self { client, driver: Some(driver) })
    }

    /// The session's client.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Sizes the window so that the page, without the browser's own bars, has this size.
    pub async fn set_viewport(&self, width: u32, height: u32) -> Result<(), CmdError> {
        let inner = self.client.execute("return [innerWidth, innerHeight]", Vec::new()).await?;
        let [inner_width, inner_height]: [u64; 2] = serde_json::from_value(inner)?;
        let (outer_width, outer_height) = self.client.get_window_size().await?;
        let side = |wanted: u32, outer: u64, inner: u64| wanted + outer.saturating_sub(inner).min(1000) as u32;
        self.client
            .set_window_size(side(width, outer_width, inner_width), side(height, outer_height, inner_height))
            .await
    }

    /// Closes the browser, then the driver.
    pub async fn close(self) {
        // On Unix our own driver is ended with its whole process group, which is quicker than a
        // goodbye and cannot hang on a stuck page.
        if self.driver.is_none() || cfg!(not(unix)) {
            let _ = tokio::time::timeout(CLOSE_TIME, self.client.close()).await;
        }
    }
}

async fn connect(url: &str, capabilities: Capabilities) -> Result<Client, String> {
    // fantoccini joins its paths onto the URL, which would drop a last segment such as `/wd/hub`.
    let url = format!("{}/", url.trim_end_matches('/'));
    let session = async {
        if url.starts_with("https:") {
            return connect_securely(&url, capabilities).await;
        }
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        ClientBuilder::new(connector).capabilities(capabilities).connect(&url).await.map_err(|error| explain(&error))
    };
    tokio::time::timeout(OPEN_TIME, session).await.unwrap_or_else(|_| Err(format!("no answer in {OPEN_TIME:?}")))
}

#[cfg(any(feature = "native-tls", feature = "rustls-tls"))]
async fn connect_securely(url: &str, capabilities: Capabilities) -> Result<Client, String> {
    #[cfg(feature = "native-tls")]
    let mut builder = ClientBuilder::native();
    #[cfg(not(feature = "native-tls"))]
    let mut builder = ClientBuilder::rustls().map_err(|error| error.to_string())?;
    builder.capabilities(capabilities).connect(url).await.map_err(|error| explain(&error))
}

#[cfg(not(any(feature = "native-tls", feature = "rustls-tls")))]
async fn connect_securely(_url: &str, _capabilities: Capabilities) -> Result<Client, String> {
    Err("an https:// URL needs healing-locator's feature `native-tls` or `rustls-tls`".into())
}

/// The driver's own words, without its stack trace.
fn explain(error: &fantoccini::error::NewSessionError) -> String {
    match error {
        fantoccini::error::NewSessionError::NotW3C(reply) if reply["message"].is_string() => {
            reply["message"].as_str().unwrap_or_default().to_owned()
        }
        other => other.to_string(),
    }
}
