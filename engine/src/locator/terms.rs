//! Every condition that a locator spells out, and which element met it.

use super::{
    Locator, Operator, Test,
    axes::ROOT,
    find::{Finder, Rank},
    syntax::{Axis, Condition, Number, Path, Rule, Step, parse},
    way::{ends, way},
};
use crate::screen::{NodeId, Scope, Screen};

/// One condition of a locator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// What it asks.
    pub test: Test,
    /// Whether it must fail, as inside `:not()`.
    pub negated: bool,
    /// Whether it is one of several alternatives.
    pub optional: bool,
    /// Whether it is one of a list of classes that must be all that the element has.
    pub is_all_classes: bool,
    /// Which element it is about.
    pub relation: Relation,
    /// How many steps of the locator follow the one that it is written in.
    pub steps_after: usize,
    /// The node that it was asked of on the way to the found one, also where the screen does not
    /// record the answer. `None` without a screen, or where the way cannot be retraced on it.
    pub on: Option<NodeId>,
}

/// How the element that a term is about stands to the one that the locator finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It is that element.
    Element,
    /// It holds that element.
    Ancestor,
    /// It stands before or after that element or an ancestor.
    Sibling,
    /// It is named in a `:has()` or a predicate's path, or the locator climbs up from it.
    Inside,
}

/// The locator's terms, in the order in which they are written.
///
/// With the screen, scope and node that it found, alternatives that played no part are left out.
/// A locator that cannot be parsed is one opaque term.
pub fn terms(locator: &Locator, found: Option<(&Screen, Scope, NodeId)>) -> Vec<Term> {
    let node = found.map(|(_, _, node)| node);
    let whole = Context { negated: false, optional: false, relation: Relation::Element, steps_after: 0 };
    let Some(paths) = parse(locator) else { return vec![whole.term(Test::Opaque(locator.value.clone()), node)] };
    let mut finder = found.map(|(screen, scope, _)| Finder::new(screen, scope));
    if let Some((finder, node)) = finder.as_mut().zip(node) {
        finder.ignores_positions = !paths.iter().any(|path| way(finder, path, finder.tree.start(), node).is_some());
    }
    let mut collector = Collector { finder, terms: Vec::new() };
    let start = collector.finder.as_ref().map(|finder| finder.tree.start());
    collector.alternatives(&paths, start, node, whole);
    if let Some((screen, _, node)) = found {
        // Only the screen can tell where a step stands that the locator later climbs up from.
        let above = |on: NodeId| on != node && screen.subtree(on).contains(&node);
        let climbed = |term: &&mut Term| term.relation == Relation::Inside && term.on.is_some_and(above);
        collector.terms.iter_mut().filter(climbed).for_each(|term| term.relation = Relation::Ancestor);
    }
    collector.terms
}

/// What a term takes from the conditions around it.
#[derive(Clone, Copy)]
struct Context {
    negated: bool,
    optional: bool,
    relation: Relation,
    steps_after: usize,
}

impl Context {
    fn term(self, test: Test, on: Option<NodeId>) -> Term {
        let Self { negated, optional, relation, steps_after } = self;
        Term { test, negated, optional, is_all_classes: false, relation, steps_after, on: on.filter(|&on| on != ROOT) }
    }

    fn among(self, alternatives: usize) -> Self {
        Self { optional: self.optional || alternatives > 1, ..self }
    }
}

struct Collector<'a> {
    finder: Option<Finder<'a>>,
    terms: Vec<Term>,
}

impl Collector<'_> {
    /// Paths that end at the element which `context` is about.
    fn alternatives(&mut self, paths: &[Path], from: Option<NodeId>, to: Option<NodeId>, context: Context) {
        let ways: Vec<_> = paths.iter().map(|path| way(self.finder.as_ref()?, path, from?, to?)).collect();
        let retraced = ways.iter().any(Option::is_some);
        for (path, way) in paths.iter().zip(ways).filter(|(_, way)| way.is_some() || !retraced) {
            let mut relations = vec![context.relation];
            for step in path.iter().skip(1).rev() {
                relations.push(relation_before(step, relations[relations.len() - 1]));
            }
            for (index, step) in path.iter().enumerate() {
                let after = path.len() - 1 - index;
                let on = match &way {
                    Some(way) => Some(way[index]),
                    None => to.filter(|_| paths.len() == 1 && path[index + 1..].iter().all(Step::stays)),
                };
                let steps_after = context.steps_after + path[index + 1..].iter().filter(|step| !step.stays()).count();
                self.step(
                    step,
                    from,
                    on,
                    Context { relation: relations[after], steps_after, ..context.among(paths.len()) },
                );
            }
        }
    }

    fn step(&mut self, step: &Step, from: Option<NodeId>, on: Option<NodeId>, context: Context) {
        if let Axis::Group(paths) = &step.axis {
            self.alternatives(paths, from, on, context);
        }
        for condition in &step.conditions {
            self.condition(condition, on, context);
        }
    }

    fn condition(&mut self, condition: &Condition, on: Option<NodeId>, context: Context) {
        match &condition.rule {
            Rule::Test(test) => {
                let is_all_classes =
                    matches!(test, Test::Attribute { name, operator: Operator::Equals, .. } if name == "class");
                self.terms.extend(
                    classes_apart(test).into_iter().map(|test| Term { is_all_classes, ..context.term(test, on) }),
                );
            }
            Rule::IsScope => {}
            Rule::Nth(_) => self.terms.push(context.term(Test::Position, on)),
            rule @ Rule::Compare(left, _, right) if rule.is_ranked() => {
                self.terms.push(context.term(Test::Position, on));
                self.counted(rule, left, on, context);
                self.counted(rule, right, on, context);
            }
            Rule::Compare(..) => self.terms.push(context.term(Test::Opaque("count()".into()), on)),
            Rule::Not(inner) => self.condition(inner, on, Context { negated: !context.negated, ..context }),
            rule @ (Rule::All(parts) | Rule::Any(parts)) => {
                // Under a negation it is enough for one part of an `and` to fail.
                let choice = matches!(rule, Rule::Any(_)) != context.negated;
                let idle = |part: &&Condition| {
                    let holds =
                        self.finder.as_ref().zip(on).and_then(|(finder, on)| finder.holds(part, on, Rank::default()));
                    choice && holds == Some(context.negated)
                };
                let mut used: Vec<_> = parts.iter().filter(|part| !idle(part)).collect();
                if used.is_empty() {
                    used.extend(parts);
                }
                for part in used {
                    self.condition(part, on, if choice { context.among(parts.len()) } else { context });
                }
            }
            rule @ Rule::Has(paths) => {
                let ends: Vec<_> = paths.iter().map(|path| self.end(rule, path, on)).collect();
                let met = ends.iter().any(Option::is_some);
                let context = if context.negated { context } else { context.among(paths.len()) };
                for (path, end) in paths.iter().zip(ends).filter(|(_, end)| end.is_some() || !met || context.negated) {
                    self.inner(path, on, end, context);
                }
            }
            rule @ Rule::Refers { path, .. } => self.inner(path, on, self.end(rule, path, on), context),
        }
    }

    fn counted(&mut self, rule: &Rule, number: &Number, on: Option<NodeId>, context: Context) {
        match number {
            Number::Count(path) => self.inner(path, on, self.end(rule, path, on), context),
            Number::Sum(left, _, right) => {
                self.counted(rule, left, on, context);
                self.counted(rule, right, on, context);
            }
            Number::Fixed(_) | Number::Position | Number::Last => {}
        }
    }

    /// Where a path inside a predicate ends.
    fn end(&self, rule: &Rule, path: &[Step], from: Option<NodeId>) -> Option<NodeId> {
        ends(self.finder.as_ref()?, rule, path, from?).first().copied()
    }

    fn inner(&mut self, path: &[Step], from: Option<NodeId>, to: Option<NodeId>, mut context: Context) {
        let way = (|| way(self.finder.as_ref()?, path, from?, to?))();
        let first = self.terms.len();
        for (index, step) in path.iter().enumerate() {
            context.relation = match (&step.axis, context.relation) {
                _ if step.stays() => context.relation,
                (Axis::Parent | Axis::Ancestor, Relation::Element | Relation::Ancestor) => Relation::Ancestor,
                _ => Relation::Inside,
            };
            let on = way.as_ref().map(|way| way[index]).or(from.filter(|_| path[..=index].iter().all(Step::stays)));
            let before = self.terms.len();
            self.step(step, from, on, context);
            // A group counts its own steps, which are no steps of the locator.
            self.terms[before..].iter_mut().for_each(|term| term.steps_after = context.steps_after);
        }
        if context.negated && self.terms.len() > first + 1 {
            self.terms[first..].iter_mut().for_each(|term| term.optional = true);
        }
    }
}

/// The relation of the element that `step` starts from, given that of the one it reaches.
fn relation_before(step: &Step, after: Relation) -> Relation {
    match step.axis {
        _ if step.stays() || after == Relation::Inside => after,
        Axis::Parent | Axis::Ancestor | Axis::AncestorOrSelf => Relation::Inside,
        Axis::Root | Axis::Group(_) | Axis::Itself | Axis::Child | Axis::Descendant | Axis::DescendantOrSelf => {
            Relation::Ancestor
        }
        _ => Relation::Sibling,
    }
}

/// A test of the `class` attribute's text as one test for each class in it.
fn classes_apart(test: &Test) -> Vec<Test> {
    let Test::Attribute { name, operator, value, folded: false } = test else { return vec![test.clone()] };
    if name != "class" || value.trim().is_empty() {
        return vec![test.clone()];
    }
    let open_start = matches!(operator, Operator::Contains | Operator::EndsWith) && !value.starts_with(' ');
    let open_end = !matches!(operator, Operator::Equals | Operator::EndsWith) && !value.ends_with(' ');
    let last = value.split_whitespace().count() - 1;
    let class = |(index, name): (usize, &str)| Test::Class {
        name: name.into(),
        piece: (index == 0 && open_start) || (index == last && open_end),
    };
    value.split_whitespace().enumerate().map(class).collect()
}
