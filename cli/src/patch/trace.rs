//! Follows a logged lookup back to the literal that gave its locator.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use healing_locator::__tool::{
    config::{Blanker, Config},
    log::Position,
};
use healing_locator_engine::locator::Locator;

use crate::{
    run::{Hit, Miss, Run, TestId},
    source::{NodeId, NodeKind, Origin, Source},
    workspace::Workspace,
};

/// A run laid over today's source.
pub struct Tracer<'a> {
    pub(super) source: &'a Source,
    pub(super) run: &'a Run,
    /// The node of each logged site that can still be told in the source.
    pub(super) nodes: HashMap<Position, NodeId>,
    /// The lookups that ran.
    pub(super) reached: HashSet<NodeId>,
    pub(super) hits: HashMap<&'a Locator, Vec<&'a Hit>>,
    blankers: HashMap<&'a str, Blanker>,
}

/// What can have given a lookup its locator.
#[derive(Default)]
pub(super) struct Suspects {
    pub literals: BTreeSet<NodeId>,
    /// Text that is built, or that we cannot follow.
    pub others: Vec<NodeId>,
}

impl<'a> Tracer<'a> {
    pub fn new(workspace: &'a Workspace, source: &'a Source, run: &'a Run) -> Self {
        let nodes = locate(source, run);
        let sites = run.hits.iter().map(|hit| &hit.site).chain(run.misses.iter().map(|m| &m.attempt.site.position));
        let reached = sites.filter_map(|site| nodes.get(site).copied()).collect();
        let mut hits: HashMap<_, Vec<_>> = HashMap::new();
        run.hits.iter().for_each(|hit| hits.entry(&hit.lookup.locator).or_default().push(hit));
        let blankers = workspace
            .healing_packages()
            .into_iter()
            .filter_map(|package| Some((package.name.as_str(), Config::load(&package.dir).ok()?.blanker)));
        Self { source, run, nodes, reached, hits, blankers: blankers.collect() }
    }

    /// Where a logged site stands today.
    pub fn position_now(&self, logged: &Position) -> Option<Position> {
        self.nodes.get(logged).map(|&node| self.source.position(&self.source.graph.node(node).place))
    }

    /// The literal behind a miss, before or after its patch.
    pub fn literal_behind(&self, miss: &Miss) -> Option<NodeId> {
        let site = *self.nodes.get(&miss.attempt.site.position)?;
        let spellings = std::iter::once(&miss.attempt.lookup.locator).chain(miss.new_locator());
        let mut literals = spellings.map(|locator| self.suspects(site, locator, &miss.test).literals);
        literals.find(|found| !found.is_empty()).filter(|found| found.len() == 1)?.pop_first()
    }

    /// Where that literal stands, and its length in bytes.
    pub fn literal_position(&self, miss: &Miss) -> Option<(Position, usize)> {
        let place = &self.source.graph.node(self.literal_behind(miss)?).place;
        Some((self.source.position(place), place.bytes.len()))
    }

    pub(super) fn suspects(&self, site: NodeId, locator: &Locator, test: &TestId) -> Suspects {
        let graph = &self.source.graph;
        let plain = Blanker::default();
        let blanker = self.blankers.get(test.package.as_str()).unwrap_or(&plain);
        let mut suspects = Suspects::default();
        for Origin { start, variant } in graph.origins(site, |node| self.source.is_open_to(node, &test.name)) {
            let kind = variant.and_then(|variant| graph.variant_kind(variant));
            if kind.is_some_and(|kind| kind != locator.kind) {
                continue;
            }
            match &graph.node(start).kind {
                NodeKind::Literal(value) => {
                    if kind.is_some_and(|kind| blanker.locator(&Locator::new(kind, value)) == *locator) {
                        suspects.literals.insert(start);
                    }
                }
                NodeKind::Built(Some(template)) if !could_yield(template, &locator.value) => {}
                _ => suspects.others.push(start),
            }
        }
        suspects
    }
}

/// Pairs logged sites with the source's lookups, a function at a time: by position where the
/// function has not moved since the run, else by order where it has as many lookups as then.
fn locate(source: &Source, run: &Run) -> HashMap<Position, NodeId> {
    let mut at = HashMap::new();
    let mut in_function: HashMap<_, BTreeMap<_, _>> = HashMap::new();
    for (node, lookup) in source.graph.lookups() {
        let position = source.position(&source.graph.node(node).place);
        for function in &lookup.functions {
            in_function.entry((position.file.clone(), function)).or_default().insert(position.clone(), node);
        }
        at.insert(position, node);
    }
    let mut logged: HashMap<_, Vec<_>> = HashMap::new();
    for site in run.sites.values() {
        logged.entry((site.position.file.clone(), &site.function)).or_default().push(site);
    }
    let mut nodes = HashMap::new();
    for (function, sites) in logged {
        let now = in_function.remove(&function).unwrap_or_default();
        let unmoved: Option<Vec<_>> = sites.iter().map(|site| at.get(&site.position).copied()).collect();
        let is_ours = |node: &NodeId| now.is_empty() || now.values().any(|own| own == node);
        let unmoved = unmoved.filter(|nodes| nodes.iter().all(is_ours));
        let paired = unmoved.or_else(|| (now.len() == sites.len()).then(|| now.values().copied().collect()));
        for (site, node) in sites.into_iter().zip(paired.unwrap_or_default()) {
            if source.graph.lookup(node).is_some_and(|lookup| lookup.method == site.method) {
                nodes.insert(site.position.clone(), node);
            }
        }
    }
    nodes
}

/// Whether a `format!` template can give a value, as far as its two ends show.
fn could_yield(template: &str, value: &str) -> bool {
    let head = template.split(['{', '}']).next().unwrap_or_default();
    let tail = template.rsplit(['{', '}']).next().unwrap_or_default();
    value.contains(super::plan::BLANK) || (value.starts_with(head) && value.ends_with(tail))
}
