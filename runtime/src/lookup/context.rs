//! What every step knows of the call that it serves.

use std::{sync::Arc, time::Instant};

use healing_locator_engine::{decision::Profile, locator::Locator};

use crate::{
    call::Call,
    driver::{Searched, Session},
    process::Process,
    site::Site,
    store::LookupId,
    tracker::{Test, Turn},
};

/// What a test asks for.
pub(crate) struct Asked<'a> {
    pub site: &'static Site,
    pub locator: &'a Locator,
    pub session: Session,
    pub searched: Option<Searched>,
}

/// One call of a lookup, at its place in its test.
pub(super) struct Lookup<'a> {
    pub process: &'static Process,
    pub test: Arc<Test>,
    pub site: &'static Site,
    pub call: &'a dyn Call,
    /// As the test gave it. The one in [`id`](Self::id) is blanked.
    pub locator: &'a Locator,
    pub session: Session,
    pub searched: Searched,
    pub turn: Turn,
    pub called: Instant,
}

impl<'a> Lookup<'a> {
    pub async fn begin(asked: Asked<'a>, call: &'a dyn Call) -> Option<Self> {
        let Asked { site, locator, session, searched } = asked;
        let test = Test::current(site.package, &session).await;
        let process = test.process;
        let Some(searched) = searched else {
            process
                .log
                .warn("lookups in forms and shadow roots do not heal with this fantoccini. Upgrade healing-locator");
            return None;
        };
        test.uses(&session);
        let mut state = test.state();
        let parent = searched.id().and_then(|id| state.origins.of(id));
        let key = state.ledger.tallies.of_call(site, locator, parent, &process.config.blanker);
        let turn = state.ledger.turn(key, site, &state.browser);
        let moved_on = state.pending_miss.as_ref().is_some_and(|pending| pending.key != key);
        drop(state);
        if moved_on {
            test.went_on(process);
        }
        Some(Self { process, test, site, call, locator, session, searched, turn, called: Instant::now() })
    }

    pub fn id(&self) -> &LookupId {
        &self.turn.id
    }

    pub fn profile(&self) -> Profile {
        match self.site.profile.unwrap_or(self.process.config.profile) {
            Profile::Aggressive if self.process.config.fixing => Profile::Balanced,
            profile => profile,
        }
    }
}
