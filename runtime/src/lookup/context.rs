//! What every step knows of the call that it serves.

use std::{sync::Arc, time::Instant};

use healing_locator_engine::{decision::Profile, locator::Locator};

use crate::{
    call::Call,
    driver::{Searched, Session},
    process::Process,
    site::Site,
    store::LookupId,
    tracker::{State, Test, Turn},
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
        let searched = match searched {
            Searched::Element(id) if state.shadow_roots.contains(&id) => Searched::Shadow(id),
            other => other,
        };
        let turn = turn(process, &mut state, site, locator, searched.id());
        let key = turn.key;
        let moved_on = state.pending_miss.as_ref().is_some_and(|pending| pending.key != key);
        drop(state);
        if moved_on {
            test.went_on();
        }
        Some(Self { process, test, site, call, locator, session, searched, turn, called: Instant::now() })
    }

    pub fn id(&self) -> &LookupId {
        &self.turn.id
    }

    /// Whether a miss is an ordinary result here, by the source or by the recorded run.
    pub fn may_go_on(&self) -> bool {
        let has_missed = self.turn.stored.as_ref().is_some_and(|stored| stored.missed);
        self.site.optional || (!self.site.retry && (self.id().list || has_missed))
    }

    pub fn profile(&self) -> Profile {
        match self.site.profile.unwrap_or(self.process.config.profile) {
            Profile::Aggressive if self.process.config.fixing => Profile::Balanced,
            profile => profile,
        }
    }
}

fn turn(process: &Process, state: &mut State, site: &'static Site, locator: &Locator, within: Option<&str>) -> Turn {
    let parent = within.and_then(|id| state.origins.of(id));
    let key = state.ledger.tallies.of_call(site, locator, parent, &process.config.blanker);
    state.ledger.turn(key, site, &state.browser)
}

/// Which of a query's alternatives is the lookup at this place in the test. `None` where it is about to be recorded,
/// or checks that all are absent.
pub(crate) async fn recorded_alternative(alternatives: Vec<Asked<'_>>) -> Option<usize> {
    let Asked { site, session, searched, .. } = alternatives.first()?;
    let test = Test::current(site.package, session).await;
    test.uses(session);
    let (mut state, within) = (test.state(), searched.as_ref().and_then(Searched::id));
    let turns: Vec<_> =
        alternatives.iter().map(|one| turn(test.process, &mut state, one.site, one.locator, within)).collect();
    let has_worked =
        |turn: &Turn| turn.stored.as_ref().is_some_and(|stored| stored.found.is_some() || stored.uncaptured);
    let is_here =
        |turn: &Turn| has_worked(turn) && turn.stored.as_ref().is_some_and(|stored| stored.after == turn.after());
    let is_wanted = |turn: &Turn| site.heals() && state.ledger.wants(turn, test.process.recording());
    let is_known = |turn: &Turn| state.ledger.tallies[turn.key].occurrences().next().is_some();
    let has_missed = |turn: &Turn| turn.stored.as_ref().is_some_and(|stored| stored.missed);
    match turns.iter().position(is_here).or_else(|| turns.iter().position(has_worked)) {
        Some(index) => Some(index).filter(|&index| !is_wanted(&turns[index])),
        None if site.optional || turns.iter().all(is_wanted) || turns.iter().any(has_missed) => None,
        None => Some(turns.iter().position(is_known).unwrap_or(0)),
    }
}
