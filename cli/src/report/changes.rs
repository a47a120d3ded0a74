//! What changed between the old element and its successor.

use std::{collections::BTreeSet, fmt};

use healing_locator_engine::portrait::Portrait;
use serde::Serialize;

/// A move or a change of size below this many pixels is not worth a line.
const NOTICEABLE: u32 = 8;

/// One property. `None` is an attribute that is not there.
#[derive(Debug, PartialEq, Serialize)]
pub struct PropertyChange {
    pub what: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl fmt::Display for PropertyChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => write!(f, "{} {old:?} → {new:?}", self.what),
            (Some(old), None) => write!(f, "{} {old:?} removed", self.what),
            (None, new) => write!(f, "{} {:?} added", self.what, new.as_deref().unwrap_or_default()),
        }
    }
}

pub fn between(old: &Portrait, new: &Portrait) -> Vec<PropertyChange> {
    let mut changes = Vec::new();
    let mut compare = |what: &str, read: &dyn Fn(&Portrait) -> Option<String>| {
        let (old, new) = (read(old), read(new));
        if old != new {
            changes.push(PropertyChange { what: what.into(), old, new });
        }
    };
    let text = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    compare("tag", &|element| text(&element.tag));
    compare("role", &|element| text(&element.role));
    compare("accessible name", &|element| text(&element.name));
    for key in old.attrs.keys().chain(new.attrs.keys()).collect::<BTreeSet<_>>() {
        compare(key.trim_start_matches('~'), &|element| element.attrs.get(key).cloned());
    }
    compare("section", &|element| text(&element.section));
    compare("row", &|element| text(&element.row));
    compare("visibility", &|element| text(if element.hidden { "hidden" } else { "shown" }));
    let (before, after) = (old.rect, new.rect);
    let is_shown = !old.hidden && !new.hidden;
    if is_shown && before.x.abs_diff(after.x).max(before.y.abs_diff(after.y)) >= NOTICEABLE {
        compare("position", &|element| Some(format!("{}, {}", element.rect.x, element.rect.y)));
    }
    if is_shown && before.width.abs_diff(after.width).max(before.height.abs_diff(after.height)) >= NOTICEABLE {
        compare("size", &|element| Some(format!("{}×{}", element.rect.width, element.rect.height)));
    }
    changes
}
