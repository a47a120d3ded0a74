//! Checks proposed locators on the live page.

use std::collections::HashMap;

use healing_locator_engine::{
    intent::Action,
    locator::Locator,
    screen::{Flags, NodeId, Screen},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{PageError, Pulse, run};
use crate::driver::{ELEMENT_KEY, ElementId, Searched, Session};

const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("describe.js"),
    include_str!("state.js"),
    include_str!("inspect.js"),
    "return inspect(arguments[0]);"
);

/// Locators, best first, of which one should find just the expected elements.
#[derive(Serialize)]
pub(crate) struct Claim {
    pub(super) locators: Vec<Locator>,
    paths: Option<Vec<Vec<Step>>>,
    /// Whether only the first element that a locator finds counts.
    first: bool,
}

#[derive(Clone, Serialize)]
struct Step {
    position: u32,
    shadow: bool,
}

impl Claim {
    /// That a locator finds these nodes of a screen just captured, and nothing else.
    pub fn to_nodes(locators: Vec<Locator>, screen: &Screen, nodes: &[NodeId]) -> Self {
        let step = |id| {
            let node = screen.node(id);
            Step { position: node.position, shadow: node.flags.has(Flags::SHADOW_CHILD) }
        };
        let path = |&id| screen.lineage(id).into_iter().skip(1).map(step).collect();
        Self { locators, paths: Some(nodes.iter().map(path).collect()), first: false }
    }

    pub fn locators(&self) -> &[Locator] {
        &self.locators
    }

    pub fn respelled(&self, respell: impl Fn(&Locator) -> Locator) -> Self {
        Self { locators: self.locators.iter().map(respell).collect(), paths: self.paths.clone(), ..*self }
    }

    /// The same claim, of those of its locators that pass.
    pub fn keeping(&self, passes: impl Fn(&Locator) -> bool) -> Self {
        let locators = self.locators.iter().filter(|locator| passes(locator)).cloned().collect();
        Self { locators, paths: self.paths.clone(), ..*self }
    }

    pub fn taking_first(self, first: bool) -> Self {
        Self { first, ..self }
    }

    /// The nodes that it expects, on a later capture of a screen without shadow trees.
    pub(super) fn expected_on(&self, screen: &Screen) -> Option<Vec<Option<NodeId>>> {
        let child = |parent, step: &Step| screen.children(parent).find(|&id| screen.node(id).position == step.position);
        Some(self.paths.as_ref()?.iter().map(|path| path.iter().try_fold(0, child)).collect())
    }

    /// That the locator finds exactly one element.
    pub fn to_one(locator: Locator) -> Self {
        Self { locators: vec![locator], paths: None, first: false }
    }
}

/// A claim that held.
#[derive(Clone)]
pub(crate) struct Finding {
    pub locator: Locator,
    pub elements: Vec<ElementId>,
    /// Why the element does not suit the action.
    pub obstacle: Option<String>,
}

pub(crate) struct Inspection {
    /// Whether the test's own locator finds something by now.
    pub real: bool,
    /// One for each claim.
    pub findings: Vec<Option<Finding>>,
    pub pulse: Pulse,
}

#[derive(Deserialize)]
struct Reply {
    real: bool,
    findings: Vec<Option<FindingReply>>,
    pulse: Pulse,
}

#[derive(Deserialize)]
struct FindingReply {
    index: usize,
    elements: Vec<HashMap<String, String>>,
    obstacle: String,
}

pub(crate) async fn inspect(
    session: &Session,
    searched: &Searched,
    real: &Locator,
    claims: &[Claim],
    action: Action,
) -> Result<Inspection, PageError> {
    if let Some(screen) = super::native::screen(session).await? {
        return super::native::inspect(session, &screen, searched, real, claims, action).await;
    }
    let sent: Vec<_> = claims.iter().map(|claim| claim.respelled(|locator| session.as_sent(locator))).collect();
    let request =
        json!({ "scope": searched.to_json(), "real": session.as_sent(real), "claims": sent, "action": action });
    let reply: Reply = run(session, SCRIPT, request).await?;
    let element = |mut reference: HashMap<String, ElementId>| reference.remove(ELEMENT_KEY);
    let finding = |claim: &Claim, reply: FindingReply| {
        let elements: Vec<_> = reply.elements.into_iter().map(element).collect::<Option<_>>()?;
        (!elements.is_empty()).then_some(Finding {
            locator: claim.locators.get(reply.index)?.clone(),
            elements,
            obstacle: (!reply.obstacle.is_empty()).then(|| reply.obstacle.escape_debug().to_string()),
        })
    };
    let mut replies = reply.findings.into_iter();
    let findings = claims.iter().map(|claim| finding(claim, replies.next()??)).collect();
    Ok(Inspection { real: reply.real, findings, pulse: reply.pulse })
}
