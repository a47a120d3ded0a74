//! Gives a page that is loading or changing a bounded time to come to rest.

use std::time::{Duration, Instant};

use super::Lookup;
use crate::{
    page::{Inspection, PageError, inspect},
    site::Method,
};

const POLL: Duration = Duration::from_millis(50);
/// A page that changed counts as still again once it has not for this long.
const QUIET: Duration = Duration::from_millis(300);

impl Lookup<'_> {
    /// When waiting for the page must end. A wait or a polling function has had its time.
    pub(super) fn settle_deadline(&self) -> Instant {
        let waited = self.site.method == Method::ForElement || self.site.retry;
        let only_reports = self.id().list && !self.may_heal();
        Instant::now() + if waited || only_reports { Duration::ZERO } else { self.process.config.settle }
    }

    /// Waits until the page is still. With `for_real` it returns true as soon as the real locator works.
    pub(super) async fn settle(&self, deadline: Instant, for_real: bool) -> bool {
        let (mut last, mut changed) = (None, Instant::now());
        while Instant::now() < deadline && changed.elapsed() < QUIET {
            tokio::time::sleep(POLL).await;
            // A script fails while the page navigates, which is a change like any other.
            let look = self.glance().await.ok();
            if for_real && look.as_ref().is_some_and(|look| look.real) {
                return true;
            }
            let pulse = look.map(|look| look.pulse);
            if pulse != last || pulse.is_none_or(|pulse| pulse.busy) {
                (last, changed) = (pulse, Instant::now());
            }
        }
        false
    }

    /// The page's pulse, and whether the real locator works by now.
    async fn glance(&self) -> Result<Inspection, PageError> {
        inspect(&self.client(), &self.searched, &self.request.locator, &[], self.site.action).await
    }
}
