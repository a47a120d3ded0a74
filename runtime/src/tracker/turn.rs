//! One lookup at its place in a test.

use std::sync::Arc;

use healing_locator_engine::digest;

use super::Key;
use crate::{
    site::Site,
    store::{LookupId, Occurrence},
};

/// Every lookup makes one, so it only shares what the ledger holds. Digests are worked out on demand.
#[derive(Clone)]
pub(crate) struct Turn {
    pub key: Key,
    pub site: &'static Site,
    pub id: Arc<LookupId>,
    pub nth: u32,
    pub browser: Arc<str>,
    /// The lookup that last succeeded before it.
    pub(super) previous: Option<Arc<LookupId>>,
    /// What the store holds for this place, from another browser if none from this one.
    pub stored: Option<Arc<Occurrence>>,
}

impl Turn {
    /// What the store holds for this place in this browser.
    pub fn own(&self) -> Option<&Occurrence> {
        self.stored.as_deref().filter(|stored| *stored.browser == *self.browser)
    }

    /// Whether it found something here when its test was recorded.
    pub fn has_found(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.found.is_some() || stored.uncaptured)
    }

    /// Whether it missed here when its test was recorded, and the test is known to have gone on.
    pub fn checks_absence(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.missed && !stored.unjudged)
    }

    /// Whether it missed here when its test was recorded, and the test ended without a verdict.
    pub fn may_check_absence(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.unjudged)
    }

    /// See [`Occurrence::after`].
    pub fn after(&self) -> Option<String> {
        self.previous.as_deref().map(LookupId::mark)
    }

    /// Its identity and place, with nothing found yet.
    pub fn blank(&self) -> Occurrence {
        Occurrence {
            lookup: (*self.id).clone(),
            nth: self.nth,
            browser: (*self.browser).into(),
            after: self.after(),
            family: self.family(),
            missed: false,
            unjudged: false,
            uncaptured: false,
            found: None,
            absent: Vec::new(),
        }
    }

    /// What the values of a built or passed-in locator have in common, and `None` for a fixed one.
    pub fn family(&self) -> Option<String> {
        let varies = |word: &str| {
            word.bytes().any(|byte| byte.is_ascii_digit())
                || (word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_hexdigit()))
        };
        let masked = |value: &str| {
            value.split(|c: char| !c.is_alphanumeric()).filter(|word| !varies(word)).collect::<Vec<_>>().join(" ")
        };
        let within = self.id.within.as_ref().map_or("", |within| &within.value);
        if self.site.literal.is_some() && !within.split(|c: char| !c.is_alphanumeric()).any(varies) {
            return None;
        }
        let own = self.site.template.map_or_else(|| masked(&self.id.locator.value), Into::into);
        Some(digest(&format!("{own}\n{}", masked(within)))[..6].to_owned())
    }
}
