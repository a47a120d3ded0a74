//! Runs selectors on a screen, as a browser would on the page.

use std::{cell::RefCell, rc::Rc};

use super::{
    nodes_in,
    selector::{Step, Test},
};
use crate::{
    decision::Scope,
    order::Order,
    screen::{NodeId, Screen},
};

/// One scope of a screen. Hidden nodes are found too, as they are on the page.
pub(super) struct Search<'a> {
    screen: &'a Screen,
    pool: Rc<[NodeId]>,
    /// The scope's element and its ancestors. CSS lets these match the first part of a selector.
    above: Vec<NodeId>,
    /// For each node, the first from there on that has text.
    next_worded: Vec<NodeId>,
    known: RefCell<Vec<(Step<'a>, Rc<[NodeId]>)>>,
}

impl<'a> Search<'a> {
    pub fn new(screen: &'a Screen, scope: Scope) -> Self {
        let nodes = screen.nodes();
        let mut next_worded = vec![nodes.len(); nodes.len() + 1];
        for id in (0..nodes.len()).rev() {
            next_worded[id] = if nodes[id].text.is_empty() { next_worded[id + 1] } else { id };
        }
        let above = if let Scope::Element(root) = scope { screen.lineage(root) } else { Vec::new() };
        Self { screen, pool: nodes_in(screen, scope).into(), above, next_worded, known: RefCell::default() }
    }

    pub fn covers(&self, id: NodeId) -> bool {
        self.pool.binary_search(&id).is_ok()
    }

    /// What a step finds. It narrows what the step without its last condition found.
    pub fn find(&self, step: &Step<'a>) -> Rc<[NodeId]> {
        if let Some((_, found)) = self.known.borrow().iter().find(|(known, _)| known == step) {
            return found.clone();
        }
        let found: Rc<[NodeId]> = match (step.tests.split_last(), step.tag) {
            (Some((test, rest)), tag) => self.narrow(&self.find(&Step { tag, tests: rest.to_vec() }), test).into(),
            (None, Some(tag)) => self.pool.iter().copied().filter(|&id| self.screen.node(id).tag == tag.name).collect(),
            (None, None) => self.pool.clone(),
        };
        self.known.borrow_mut().push((step.clone(), found.clone()));
        found
    }

    /// Whether `step` inside `anchor` finds exactly the wanted nodes.
    pub fn finds_inside(&self, anchor: &Step<'a>, step: &Step<'a>, wanted: &[NodeId]) -> bool {
        if self.matches_above(anchor) {
            return false;
        }
        let (inner, mut rest, mut end) = (self.find(step), wanted, 0);
        for &outer in self.find(anchor).iter() {
            if outer < end {
                continue;
            }
            end = self.screen.subtree(outer).end;
            let within = &inner[inner.partition_point(|&id| id <= outer)..inner.partition_point(|&id| id < end)];
            match rest.strip_prefix(within) {
                Some(after) => rest = after,
                None => return false,
            }
        }
        rest.is_empty()
    }

    /// Whether a step can start a selector that must pass through this node alone.
    pub fn singles_out(&self, step: &Step<'a>, id: NodeId) -> bool {
        *self.find(step) == [id] && !self.matches_above(step)
    }

    fn matches_above(&self, step: &Step<'a>) -> bool {
        let tagged = |id: &NodeId| step.tag.is_none_or(|tag| self.screen.node(*id).tag == tag.name);
        let above: Vec<_> = self.above.iter().copied().filter(tagged).collect();
        !above.is_empty() && !step.tests.iter().fold(above, |left, test| self.narrow(&left, test)).is_empty()
    }

    fn narrow(&self, ids: &[NodeId], test: &Test<'a>) -> Vec<NodeId> {
        let nodes = self.screen.nodes();
        let keep = |passes: &dyn Fn(NodeId) -> bool| ids.iter().copied().filter(|&id| passes(id)).collect();
        match test {
            Test::Attr(key, value) | Test::CollapsedAttr(key, value) => keep(&|id| nodes[id].attr(key) == Some(value)),
            Test::AttrEnd(key, end) => keep(&|id| nodes[id].attr(key).is_some_and(|value| value.contains(end))),
            Test::Class(class) => keep(&|id| {
                let all = nodes[id].attr("class");
                all.is_some_and(|all| all.len() >= class.len() && all.split(' ').any(|one| one == *class))
            }),
            Test::Role(role) => keep(&|id| nodes[id].role == *role),
            Test::Text(text) => keep(&|id| self.reads(id, text)),
            Test::OwnText(text) => keep(&|id| nodes[id].text == *text),
            Test::LabelledBy(label) => {
                let mut named: Vec<_> = self.find(label).iter().filter_map(|&id| nodes[id].attr("for")).collect();
                named.order_by(Ord::cmp);
                keep(&|id| nodes[id].attr("id").is_some_and(|own| named.binary_search(&own).is_ok()))
            }
            Test::Holds(step, None) => {
                let inner = self.find(step);
                let first_after = |id: NodeId| inner.get(inner.partition_point(|&other| other <= id));
                keep(&|id| first_after(id).is_some_and(|next| self.screen.subtree(id).contains(next)))
            }
            Test::Holds(step, Some(levels)) => {
                let holder = |&id: &NodeId| self.screen.ancestors(id).nth(levels.saturating_sub(1));
                let mut holders: Vec<_> = self.find(step).iter().filter_map(holder).collect();
                holders.sort_unstable();
                keep(&|id| holders.binary_search(&id).is_ok())
            }
        }
    }

    /// Whether all the text in a subtree may read as `text`. A screen does not say how an element's
    /// own text and its children's interleave, so any order counts.
    fn reads(&self, id: NodeId, text: &str) -> bool {
        let end = self.screen.subtree(id).end;
        let (mut at, mut length, mut pieces) = (self.next_worded[id], 0, 0);
        while at < end {
            let piece = self.screen.node(at).text.as_str();
            length += piece.len();
            pieces += 1;
            if length > text.len() || !text.contains(piece) {
                return false;
            }
            at = self.next_worded[at + 1];
        }
        length + pieces > text.len()
    }
}
