//! What a test wants with an element.

use serde::{Deserialize, Serialize};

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

/// The kinds of element that a locator or a prompt tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementKind {
    /// A button, tab or menu item.
    Button,
    /// Anything that holds a value which a user gives.
    Field,
    /// A link.
    Link,
    /// Anything that is only read.
    Text,
}

impl ElementKind {
    /// The kind of an element with this role and tag.
    pub fn of(role: &str, tag: &str) -> Self {
        Self::named(role).or_else(|| Self::named(tag)).unwrap_or(Self::Text)
    }

    /// The kind of a role, a tag or a native class.
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name {
            "button" | "submit" | "tab" | "menuitem" | "summary" => Some(Self::Button),
            "link" | "a" => Some(Self::Link),
            "textbox" | "searchbox" | "spinbutton" | "combobox" | "listbox" | "checkbox" | "radio" | "switch"
            | "slider" | "input" | "select" | "textarea" => Some(Self::Field),
            "heading" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "p" | "label" => Some(Self::Text),
            _ if name.ends_with("RadioButton") || name.ends_with("EditText") || name.ends_with("Field") => {
                Some(Self::Field)
            }
            _ => name.ends_with("Button").then_some(Self::Button),
        }
    }
}
