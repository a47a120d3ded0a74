//! Joins Appium's elements to the nodes of its page source, which carries no element ids.
//!
//! UiAutomator2 remembers only 500 elements, and each find rewrites how it would restore one after a
//! redraw. So an element is asked about itself, and a search for it is the last resort.

use std::collections::HashMap;

use healing_locator_engine::{
    locator::{Kind, Locator},
    screen::{NodeId, Platform, Screen},
};

use super::search;
use crate::{
    driver::{ElementId, Refusal, Searched, Session},
    page::PageError,
};

/// The most nodes that are searched for on one screen.
const MOST_SEARCHES: usize = 100;

/// The node of each element.
pub(super) async fn nodes_of(
    session: &Session,
    screen: &Screen,
    elements: &[ElementId],
) -> Result<Vec<Option<NodeId>>, PageError> {
    let (mut nodes, mut searched) = (Vec::new(), HashMap::new());
    for element in elements {
        nodes.push(match look_alikes(session, screen, element).await.map_err(PageError::Appium)?[..] {
            [only] => Some(only),
            ref several => by_search(session, screen, element, several, &mut searched).await?,
        });
    }
    Ok(nodes)
}

/// The nodes that have the element's box, and its class where that leaves several.
async fn look_alikes(session: &Session, screen: &Screen, element: &str) -> Result<Vec<NodeId>, Refusal> {
    let live = session.get(format!("element/{element}/rect")).await?;
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|side| live[side].as_f64().unwrap_or(f64::NAN));
    let same_box = |id: NodeId| {
        let rect = screen.node(id).rect;
        let sides = [(rect.x, x), (rect.y, y), (rect.width, width), (rect.height, height)];
        rect.width > 0 && sides.iter().all(|&(read, live)| (f64::from(read) - live).abs() < 1.0)
    };
    let mut nodes: Vec<_> = (1..screen.nodes().len()).collect();
    if narrow(&mut nodes, same_box) && nodes.len() == 1 {
        return Ok(nodes);
    }
    let key = if screen.info.platform == Platform::Ios { "type" } else { "class" };
    let class = session.get(format!("element/{element}/attribute/{key}")).await.unwrap_or_default();
    narrow(&mut nodes, |id| class.as_str() == Some(&screen.node(id).tag));
    Ok(nodes)
}

/// Keeps the nodes that fit, unless none does: an element may have moved, or a driver may not say.
fn narrow(nodes: &mut Vec<NodeId>, fits: impl Fn(NodeId) -> bool) -> bool {
    let any = nodes.iter().any(|&id| fits(id));
    nodes.retain(|&id| !any || fits(id));
    any
}

/// Finds each node by its address, singly, until one has the element's id.
async fn by_search(
    session: &Session,
    screen: &Screen,
    element: &ElementId,
    nodes: &[NodeId],
    searched: &mut HashMap<NodeId, Option<ElementId>>,
) -> Result<Option<NodeId>, PageError> {
    for &node in nodes {
        if !searched.contains_key(&node) && searched.len() < MOST_SEARCHES {
            let address = Locator::new(Kind::XPath, address(screen, node));
            searched.insert(node, search::first(session, &Searched::Document, &address).await?);
        }
        match searched.get(&node) {
            Some(Some(found)) if found == element => return Ok(Some(node)),
            Some(Some(_)) => {}
            // The screen has changed, or the searches are used up.
            _ => break,
        }
    }
    Ok(None)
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
