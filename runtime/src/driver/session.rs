//! A browser session, spoken to in plain WebDriver.

use std::{fmt, sync::Arc};

use healing_locator_engine::locator::{Kind, Locator};
use serde_json::{Value, json};

use super::Pending;

pub(crate) const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";
const SHADOW_KEY: &str = "shadow-6066-11e4-a52e-4f735466cecf";

/// WebDriver's id for an element or a shadow root.
pub type ElementId = String;

/// What a lookup searches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Searched {
    Document,
    Element(ElementId),
    Shadow(ElementId),
}

impl Searched {
    pub(crate) fn id(&self) -> Option<&str> {
        match self {
            Self::Document => None,
            Self::Element(id) | Self::Shadow(id) => Some(id),
        }
    }

    /// As a script's argument.
    pub(crate) fn to_json(&self) -> Value {
        match self {
            Self::Document => Value::Null,
            Self::Element(id) => json!({ ELEMENT_KEY: id }),
            Self::Shadow(id) => json!({ SHADOW_KEY: id }),
        }
    }
}

/// A POST where it has a body, and otherwise a GET.
#[derive(Debug)]
pub(crate) struct Command {
    /// Below `session/<id>/`.
    pub path: String,
    pub body: Option<Value>,
}

/// Why a command failed.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// WebDriver's name for the error, such as `no such element`. `None` where no driver answered.
    pub(crate) code: Option<String>,
    pub(crate) message: String,
}

impl Refusal {
    pub(crate) fn is(&self, code: &str) -> bool {
        self.code.as_deref() == Some(code)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Refusal {}

/// A library's connection to its driver.
pub(crate) trait Connection: Send + Sync {
    fn id(&self) -> &str;
    /// What the driver said of the session. Some releases do not keep that.
    fn capability(&self, name: &str) -> Option<&Value>;
    /// The strategy and value that the library sends for an id.
    fn by_id(&self, id: &str) -> (&'static str, String);
    /// Gives the reply's `value`.
    fn send(&self, command: Command) -> Pending<'_, Result<Value, Refusal>>;
}

/// The session of a test, whichever library opened it.
#[derive(Clone)]
pub struct Session(pub(super) Arc<dyn Connection>);

impl Session {
    pub(crate) fn id(&self) -> &str {
        self.0.id()
    }

    pub(crate) fn capability(&self, name: &str) -> Option<&Value> {
        self.0.capability(name)
    }

    /// In lower case.
    pub(crate) fn browser(&self) -> String {
        let named = |key: &str| self.capability(key)?.as_str().filter(|name| !name.is_empty());
        named("browserName").or_else(|| named("platformName")).unwrap_or("unknown").to_lowercase()
    }

    pub(crate) async fn get(&self, path: impl Into<String>) -> Result<Value, Refusal> {
        self.0.send(Command { path: path.into(), body: None }).await
    }

    pub(crate) async fn post(&self, path: impl Into<String>, body: Value) -> Result<Value, Refusal> {
        self.0.send(Command { path: path.into(), body: Some(body) }).await
    }

    pub(crate) async fn execute(&self, script: &str, argument: Value) -> Result<Value, Refusal> {
        let mut body = json!({ "script": script });
        body["args"] = Value::Array(vec![argument]);
        self.post("execute/sync", body).await
    }

    pub(crate) async fn find(&self, searched: &Searched, locator: &Locator) -> Result<Option<ElementId>, Refusal> {
        Ok(element_id(&self.search("element", searched, locator).await?))
    }

    pub(crate) async fn find_all(&self, searched: &Searched, locator: &Locator) -> Result<Vec<ElementId>, Refusal> {
        let found = self.search("elements", searched, locator).await?;
        Ok(found.as_array().into_iter().flatten().filter_map(element_id).collect())
    }

    /// An id as the CSS or XPath that this library sends for it. The two differ within an element or a shadow root.
    pub(crate) fn as_sent(&self, locator: &Locator) -> Locator {
        match (locator.kind == Kind::Id).then(|| self.0.by_id(&locator.value)) {
            Some(("xpath", value)) => Locator::new(Kind::XPath, value),
            Some((_, value)) => Locator::new(Kind::Css, value),
            None => locator.clone(),
        }
    }

    async fn search(&self, command: &str, searched: &Searched, locator: &Locator) -> Result<Value, Refusal> {
        let (using, value) = match locator.kind {
            Kind::Css => ("css selector", locator.value.clone()),
            Kind::Id => self.0.by_id(&locator.value),
            Kind::LinkText => ("link text", locator.value.clone()),
            Kind::XPath => ("xpath", locator.value.clone()),
        };
        let path = match searched {
            Searched::Document => command.into(),
            Searched::Element(id) => format!("element/{id}/{command}"),
            Searched::Shadow(id) => format!("shadow/{id}/{command}"),
        };
        self.post(path, json!({ "using": using, "value": value })).await
    }
}

fn element_id(reference: &Value) -> Option<ElementId> {
    Some(reference[ELEMENT_KEY].as_str()?.to_owned())
}
