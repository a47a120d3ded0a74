//! Joins Appium's elements to the nodes of its page source, which carries no element ids.

use std::collections::HashMap;

use healing_locator_engine::{
    locator::{Kind, Locator},
    screen::{NodeId, Screen},
};

use crate::{
    driver::{ElementId, Refusal, Searched, Session},
    page::PageError,
};

/// The most nodes that one query asks for.
const MOST_ASKED: usize = 2_000;

/// What the server finds. A locator that its XPath engine does not take finds nothing.
pub(super) async fn find_all(
    session: &Session,
    searched: &Searched,
    locator: &Locator,
) -> Result<Vec<ElementId>, PageError> {
    match session.find_all(searched, locator).await {
        Err(error) if error.is("invalid selector") || error.is("no such element") => Ok(Vec::new()),
        found => found.map_err(PageError::Appium),
    }
}

/// The node of each element. One element is known by its box where no other node has the same.
/// Otherwise the server is asked for the nodes in question, and their ids are compared.
pub(super) async fn nodes_of(
    session: &Session,
    screen: &Screen,
    elements: &[ElementId],
) -> Result<Vec<Option<NodeId>>, PageError> {
    let mut asked = match elements {
        [] => return Ok(Vec::new()),
        [element] => in_box_of(session, screen, element).await.map_err(PageError::Appium)?,
        _ => Vec::new(),
    };
    match asked[..] {
        [only] => return Ok(vec![Some(only)]),
        [] => asked = (1..screen.nodes().len()).take(MOST_ASKED).collect(),
        _ => asked.truncate(MOST_ASKED),
    }
    let union = asked.iter().map(|&id| address(screen, id)).collect::<Vec<_>>().join("|");
    let found = find_all(session, &Searched::Document, &Locator::new(Kind::XPath, union)).await?;
    // Another count means that the screen has changed, and then the order says nothing.
    let pairs = found.iter().zip(asked.iter().copied());
    let ids: HashMap<_, _> = pairs.filter(|_| found.len() == asked.len()).collect();
    Ok(elements.iter().map(|element| ids.get(element).copied()).collect())
}

async fn in_box_of(session: &Session, screen: &Screen, element: &str) -> Result<Vec<NodeId>, Refusal> {
    let live = session.get(format!("element/{element}/rect")).await?;
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|side| live[side].as_f64().unwrap_or(f64::NAN));
    let same = |&id: &NodeId| {
        let rect = screen.node(id).rect;
        let sides = [(rect.x, x), (rect.y, y), (rect.width, width), (rect.height, height)];
        rect.width > 0 && sides.iter().all(|&(read, live)| (f64::from(read) - live).abs() < 1.0)
    };
    Ok((1..screen.nodes().len()).filter(same).collect())
}

/// XCUITest wraps its page source in a root that its own XPath queries do not see.
fn address(screen: &Screen, id: NodeId) -> String {
    let address = screen.address(id);
    match address.strip_prefix("/*[1]/*[1]") {
        Some(rest) if screen.node(1).tag == "XCUIElementTypeApplication" => {
            format!("(//XCUIElementTypeApplication)[1]{rest}")
        }
        _ => address,
    }
}
