//! What is worked out once for a screen: its units, what each says, and the rows and settings that they stand in.
//!
//! It never sees the other screen.

mod column;
mod directory;
mod facts;
mod headings;
mod kind;
mod labels;
mod memo;
mod row;
mod setting;
mod survey;
mod tree;
mod twins;
mod wrapper;

use std::cell::OnceCell;

pub use directory::{By, Directory};
pub use facts::Facts;
pub use headings::{is_in_site_frame, main_heading, naming_headings, screen_heading};
pub use kind::Kind;
pub use labels::{Labels, MOST_PARTS};
use memo::Memo;
pub use row::{LARGEST_ROW, Row, is_repeated, precedes_text, surroundings};
pub use setting::{Name, NameKind, setting};
pub use survey::{NONE, NodeInfo};
pub use tree::Tree;
pub use wrapper::{are_one, fills};

use crate::{
    portrait::Portrait,
    screen::{NodeId, Screen},
    words::{Phrase, TextKind, Vocabulary},
};

/// How many units away a peer may be.
const NEAR: usize = 6;
/// The most bytes of a text that labels a value.
const LONGEST_LABEL: usize = 40;

/// One screen. Most of what it can tell about a node is worked out when that is first asked.
pub struct Index<'a> {
    pub tree: Tree<'a>,
    pub vocabulary: &'a Vocabulary,
    facts: Memo<Box<Facts>>,
    rows: Memo<Option<Box<Row>>>,
    page_heading: OnceCell<Option<NodeId>>,
}

impl<'a> Index<'a> {
    pub fn new(screen: &'a Screen, vocabulary: &'a Vocabulary) -> Self {
        let tree = Tree::new(screen);
        let (facts, rows) = (Memo::new(tree.nodes.len()), Memo::new(tree.nodes.len()));
        Self { tree, vocabulary, facts, rows, page_heading: OnceCell::new() }
    }

    pub fn facts(&self, id: NodeId) -> &Facts {
        self.facts.get(id, || Box::new(Facts::of(&self.tree, id, self.vocabulary)))
    }

    pub fn row(&self, id: NodeId) -> Option<&Row> {
        self.rows.get(id, || Row::of(self, id).map(Box::new)).as_deref()
    }

    /// The units nearest to one that have its tag path, and its nearest twins.
    pub fn peers(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let (tree, info) = (&self.tree, &self.tree.infos[id]);
        let near = &tree.units[info.rank().saturating_sub(NEAR)..(info.rank() + 1 + NEAR).min(tree.units.len())];
        let all = near.iter().copied().chain(<[NodeId; 2]>::from(tree.twins(id)));
        all.filter(move |&other| other != NONE && other != id && tree.infos[other].path == info.path)
    }

    /// The short text that stands with a value, just before it.
    pub fn label_before(&self, id: NodeId) -> Option<NodeId> {
        let tree = &self.tree;
        let text = tree.units[tree.infos[id].rank().checked_sub(1)?];
        let is_label =
            matches!(tree.infos[text].kind, Kind::Text | Kind::Heading) && tree.label(text).len() <= LONGEST_LABEL;
        let shared = tree.common_ancestor(id, text);
        let is_close = tree.ranks(shared).len() <= 2 && shared != 0 && tree.nodes[shared].tag != "body";
        (is_label
            && (is_close
                || tree.label(text).ends_with(':')
                || tree.nodes[text].role == "term"
                || tree.nodes[text].tag == "dt"))
            .then_some(text)
    }

    /// What a unit is called, or else says.
    pub fn words_of(&self, unit: Option<NodeId>) -> Phrase {
        unit.map(|unit| self.vocabulary.phrase(&self.tree.label(unit), TextKind::Label)).unwrap_or_default()
    }

    /// Whether a unit shows a time or date, which may differ on every run.
    pub fn is_moment(&self, unit: NodeId) -> bool {
        let label = self.facts(unit).labels.first();
        label.is_some_and(|label| self.vocabulary.is_moment(&self.tree.label(unit), label))
    }

    pub fn portrait(&self, id: NodeId) -> Portrait {
        Portrait::of(self.tree.screen, id)
    }
}
