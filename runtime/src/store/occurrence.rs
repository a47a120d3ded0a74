//! What a test's file holds: one line for each occurrence of a lookup.

use healing_locator_engine::{
    digest,
    screen::{NodeId, Screen},
};
use serde::{Deserialize, Serialize};

use super::LookupId;

/// A test, by its binary's crate name and the name that the runner prints.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TestId {
    pub binary: String,
    pub name: String,
}

/// The occurrences of one test, in a stable order.
#[derive(Clone, Debug, PartialEq)]
pub struct TestBaselines {
    pub test: TestId,
    pub occurrences: Vec<Occurrence>,
}

/// A lookup, in a test, for the nth time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occurrence {
    #[serde(flatten)]
    pub lookup: LookupId,
    /// From 1. A miss does not count, nor does finding the same element twice in a row.
    pub nth: u32,
    pub browser: String,
    /// A digest of the locator that the test looked up before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// For a built locator, a digest of what its values have in common.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    /// It missed when it was recorded and the test went on, so a miss here never heals.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missed: bool,
    /// That miss was the test's last lookup, and nothing showed whether the test passed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unjudged: bool,
    /// It found what screens leave out, such as a hidden input, or the page passed a limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncaptured: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found: Option<Recorded>,
}

impl Occurrence {
    /// What tells it from the test's other occurrences, and orders them.
    pub(crate) fn key(&self) -> (&LookupId, u32, &str) {
        (&self.lookup, self.nth, &self.browser)
    }
}

/// Nodes of a stored screen, and how the test's own screen differed from that one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    /// The screen's id in the store.
    pub screen: String,
    /// The element, or the members of a list.
    pub nodes: Vec<NodeId>,
    /// The element or shadow host that was searched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scope: Option<NodeId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub data: Vec<Datum>,
}

/// A node's own name, text and, where they differ too, attributes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Datum(
    pub NodeId,
    pub String,
    pub String,
    #[serde(default, skip_serializing_if = "Option::is_none")] pub Option<Vec<(String, String)>>,
);

impl Recorded {
    /// Equal for occurrences with the same baseline.
    pub(crate) fn digest(&self) -> String {
        digest(&serde_json::to_string(self).unwrap_or_default())
    }

    /// Lays the test's own data over the stored screen. `None` if a node is not on it.
    pub(super) fn restore(&self, mut screen: Screen) -> Option<Baseline> {
        for Datum(id, name, text, attrs) in &self.data {
            let node = screen.nodes_mut().get_mut(*id)?;
            node.name.clone_from(name);
            node.text.clone_from(text);
            if let Some(attrs) = attrs {
                node.attrs.clone_from(attrs);
            }
        }
        for (own, stored) in [(&self.title, &mut screen.info.title), (&self.route, &mut screen.info.route)] {
            if let Some(own) = own {
                stored.clone_from(own);
            }
        }
        let fits = !self.nodes.is_empty() && self.nodes.iter().chain(&self.scope).all(|&id| id < screen.nodes().len());
        fits.then(|| Baseline { screen, nodes: self.nodes.clone(), scope: self.scope })
    }
}

/// The screen and nodes that a lookup last found.
#[derive(Clone, Debug, PartialEq)]
pub struct Baseline {
    pub screen: Screen,
    /// The element, or the members of a list. Never empty.
    pub nodes: Vec<NodeId>,
    /// The element or shadow host that was searched.
    pub scope: Option<NodeId>,
}
