//! What an earlier release's capture would have seen of a screen.
//!
//! A fact that an older baseline did not record is unknown, not changed.

use std::borrow::Cow;

use super::{Platform, Screen, native_title};

/// The attributes that a web screen holds from the second generation on, wherever the element has them.
pub(crate) const STATE_ATTRS: [&str; 10] = [
    "role",
    "aria-checked",
    "aria-selected",
    "aria-expanded",
    "aria-current",
    "aria-pressed",
    "aria-invalid",
    "aria-sort",
    "colspan",
    "rowspan",
];
/// What else the first generation did not keep of a web page.
const OTHER_NEW_ATTRS: [&str; 8] =
    ["aria-valuenow", "aria-valuetext", "~checked", "~selected", "~scrolls", "~shapes", "~before", "~after"];

/// Which facts a capture knew of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    /// No states, values or generated text; plainer names, roles and icons.
    First,
    /// What this release captures.
    #[default]
    Second,
}

impl Screen {
    /// This screen as the capture that made `older` would have seen it. Node ids stay.
    pub fn as_known_to(&self, older: &Screen) -> Cow<'_, Screen> {
        if older.info.generation >= self.info.generation {
            return Cow::Borrowed(self);
        }
        let mut known = self.clone();
        known.info.generation = older.info.generation;
        for (id, node) in std::mem::take(&mut known.former) {
            known.nodes[id] = node;
        }
        match known.info.platform {
            Platform::Web => {
                for node in &mut known.nodes {
                    node.attrs.retain(|(key, _)| !STATE_ATTRS.iter().chain(&OTHER_NEW_ATTRS).any(|new| new == key));
                }
            }
            Platform::Android | Platform::Ios => known.info.title = native_title(&known),
            Platform::Desktop => {}
        }
        Cow::Owned(known)
    }

    /// Drops what only [`as_known_to`](Self::as_known_to) needs. A baseline is always the older screen.
    pub fn forget_former(&mut self) {
        self.former = Vec::new();
    }

    /// Takes note of where `first`, the same tree as the first generation read it, differs.
    pub(crate) fn note_former(&mut self, first: Screen) {
        self.former = first.nodes.into_iter().enumerate().filter(|(id, node)| self.nodes[*id] != *node).collect();
    }
}
