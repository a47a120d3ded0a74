//! The part of a screen that a lookup searches.

use super::{Flags, NodeId, Screen};

/// The part of a screen that a lookup searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// The whole document, without its shadow trees.
    #[default]
    Document,
    /// The descendants of this element, without their shadow trees.
    Element(NodeId),
    /// The shadow tree of this host, without the shadow trees inside it.
    Shadow(NodeId),
}

impl Scope {
    /// The element or shadow host that is searched.
    pub fn root(self) -> Option<NodeId> {
        match self {
            Self::Document => None,
            Self::Element(root) | Self::Shadow(root) => Some(root),
        }
    }

    /// The same kind of search in another node.
    #[must_use]
    pub fn at(self, root: NodeId) -> Self {
        if matches!(self, Self::Shadow(_)) { Self::Shadow(root) } else { Self::Element(root) }
    }

    /// Whether a lookup in this scope can find the node.
    pub(crate) fn holds(self, screen: &Screen, id: NodeId) -> bool {
        let shadow =
            std::iter::once(id).chain(screen.ancestors(id)).find(|&n| screen.node(n).flags.has(Flags::SHADOW_CHILD));
        match self {
            Self::Document => shadow.is_none(),
            Self::Shadow(host) => shadow.is_some_and(|top| screen.parent(top) == Some(host)),
            Self::Element(root) => {
                id != root && screen.subtree(root).contains(&id) && shadow.is_none_or(|top| top <= root)
            }
        }
    }
}
