//! The elements that a screen leaves out. A browser finds them, and counts them in every position.

use super::{
    Operator, Test,
    axes::{ROOT, Tree},
    selector::Tag,
    syntax::{Axis, Condition, Rule},
};
use crate::screen::{Flags, NodeId, Platform, Screen};

/// What an element can be of which a screen shows only the gap that it leaves.
const TAGS: [&str; 9] = ["input", "br", "wbr", "script", "style", "template", "noscript", "link", "meta"];
/// A screen may claim any position, so no more than this many are made of one gap.
const LONGEST_GAP: usize = 16;

/// One such element.
#[derive(Clone, Copy)]
pub(super) struct Omitted<'a> {
    pub parent: NodeId,
    pub position: u32,
    /// The first node after it in document order.
    pub next: NodeId,
    /// `None` where the screen does not say.
    pub tag: Option<&'a str>,
    /// The hash of a hidden input's name.
    name: Option<u32>,
    has_class: bool,
}

/// All that the screen has a trace of.
pub(super) fn on(screen: &Screen) -> Vec<Omitted<'_>> {
    let mut all = Vec::new();
    for (parent, node) in screen.nodes().iter().enumerate().filter(|_| screen.info.platform == Platform::Web) {
        let at = |position, tag| {
            let later = screen.children(parent).find(|&child| screen.node(child).position > position);
            let next = later.unwrap_or(screen.subtree(parent).end);
            Omitted { parent, position, next, tag, name: None, has_class: false }
        };
        if node.omits.is_empty() {
            let mut expected = 1;
            let tag = || match parent {
                0 => Some("head"),
                _ => Tag::of(screen, parent).is_some_and(|tag| tag.foreign).then_some("path"),
            };
            let children = screen.children(parent).map(|child| screen.node(child));
            for position in children.filter(|child| !child.flags.has(Flags::SHADOW_CHILD)).map(|child| child.position) {
                all.extend((expected..position).take(LONGEST_GAP).map(|gap| at(gap, tag())));
                expected = position.saturating_add(1);
            }
            continue;
        }
        all.extend(node.omits.split(' ').filter_map(|entry| {
            let mut fields = entry.split(':');
            let (position, tag) = (fields.next()?.parse().ok()?, fields.next()?);
            let name = fields.next().and_then(|hash| hash.parse().ok());
            Some(Omitted { name, has_class: fields.next().is_some(), ..at(position, Some(tag)) })
        }));
    }
    all
}

/// The low half of FNV-1a, as the capture script has it.
fn hash(name: &str) -> u32 {
    name.encode_utf16().fold(0x811c_9dc5_u32, |hash, unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193)) & 0xffff
}

impl Omitted<'_> {
    pub fn may_be(&self, tag: &str) -> bool {
        let is_it = |own: &str| own.eq_ignore_ascii_case(tag);
        self.tag.map_or_else(|| TAGS.into_iter().any(is_it), is_it)
    }

    /// It is taken to have no words, and no id or test id that a recorded element has too.
    pub fn may_pass(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| match &condition.rule {
            Rule::Test(Test::Tag(tag)) => self.may_be(tag),
            Rule::Test(Test::Class { .. }) => self.has_class,
            Rule::Test(Test::Attribute { name, operator, value, folded }) => match name.as_str() {
                _ if value.is_empty() && matches!(operator, Operator::Contains | Operator::StartsWith) => true,
                "name" if *operator == Operator::Equals && !folded => self.name == Some(hash(value)),
                "name" => self.name.is_some(),
                "class" => self.has_class,
                "type" => self.tag == Some("input") && operator.accepts("hidden", &value.to_lowercase()),
                _ => false,
            },
            Rule::Test(Test::Text { operator, value, .. }) => *operator != Operator::Exists && value.is_empty(),
            Rule::Test(Test::Id(_)) | Rule::IsScope | Rule::Has(_) | Rule::Refers { .. } => false,
            Rule::Test(Test::Pseudo(name)) => !matches!(name.as_str(), "root" | "checked" | "link" | "any-link"),
            Rule::Nth(nth) if !nth.from_end && !nth.of_type => nth.includes(self.position.into()),
            Rule::All(parts) => self.may_pass(parts),
            Rule::Any(parts) => parts.iter().any(|part| self.may_pass(std::slice::from_ref(part))),
            Rule::Test(Test::Position | Test::Opaque(_)) | Rule::Nth(_) | Rule::Compare(..) | Rule::Not(_) => true,
        })
    }

    /// Whether the axis leads to it from `start`.
    pub fn is_on(&self, tree: &Tree<'_>, axis: &Axis, start: NodeId) -> bool {
        let screen = tree.screen;
        let is_inside = start == ROOT || screen.subtree(start).contains(&self.parent);
        let distance = || i64::from(self.position) - i64::from(screen.node(start).position);
        match axis {
            Axis::Child => self.parent == start,
            Axis::Descendant | Axis::DescendantOrSelf => is_inside,
            Axis::Following => !is_inside && self.next > start,
            Axis::Preceding => !is_inside && self.next <= start,
            _ if tree.parent(start) != Some(self.parent) => false,
            Axis::Next => distance() == 1,
            Axis::Previous => distance() == -1,
            Axis::FollowingSibling => distance() > 0,
            Axis::PrecedingSibling => distance() < 0,
            _ => false,
        }
    }

    /// Whether the axis may lead from it to another.
    pub fn may_lead_to(&self, axis: &Axis, other: &Self) -> bool {
        let is_sibling = self.parent == other.parent;
        match axis {
            Axis::Next | Axis::FollowingSibling => is_sibling && self.position < other.position,
            Axis::Previous | Axis::PrecedingSibling => is_sibling && self.position > other.position,
            Axis::Following => self.next <= other.next,
            Axis::Preceding => self.next >= other.next,
            _ => false,
        }
    }

    /// Whether it is counted before `node` along the axis.
    pub fn precedes(&self, axis: &Axis, node: NodeId) -> bool {
        (self.next <= node) != matches!(axis, Axis::Preceding | Axis::PrecedingSibling)
    }

    /// The nodes that the axis leads to from it, in the order in which XPath counts them.
    pub fn along(&self, tree: &Tree<'_>, axis: &Axis) -> Vec<NodeId> {
        let siblings = || tree.along(&Axis::Child, self.parent).into_iter();
        let all = || tree.along(&Axis::Descendant, ROOT).into_iter();
        let distance = |id: NodeId| i64::from(tree.screen.node(id).position) - i64::from(self.position);
        match axis {
            Axis::Parent => vec![self.parent],
            Axis::Ancestor | Axis::AncestorOrSelf => tree.along(&Axis::AncestorOrSelf, self.parent),
            Axis::Next => siblings().filter(|&id| distance(id) == 1).collect(),
            Axis::Previous => siblings().filter(|&id| distance(id) == -1).collect(),
            Axis::FollowingSibling => siblings().filter(|&id| distance(id) > 0).collect(),
            Axis::PrecedingSibling => siblings().rev().filter(|&id| distance(id) < 0).collect(),
            Axis::Following => all().filter(|&id| id >= self.next).collect(),
            Axis::Preceding => all().rev().filter(|&id| id < self.next).collect(),
            _ => Vec::new(),
        }
    }
}
