//! Checks proposed locators on a native screen.

use healing_locator_engine::{
    intent::Action,
    locator::Locator,
    screen::{Flags, NodeId, Screen},
};

use super::{Search, nodes_of, pulse};
use crate::{
    driver::{Searched, Session},
    page::{Claim, Finding, Inspection, PageError},
};

pub(in crate::page) async fn inspect(
    session: &Session,
    screen: &Screen,
    searched: &Searched,
    real: &Locator,
    claims: &[Claim],
    action: Action,
) -> Result<Inspection, PageError> {
    let search = Search::new(session, screen, searched).await?;
    let mut findings = Vec::new();
    for claim in claims {
        findings.push(check(&search, claim, action).await?);
    }
    Ok(Inspection { real: search.first(real).await?.is_some(), findings, pulse: pulse(screen) })
}

async fn check(search: &Search<'_>, claim: &Claim, action: Action) -> Result<Option<Finding>, PageError> {
    let Search { session, screen, .. } = *search;
    let expected = claim.expected_on(screen);
    for locator in &claim.locators {
        let Some(elements) = search.exactly(expected.as_ref().map_or(1, Vec::len), locator).await? else { continue };
        let nodes = nodes_of(session, screen, &elements).await?;
        let Some(&Some(first)) = nodes.first() else { continue };
        if expected.as_ref().is_none_or(|expected| *expected == nodes) {
            let obstacle = obstacle_to(action, screen, first).filter(|_| nodes.len() == 1).map(String::from);
            return Ok(Some(Finding { locator: locator.clone(), elements, obstacle }));
        }
    }
    Ok(None)
}

/// The alert or sheet in front, which is drawn last.
fn front_layer(screen: &Screen) -> Option<NodeId> {
    screen.nodes().iter().rposition(|node| node.flags.has(Flags::LAYER) && node.is_shown())
}

fn obstacle_to(action: Action, screen: &Screen, id: NodeId) -> Option<&'static str> {
    let node = screen.node(id);
    match action {
        _ if !node.is_shown() => Some("it is not displayed"),
        Action::Read => None,
        _ if node.flags.has(Flags::DISABLED) => Some("it is disabled"),
        Action::Type if !node.flags.has(Flags::EDITABLE) && !matches!(node.role.as_str(), "combobox" | "slider") => {
            Some("it takes no typed text")
        }
        _ => front_layer(screen).filter(|&layer| !screen.subtree(layer).contains(&id)).map(|_| "it is behind an alert"),
    }
}
