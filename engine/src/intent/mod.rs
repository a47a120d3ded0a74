//! What a test wants with an element.

mod parts;
mod rank;
mod sought;
mod surroundings;

pub use rank::rank;
use serde::{Deserialize, Serialize};
pub use sought::ElementKind;

/// How the test uses the element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It is read, or its use cannot be seen.
    #[default]
    Read,
    /// It is clicked.
    Click,
    /// It is typed into, cleared or given a value.
    Type,
    /// It is a list that an option is chosen from.
    Select,
}

/// What the source says about a lookup.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Intent {
    /// How the element is used.
    pub action: Action,
    /// The names of the variable and the constant, where there are such, and last the function's.
    pub names: Vec<String>,
    /// The attribute's `context`: words that the screen or the candidate's section must bear out.
    pub context: Option<String>,
    /// The attribute's `intent`: what the lookup is for, in words.
    pub purpose: Option<String>,
}
