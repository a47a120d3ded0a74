//! Joins Appium's elements to the nodes of its page source, which carries no element ids.

use std::collections::HashMap;

use fantoccini::{Client, elements::Element, error::CmdError};
use healing_locator_engine::{
    locator::{Kind, Locator},
    screen::{NodeId, Screen},
};

use crate::page::{PageError, Searched};

/// The most nodes that one query asks for.
const MOST_ASKED: usize = 2_000;

pub(super) fn searched_element(client: &Client, searched: &Searched) -> Option<Element> {
    match searched {
        Searched::Document => None,
        Searched::Element(id) | Searched::Shadow(id) => {
            Some(Element::from_element_id(client.clone(), id.clone().into()))
        }
    }
}

/// What the server finds. A locator that its XPath engine does not take finds nothing.
pub(super) async fn find_all(
    client: &Client,
    searched: &Searched,
    locator: &Locator,
) -> Result<Vec<Element>, PageError> {
    let locator = crate::lookup::borrowed(locator);
    let found = match searched_element(client, searched) {
        None => client.find_all(locator).await,
        Some(element) => element.find_all(locator).await,
    };
    match found {
        Err(error) if error.is_invalid_selector() || error.is_no_such_element() => Ok(Vec::new()),
        found => found.map_err(PageError::Appium),
    }
}

/// The node of each element. One element is known by its box where no other node has the same.
/// Otherwise the server is asked for the nodes in question, and their ids are compared.
pub(super) async fn nodes_of(
    client: &Client,
    screen: &Screen,
    elements: &[Element],
) -> Result<Vec<Option<NodeId>>, PageError> {
    let mut asked = match elements {
        [] => return Ok(Vec::new()),
        [element] => in_box_of(screen, element).await.map_err(PageError::Appium)?,
        _ => Vec::new(),
    };
    match asked[..] {
        [only] => return Ok(vec![Some(only)]),
        [] => asked = (1..screen.nodes().len()).take(MOST_ASKED).collect(),
        _ => asked.truncate(MOST_ASKED),
    }
    let union = asked.iter().map(|&id| address(screen, id)).collect::<Vec<_>>().join("|");
    let found = find_all(client, &Searched::Document, &Locator::new(Kind::XPath, union)).await?;
    // Another count means that the screen has changed, and then the order says nothing.
    let pairs = found.iter().map(|one| one.element_id().to_string()).zip(asked.iter().copied());
    let ids: HashMap<_, _> = pairs.filter(|_| found.len() == asked.len()).collect();
    Ok(elements.iter().map(|element| ids.get(element.element_id().as_ref()).copied()).collect())
}

async fn in_box_of(screen: &Screen, element: &Element) -> Result<Vec<NodeId>, CmdError> {
    let (x, y, width, height) = element.rectangle().await?;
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
