//! Checks the proposed locators on a page that has changed since its capture, and that there is no time to wait for.
//!
//! The check knows the successor by its place among the page's elements, which a new rendering may have shifted.

use healing_locator_engine::{
    locator::{Fragility, Locator, fragility},
    portrait::Portrait,
    screen::{NodeId, Rect, Screen},
};

use super::{Attempt, Lookup, Standing, capture, check, repair::Secret};
use crate::page::{Claim, Finding, Mark, PageError};

/// Each costs a capture.
const MOST_TRIED: usize = 2;

/// What can be trusted of `findings`, and what a second look adds.
pub(super) async fn findings(
    lookup: &Lookup<'_>,
    attempt: &Attempt,
    mut findings: Vec<Option<Finding>>,
) -> Result<Vec<Option<Finding>>, PageError> {
    if !findings.iter().flatten().all(|found| counts_nothing(&found.locator)) {
        let claims = Vec::from_iter(attempt.proposals.iter().map(|claim| claim.keeping(counts_nothing)));
        findings = check::claims(lookup, &claims, attempt.intent.action).await?.findings;
    }
    if let (Standing::Proven, [finding @ None], &[node]) = (&attempt.standing, &mut findings[..], &attempt.nodes[..]) {
        *finding = by_likeness(lookup, attempt, node).await?;
    }
    Ok(findings)
}

/// A position may lead to another element by now.
fn counts_nothing(locator: &Locator) -> bool {
    fragility(locator) != Some(Fragility::Position)
}

/// A locator that finds one element, which differs from the successor in nothing but its place.
async fn by_likeness(lookup: &Lookup<'_>, attempt: &Attempt, successor: NodeId) -> Result<Option<Finding>, PageError> {
    let Some((then, claim)) = attempt.capture.as_ref().zip(attempt.proposals.first()) else { return Ok(None) };
    let successor = likeness(&then.screen, successor);
    for locator in claim.locators().iter().filter(|locator| counts_nothing(locator)).take(MOST_TRIED) {
        let now = capture::screen(lookup, Mark::First(&Secret::of(lookup).put_into(locator))).await?;
        if !matches!(now.marked[..], [Some(node)] if likeness(&now.screen, node) == successor) {
            continue;
        }
        let alone = check::claims(lookup, &[Claim::to_one(locator.clone())], attempt.intent.action).await?;
        if let Some(finding) = alone.findings.into_iter().flatten().next() {
            return Ok(Some(finding));
        }
    }
    Ok(None)
}

/// Its words, attributes, row and setting.
fn likeness(screen: &Screen, id: NodeId) -> Portrait {
    Portrait { rect: Rect::default(), before: Vec::new(), after: Vec::new(), ..Portrait::of(screen, id) }
}
