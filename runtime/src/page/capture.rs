//! Captures the screen.

use healing_locator_engine::{
    decision::Scope,
    locator::Locator,
    screen::{FormatError, MAX_DEPTH, MAX_NODES, NodeId, Rect, Screen, TreeError},
};
use serde::Deserialize;
use serde_json::json;

use super::{PageError, Pulse, run};
use crate::{
    call::id_of,
    config::Config,
    driver::{ELEMENT_KEY, ElementId, Searchable, Searched, Session},
};

const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("describe.js"),
    include_str!("state.js"),
    include_str!("icon.js"),
    include_str!("capture.js"),
    "return capture(arguments[0]);"
);

/// The elements whose nodes a capture should point out.
#[derive(Clone, Copy)]
pub(crate) enum Mark<'a> {
    Elements(&'a [ElementId]),
    /// The first that this finds, for lookups that give no element back.
    First(&'a Locator),
}

/// A blanked screen, and where the lookup stands on it.
#[derive(Clone)]
pub(crate) struct Capture {
    pub screen: Screen,
    /// The node of each marked element. Some have none: hidden inputs, and what is never rendered.
    pub marked: Vec<Option<NodeId>>,
    pub scope: Scope,
    /// The part of the document that a screenshot shows.
    pub view: Option<Rect>,
    /// Whether its tab is the one that the browser shows.
    pub in_front: bool,
    pub pulse: Pulse,
}

#[derive(Deserialize)]
struct Reply {
    limit: Option<String>,
    #[serde(default)]
    screen: String,
    #[serde(default)]
    secrets: Vec<String>,
    #[serde(default)]
    marked: Vec<i64>,
    scope: Option<i64>,
    view: Option<Rect>,
    #[serde(default, rename = "inFront")]
    in_front: bool,
    pulse: Option<Pulse>,
}

/// Captures the current frame of the current window.
pub async fn capture(client: &impl Searchable, config: &Config) -> Result<Screen, PageError> {
    Ok(capture_in(&client.session().await, config, &Searched::Document, Mark::Elements(&[])).await?.screen)
}

/// Captures the screen and says which of its nodes `element` is.
pub async fn capture_marking(
    client: &impl Searchable,
    config: &Config,
    element: &impl Searchable,
) -> Result<(Screen, NodeId), PageError> {
    let (session, element) = (client.session().await, id_of(element));
    let capture = capture_in(&session, config, &Searched::Document, Mark::Elements(element.as_slice())).await?;
    let node = capture.marked.first().copied().flatten();
    Ok((capture.screen, node.ok_or(PageError::Unrendered)?))
}

pub(crate) async fn capture_in(
    session: &Session,
    config: &Config,
    searched: &Searched,
    mark: Mark<'_>,
) -> Result<Capture, PageError> {
    if let Some(screen) = super::native::screen(session).await? {
        return super::native::capture(session, config, screen, searched, mark).await;
    }
    let (marked, first) = match mark {
        Mark::Elements(elements) => (elements, None),
        Mark::First(locator) => (&[][..], Some(locator)),
    };
    let request = json!({
        "marked": marked.iter().map(|id| json!({ ELEMENT_KEY: id })).collect::<Vec<_>>(),
        "markFirst": first,
        "scope": searched.to_json(),
        "blank": config.blanker.selectors(),
        "maxNodes": MAX_NODES,
        "maxDepth": MAX_DEPTH,
    });
    let reply: Reply = run(session, SCRIPT, request).await?;
    if let Some(limit) = reply.limit {
        return Err(PageError::Limit(if limit == "depth" { TreeError::TooDeep } else { TreeError::TooManyNodes }));
    }
    let mut screen = Screen::from_text(&reply.screen).map_err(|error| match error {
        FormatError::Tree(limit @ (TreeError::TooDeep | TreeError::TooManyNodes)) => PageError::Limit(limit),
        other => PageError::Garbled(other.to_string()),
    })?;
    config.blanker.screen(&mut screen, &reply.secrets);
    screen.info.browser = session.browser();

    let node = |id: i64| usize::try_from(id).ok().filter(|&id| id < screen.nodes().len());
    let scope = match (searched, reply.scope.and_then(node)) {
        (Searched::Document, _) => Scope::Document,
        (Searched::Element(_), Some(id)) => Scope::Element(id),
        (Searched::Shadow(_), Some(id)) => Scope::Shadow(id),
        (_, None) => return Err(PageError::Unrendered),
    };
    let marked = reply.marked.into_iter().map(node).collect();
    Ok(Capture {
        screen,
        marked,
        scope,
        view: reply.view,
        in_front: reply.in_front,
        pulse: reply.pulse.unwrap_or_default(),
    })
}
