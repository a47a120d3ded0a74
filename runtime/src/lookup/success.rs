//! Counts a lookup that worked. This is all that a recorded one costs, so it decides what it can before the reply.

use super::{Hit, Lookup, request::form_id};
use crate::{
    site::Method,
    tracker::{Given, State},
};

/// Successes are logged in batches, at a fraction of the cost. A process that is killed loses no more than this.
const MOST_UNLOGGED: usize = 32;

/// What is to be done if the lookup works.
pub(super) struct Prospect {
    record: bool,
    /// The heal before it, to check where that led.
    heal: Option<Given>,
}

impl Prospect {
    pub fn needs_screen(&self) -> bool {
        self.record || self.heal.is_some()
    }
}

/// Why the screen of a lookup that worked must be captured.
pub(super) struct Errand {
    pub record: bool,
    pub missed_first: bool,
    pub heal: Option<Given>,
}

impl Lookup<'_> {
    pub(super) fn prospect(&self) -> Prospect {
        let state = self.test.state();
        let tally = &state.ledger.tallies[self.turn.key];
        Prospect {
            record: !tally.uncapturable && state.ledger.wants(&self.turn, self.process.recording()),
            heal: self.heal_to_check(&state),
        }
    }

    pub(super) fn found(&self, hit: &Hit, prospect: Prospect) -> Option<Errand> {
        if self.process.cache.knows(self.id()) {
            let recorded = self.turn.stored.as_ref().and_then(|stored| stored.found.as_ref());
            self.process.cache.evict_for_screen(self.id(), recorded.map(|recorded| recorded.screen.as_str()));
        }
        let (ids, needs_screen) = (self.ids_of(hit), prospect.needs_screen());
        let (first, Prospect { record, heal }) = (ids.first().cloned(), prospect);
        let state = &mut *self.test.state();
        self.note_success(state, ids);
        state.unchecked_heal = None;
        let (is_new, missed_first) = (state.ledger.hit(&self.turn, first), state.pending_miss.take().is_some());
        if is_new && needs_screen { Some(Errand { record, missed_first, heal }) } else { None }
    }

    /// Logs that the real locator works, and remembers it as the origin of what it gave.
    pub(super) fn note_success(&self, state: &mut State, ids: Vec<String>) {
        for id in ids {
            state.origins.note(id, self.turn.key);
        }
        if state.ledger.tallies[self.turn.key].note_worked_at(self.site) {
            state.unlogged.push((self.site, self.turn.key));
            if !state.will_end || state.unlogged.len() >= MOST_UNLOGGED {
                self.test.log_successes(self.process, state);
            }
        }
    }

    /// The WebDriver ids of what the lookup found.
    pub(super) fn ids_of(&self, hit: &Hit) -> Vec<String> {
        match hit {
            Hit::One(element) => vec![element.element_id().into()],
            Hit::All(elements) => elements.iter().map(|element| element.element_id().into()).collect(),
            Hit::Form(form) if self.site.method == Method::Form => form_id(form).into_iter().collect(),
            Hit::Form(_) | Hit::Done(()) => Vec::new(),
        }
    }
}
