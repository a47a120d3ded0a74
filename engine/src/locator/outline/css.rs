//! The outline of a CSS selector.

use super::{Cursor, Outline, Part};

pub(super) fn read(selector: &str) -> Outline {
    let mut outline = Outline::default();
    let mut cursor = Cursor(selector.trim());
    let mut part = Part::default();
    while let Some(next) = cursor.peek() {
        if is_name_char(next) || next == '\\' {
            part.tag = Some(unescaped(&mut cursor, is_name_char).to_lowercase());
            continue;
        }
        cursor.next();
        match next {
            '#' => part.attrs.push(("id".into(), unescaped(&mut cursor, is_name_char))),
            '.' => part.attrs.push(("class".into(), unescaped(&mut cursor, is_name_char))),
            '[' => part.attrs.push(attribute(&mut cursor)),
            ':' => pseudo_class(&mut cursor, &mut outline),
            '*' => part.tag = Some("*".into()),
            _ => {
                outline.partial |= next == ',';
                outline.positional |= next == '+';
                outline.end_part(&mut part);
            }
        }
    }
    outline.end_part(&mut part);
    outline
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_') || !c.is_ascii()
}

fn unescaped(cursor: &mut Cursor<'_>, wanted: impl Fn(char) -> bool) -> String {
    let mut text = String::new();
    loop {
        text += cursor.take_while(|c| c != '\\' && wanted(c));
        if !cursor.eat("\\") {
            return text;
        }
        let digits = cursor.0.bytes().take(6).take_while(u8::is_ascii_hexdigit).count();
        if digits == 0 {
            text.extend(cursor.next());
        } else {
            let hex;
            (hex, cursor.0) = cursor.0.split_at(digits);
            text.extend(u32::from_str_radix(hex, 16).ok().and_then(char::from_u32));
            cursor.eat(" ");
        }
    }
}

fn quoted(cursor: &mut Cursor<'_>, quote: char) -> String {
    let text = unescaped(cursor, |c| c != quote);
    cursor.next();
    text
}

fn attribute(cursor: &mut Cursor<'_>) -> (String, String) {
    cursor.take_while(char::is_whitespace);
    let key = unescaped(cursor, is_name_char).to_lowercase();
    cursor.take_while(|c| c.is_whitespace() || "~|^$*=".contains(c));
    let value = match cursor.peek() {
        Some(quote @ ('\'' | '"')) => {
            cursor.next();
            quoted(cursor, quote)
        }
        _ => unescaped(cursor, is_name_char),
    };
    cursor.take_while(|c| c != ']');
    cursor.next();
    (key, value)
}

fn pseudo_class(cursor: &mut Cursor<'_>, outline: &mut Outline) {
    let name = unescaped(cursor, is_name_char).to_lowercase();
    if ["nth-", "first-", "last-"].iter().any(|start| name.starts_with(start)) {
        outline.positional = true;
    } else if !matches!(name.as_str(), "scope" | "root" | "host" | "enabled") {
        outline.partial = true;
    }
    let mut depth = usize::from(cursor.eat("("));
    while depth > 0 {
        match cursor.next() {
            Some('(') => depth += 1,
            Some(')') => depth -= 1,
            Some(quote @ ('\'' | '"')) => drop(quoted(cursor, quote)),
            Some(_) => {}
            None => return,
        }
    }
}
