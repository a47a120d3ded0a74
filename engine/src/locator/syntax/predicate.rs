//! What an XPath expression means, in the tree that it shares with CSS.

use super::{
    Axis, Comparison, Condition, Number, Path, Rule, Span, Step,
    xpath::{Expression, Form, Move, Target},
};
use crate::locator::{Operator, Test, TextOf};

/// The paths of an expression that finds elements.
pub(super) fn elements(expression: &Expression<'_>, source: &str) -> Option<Vec<Path>> {
    Reader { source, dot: Value::Text(TextOf::Whole) }.elements(expression)
}

/// The string that a path ends at.
#[derive(Clone, Copy, PartialEq)]
enum Value<'a> {
    Text(TextOf),
    Attribute(&'a str),
    Tag,
}

/// What a string is compared with.
struct Subject<'a> {
    /// Empty for the element itself.
    path: Path,
    value: Value<'a>,
    folded: bool,
    /// Between spaces, which is how XPath asks for a whole word.
    padded: bool,
    is_normalised: bool,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    source: &'a str,
    /// What `.` stands for.
    dot: Value<'a>,
}

impl<'a> Reader<'a> {
    fn elements(self, expression: &Expression<'a>) -> Option<Vec<Path>> {
        match &expression.form {
            Form::Union(parts) => {
                let paths: Option<Vec<_>> = parts.iter().map(|part| self.elements(part)).collect();
                Some(paths?.concat())
            }
            Form::Path(moves) => match self.path(moves)? {
                (path, Value::Text(TextOf::Whole)) => Some(vec![path]),
                _ => None,
            },
            Form::Call("id", _) => Some(vec![self.by_id(expression)?]),
            _ => None,
        }
    }

    fn by_id(self, call: &Expression<'a>) -> Option<Path> {
        let Form::Call(_, arguments) = &call.form else { return None };
        let conditions = vec![Condition::new(Rule::Test(Test::Id(string(arguments.first()?)?)), call.span.clone())];
        let root = Step::bare(Axis::Root, call.span.start);
        Some(vec![root.clone(), Step { deep: true, axis: Axis::Child, conditions, ..root }])
    }

    /// The elements on the way, and which string of the last one is meant. A step to a text or an
    /// attribute stays on the element that holds it.
    fn path(self, moves: &[Move<'a>]) -> Option<(Path, Value<'a>)> {
        let (mut path, mut value) = (Path::new(), self.dot);
        for next in moves {
            let on_element = value == Value::Text(TextOf::Whole);
            let mut conditions = Vec::new();
            let axis;
            (axis, value) = match &next.target {
                Target::Elements(Axis::Itself, None) => (Axis::Itself, value),
                Target::Elements(axis, tag) => {
                    let tag = tag.clone().map(|(tag, span)| Condition::new(Rule::Test(Test::Tag(tag.into())), span));
                    conditions.extend(tag);
                    let axis = match axis {
                        _ if on_element => axis.clone(),
                        Axis::Parent => Axis::Itself,
                        Axis::Ancestor => Axis::AncestorOrSelf,
                        Axis::Root => Axis::Root,
                        _ => return None,
                    };
                    (axis, Value::Text(TextOf::Whole))
                }
                Target::Result(inner) => (Axis::Group(self.elements(inner)?), Value::Text(TextOf::Whole)),
                Target::Text(Axis::Child) => (Axis::Itself, Value::Text(TextOf::Own)),
                Target::Text(Axis::Descendant) => (Axis::DescendantOrSelf, Value::Text(TextOf::Own)),
                Target::Attribute(name) => (Axis::Itself, Value::Attribute(name)),
                Target::Text(_) | Target::Other => return None,
            };
            for (predicate, brackets) in &next.predicates {
                let condition = Self { dot: value, ..self }.predicate(predicate, brackets);
                // A screen joins an element's text nodes, so it cannot count them.
                if value == Value::Text(TextOf::Whole) || !condition.rule.is_ranked() {
                    conditions.push(condition);
                }
            }
            path.push(Step { deep: next.deep, axis, conditions, joint: next.joint.clone(), span: next.span.clone() });
        }
        Some((path, value))
    }

    fn predicate(self, expression: &Expression<'a>, brackets: &Span) -> Condition {
        let rule = match self.number(expression) {
            Some(place) => Rule::Compare(Number::Position, Comparison::Equal, place),
            None => self.condition(expression).rule,
        };
        Condition { removal: brackets.clone(), ..Condition::new(rule, expression.span.clone()) }
    }

    fn condition(self, expression: &Expression<'a>) -> Condition {
        let opaque = || Rule::Test(Test::Opaque(self.source[expression.span.clone()].into()));
        Condition::new(self.rule(expression).unwrap_or_else(opaque), expression.span.clone())
    }

    fn rule(self, expression: &Expression<'a>) -> Option<Rule> {
        let span = &expression.span;
        match &expression.form {
            Form::And(parts) => Some(Rule::All(self.operands(parts))),
            Form::Or(parts) | Form::Union(parts) => Some(Rule::Any(self.operands(parts))),
            Form::Binary(left, sign, right) => self.comparison(left, sign, right, span),
            Form::Call(function, arguments) => match (*function, &arguments[..]) {
                ("not", [inner]) => Some(Rule::Not(Box::new(self.condition(inner)))),
                ("boolean", [inner]) => self.rule(inner),
                ("contains", [subject, piece]) => self.asks(subject, Operator::Contains, string(piece)?, span),
                ("starts-with", [subject, piece]) => self.asks(subject, Operator::StartsWith, string(piece)?, span),
                ("ends-with", [subject, piece]) => self.asks(subject, Operator::EndsWith, string(piece)?, span),
                _ => self.asks(expression, Operator::Exists, String::new(), span),
            },
            Form::Path(moves) => match self.path(moves)? {
                (path, Value::Text(TextOf::Whole)) => Some(has(path, span)),
                (path, _) if path.last().is_some_and(|last| !last.conditions.is_empty()) => Some(has(path, span)),
                _ => self.asks(expression, Operator::Exists, String::new(), span),
            },
            _ => None,
        }
    }

    fn operands(self, parts: &[Expression<'a>]) -> Vec<Condition> {
        let with_operator = |(index, part): (usize, &Expression<'a>)| {
            let removal = match index {
                0 => part.span.start..parts[1].span.start,
                _ => parts[index - 1].span.end..part.span.end,
            };
            Condition { removal, ..self.condition(part) }
        };
        parts.iter().enumerate().map(with_operator).collect()
    }

    fn comparison(self, left: &Expression<'a>, sign: &str, right: &Expression<'a>, span: &Span) -> Option<Rule> {
        let comparison = match sign {
            "=" => Comparison::Equal,
            "!=" => Comparison::Unequal,
            "<" => Comparison::Less,
            "<=" => Comparison::AtMost,
            ">" => Comparison::Greater,
            ">=" => Comparison::AtLeast,
            _ => return None,
        };
        if let (Some(left), Some(right)) = (self.number(left), self.number(right)) {
            return Some(Rule::Compare(left, comparison, right));
        }
        let sides = [(left, right), (right, left)];
        let Some((subject, value)) = sides.iter().find_map(|(one, other)| Some((one, string(other)?))) else {
            return sides.iter().find_map(|(own, other)| self.reference(own, other)).filter(|_| sign == "=");
        };
        match (comparison, self.asks(subject, Operator::Equals, value, span)?) {
            (Comparison::Equal, rule) => Some(rule),
            (Comparison::Unequal, rule @ Rule::Test(_)) => {
                // Unlike `not(@a='x')`, `@a!='x'` is false where there is no such attribute.
                let present = matches!(subject.form, Form::Path(_)).then(|| self.condition(subject));
                let differs = Rule::Not(Box::new(Condition::new(rule, span.clone())));
                let parts = present.map(|present| present.rule).into_iter().chain([differs]);
                Some(Rule::All(parts.map(|rule| Condition::new(rule, span.clone())).collect()))
            }
            _ => None,
        }
    }

    fn reference(self, own: &Expression<'a>, other: &Expression<'a>) -> Option<Rule> {
        let (own, other) = (self.subject(own)?, self.subject(other)?);
        match (own.value, other.value) {
            (Value::Attribute(name), Value::Attribute(theirs)) if own.path.iter().all(is_idle) => {
                Some(Rule::Refers { own: name.into(), path: other.path, other: theirs.into() })
            }
            _ => None,
        }
    }

    fn number(self, expression: &Expression<'a>) -> Option<Number> {
        match &expression.form {
            Form::Number(digits) => digits.parse::<i32>().ok().map(|number| Number::Fixed(number.into())),
            Form::Call("position", _) => Some(Number::Position),
            Form::Call("last", _) => Some(Number::Last),
            Form::Call("count", arguments) => {
                let counted = arguments.first()?;
                Some(Number::Count(vec![Step::bare(Axis::Group(self.elements(counted)?), counted.span.start)]))
            }
            Form::Binary(left, sign @ ("+" | "-"), right) => {
                let sign = if *sign == "+" { 1 } else { -1 };
                Some(Number::Sum(Box::new(self.number(left)?), sign, Box::new(self.number(right)?)))
            }
            _ => None,
        }
    }

    fn subject(self, expression: &Expression<'a>) -> Option<Subject<'a>> {
        let plain = |path, value| Some(Subject { path, value, folded: false, padded: false, is_normalised: false });
        let is_space = |text: &Expression<'_>| matches!(text.form, Form::String(" "));
        match &expression.form {
            Form::Path(moves) => self.path(moves).and_then(|(path, value)| plain(path, value)),
            Form::Call(function, arguments) => match (*function, &arguments[..]) {
                ("string", []) => plain(Path::new(), self.dot),
                ("string", [inner]) => self.subject(inner),
                ("normalize-space", []) => Some(Subject { is_normalised: true, ..plain(Path::new(), self.dot)? }),
                ("normalize-space", [inner]) => Some(Subject { is_normalised: true, ..self.subject(inner)? }),
                ("name" | "local-name", []) => plain(Path::new(), Value::Tag),
                ("name" | "local-name", [inner]) => Some(Subject { value: Value::Tag, ..self.subject(inner)? }),
                ("lower-case" | "upper-case", [inner]) => Some(Subject { folded: true, ..self.subject(inner)? }),
                ("translate", [inner, from, to]) => {
                    let (from, to, inner) = (string(from)?, string(to)?, self.subject(inner)?);
                    // A screen already has every kind of space as a plain one.
                    let spaces = from.trim().is_empty() && to.trim().is_empty() && !to.is_empty();
                    let folds = from.to_lowercase() == to.to_lowercase();
                    (spaces || folds).then_some(Subject { folded: inner.folded || !spaces, ..inner })
                }
                ("concat", [before, inner, after]) if is_space(before) && is_space(after) => {
                    Some(Subject { padded: true, ..self.subject(inner)? })
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn asks(self, subject: &Expression<'a>, mut operator: Operator, mut text: String, span: &Span) -> Option<Rule> {
        let Subject { mut path, value, folded, padded, is_normalised } = self.subject(subject)?;
        let is_in_function =
            !matches!(subject.form, Form::Path(_)) || !matches!(operator, Operator::Equals | Operator::Exists);
        if padded {
            let word = text.strip_prefix(' ').and_then(|rest| rest.strip_suffix(' '));
            if operator == Operator::Contains && word.is_some_and(|word| !word.contains(' ')) {
                operator = Operator::Word;
            }
            text = text.trim().into();
        }
        // A function makes the empty string of a path that leads nowhere, so this may hold without such a node.
        if is_in_function && text.is_empty() && operator != Operator::Exists && !path.iter().all(is_idle) {
            return None;
        }
        let test = match value {
            Value::Text(of) => Test::Text { operator, value: text, of, folded, is_literal: !is_normalised },
            Value::Attribute(name) => Test::attribute(name.into(), operator, text, folded),
            Value::Tag if operator == Operator::Equals => Test::Tag(text),
            Value::Tag => return None,
        };
        if path.iter().all(is_idle) {
            return Some(Rule::Test(test));
        }
        let condition = Condition { asks_first: is_in_function, ..Condition::new(Rule::Test(test), span.clone()) };
        path.last_mut()?.conditions.push(condition);
        Some(has(path, span))
    }
}

fn is_idle(step: &Step) -> bool {
    step.stays() && step.conditions.is_empty()
}

/// A path that never leaves the element is only more conditions on it.
fn has(path: Path, span: &Span) -> Rule {
    if !path.iter().all(Step::stays) {
        return Rule::Has(vec![path]);
    }
    let conditions = path.into_iter().flat_map(|step| step.conditions);
    let mut conditions: Vec<_> = conditions.map(|condition| Condition::new(condition.rule, span.clone())).collect();
    if conditions.len() == 1 { conditions.remove(0).rule } else { Rule::All(conditions) }
}

/// A constant string. `concat` is how XPath spells one that holds both kinds of quote.
fn string(expression: &Expression<'_>) -> Option<String> {
    match &expression.form {
        Form::String(text) | Form::Number(text) => Some((*text).into()),
        Form::Call("concat", pieces) => pieces.iter().map(string).collect(),
        _ => None,
    }
}
