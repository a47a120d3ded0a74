//! The parser of CSS selectors.

use super::{Axis, Condition, Nth, Path, Rule, Step, cursor::Cursor};
use crate::locator::{Operator, Test};

const OPERATORS: [(&str, Operator); 6] = [
    ("=", Operator::Equals),
    ("~=", Operator::Word),
    ("|=", Operator::DashPrefix),
    ("^=", Operator::StartsWith),
    ("$=", Operator::EndsWith),
    ("*=", Operator::Contains),
];

pub(super) fn parse(selector: &str) -> Option<Vec<Path>> {
    let mut cursor = Cursor::new(selector);
    let mut paths = list(&mut cursor)?;
    for path in &mut paths {
        // A selector is matched against the whole tree, also when the lookup starts at an element.
        let host = Rule::Test(Test::Pseudo("host".into()));
        if path[0].conditions.first().is_some_and(|first| first.rule == host) {
            path[0] = Step { span: path[0].span.clone(), ..Step::bare(Axis::Root, path[0].span.start) };
        } else if path[0].joint.is_empty() {
            path.insert(0, Step::bare(Axis::Root, path[0].span.start));
        } else {
            return None;
        }
    }
    cursor.end(paths)
}

fn list(cursor: &mut Cursor<'_>) -> Option<Vec<Path>> {
    let mut paths = vec![complex(cursor)?];
    while cursor.token(",") {
        paths.push(complex(cursor)?);
    }
    Some(paths)
}

/// Compounds and their combinators. The first may have one too, as it does inside `:has()`.
fn complex(cursor: &mut Cursor<'_>) -> Option<Path> {
    let mut path = Path::new();
    cursor.space();
    loop {
        let start = cursor.at;
        let spaced = cursor.space();
        let (deep, axis) = match cursor.peek() {
            None | Some(',' | ')') => {
                cursor.at = start;
                return (!path.is_empty()).then_some(path);
            }
            Some('>') => (false, Axis::Child),
            Some('+') => (false, Axis::Next),
            Some('~') => (false, Axis::FollowingSibling),
            Some(_) if spaced || path.is_empty() => (true, Axis::Child),
            Some(_) => return None,
        };
        if !deep {
            cursor.next();
            cursor.space();
        }
        let joint = start..cursor.at;
        let conditions = compound(cursor)?;
        path.push(Step { deep, axis, conditions, span: joint.end..cursor.at, joint });
    }
}

fn compound(cursor: &mut Cursor<'_>) -> Option<Vec<Condition>> {
    let (first, mut conditions) = (cursor.at, Vec::new());
    if !cursor.eat("*")
        && let Some(tag) = name(cursor)
    {
        conditions.push(Condition::new(Rule::Test(Test::Tag(tag)), first..cursor.at));
    }
    loop {
        let start = cursor.at;
        let rule = match cursor.next() {
            Some('#') => Rule::Test(Test::Id(name(cursor)?)),
            Some('.') => Rule::Test(Test::Class { name: name(cursor)?, piece: false }),
            Some('[') => Rule::Test(attribute(cursor)?),
            Some(':') => pseudo_class(cursor, start)?,
            _ => {
                cursor.at = start;
                return (start > first).then_some(conditions);
            }
        };
        conditions.push(Condition::new(rule, start..cursor.at));
    }
}

fn name(cursor: &mut Cursor<'_>) -> Option<String> {
    let name = unescaped(cursor, |c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_') || !c.is_ascii());
    (!name.is_empty()).then_some(name)
}

fn unescaped(cursor: &mut Cursor<'_>, wanted: impl Fn(char) -> bool) -> String {
    let mut text = String::new();
    loop {
        text += cursor.take_while(|c| c != '\\' && wanted(c));
        if !cursor.eat("\\") {
            return text;
        }
        let digits = cursor.rest().bytes().take(6).take_while(u8::is_ascii_hexdigit).count();
        if digits == 0 {
            text.extend(cursor.next());
        } else {
            let code = u32::from_str_radix(&cursor.rest()[..digits], 16).ok();
            text.push(code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER));
            cursor.at += digits;
            cursor.eat(" ");
        }
    }
}

fn string(cursor: &mut Cursor<'_>) -> Option<String> {
    let quote = cursor.peek().filter(|c| matches!(c, '\'' | '"'))?;
    cursor.next();
    let text = unescaped(cursor, |c| c != quote);
    cursor.next();
    Some(text)
}

fn attribute(cursor: &mut Cursor<'_>) -> Option<Test> {
    cursor.space();
    let key = name(cursor)?.to_ascii_lowercase();
    let (mut operator, mut value, mut folded) = (Operator::Exists, String::new(), false);
    if let Some((_, found)) = OPERATORS.iter().find(|(sign, _)| cursor.token(sign)) {
        cursor.space();
        (operator, value) = (*found, string(cursor).or_else(|| name(cursor))?);
        cursor.space();
        folded = name(cursor).is_some_and(|flag| flag.eq_ignore_ascii_case("i"));
    }
    // Browsers close a bracket that is still open at the end.
    (cursor.token("]") || cursor.rest().is_empty()).then(|| Test::attribute(key, operator, value, folded))
}

fn pseudo_class(cursor: &mut Cursor<'_>, start: usize) -> Option<Rule> {
    cursor.eat(":");
    let name = name(cursor)?.to_ascii_lowercase();
    let of_type = name.ends_with("of-type");
    let edge = |from_end| Rule::Nth(Nth { every: 0, offset: 1, from_end, of_type });
    if !cursor.eat("(") {
        return Some(match name.as_str() {
            "scope" => Rule::IsScope,
            "first-child" | "first-of-type" => edge(false),
            "last-child" | "last-of-type" => edge(true),
            "only-child" | "only-of-type" => {
                Rule::All([false, true].map(|end| Condition::new(edge(end), start..cursor.at)).into())
            }
            _ => Rule::Test(Test::Pseudo(name)),
        });
    }
    let rule = match name.as_str() {
        "has" => Rule::Has(cursor.nested(list)?),
        "is" | "where" => matches_one(cursor)?.rule,
        "not" => Rule::Not(Box::new(matches_one(cursor)?)),
        "nth-child" | "nth-last-child" | "nth-of-type" | "nth-last-of-type" => match series(arguments(cursor)) {
            Some((every, offset)) => Rule::Nth(Nth { every, offset, from_end: name.contains("last"), of_type }),
            None => Rule::Test(Test::Position),
        },
        _ => Rule::Test(Test::Pseudo(format!("{name}({})", arguments(cursor)))),
    };
    (cursor.token(")") || cursor.rest().is_empty()).then_some(rule)
}

/// A selector list as a condition on the element that it ends at.
fn matches_one(cursor: &mut Cursor<'_>) -> Option<Condition> {
    let start = cursor.at;
    let mut alternatives: Vec<_> = cursor.nested(list)?.into_iter().map(backwards).collect();
    if alternatives.len() == 1 {
        alternatives.pop()
    } else {
        Some(Condition::new(Rule::Any(alternatives), start..cursor.at))
    }
}

/// `a > b` as "a `b` whose parent is an `a`".
fn backwards(path: Path) -> Condition {
    let span = path[0].span.start..path[path.len() - 1].span.end;
    let (mut reversed, mut axis) = (Path::new(), Axis::Itself);
    for step in path.into_iter().rev() {
        let back = match step.axis {
            Axis::Child if step.deep => Axis::Ancestor,
            Axis::Child => Axis::Parent,
            Axis::Next => Axis::Previous,
            _ => Axis::PrecedingSibling,
        };
        reversed.push(Step { deep: false, axis: std::mem::replace(&mut axis, back), ..step });
    }
    let rule = if reversed.len() == 1 { Rule::All(reversed.remove(0).conditions) } else { Rule::Has(vec![reversed]) };
    Condition::new(rule, span)
}

/// The text up to the parenthesis that closes a call.
fn arguments<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let (start, mut depth) = (cursor.at, 0_usize);
    loop {
        if string(cursor).is_some() {
            continue;
        }
        match cursor.peek() {
            Some('(') => depth += 1,
            Some(')') if depth > 0 => depth -= 1,
            Some(')') | None => return &cursor.text[start..cursor.at],
            Some(_) => {}
        }
        cursor.next();
    }
}

/// The two numbers of `An+B`.
fn series(text: &str) -> Option<(i64, i64)> {
    let text = text.to_ascii_lowercase().replace(' ', "");
    let number = |text: &str| text.parse::<i32>().ok().map(i64::from);
    match (text.as_str(), text.split_once('n')) {
        ("odd", _) => Some((2, 1)),
        ("even", _) => Some((2, 0)),
        (_, None) => Some((0, number(&text)?)),
        (_, Some((every, offset))) => {
            let every = number(every).or_else(|| number(&format!("{every}1")))?;
            Some((every, if offset.is_empty() { 0 } else { number(offset)? }))
        }
    }
}
