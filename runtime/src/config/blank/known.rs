//! What a test has learnt of secrets that a page no longer shows to be such.

/// It stays in memory. Only its selectors are sent to a page.
#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    pub stand_ins: Vec<StandIn>,
    /// Selectors for the fields that have been password fields.
    pub passwords: Vec<String>,
    /// What the test typed into those, and into fields under `[blank]`.
    pub values: Vec<String>,
}

/// A selector for what one under `[blank]` found before a release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StandIn {
    pub selector: String,
    /// The one under `[blank]`.
    pub stale: String,
    /// Whether it names a class or id, and so serves on other screens too.
    pub is_name: bool,
}
