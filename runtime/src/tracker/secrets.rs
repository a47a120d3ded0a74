//! What a test remembers of secrets between its captures.

use std::{collections::HashMap, sync::Arc};

use healing_locator_engine::screen::Screen;

use super::Key;
use crate::config::Known;

/// Past this many, a test that types in a loop is noted no further until its next capture.
const MOST_TYPED: usize = 1000;

#[derive(Default)]
pub(crate) struct Secrets {
    pub known: Known,
    /// What it typed since its last capture, and the lookup that gave the field. Whether that is secret is
    /// worked out only for a capture, so that a passing test reads no baseline.
    pub typed: Vec<(Key, String)>,
    /// Whether `known` has the password fields of the test's baselines.
    pub has_read_baselines: bool,
    /// The stored screens that its captures were compared with, by id.
    pub screens: HashMap<String, Option<Arc<Screen>>>,
}

impl Secrets {
    pub fn note_typed(&mut self, field: Key, keys: &str) {
        if !keys.is_empty() && self.typed.len() < MOST_TYPED {
            self.typed.push((field, keys.into()));
        }
    }
}
