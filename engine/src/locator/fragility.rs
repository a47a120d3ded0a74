//! Spots locators that are likely to break.

use std::fmt;

use super::{Locator, outline::Outline};
use crate::{
    generated::{is_generated, is_generated_class},
    screen::TEST_ID_ATTRS,
};

/// Why a locator is likely to break although its element stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragility {
    /// It counts siblings, or spells out the way from the root.
    Position,
    /// It names an id or class that a tool made.
    Generated,
}

impl fmt::Display for Fragility {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Position => "rests on position",
            Self::Generated => "rests on a generated name",
        })
    }
}

/// What makes a locator fragile, if anything does.
pub fn fragility(locator: &Locator) -> Option<Fragility> {
    let outline = Outline::of(locator);
    let generated = outline.parts.iter().flat_map(|part| &part.attrs).any(|(key, value)| match key.as_str() {
        "class" => value.split_whitespace().any(is_generated_class),
        "id" | "for" | "resource-id" | "aria-controls" | "aria-labelledby" => is_generated(value),
        key => TEST_ID_ATTRS.contains(&key) && is_generated(value),
    });
    if generated { Some(Fragility::Generated) } else { outline.positional.then_some(Fragility::Position) }
}
