//! Moves about the tree that a lookup searches, which ends where a shadow tree begins.

use std::cell::Cell;

use super::syntax::Axis;
use crate::screen::{Flags, NodeId, Scope, Screen};

/// The document, or the shadow root that is searched. No screen has a node for it.
pub(super) const ROOT: NodeId = NodeId::MAX;
/// How many nodes one locator may look at, besides a few passes over the screen.
const MOST_VISITS: usize = 500_000;
const PASSES: usize = 20;

pub(super) struct Tree<'a> {
    pub screen: &'a Screen,
    pub scope: Scope,
    visits_left: Cell<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(screen: &'a Screen, scope: Scope) -> Self {
        Self { screen, scope, visits_left: Cell::new(MOST_VISITS + PASSES * screen.nodes().len()) }
    }

    /// Where a relative path starts.
    pub fn start(&self) -> NodeId {
        if let Scope::Element(root) = self.scope { root } else { ROOT }
    }

    /// Whether it has given up, so that every axis is empty.
    pub fn is_spent(&self) -> bool {
        self.visits_left.get() == 0
    }

    /// Whether the axis reaches from `earlier` all that it reaches from `later`.
    pub fn covers(&self, axis: &Axis, earlier: NodeId, later: NodeId) -> bool {
        match axis {
            _ if later == ROOT => false,
            Axis::Descendant | Axis::DescendantOrSelf => {
                earlier == ROOT || self.screen.subtree(earlier).contains(&later)
            }
            Axis::FollowingSibling => self.parent(earlier) == self.parent(later),
            Axis::Following => earlier != ROOT && self.screen.subtree(earlier).end <= later,
            _ => false,
        }
    }

    /// The nodes on an axis, in the order in which XPath counts them.
    pub fn along(&self, axis: &Axis, from: NodeId) -> Vec<NodeId> {
        if self.is_spent() {
            return Vec::new();
        }
        let ancestors = || std::iter::successors(self.parent(from), |&id| self.parent(id));
        let siblings = || self.parent(from).map(|parent| self.children(parent)).unwrap_or_default().into_iter();
        let position = |id: NodeId| self.screen.node(id).position;
        let nodes: Vec<NodeId> = match axis {
            // The finder runs a group's paths.
            Axis::Group(_) => Vec::new(),
            Axis::Root => vec![ROOT],
            Axis::Itself => vec![from],
            Axis::Child => self.children(from),
            Axis::Descendant => self.descendants(from),
            Axis::DescendantOrSelf => [vec![from], self.descendants(from)].concat(),
            Axis::Parent => ancestors().take(1).collect(),
            Axis::Ancestor => ancestors().filter(|&id| id != ROOT).collect(),
            Axis::AncestorOrSelf => std::iter::once(from).chain(ancestors()).filter(|&id| id != ROOT).collect(),
            _ if from == ROOT => Vec::new(),
            Axis::Next => {
                let next = self.screen.subtree(from).end;
                let adjacent = next < self.screen.nodes().len() && self.parent(next) == self.parent(from);
                (adjacent && position(next).checked_sub(1) == Some(position(from)))
                    .then_some(next)
                    .into_iter()
                    .collect()
            }
            Axis::Previous => siblings().filter(|&id| position(from).checked_sub(1) == Some(position(id))).collect(),
            Axis::FollowingSibling => siblings().filter(|&id| id > from).collect(),
            Axis::PrecedingSibling => siblings().rev().filter(|&id| id < from).collect(),
            Axis::Following => {
                self.descendants(ROOT).into_iter().filter(|&id| id >= self.screen.subtree(from).end).collect()
            }
            Axis::Preceding => {
                self.descendants(ROOT).into_iter().rev().filter(|&id| self.screen.subtree(id).end <= from).collect()
            }
        };
        self.spend(1);
        nodes
    }

    pub fn spend(&self, visits: usize) {
        self.visits_left.set(self.visits_left.get().saturating_sub(visits));
    }

    fn is_top(&self, id: NodeId) -> bool {
        id == 0 || self.screen.node(id).flags.has(Flags::SHADOW_CHILD)
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        match id {
            ROOT => None,
            _ if self.is_top(id) => Some(ROOT),
            _ => self.screen.parent(id),
        }
    }

    fn children(&self, id: NodeId) -> Vec<NodeId> {
        let host = || match self.scope {
            Scope::Document => None,
            Scope::Shadow(host) => Some(host),
            Scope::Element(root) => self
                .screen
                .lineage(root)
                .into_iter()
                .rfind(|&id| self.is_top(id))
                .and_then(|top| self.screen.parent(top)),
        };
        let children: Vec<_> = match if id == ROOT { host() } else { Some(id) } {
            Some(parent) => self.screen.children(parent).filter(|&child| self.is_top(child) == (id == ROOT)).collect(),
            None => vec![0],
        };
        self.spend(children.len());
        children
    }

    fn descendants(&self, id: NodeId) -> Vec<NodeId> {
        let mut found = Vec::new();
        for top in self.children(id) {
            found.push(top);
            let (mut at, end) = (top + 1, self.screen.subtree(top).end);
            while at < end {
                if self.is_top(at) {
                    at = self.screen.subtree(at).end;
                } else {
                    found.push(at);
                    at += 1;
                }
            }
        }
        self.spend(found.len());
        found
    }
}

/// The nodes that a lookup in `scope` can find, in document order.
pub(crate) fn nodes_in(screen: &Screen, scope: Scope) -> Vec<NodeId> {
    let tree = Tree::new(screen, scope);
    tree.descendants(tree.start())
}
