//! Which parts of a broken locator still hold on the way to the successor.
//!
//! Every part that may change is first let go, and then taken back if the successor is still
//! reached with it. The most telling parts are tried first.

use std::ptr;

use super::{Target, Use};
use crate::{
    locator::{
        Kind, Operator, Test, TextOf,
        axes::ROOT,
        find::Finder,
        fragility::{is_rooted, names_generated},
        syntax::{Axis, Condition, Path, Rule, Span, Step},
        way as retrace,
    },
    meaning,
    screen::NodeId,
};

/// A locator with more parts than this is written anew.
const MOST_PARTS: usize = 48;
/// How many elements are weighed as the one that a step now means.
const MOST_FILLERS: usize = 40;

/// What a condition does for its locator, in the order in which they are taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Job {
    Text,
    Name,
    Tag,
    Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Holds,
    /// A text that is still somewhere inside the element, or a list of classes that has gained others.
    Moved,
    Broken,
}

/// A condition that a repair may change.
pub(super) struct Part<'a> {
    pub condition: &'a Condition,
    pub step: &'a Step,
    pub job: Job,
    pub state: State,
}

/// A step, anywhere in the locator.
pub(super) struct Link<'a> {
    pub step: &'a Step,
    pub next: Option<&'a Step>,
    /// Whether it is the one that ends at the wanted element.
    pub is_last: bool,
    /// Whether its combinator or axis still leads there.
    pub joined: bool,
    /// The element that it meant in the baseline.
    pub was: Option<NodeId>,
    /// The elements that it may mean now, nearest first.
    pub fillers: Vec<NodeId>,
}

pub(super) struct Survey<'a> {
    pub parts: Vec<Part<'a>>,
    pub links: Vec<Link<'a>>,
    is_xpath: bool,
}

impl<'a> Survey<'a> {
    /// `None` where no change of its parts leads to the successor, or it spells out the page's structure.
    pub fn of(usage: &Use<'_>, paths: &'a [Path], sheds_fragile: bool) -> Option<Self> {
        if matches!(usage.locator.kind, Kind::Id | Kind::LinkText) {
            return None;
        }
        let usable = used_paths(usage, paths).into_iter().filter(|path| !is_rooted(usage.locator.kind, path));
        let broken = |survey: &Self| survey.parts.iter().filter(|part| part.state == State::Broken).count();
        usable.filter_map(|path| Self::along(usage, path, sheds_fragile)).min_by_key(broken)
    }

    fn along(usage: &Use<'_>, path: &'a Path, sheds_fragile: bool) -> Option<Self> {
        let mut survey = Self { parts: Vec::new(), links: Vec::new(), is_xpath: usage.is_xpath() };
        survey.list_path(path, true);
        let reaches = |survey: &Self| way(usage.wanted, &survey.relaxed(path)).is_some();
        if survey.parts.len() + survey.links.len() > MOST_PARTS || !reaches(&survey) {
            return None;
        }
        for job in [Job::Text, Job::Name, Job::Tag, Job::Position] {
            // A position is counted along its axis, so that comes back first.
            for index in (0..survey.links.len()).rev().filter(|_| job == Job::Position) {
                survey.links[index].joined = true;
                survey.links[index].joined = reaches(&survey);
            }
            for index in (0..survey.parts.len()).rev() {
                let part = &survey.parts[index];
                let generated = matches!(&part.condition.rule, Rule::Test(test) if names_generated(test));
                if part.job != job || (sheds_fragile && (generated || job == Job::Position)) {
                    continue;
                }
                survey.parts[index].state =
                    if loosened(&part.condition.rule).is_some() { State::Moved } else { State::Holds };
                if !reaches(&survey) {
                    survey.parts[index].state = State::Broken;
                }
            }
        }
        for index in 0..survey.parts.len() {
            if survey.parts[index].state == State::Moved {
                survey.parts[index].state = State::Holds;
                if !reaches(&survey) {
                    survey.parts[index].state = State::Moved;
                }
            }
        }
        let (now, before) =
            (fillers(usage.wanted, &survey.relaxed(path)), usage.baseline.map(|old| fillers(old, path)));
        for link in &mut survey.links {
            let of = |all: &Fillers| all.iter().find(|(span, _)| *span == link.step.span).map(|(_, ids)| ids.clone());
            link.was = before.as_ref().and_then(of).and_then(|ids| ids.first().copied());
            link.fillers = of(&now).unwrap_or_default();
        }
        Some(survey)
    }

    pub fn parts_of(&self, step: &'a Step) -> impl Iterator<Item = &Part<'a>> {
        self.parts.iter().filter(move |part| ptr::eq(part.step, step))
    }

    fn list_path(&mut self, path: &'a [Step], ends_locator: bool) {
        for (index, step) in path.iter().enumerate().filter(|(_, step)| step.axis != Axis::Root) {
            let is_last = ends_locator && path[index + 1..].iter().all(Step::stays);
            if let Axis::Group(paths) = &step.axis {
                paths.iter().for_each(|path| self.list_path(path, is_last));
            }
            self.links.push(Link {
                step,
                next: path.get(index + 1),
                is_last,
                joined: false,
                was: None,
                fillers: Vec::new(),
            });
            step.conditions.iter().for_each(|condition| self.list_condition(condition, step));
        }
    }

    fn list_condition(&mut self, condition: &'a Condition, step: &'a Step) {
        let job = match &condition.rule {
            Rule::Has(paths) => return paths.iter().for_each(|path| self.list_path(path, false)),
            Rule::Refers { path, .. } => return self.list_path(path, false),
            Rule::All(parts) if self.is_xpath && is_conjunction(parts) => {
                return parts.iter().for_each(|part| self.list_condition(part, step));
            }
            rule if rule.is_ranked() => Job::Position,
            Rule::Nth(_) | Rule::Test(Test::Position) => Job::Position,
            rule if *rule == Rule::IsScope || is_guard(rule) => return,
            Rule::Test(Test::Text { .. }) => Job::Text,
            Rule::Test(Test::Tag(_)) => Job::Tag,
            _ => Job::Name,
        };
        self.parts.push(Part { condition, step, job, state: State::Broken });
    }

    /// The path with only what holds so far.
    fn relaxed(&self, path: &[Step]) -> Path {
        let mut after_void = false;
        let relax = |step: &Step| {
            let conditions: Vec<_> = step.conditions.iter().filter_map(|one| self.relaxed_condition(one)).collect();
            let link = self.links.iter().find(|link| ptr::eq(link.step, step));
            let descends = |step: &Step| matches!(step.axis, Axis::Child | Axis::Descendant);
            // A step of which nothing is left may be gone from the page.
            let emptied = conditions.is_empty() && !step.conditions.is_empty();
            let void = emptied && descends(step) && link.and_then(|link| link.next).is_some_and(descends);
            let loose = std::mem::replace(&mut after_void, void) || link.is_some_and(|link| !link.joined);
            let (deep, axis) = match &step.axis {
                Axis::Group(paths) => (false, Axis::Group(paths.iter().map(|path| self.relaxed(path)).collect())),
                _ if void => (false, Axis::DescendantOrSelf),
                Axis::Child if loose => (true, Axis::Child),
                Axis::Next | Axis::FollowingSibling if loose => (step.deep, Axis::Following),
                Axis::PrecedingSibling if loose => (step.deep, Axis::Preceding),
                Axis::Parent if loose => (step.deep, Axis::Ancestor),
                axis => (step.deep, axis.clone()),
            };
            Step { deep, axis, conditions, joint: step.joint.clone(), span: step.span.clone() }
        };
        path.iter().map(relax).collect()
    }

    fn relaxed_condition(&self, condition: &Condition) -> Option<Condition> {
        let state = self.parts.iter().find(|part| ptr::eq(part.condition, condition)).map(|part| part.state);
        let rule = match (&condition.rule, state) {
            (_, Some(State::Broken)) => return None,
            (rule, Some(State::Moved)) => loosened(rule)?,
            (Rule::Has(paths), _) => Rule::Has(paths.iter().map(|path| self.relaxed(path)).collect()),
            (Rule::Refers { own, path, other }, _) => {
                Rule::Refers { own: own.clone(), path: self.relaxed(path), other: other.clone() }
            }
            (Rule::All(parts), None) => {
                Rule::All(parts.iter().filter_map(|part| self.relaxed_condition(part)).collect())
            }
            (rule, _) => rule.clone(),
        };
        Some(Condition { rule, span: condition.span.clone(), removal: condition.removal.clone(), asks_first: false })
    }
}

/// What is left of a condition that has [`State::Moved`].
fn loosened(rule: &Rule) -> Option<Rule> {
    match rule {
        Rule::Test(Test::Text { value, folded, .. }) => Some(Rule::Test(Test::Text {
            operator: Operator::Contains,
            value: value.clone(),
            of: TextOf::Whole,
            folded: *folded,
            is_literal: false,
        })),
        Rule::Test(Test::Attribute { name, operator: Operator::Equals, value, .. }) if name == "class" => {
            let class = |name: &str| Condition::new(Rule::Test(Test::Class { name: name.into(), piece: false }), 0..0);
            Some(Rule::All(value.split_whitespace().map(class).collect()))
        }
        _ => None,
    }
}

/// Whether these are the sides of an `and`, and not what one comparison stands for.
pub(super) fn is_conjunction(parts: &[Condition]) -> bool {
    parts.len() > 1 && parts[0].span != parts[1].span
}

/// Whether a condition asserts something of the element besides naming it. No repair drops one.
pub(super) fn is_guard(rule: &Rule) -> bool {
    match rule {
        Rule::Test(Test::Pseudo(name)) => !matches!(name.as_str(), "root" | "link" | "any-link"),
        Rule::Test(Test::Attribute { name, value, .. }) => meaning::is_state_attr(name, value),
        Rule::Test(Test::Opaque(source)) => !["@id", "@class", "@href"].iter().any(|name| source.contains(name)),
        Rule::Not(inner) => !inner.rule.is_ranked(),
        Rule::Compare(..) => !rule.is_ranked(),
        Rule::All(parts) | Rule::Any(parts) => parts.iter().any(|part| is_guard(&part.rule)),
        Rule::Has(paths) => paths.iter().flatten().flat_map(|step| &step.conditions).any(|one| is_guard(&one.rule)),
        _ => false,
    }
}

/// The alternatives that found the element in the baseline, or all if that is not known.
pub(super) fn used_paths<'a>(usage: &Use<'_>, paths: &'a [Path]) -> Vec<&'a Path> {
    let used = |path: &&Path| paths.len() > 1 && usage.baseline.is_some_and(|old| way(old, path).is_some());
    let used: Vec<_> = paths.iter().filter(used).collect();
    if used.is_empty() { paths.iter().collect() } else { used }
}

/// The node at each step on the way to the first of the target's.
pub(super) fn way(target: Target<'_>, path: &[Step]) -> Option<Vec<NodeId>> {
    let finder = Finder::new(target.screen, target.scope);
    retrace::way(&finder, path, finder.tree.start(), *target.nodes.first()?)
}

/// The elements that each step may mean, by the step's span.
type Fillers = Vec<(Span, Vec<NodeId>)>;

fn fillers(target: Target<'_>, path: &[Step]) -> Fillers {
    let (finder, mut all) = (Finder::new(target.screen, target.scope), Fillers::new());
    add_fillers(&finder, path, finder.tree.start(), &target.nodes[..1], &mut all);
    all
}

fn add_fillers(finder: &Finder<'_>, path: &[Step], from: NodeId, ends: &[NodeId], all: &mut Fillers) {
    let Some(way) = ends.first().and_then(|&end| retrace::way(finder, path, from, end)) else { return };
    for (index, step) in path.iter().enumerate() {
        let mut nodes = match path.get(index + 1) {
            Some(next) => retrace::starts(finder, next, way[index + 1], from),
            None => ends.to_vec(),
        };
        nodes.truncate(MOST_FILLERS);
        nodes.retain(|&node| node != ROOT && retrace::way(finder, &path[..=index], from, node).is_some());
        if let Axis::Group(paths) = &step.axis {
            paths.iter().for_each(|path| add_fillers(finder, path, from, &way[index..=index], all));
        }
        let mut pending: Vec<_> = step.conditions.iter().collect();
        while let Some(condition) = pending.pop() {
            let paths = match &condition.rule {
                Rule::Has(paths) => &paths[..],
                Rule::Refers { path, .. } => std::slice::from_ref(path),
                Rule::All(parts) => {
                    pending.extend(parts);
                    continue;
                }
                _ => continue,
            };
            for inner in paths {
                // The last is the innermost, where several hold one text.
                let ends: Vec<_> =
                    retrace::ends(finder, &condition.rule, inner, way[index]).into_iter().rev().collect();
                add_fillers(finder, inner, way[index], &ends, all);
            }
        }
        all.push((step.span.clone(), nodes));
    }
}
