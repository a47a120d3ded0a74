//! The outline of an XPath expression.

use super::{Cursor, Outline, Part};

/// A path from the root with more steps than this follows the page's structure.
const LONGEST_ROOTED_PATH: usize = 2;

pub(super) fn read(expression: &str) -> Outline {
    let expression = expression.trim();
    let mut outline = Outline::default();
    let mut cursor = Cursor(expression);
    let mut part = Part::default();
    while let Some(next) = cursor.peek() {
        if next.is_alphabetic() || next == '_' {
            let name = cursor.take_while(is_name_char);
            if !cursor.eat("::") {
                part.tag = Some(name.into());
            }
            continue;
        }
        cursor.next();
        match next {
            '/' => outline.end_part(&mut part),
            '[' => predicate(&mut cursor, &mut part, &mut outline),
            '*' => part.tag = Some("*".into()),
            '.' if cursor.eat(".") => part.tag = Some("*".into()),
            '|' | '\'' | '"' => outline.partial = true,
            _ => {}
        }
    }
    outline.end_part(&mut part);
    let rooted = expression.starts_with('/') && !expression.contains("//");
    outline.positional |= rooted && outline.parts.len() > LONGEST_ROOTED_PATH;
    outline
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '.')
}

/// What the strings of a condition are compared with.
enum Subject<'a> {
    Text,
    Tag,
    Attr(&'a str),
}

/// Reads up to the bracket that closes a predicate.
fn predicate(cursor: &mut Cursor<'_>, part: &mut Part, outline: &mut Outline) {
    let mut subject = Subject::Text;
    let mut calls = Vec::new();
    let mut value = String::new();
    let (mut depth, mut opening) = (1, true);
    while let Some(next) = cursor.peek().filter(|_| depth > 0) {
        let mut ends_condition = false;
        if next.is_alphabetic() {
            let name = cursor.take_while(is_name_char);
            ends_condition = matches!(name, "and" | "or");
            cursor.take_while(char::is_whitespace);
            if cursor.eat("(") {
                calls.push(name);
            }
            match name {
                "local-name" | "name" => subject = Subject::Tag,
                "position" | "last" => outline.positional = true,
                "not" | "or" | "count" => outline.partial = true,
                _ => {}
            }
        } else {
            cursor.next();
            match next {
                '\'' | '"' => {
                    let literal = cursor.take_while(|c| c != next);
                    cursor.next();
                    // The strings of `translate` are alphabets, and those of `concat` are pieces of one value.
                    if calls.last() != Some(&"translate") {
                        value += literal;
                    }
                }
                '@' if value.trim().is_empty() => subject = Subject::Attr(cursor.take_while(is_name_char)),
                '(' => calls.push(""),
                ')' => drop(calls.pop()),
                '[' => (depth, ends_condition) = (depth + 1, true),
                ']' => (depth, ends_condition) = (depth - 1, true),
                '!' | '<' | '>' => outline.partial = true,
                '0'..='9' => outline.positional |= opening,
                _ => {}
            }
        }
        opening = next == '[' || (opening && next.is_whitespace());
        if ends_condition {
            keep(std::mem::replace(&mut subject, Subject::Text), std::mem::take(&mut value).trim(), part);
        }
    }
}

fn keep(subject: Subject<'_>, value: &str, part: &mut Part) {
    match subject {
        _ if value.is_empty() => {}
        Subject::Text => part.texts.push(value.into()),
        Subject::Tag => part.tag = Some(value.into()),
        Subject::Attr(key) => part.attrs.push((key.into(), value.into())),
    }
}
