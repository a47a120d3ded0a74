//! How text flows through the source: from literals, over variables, constants, parameters and
//! fields, to lookups and other uses. Where names alone leave a doubt, it has every possible edge.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
    rc::Rc,
};

use healing_locator_engine::locator::Kind;

pub type NodeId = usize;

/// A token in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// An index into `Source::files`.
    pub file: usize,
    pub bytes: Range<usize>,
    pub line: u32,
    pub column: u32,
}

pub struct Node {
    pub kind: NodeKind,
    pub place: Place,
    /// The test function in which it stands.
    pub test: Option<Rc<str>>,
    sources: Vec<NodeId>,
    targets: Vec<NodeId>,
}

pub enum NodeKind {
    /// A string literal, with its value.
    Literal(String),
    /// A call of a `Locator` variant. Its place is the variant's name.
    Variant {
        kind: Kind,
        /// What must precede the name of another variant there. `None` if the name serves other locators too.
        prefix: Option<&'static str>,
    },
    /// Hands on what flows into it.
    Carrier,
    /// A `const` or `static`, with its name.
    Constant(String),
    /// Text made at run time, with its `format!` template if it has one.
    Built(Option<String>),
    /// A value that we cannot follow.
    Unknown,
    /// Its place is the method's name.
    Lookup(Lookup),
    /// A use that is no lookup, and that a changed value could break.
    OtherUse,
}

/// A call that looks like one of fantoccini's lookups.
pub struct Lookup {
    pub package: String,
    /// As in `SiteInfo::function`, once for each crate that includes the file.
    pub functions: Vec<String>,
    pub method: String,
    /// Whether it is under our attribute, and has not opted out.
    pub annotated: bool,
    /// Whether its result is only asked whether it is an error.
    pub checks_absence: bool,
}

/// Where a value starts, and the `Locator` variant that wraps it on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub start: NodeId,
    pub variant: Option<NodeId>,
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    /// A file that several crates include is read once for each, but has each of these once.
    tokens: HashMap<Place, NodeId>,
    lookups: Vec<NodeId>,
}

impl Graph {
    pub(super) fn add(&mut self, kind: NodeKind, place: Place, test: Option<Rc<str>>) -> NodeId {
        let id = self.nodes.len();
        if matches!(kind, NodeKind::Literal(_) | NodeKind::Variant { prefix: Some(_), .. } | NodeKind::Lookup(_)) {
            let first = *self.tokens.entry(place.clone()).or_insert(id);
            if first != id {
                if let (NodeKind::Lookup(known), NodeKind::Lookup(again)) = (&mut self.nodes[first].kind, kind) {
                    known.functions.extend(again.functions);
                }
                return first;
            }
        }
        if matches!(kind, NodeKind::Lookup(_)) {
            self.lookups.push(id);
        }
        self.nodes.push(Node { kind, place, test, sources: Vec::new(), targets: Vec::new() });
        id
    }

    /// Adds a node at the place of another.
    pub(super) fn add_beside(&mut self, kind: NodeKind, other: NodeId) -> NodeId {
        self.add(kind, self.nodes[other].place.clone(), self.nodes[other].test.clone())
    }

    pub(super) fn connect(&mut self, from: NodeId, to: NodeId) {
        self.nodes[from].targets.push(to);
        self.nodes[to].sources.push(from);
    }

    pub(super) fn kind_mut(&mut self, id: NodeId) -> &mut NodeKind {
        &mut self.nodes[id].kind
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }

    pub fn lookups(&self) -> impl Iterator<Item = (NodeId, &Lookup)> {
        self.lookups.iter().filter_map(|&id| Some((id, self.lookup(id)?)))
    }

    pub fn lookup(&self, id: NodeId) -> Option<&Lookup> {
        match &self.nodes[id].kind {
            NodeKind::Lookup(lookup) => Some(lookup),
            _ => None,
        }
    }

    /// The kind of a variant's node.
    pub fn variant_kind(&self, id: NodeId) -> Option<Kind> {
        match self.nodes[id].kind {
            NodeKind::Variant { kind, .. } => Some(kind),
            _ => None,
        }
    }

    /// The one node that flows straight into this one.
    pub(super) fn only_source(&self, id: NodeId) -> Option<NodeId> {
        let (first, others) = self.nodes[id].sources.split_first()?;
        others.iter().all(|other| other == first).then_some(*first)
    }

    /// Everything that can arrive at a node, by way of nodes that are `open`.
    pub fn origins(&self, end: NodeId, open: impl Fn(NodeId) -> bool) -> BTreeSet<Origin> {
        let mut origins = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut pending = vec![Origin { start: end, variant: None }];
        while let Some(step) = pending.pop() {
            if !open(step.start) || !seen.insert(step) {
                continue;
            }
            let node = &self.nodes[step.start];
            let variant = match node.kind {
                NodeKind::Literal(_) | NodeKind::Built(_) | NodeKind::Unknown => {
                    origins.insert(step);
                    continue;
                }
                NodeKind::Variant { .. } => Some(step.start),
                _ => step.variant,
            };
            pending.extend(node.sources.iter().map(|&start| Origin { start, variant }));
        }
        origins
    }

    /// Every node that a value passes or ends at.
    pub fn downstream(&self, start: NodeId) -> BTreeSet<NodeId> {
        let mut seen = BTreeSet::new();
        let mut pending = vec![start];
        while let Some(id) = pending.pop() {
            pending.extend(self.nodes[id].targets.iter().filter(|&&target| seen.insert(target)));
        }
        seen
    }
}
