//! An element as messages, reports and prompts show it.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::screen::{Flags, NodeId, Rect, Screen};

const TEXT_LIMIT: usize = 120;
const NEIGHBOURS: usize = 3;

/// One element and its surroundings, without the rest of its screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Portrait {
    /// Its tag or native class.
    pub tag: String,
    /// Its role.
    pub role: String,
    /// Its accessible name, or failing that its text.
    pub name: String,
    /// Its attributes.
    pub attrs: BTreeMap<String, String>,
    /// Its box, from the document's top left corner.
    pub rect: Rect,
    /// Whether it is not rendered.
    pub hidden: bool,
    /// The dialog, named group or heading that it is under.
    pub section: String,
    /// The text of its table row or list item.
    pub row: String,
    /// The texts just before it, in document order.
    pub before: Vec<String>,
    /// The texts just after it.
    pub after: Vec<String>,
}

impl Portrait {
    /// The portrait of a node.
    pub fn of(screen: &Screen, id: NodeId) -> Self {
        let node = screen.node(id);
        let mut before = texts(screen, (0..id).rev());
        before.reverse();
        let row = screen.ancestors(id).find(|&a| matches!(screen.node(a).role.as_str(), "row" | "listitem"));
        Self {
            tag: node.tag.clone(),
            role: node.role.clone(),
            name: label(screen, id),
            attrs: node.attrs.iter().cloned().collect(),
            rect: node.rect,
            hidden: !node.is_shown(),
            section: section(screen, id),
            row: row.map(|row| screen.text_within(row, TEXT_LIMIT)).unwrap_or_default(),
            before,
            after: texts(screen, screen.subtree(id).end..screen.nodes().len()),
        }
    }
}

/// Such as `button#pay "Pay now"`. Page text is escaped, so it is safe on a terminal.
impl fmt::Display for Portrait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.tag.escape_debug())?;
        if let Some(id) = self.attrs.get("id").or(self.attrs.get("resource-id")) {
            write!(f, "#{}", id.escape_debug())?;
        }
        if !self.name.is_empty() {
            write!(f, " {:?}", self.name)?;
        }
        Ok(())
    }
}

fn label(screen: &Screen, id: NodeId) -> String {
    let node = screen.node(id);
    [node.name.clone(), screen.text_within(id, TEXT_LIMIT), node.text.clone()]
        .into_iter()
        .find(|text| !text.is_empty())
        .unwrap_or_default()
}

fn texts(screen: &Screen, ids: impl Iterator<Item = NodeId>) -> Vec<String> {
    let shown = ids.map(|id| screen.node(id)).filter(|node| node.is_shown() && !node.text.is_empty());
    shown.take(NEIGHBOURS).map(|node| node.text.clone()).collect()
}

fn section(screen: &Screen, id: NodeId) -> String {
    let group = screen.ancestors(id).find(|&ancestor| {
        let node = screen.node(ancestor);
        let groups = matches!(node.role.as_str(), "group" | "region" | "form" | "navigation" | "tabpanel");
        !node.name.is_empty() && (groups || node.flags.has(Flags::LAYER))
    });
    let heading = (0..id).rev().find(|&other| screen.node(other).role == "heading" && screen.node(other).is_shown());
    group.or(heading).map(|id| label(screen, id)).unwrap_or_default()
}
