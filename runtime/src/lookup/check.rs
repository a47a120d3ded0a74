//! Checks the proposed locators on the live page, and writes down what the attempt has seen.

use healing_locator_engine::{
    decision::{Candidate, Decline, Reason},
    intent::Action,
    locator,
    portrait::Portrait,
};

use super::{Attempt, Interruption, Lookup, Standing, capture::camera, repair::Secret, restless};
use crate::{
    call::Reply,
    log::Contender,
    page::{Claim, Finding, Inspection, PageError, inspect},
    spelling,
};

const FILTERED_OUT: &str = "it does not pass the query's filters";

/// A proven successor becomes a heal if a locator finds just it, and it suits the use.
pub(super) async fn live(lookup: &Lookup<'_>, attempt: &mut Attempt, may_wait: bool) -> Result<(), Interruption> {
    if let Some(drawing) = attempt.drawing.take() {
        attempt.picture = drawing.await.ok().flatten();
    }
    let inspection = claims(lookup, &attempt.proposals, attempt.intent.action).await?;
    if inspection.real {
        attempt.standing = Standing::RealIsBack;
        return Ok(());
    }
    let moved = attempt.capture.as_ref().is_some_and(|capture| capture.pulse != inspection.pulse);
    if moved && may_wait {
        return Err(Interruption::Moving);
    }
    // A page that had nothing to cover may have by now.
    if let Some(capture) = attempt.capture.as_ref().filter(|it| moved && it.is_bare && attempt.picture.is_some()) {
        attempt.picture = camera(lookup, capture).take().await;
    }
    attempt.findings = match moved {
        true => restless::findings(lookup, attempt, inspection.findings).await?,
        false => inspection.findings,
    };
    write_evidence(attempt);
    if matches!(attempt.standing, Standing::Proven) {
        attempt.standing = successor(lookup, attempt, moved).map_or_else(Standing::Decline, Standing::Heal);
    }
    Ok(())
}

/// One look at the live page: which claims hold, and whether the test's own call would work by now.
pub(super) async fn claims(lookup: &Lookup<'_>, claims: &[Claim], action: Action) -> Result<Inspection, PageError> {
    let Lookup { session, searched, locator, call, .. } = lookup;
    let secret = Secret::of(lookup);
    let sent: Vec<_> = claims.iter().map(|claim| claim.respelled(|locator| secret.put_into(locator))).collect();
    let mut inspection = inspect(session, searched, locator, &sent, action).await?;
    // The driver has the last word, as a script knows neither filters nor its rules for link text. Any other
    // miss of the script's is the driver's too, and asking again would cost an implicit wait.
    if inspection.real || spelling::is_by_link_text(locator) {
        inspection.real = match lookup.site.method.acts() {
            true => session.find_all(searched, locator).await.is_ok_and(|found| !found.is_empty()),
            false => call.try_with(None).await != Reply::Miss,
        };
    }
    // A query's filters are part of what it asks for, so whatever it heals to must pass them.
    for finding in inspection.findings.iter_mut().flatten().filter(|found| found.obstacle.is_none()) {
        if call.is_filtered() && call.try_with(Some(&finding.locator)).await != Reply::Found(finding.elements.clone()) {
            finding.obstacle = Some(FILTERED_OUT.into());
        }
    }
    for (finding, claim) in inspection.findings.iter_mut().zip(claims) {
        *finding = finding.take().and_then(|found| {
            let locator = claim.locators().iter().find(|one| secret.put_into(one) == found.locator)?.clone();
            Some(Finding { locator, ..found })
        });
    }
    Ok(inspection)
}

fn write_evidence(attempt: &mut Attempt) {
    let Attempt { capture: Some(capture), basis, candidates, findings, evidence, .. } = attempt else { return };
    let old = |node| basis.as_ref().map(|(_, baseline)| Portrait::of(&baseline.screen, node));
    let usable = |index: usize| findings.get(index)?.as_ref().filter(|found| found.obstacle.is_none());
    let contender = |(index, candidate): (usize, &Candidate)| Contender {
        element: Portrait::of(&capture.screen, candidate.node),
        confidence: candidate.confidence,
        signals: candidate.signals.clone(),
        node: Some(candidate.node),
        taken_by: candidate.owner.and_then(old).map(|owner| owner.to_string()),
        locator: usable(index).map(|found| found.locator.clone()),
    };
    evidence.old = basis.as_ref().and_then(|(_, baseline)| old(baseline.nodes[0]));
    evidence.candidates = candidates.iter().enumerate().map(contender).collect();
    evidence.baseline_screen = basis.as_ref().map(|(source, _)| source.recorded.screen.clone());
}

fn successor(lookup: &Lookup<'_>, attempt: &Attempt, moved: bool) -> Result<Finding, Decline> {
    let element = attempt.evidence.candidates.first().map(|best| best.element.clone()).unwrap_or_default();
    let finding = attempt.findings.first().cloned().flatten().ok_or_else(|| {
        match locator::states(&lookup.id().locator).join(" ") {
            states if states.is_empty() && moved => Decline::new(
                Reason::Ambiguous,
                format!("the page kept changing, and its successor {element} could not be found on it again"),
            ),
            states if states.is_empty() => Decline::new(
                Reason::Ambiguous,
                format!("no locator finds just its successor {element} on the live page"),
            ),
            states => Decline::new(
                Reason::MeaningChanged,
                format!("its successor {element} is not found in the state {states:?} that the locator asks for"),
            ),
        }
    })?;
    let Some(obstacle) = &finding.obstacle else { return Ok(finding) };
    let reason = if obstacle == FILTERED_OUT { Reason::MeaningChanged } else { Reason::NotActionable };
    Err(Decline::new(reason, format!("its successor is {element}, but {obstacle}")))
}
