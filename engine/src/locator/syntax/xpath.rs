//! The grammar of XPath 1.0.

use super::{Axis, Span, cursor::Cursor};

/// The operators between `and` and `|`, loosest first.
const LEVELS: [&[&str]; 4] = [&["=", "!="], &["<=", "<", ">=", ">"], &["+", "-"], &["*", "div", "mod"]];

pub(super) struct Expression<'a> {
    pub form: Form<'a>,
    pub span: Span,
}

pub(super) enum Form<'a> {
    Or(Vec<Expression<'a>>),
    And(Vec<Expression<'a>>),
    Union(Vec<Expression<'a>>),
    Binary(Box<Expression<'a>>, &'static str, Box<Expression<'a>>),
    Call(&'a str, Vec<Expression<'a>>),
    Path(Vec<Move<'a>>),
    String(&'a str),
    Number(&'a str),
    /// A variable, or a negative.
    Other,
}

/// A step as XPath has it, which may lead to an attribute or a text.
pub(super) struct Move<'a> {
    pub deep: bool,
    pub target: Target<'a>,
    /// Each with the span of its brackets.
    pub predicates: Vec<(Expression<'a>, Span)>,
    pub joint: Span,
    pub span: Span,
}

pub(super) enum Target<'a> {
    /// The tag is `None` for `*` and `node()`.
    Elements(Axis, Option<(&'a str, Span)>),
    Text(Axis),
    Attribute(&'a str),
    /// A call, or an expression in parentheses.
    Result(Box<Expression<'a>>),
    /// Comments, namespaces and processing instructions.
    Other,
}

pub(super) fn parse(text: &str) -> Option<Expression<'_>> {
    let mut cursor = Cursor::new(text);
    let expression = expression(&mut cursor)?;
    cursor.end(expression)
}

fn expression<'a>(cursor: &mut Cursor<'a>) -> Option<Expression<'a>> {
    cursor.nested(|cursor| chain(cursor, "or", Form::Or, |cursor| chain(cursor, "and", Form::And, |c| binary(c, 0))))
}

fn chain<'a>(
    cursor: &mut Cursor<'a>,
    operator: &str,
    form: fn(Vec<Expression<'a>>) -> Form<'a>,
    operand: fn(&mut Cursor<'a>) -> Option<Expression<'a>>,
) -> Option<Expression<'a>> {
    let mut parts = vec![operand(cursor)?];
    while cursor.token(operator) {
        parts.push(operand(cursor)?);
    }
    let span = parts[0].span.start..cursor.at;
    if parts.len() == 1 { parts.pop() } else { Some(Expression { form: form(parts), span }) }
}

fn binary<'a>(cursor: &mut Cursor<'a>, level: usize) -> Option<Expression<'a>> {
    let Some(operators) = LEVELS.get(level) else { return unary(cursor) };
    let mut left = binary(cursor, level + 1)?;
    let Some(mut operator) = operators.iter().find(|operator| cursor.token(operator)) else { return Some(left) };
    cursor.nested(|cursor| {
        loop {
            let right = binary(cursor, level + 1)?;
            let span = left.span.start..cursor.at;
            left = Expression { form: Form::Binary(Box::new(left), operator, Box::new(right)), span };
            let Some(next) = operators.iter().find(|operator| cursor.token(operator)) else { return Some(left) };
            operator = next;
            cursor.deepen()?;
        }
    })
}

fn unary<'a>(cursor: &mut Cursor<'a>) -> Option<Expression<'a>> {
    cursor.space();
    let start = cursor.at;
    if cursor.eat("-") {
        cursor.nested(unary)?;
        return Some(Expression { form: Form::Other, span: start..cursor.at });
    }
    chain(cursor, "|", Form::Union, path)
}

fn path<'a>(cursor: &mut Cursor<'a>) -> Option<Expression<'a>> {
    cursor.space();
    let start = cursor.at;
    let first =
        |target, predicates, end| Move { deep: false, target, predicates, joint: start..start, span: start..end };
    let mut moves = Vec::new();
    if cursor.rest().starts_with('/') {
        moves.push(first(Target::Elements(Axis::Root, None), Vec::new(), start));
    } else if starts_primary(cursor) {
        let primary = primary(cursor)?;
        let predicates = predicates(cursor)?;
        if predicates.is_empty() && !cursor.rest().trim_start().starts_with('/') {
            return Some(Expression { form: primary.form, span: start..cursor.at });
        }
        moves.push(first(Target::Result(Box::new(primary)), predicates, cursor.at));
    } else {
        moves.push(step(cursor, false, start)?);
    }
    loop {
        let joint = cursor.at;
        let deep = cursor.token("//");
        if !deep && !cursor.token("/") {
            return Some(Expression { form: Form::Path(moves), span: start..cursor.at });
        }
        moves.push(step(cursor, deep, joint)?);
    }
}

fn starts_primary(cursor: &mut Cursor<'_>) -> bool {
    let start = cursor.at;
    if cursor.rest().starts_with(['(', '\'', '"', '$']) || starts_number(cursor.rest()) {
        return true;
    }
    let function = name(cursor);
    let call = cursor.token("(");
    cursor.at = start;
    call && !matches!(function, "text" | "node" | "comment" | "processing-instruction")
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

fn primary<'a>(cursor: &mut Cursor<'a>) -> Option<Expression<'a>> {
    let start = cursor.at;
    let form = match cursor.peek()? {
        '(' => {
            cursor.next();
            let inner = expression(cursor)?;
            return cursor.expect(")").map(|()| inner);
        }
        quote @ ('\'' | '"') => {
            cursor.next();
            let text = cursor.take_while(|c| c != quote);
            cursor.next()?;
            Form::String(text)
        }
        '$' => {
            cursor.next();
            name(cursor);
            Form::Other
        }
        '.' | '0'..='9' => Form::Number(cursor.take_while(|c| c == '.' || c.is_ascii_digit())),
        _ => {
            let (function, mut arguments) = (name(cursor), Vec::new());
            cursor.expect("(")?;
            while !cursor.token(")") {
                if !arguments.is_empty() {
                    cursor.expect(",")?;
                }
                arguments.push(expression(cursor)?);
            }
            Form::Call(function, arguments)
        }
    };
    Some(Expression { form, span: start..cursor.at })
}

fn step<'a>(cursor: &mut Cursor<'a>, deep: bool, joint: usize) -> Option<Move<'a>> {
    cursor.space();
    let start = cursor.at;
    let target = if cursor.eat("..") {
        Target::Elements(Axis::Parent, None)
    } else if cursor.eat(".") {
        Target::Elements(Axis::Itself, None)
    } else {
        target(cursor)?
    };
    let predicates = predicates(cursor)?;
    Some(Move { deep, target, predicates, joint: joint..start, span: start..cursor.at })
}

fn target<'a>(cursor: &mut Cursor<'a>) -> Option<Target<'a>> {
    let start = cursor.at;
    let mut axis = name(cursor);
    if !cursor.token("::") {
        cursor.at = start;
        axis = if cursor.eat("@") { "attribute" } else { "child" };
    }
    cursor.space();
    let tag_start = cursor.at;
    let tag = if cursor.eat("*") { "*" } else { Some(name(cursor)).filter(|tag| !tag.is_empty())? };
    let span = tag_start..cursor.at;
    let is_type = cursor.token("(");
    if is_type {
        cursor.take_while(|c| c != ')');
        cursor.expect(")")?;
    }
    let axis = match axis {
        "attribute" if tag != "*" && !is_type => return Some(Target::Attribute(tag)),
        "attribute" | "namespace" => return Some(Target::Other),
        "self" => Axis::Itself,
        "child" => Axis::Child,
        "descendant" => Axis::Descendant,
        "descendant-or-self" => Axis::DescendantOrSelf,
        "parent" => Axis::Parent,
        "ancestor" => Axis::Ancestor,
        "ancestor-or-self" => Axis::AncestorOrSelf,
        "following-sibling" => Axis::FollowingSibling,
        "preceding-sibling" => Axis::PrecedingSibling,
        "following" => Axis::Following,
        "preceding" => Axis::Preceding,
        _ => return None,
    };
    Some(match (tag, is_type) {
        ("*", false) | ("node", true) => Target::Elements(axis, None),
        ("text", true) => Target::Text(axis),
        (_, true) => Target::Other,
        (tag, false) => Target::Elements(axis, Some((tag, span))),
    })
}

fn predicates<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<(Expression<'a>, Span)>> {
    let mut predicates = Vec::new();
    loop {
        let start = cursor.at;
        if !cursor.token("[") {
            return Some(predicates);
        }
        let predicate = expression(cursor)?;
        cursor.expect("]")?;
        predicates.push((predicate, start..cursor.at));
    }
}

/// A name, with its prefix if it has one. A native class such as `android.widget.Button` is one name.
fn name<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let start = cursor.at;
    let opens = |c: char| c.is_alphabetic() || c == '_';
    while cursor.rest().starts_with(opens) {
        cursor.take_while(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'));
        if cursor.rest().strip_prefix(':').is_some_and(|rest| rest.starts_with(opens)) {
            cursor.next();
        }
    }
    &cursor.text[start..cursor.at]
}
