//! Captures the screen for a lookup that missed, or for one that worked.

use std::time::Duration;

use healing_locator_engine::decision::{Decline, Scope};

use super::{Attempt, Lookup, Standing, secrets};
use crate::{
    driver::ElementId,
    page::{Camera, Capture, Mark, PageError},
    site::Method,
};

/// Longer lists get no baseline.
const LONGEST_LIST: usize = 2000;

/// The screen as it was before a lookup that acts, where that is needed.
pub(super) type SeenBefore = Option<Box<Result<Capture, PageError>>>;

/// Why one look at the page came to nothing.
pub(super) enum Interruption {
    /// It is still changing, and there is time to wait.
    Moving,
    Unreadable(PageError),
}

impl From<PageError> for Interruption {
    fn from(error: PageError) -> Self {
        Self::Unreadable(error)
    }
}

pub(super) async fn screen(lookup: &Lookup<'_>, mark: Mark<'_>) -> Result<Capture, PageError> {
    secrets::capture(lookup, mark).await
}

/// For the page that `capture` is of.
pub(super) fn camera(lookup: &Lookup<'_>, capture: &Capture) -> Camera {
    Camera {
        session: lookup.session.clone(),
        searched: lookup.searched.clone(),
        blanker: &lookup.process.config.blanker,
        known: capture.known.clone(),
        in_front: capture.in_front,
    }
}

/// Captures the screen of a miss, and starts its screenshot.
pub(super) async fn take(lookup: &Lookup<'_>, attempt: &mut Attempt, may_wait: bool) -> Result<(), Interruption> {
    let capture = screen(lookup, Mark::Elements(&[])).await?;
    if capture.pulse.busy && may_wait {
        return Err(Interruption::Moving);
    }
    let repeated = lookup.test.state().ledger.tallies[lookup.turn.key].last_decline.is_some();
    let wants_screenshot = lookup.process.config.screenshots && (!repeated || lookup.may_go_on());
    attempt.owes_screenshot = wants_screenshot && (!attempt.remembered.is_empty() || lookup.may_go_on());
    if wants_screenshot && !attempt.owes_screenshot {
        let (camera, is_bare) = (camera(lookup, &capture), capture.is_bare);
        attempt.drawing =
            Some(tokio::spawn(async move { if is_bare { camera.take_bare().await } else { camera.take().await } }));
        // The request passes through several tasks, which may all share this thread.
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    attempt.capture = Some(capture);
    Ok(())
}

pub(super) fn give_up(lookup: &Lookup<'_>, attempt: &mut Attempt, error: &PageError) {
    attempt.start_again(lookup);
    attempt.standing = Standing::Decline(Decline::new(error.reason(), error.to_string()));
}

pub(super) async fn before_acting(lookup: &Lookup<'_>) -> SeenBefore {
    Some(Box::new(screen(lookup, Mark::First(lookup.locator)).await))
}

/// The screen of a lookup that worked, with what it found marked.
pub(super) async fn of_found(
    lookup: &Lookup<'_>,
    elements: &[ElementId],
    seen_before: SeenBefore,
) -> Result<Capture, PageError> {
    match (seen_before, lookup.site.method) {
        (Some(capture), _) => *capture,
        (None, Method::FindAll) if elements.len() > LONGEST_LIST => Err(PageError::Unrendered),
        (None, Method::Find | Method::FindAll) => screen(lookup, Mark::Elements(elements)).await,
        (None, _) => screen(lookup, Mark::First(lookup.locator)).await,
    }
}

/// The element or shadow host that is searched.
pub(super) fn scope_node(scope: Scope) -> Option<usize> {
    match scope {
        Scope::Document => None,
        Scope::Element(id) | Scope::Shadow(id) => Some(id),
    }
}
