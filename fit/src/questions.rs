//! Pairs of screens with known answers, from the benchmark.

use std::{
    collections::hash_map::{Entry, HashMap},
    fs,
    path::Path,
    rc::Rc,
};

use healing_locator_engine::{
    decision::Scope,
    intent::Action,
    locator::{self, Kind, Locator},
    screen::{NodeId, Screen},
};
use serde::Deserialize;

use crate::{Result, pages};

const MARK: &str = "data-right";

pub struct Pages {
    pub suite: String,
    pub source: String,
    /// The file of the new screen.
    pub file: String,
    pub old: Rc<Screen>,
    pub new: Screen,
    pub targets: Vec<Target>,
}

pub struct Target {
    /// `None` if the capture left it out.
    pub node: Option<NodeId>,
    /// The nodes that count as its successor.
    pub right: Vec<NodeId>,
    pub has_successor: bool,
    pub locator: Option<Locator>,
    pub action: Action,
}

#[derive(Deserialize)]
struct Record {
    suite: String,
    source: String,
    before: String,
    after: String,
    #[serde(default)]
    routes: (String, String),
    targets: Vec<Sought>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sought {
    /// Without one, the target is what the locator finds.
    address: Option<String>,
    right: Vec<String>,
    locator: Option<Locator>,
    action: Action,
}

impl Pages {
    pub fn application(&self) -> &str {
        self.source.split("--").next().unwrap_or_default()
    }

    /// Questions with a locator measure proof, and play no part in fitting the matcher.
    pub fn is_for_fitting(&self) -> bool {
        self.targets.iter().all(|target| target.locator.is_none())
    }
}

pub fn load(folder: &Path) -> Result<Vec<Pages>> {
    #[cfg(feature = "browser")]
    pages::capture_all(folder)?;

    let mut questions = Vec::new();
    let mut olds = HashMap::new();
    let open = |file: &str, route: &str| -> Result<Screen> {
        let mut screen = pages::load(&folder.join(file))?;
        screen.info.route = route.into();
        Ok(screen)
    };
    for line in fs::read_to_string(folder.join("questions.jsonl"))?.lines() {
        let Record { suite, source, before, after, routes, targets } = serde_json::from_str(line)?;
        let old = match olds.entry((before, routes.0)) {
            Entry::Occupied(known) => Rc::clone(known.get()),
            Entry::Vacant(place) => {
                let screen = open(&place.key().0, &place.key().1)?;
                Rc::clone(place.insert(Rc::new(screen)))
            }
        };
        let mut new = open(&after, &routes.1)?;
        let marked = take_mark(&mut new);
        let target = |Sought { address, right, locator, action }| Target {
            node: address.map_or_else(|| first(locator.as_ref()?, &old), |address| at(&old, &address)),
            right: right.iter().filter_map(|address| at(&new, address)).chain(marked).collect(),
            has_successor: !right.is_empty() || marked.is_some(),
            locator,
            action,
        };
        let targets = targets.into_iter().map(target).collect();
        questions.push(Pages { suite, source, file: after, old, new, targets });
    }
    Ok(questions)
}

fn first(locator: &Locator, screen: &Screen) -> Option<NodeId> {
    Some(locator::find(locator, screen, Scope::Document)?.first()?.node)
}

/// The node at an address whose steps count all children, or those of one tag.
fn at(screen: &Screen, address: &str) -> Option<NodeId> {
    screen.at_address(address).or_else(|| first(&Locator::new(Kind::XPath, address), screen))
}

/// The node that is marked as right. The mark is removed, so that the engine cannot see it.
fn take_mark(screen: &mut Screen) -> Option<NodeId> {
    let marked = screen.nodes().iter().position(|node| node.attr(MARK).is_some())?;
    screen.nodes_mut()[marked].attrs.retain(|(key, _)| key != MARK);
    Some(marked)
}
