//! Runs a parsed locator on a screen, as the driver would on the page.

use std::{cell::RefCell, rc::Rc};

use super::{
    Kind, Locator,
    axes::{ROOT, Tree},
    syntax::{Axis, Comparison, Condition, Nth, Number, Path, Rule, Step, parse},
};
use crate::{
    order::Order,
    screen::{NodeId, Scope, Screen},
};

/// A node that a locator finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    /// The node.
    pub node: NodeId,
    /// False where it also depends on something that the screen does not record.
    pub certain: bool,
}

/// What the locator finds in `scope`, in document order. `None` if it is malformed, or too costly to run.
pub fn find(locator: &Locator, screen: &Screen, scope: Scope) -> Option<Vec<Found>> {
    let finder = Finder::new(screen, scope);
    let mut found = finder.union(&parse(locator)?, finder.tree.start());
    found.retain(|one| match scope {
        _ if one.node == ROOT => false,
        // An XPath may leave its element, and fantoccini sends an id as one that does.
        Scope::Element(root) if !matches!(locator.kind, Kind::XPath | Kind::Id) => {
            one.node != root && screen.subtree(root).contains(&one.node)
        }
        _ => true,
    });
    (!finder.tree.is_spent()).then_some(found)
}

/// A node's place among those that a step reached. `None` where the screen leaves that open.
#[derive(Clone, Copy, Default)]
pub(super) struct Rank {
    position: Option<i64>,
    last: Option<i64>,
}

/// A path, by its address, and what it found.
type Known = (*const Step, Rc<[Found]>);

pub(super) struct Finder<'a> {
    pub tree: Tree<'a>,
    /// Whether to leave every position open, since elements that a screen omits may have shifted them.
    pub ignores_positions: bool,
    /// What the paths from the root inside predicates found.
    absolute: RefCell<Vec<Known>>,
}

impl<'a> Finder<'a> {
    pub fn new(screen: &'a Screen, scope: Scope) -> Self {
        Self { tree: Tree::new(screen, scope), ignores_positions: false, absolute: RefCell::default() }
    }

    pub fn union(&self, paths: &[Path], from: NodeId) -> Vec<Found> {
        in_order(paths.iter().flat_map(|path| self.follow(path, from)).collect())
    }

    pub fn follow(&self, path: &[Step], from: NodeId) -> Vec<Found> {
        path.iter().fold(vec![Found { node: from, certain: true }], |reached, step| self.step(step, &reached))
    }

    pub fn step(&self, step: &Step, starts: &[Found]) -> Vec<Found> {
        let ranked = step.conditions.iter().any(|condition| condition.rule.is_ranked());
        let (axis, spread) = match (&step.axis, step.deep) {
            (Axis::Child, true) if !ranked => (&Axis::Descendant, false),
            (axis, deep) => (axis, deep),
        };
        let anywhere = || Step { deep: false, axis: Axis::DescendantOrSelf, conditions: Vec::new(), ..step.clone() };
        let spread = spread.then(|| self.step(&anywhere(), starts));
        let (mut found, mut covering) = (Vec::new(), None::<Found>);
        for &start in spread.as_deref().unwrap_or(starts) {
            let adds_nothing = |earlier: Found| {
                (earlier.certain || !start.certain) && self.tree.covers(axis, earlier.node, start.node)
            };
            if !ranked && covering.is_some_and(adds_nothing) {
                continue;
            }
            covering = Some(start);
            let reached = self.filter(step, self.along(axis, start.node));
            found.extend(reached.into_iter().map(|one| Found { certain: one.certain && start.certain, ..one }));
        }
        in_order(found)
    }

    fn filter(&self, step: &Step, mut reached: Vec<Found>) -> Vec<Found> {
        for (index, condition) in step.conditions.iter().enumerate() {
            let last = reached.iter().all(|one| one.certain).then_some(reached.len() as i64);
            let mut count = Some(0);
            reached.retain_mut(|one| {
                count = count.map(|count| count + 1);
                // `*[3]` counts the children that the screen omits too.
                let among_all = index == 0 && step.axis == Axis::Child;
                let position = if among_all { Some(self.tree.screen.node(one.node).position.into()) } else { count };
                count = count.filter(|_| one.certain);
                let holds = self.holds(condition, one.node, Rank { position, last });
                one.certain &= holds.is_some();
                holds != Some(false)
            });
        }
        reached
    }

    /// `None` where the screen does not say.
    pub fn holds(&self, condition: &Condition, id: NodeId, rank: Rank) -> Option<bool> {
        if id == ROOT {
            return Some(false);
        }
        match &condition.rule {
            Rule::Test(test) => test.holds(self.tree.screen, id),
            Rule::IsScope => Some(id == self.tree.start() || (id == 0 && self.tree.scope == Scope::Document)),
            Rule::Nth(_) | Rule::Compare(..) if self.ignores_positions => None,
            Rule::Nth(nth) => Some(self.is_nth(*nth, id)),
            Rule::Compare(left, comparison, right) => {
                let order = self.number(left, id, rank)?.cmp(&self.number(right, id, rank)?);
                Some(match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::Unequal => order.is_ne(),
                    Comparison::Less => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::AtLeast => order.is_ge(),
                })
            }
            Rule::Not(inner) => self.holds(inner, id, rank).map(|holds| !holds),
            Rule::Any(parts) => any(parts.iter().map(|part| self.holds(part, id, rank))),
            Rule::All(parts) => {
                any(parts.iter().map(|part| self.holds(part, id, rank).map(|holds| !holds))).map(|fails| !fails)
            }
            Rule::Has(paths) => {
                any(paths.iter().map(|path| any(self.inner(path, id).iter().map(|one| one.certain.then_some(true)))))
            }
            Rule::Refers { own, path, other } => {
                let Some(value) = self.tree.screen.node(id).attr(own) else {
                    return (own == "id" || own == "for").then_some(false);
                };
                let found = self.inner(path, id);
                let same = found
                    .iter()
                    .filter(|one| one.node != ROOT && self.tree.screen.node(one.node).attr(other) == Some(value));
                any(same.map(|one| one.certain.then_some(true)))
            }
        }
    }

    /// What a path inside a predicate finds.
    pub fn inner(&self, path: &[Step], from: NodeId) -> Rc<[Found]> {
        if path.first().is_none_or(|first| first.axis != Axis::Root) {
            return self.follow(path, from).into();
        }
        let known =
            self.absolute.borrow().iter().find(|(key, _)| *key == path.as_ptr()).map(|(_, found)| found.clone());
        known.unwrap_or_else(|| {
            let found: Rc<[Found]> = self.follow(path, from).into();
            self.absolute.borrow_mut().push((path.as_ptr(), found.clone()));
            found
        })
    }

    fn number(&self, number: &Number, id: NodeId, rank: Rank) -> Option<i64> {
        match number {
            Number::Fixed(number) => Some(*number),
            Number::Position => rank.position,
            Number::Last => rank.last,
            Number::Count(path) => {
                let found = self.inner(path, id);
                found.iter().all(|one| one.certain).then_some(found.len() as i64)
            }
            Number::Sum(left, sign, right) => Some(self.number(left, id, rank)? + sign * self.number(right, id, rank)?),
        }
    }

    fn is_nth(&self, nth: Nth, id: NodeId) -> bool {
        let node = self.tree.screen.node(id);
        let place = if nth.from_end || nth.of_type {
            let axis = if nth.from_end { Axis::FollowingSibling } else { Axis::PrecedingSibling };
            let siblings = self.along(&axis, id).into_iter();
            siblings.filter(|one| !nth.of_type || self.tree.screen.node(one.node).tag == node.tag).count() as i64 + 1
        } else {
            node.position.into()
        };
        let distance = place - nth.offset;
        if nth.every == 0 { distance == 0 } else { distance % nth.every == 0 && distance / nth.every >= 0 }
    }

    fn along(&self, axis: &Axis, from: NodeId) -> Vec<Found> {
        match axis {
            Axis::Group(paths) if paths.len() == 1 => self.inner(&paths[0], from).to_vec(),
            Axis::Group(paths) => self.union(paths, from),
            _ => self.tree.along(axis, from).into_iter().map(|node| Found { node, certain: true }).collect(),
        }
    }
}

/// True if one is, and else unknown if one is.
fn any(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut all_false = Some(false);
    for truth in truths {
        match truth {
            Some(true) => return truth,
            Some(false) => {}
            None => all_false = None,
        }
    }
    all_false
}

/// In document order, with the root first, and each node once.
fn in_order(mut found: Vec<Found>) -> Vec<Found> {
    if found.len() > 1 {
        found.order_by_key(|one| (one.node.wrapping_add(1), !one.certain));
        found.dedup_by_key(|one| one.node);
    }
    found
}
