//! Reads a native screen through Appium, where no script runs.

mod covers;
mod inspect;
mod nodes;
mod search;

pub(super) use covers::covers;
use healing_locator_engine::{
    digest,
    readers::appium::{ReadError, read},
    screen::{Rect, Screen},
};
pub(super) use inspect::inspect;
use nodes::nodes_of;
use search::Search;
use serde_json::{Map, Value};

use super::{Capture, Mark, PageError, Pulse};
use crate::{
    config::{Config, Known, Values},
    driver::{Searched, Session},
};

/// Whether these capabilities ask Appium for an app, and not for a browser.
pub fn is_app_session(capabilities: &Map<String, Value>) -> bool {
    is_app(|name| capabilities.get(name))
}

fn is_app<'a>(capability: impl Fn(&str) -> Option<&'a Value>) -> bool {
    let browser = capability("browserName").and_then(Value::as_str).unwrap_or_default();
    let keys = ["automationName", "appium:automationName", "appium:options"];
    browser.is_empty() && keys.iter().any(|key| capability(key).is_some())
}

/// The screen from the page source, not yet blanked. `None` in a browser and in an app's web view,
/// where scripts run.
pub(super) async fn screen(session: &Session) -> Result<Option<Screen>, PageError> {
    if !is_app(|name| session.capability(name)) {
        return Ok(None);
    }
    let source = session.get("source").await.map_err(PageError::Appium)?;
    let source = source.as_str().unwrap_or_default();
    let start = source.trim_start().chars().take("<!doctype html".len()).collect::<String>().to_ascii_lowercase();
    if start.starts_with("<html") || start == "<!doctype html" {
        return Ok(None);
    }
    read(source).map(Some).map_err(|error| match error {
        ReadError::Tree(limit) => PageError::Limit(limit),
        other => PageError::Source(other),
    })
}

pub(super) async fn capture(
    session: &Session,
    config: &Config,
    known: &Known,
    mut screen: Screen,
    searched: &Searched,
    mark: Mark<'_>,
) -> Result<Capture, PageError> {
    let search = Search::new(session, &screen, searched).await?;
    let scope = search.scope.ok_or(PageError::Unrendered)?;
    let marked = match mark {
        Mark::Elements(elements) => nodes_of(session, &screen, elements).await?,
        Mark::First(locator) => nodes_of(session, &screen, search.first(locator).await?.as_slice()).await?,
    };
    let pulse = pulse(&screen);
    config.blanker.capture(&mut screen, Values::new(&[], &known.values), &[]);
    screen.info.browser = session.browser();
    let [width, height] = <[u32; 2]>::from(screen.info.viewport).map(|side| side.try_into().unwrap_or_default());
    let view = (width > 0).then_some(Rect { x: 0, y: 0, width, height });
    Ok(Capture {
        screen,
        marked,
        scope,
        view,
        in_front: false,
        pulse,
        known: known.clone(),
        guessed: Vec::new(),
        is_bare: false,
    })
}

fn pulse(screen: &Screen) -> Pulse {
    let mut shown = screen.nodes().iter().filter(|node| node.is_shown());
    let busy = shown.any(|node| node.tag.ends_with("ActivityIndicator") || node.tag.ends_with("ProgressBar"));
    Pulse { busy, content: hash(&screen.to_text()) }
}

fn hash(text: &str) -> u32 {
    u32::from_str_radix(&digest(text)[..8], 16).unwrap_or_default()
}
