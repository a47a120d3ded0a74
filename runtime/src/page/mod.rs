//! Reads the live page. Each call is one command, and none changes the page.

mod capture;
mod inspect;
mod native;
mod screenshot;

use std::fmt;

use fantoccini::{Client, error::CmdError};
use healing_locator_engine::{readers::appium::ReadError, screen::TreeError};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

pub(crate) use capture::{Capture, Mark, capture_in};
pub use capture::{capture, capture_marking};
pub(crate) use inspect::{Claim, Finding, Inspection, inspect};
pub use native::is_app_session;
pub use screenshot::screenshot;

const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";
const SHADOW_KEY: &str = "shadow-6066-11e4-a52e-4f735466cecf";

/// What a lookup searches, by WebDriver's id for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Searched {
    Document,
    Element(String),
    Shadow(String),
}

impl Searched {
    pub fn id(&self) -> Option<&str> {
        match self {
            Self::Document => None,
            Self::Element(id) | Self::Shadow(id) => Some(id),
        }
    }

    fn to_json(&self) -> Value {
        match self {
            Self::Document => Value::Null,
            Self::Element(id) => json!({ ELEMENT_KEY: id }),
            Self::Shadow(id) => json!({ SHADOW_KEY: id }),
        }
    }
}

/// Whether the page is at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) struct Pulse {
    /// It is loading, animating, or says that it is busy.
    pub busy: bool,
    /// Changes when its content does.
    pub content: u32,
}

/// Why the page could not be read.
#[derive(Debug)]
pub enum PageError {
    /// It is too large or too deep.
    Limit(TreeError),
    /// The driver refused the script, or the script threw.
    Driver(CmdError),
    /// An alert opened, which ends a script without a result.
    Alert,
    /// The script's result made no sense.
    Garbled(String),
    /// The element is of a kind that screens leave out.
    Unrendered,
    /// Appium refused a command.
    Appium(CmdError),
    /// Appium's page source is no screen.
    Source(ReadError),
}

impl fmt::Display for PageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CURE: &str = "The page may replace JavaScript's built-ins; mark its lookups #[healing_locator(off)]";
        match self {
            Self::Limit(error) => {
                write!(f, "{error}. Test a smaller page, or mark its lookups #[healing_locator(off)]")
            }
            Self::Alert => f.write_str("an alert is open. Accept or dismiss it before the lookup"),
            Self::Driver(CmdError::Standard(error)) if error.message.contains("is not a valid selector") => {
                f.write_str("a selector under [blank] in heal.toml is not valid CSS. Correct it")
            }
            Self::Driver(CmdError::Standard(error)) => {
                let message: String = error.message.lines().next().unwrap_or_default().chars().take(200).collect();
                write!(f, "the capture script failed with {message:?}. {CURE}")
            }
            Self::Driver(error) => write!(f, "{error}. Check that the browser is still running"),
            Self::Unrendered => f.write_str("screens leave out hidden inputs and elements that are never rendered"),
            Self::Appium(error) => {
                let message: String = error.to_string().chars().take(200).collect();
                write!(f, "Appium answered {message:?}. Check its log")
            }
            Self::Source(error) => error.fmt(f),
            Self::Garbled(why) => write!(f, "the capture script's result is garbled ({why}). {CURE}"),
        }
    }
}

impl std::error::Error for PageError {}

impl PageError {
    /// Whether the page merely moved on while it was being read.
    pub(crate) fn is_passing(&self) -> bool {
        let (Self::Driver(error) | Self::Appium(error)) = self else { return false };
        let unloaded =
            matches!(error, CmdError::Standard(e) if ["unload", "navigat"].iter().any(|w| e.message.contains(w)));
        unloaded || error.is_stale_element_reference() || error.is_detached_shadow_root()
    }
}

/// The session's browser, in lower case.
pub(crate) fn browser_of(client: &Client) -> String {
    let named = |key: &str| client.capabilities()?.get(key)?.as_str().filter(|name| !name.is_empty());
    named("browserName").or_else(|| named("platformName")).unwrap_or("unknown").to_lowercase()
}

async fn run<T: DeserializeOwned>(client: &Client, script: &str, request: Value) -> Result<T, PageError> {
    let reply = client
        .execute(script, vec![request])
        .await
        .map_err(|error| if error.is_unexpected_alert_open() { PageError::Alert } else { PageError::Driver(error) })?;
    if reply.is_null() {
        return Err(PageError::Alert);
    }
    // serde's message could quote the page.
    serde_json::from_value(reply).map_err(|_| PageError::Garbled("it has the wrong shape".into()))
}
