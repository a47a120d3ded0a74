//! The tree that every kind of locator is parsed into.
//!
//! Each part knows where it stands in the locator's text, so that a repair can edit that part and
//! leave the author's spelling of the rest alone.

mod css;
mod cursor;
mod predicate;
mod xpath;

use std::ops::Range;

use super::{Kind, Locator, Operator, Test, TextOf};

/// A longer locator, in bytes, is not read.
const LONGEST: usize = 8192;

/// Byte offsets in a locator's value.
pub(crate) type Span = Range<usize>;

/// Steps that each start where the one before ended.
pub(crate) type Path = Vec<Step>;

/// A move to other elements, and what they must be like.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Step {
    /// Whether the move starts from every descendant too, as after `//` or a CSS space.
    pub deep: bool,
    pub axis: Axis,
    pub conditions: Vec<Condition>,
    /// The combinator or slashes before it.
    pub joint: Span,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Axis {
    /// The document, or the shadow root that is searched.
    Root,
    /// What these paths find, as in `(//a | //b)[1]`.
    Group(Vec<Path>),
    Itself,
    Child,
    Descendant,
    DescendantOrSelf,
    Parent,
    Ancestor,
    AncestorOrSelf,
    Next,
    Previous,
    FollowingSibling,
    PrecedingSibling,
    Following,
    Preceding,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub rule: Rule,
    pub span: Span,
    /// What to cut out to be rid of it: with its brackets, or with its `and`.
    pub removal: Span,
    /// Whether it ends a path of which only the first node counts, as in `contains(td, 'x')`.
    pub asks_first: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rule {
    Test(Test),
    /// `:scope`.
    IsScope,
    /// `:nth-child()` and its like.
    Nth(Nth),
    /// A comparison of XPath numbers, such as the one that `[2]` stands for.
    Compare(Number, Comparison, Number),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// One of the paths leads somewhere.
    Has(Vec<Path>),
    /// Its attribute equals an attribute of what a path finds, as in `@id=//label/@for`.
    Refers {
        own: String,
        path: Path,
        other: String,
    },
}

/// The places `every * n + offset` among siblings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Nth {
    pub every: i64,
    pub offset: i64,
    pub from_end: bool,
    pub of_type: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Number {
    Fixed(i64),
    Position,
    Last,
    Count(Path),
    /// The first, and the second times the sign.
    Sum(Box<Number>, i64, Box<Number>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// The locator's alternatives, or `None` if it is malformed or too large.
pub(crate) fn parse(locator: &Locator) -> Option<Vec<Path>> {
    let value = &locator.value;
    if value.len() > LONGEST {
        return None;
    }
    let anywhere = |tests: Vec<Test>| {
        let conditions = tests.into_iter().map(|test| Condition::new(Rule::Test(test), 0..value.len())).collect();
        let step = Step { deep: true, conditions, span: 0..value.len(), ..Step::bare(Axis::Child, 0) };
        Some(vec![vec![Step::bare(Axis::Root, 0), step]])
    };
    let link = |operator| {
        let text = Test::Text { operator, value: value.clone(), of: TextOf::Shown, folded: false, is_literal: false };
        anywhere(vec![Test::Tag("a".into()), text])
    };
    match locator.kind {
        Kind::Css => css::parse(value),
        Kind::XPath => xpath::parse(value).and_then(|expression| predicate::elements(&expression, value)),
        Kind::Id => anywhere(vec![Test::Id(value.clone())]),
        Kind::LinkText => link(Operator::Equals),
    }
}

impl Step {
    /// Whether it ends at the element where it starts.
    pub fn stays(&self) -> bool {
        self.axis == Axis::Itself && !self.deep
    }

    /// Whether it leads out of the element where it starts.
    pub fn goes_aside(&self) -> bool {
        !matches!(self.axis, Axis::Child | Axis::Descendant | Axis::DescendantOrSelf | Axis::Itself)
    }

    /// A step with no conditions and no text of its own.
    fn bare(axis: Axis, at: usize) -> Self {
        Self { deep: false, axis, conditions: Vec::new(), joint: at..at, span: at..at }
    }
}

impl Nth {
    /// Whether a place, from 1, is one of them.
    pub fn includes(self, place: i64) -> bool {
        let distance = place - self.offset;
        if self.every == 0 { distance == 0 } else { distance % self.every == 0 && distance / self.every >= 0 }
    }
}

impl Condition {
    pub fn new(rule: Rule, span: Span) -> Self {
        Self { rule, removal: span.clone(), span, asks_first: false }
    }
}

impl Rule {
    /// Whether it depends on which other elements the step reached.
    pub fn is_ranked(&self) -> bool {
        match self {
            Self::Compare(left, _, right) => left.is_ranked() || right.is_ranked(),
            Self::Not(inner) => inner.rule.is_ranked(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|part| part.rule.is_ranked()),
            _ => false,
        }
    }
}

impl Number {
    fn is_ranked(&self) -> bool {
        match self {
            Self::Position | Self::Last => true,
            Self::Sum(left, _, right) => left.is_ranked() || right.is_ranked(),
            Self::Fixed(_) | Self::Count(_) => false,
        }
    }
}
