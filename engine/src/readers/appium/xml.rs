//! The elements of an XML document, read without recursion and without entities.

use xmlparser::{ElementEnd, Token, Tokenizer};

use super::ReadError;

/// A start tag.
pub(super) struct Element<'a> {
    pub tag: &'a str,
    pub depth: usize,
    /// Its place among its parent's elements, from 1.
    pub position: u32,
    attrs: Vec<(&'a str, String)>,
}

impl Element<'_> {
    /// An attribute's value; empty where there is none.
    pub fn attr(&self, key: &str) -> &str {
        self.attrs.iter().find(|(name, _)| *name == key).map_or("", |(_, value)| value)
    }
}

/// Hands each element to `visit` in document order.
pub(super) fn walk<'a>(
    xml: &'a str,
    mut visit: impl FnMut(&Element<'a>) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let malformed = |at: usize, problem: String| {
        let line = xml.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
        ReadError::Malformed(format!("{problem} on line {line}"))
    };
    // Each open element's name, and how many children it has had.
    let mut open: Vec<(&str, u32)> = Vec::new();
    let mut element = Element { tag: "", depth: 0, position: 1, attrs: Vec::new() };
    for token in Tokenizer::from(xml) {
        match token.map_err(|error| ReadError::Malformed(error.to_string().escape_default().collect()))? {
            Token::DtdStart { .. } | Token::EmptyDtd { .. } => return Err(ReadError::Doctype),
            Token::ElementStart { local, .. } => {
                let position = open.last_mut().map_or(1, |(_, children)| {
                    *children += 1;
                    *children
                });
                element = Element { tag: local.as_str(), depth: open.len(), position, attrs: Vec::new() };
            }
            Token::Attribute { local, value, .. } => {
                let unknown = || malformed(value.start(), format!("an unknown entity in `{local}`"));
                element.attrs.push((local.as_str(), unescape(value.as_str()).ok_or_else(unknown)?));
            }
            Token::ElementEnd { end: ElementEnd::Close(_, name), .. } => {
                let closed = open.pop();
                if closed.is_none_or(|(tag, _)| tag != name.as_str()) {
                    return Err(malformed(name.start(), format!("an unexpected `</{name}>`")));
                }
            }
            Token::ElementEnd { end, .. } => {
                visit(&element)?;
                if end == ElementEnd::Open {
                    open.push((element.tag, 0));
                }
                element.depth = usize::MAX;
            }
            _ => {}
        }
    }
    match open.last().map(|(tag, _)| *tag).or((element.depth != usize::MAX).then_some(element.tag)) {
        Some("") => Err(ReadError::Malformed("it has no element".into())),
        Some(tag) => Err(ReadError::Malformed(format!("it ends inside `<{tag}>`"))),
        None => Ok(()),
    }
}

fn unescape(value: &str) -> Option<String> {
    let mut pieces = value.split('&');
    let mut text = String::from(pieces.next()?);
    for piece in pieces {
        let (entity, rest) = piece.split_once(';')?;
        text.push(match entity {
            "amp" => '&',
            "lt" => '<',
            "gt" => '>',
            "quot" => '"',
            "apos" => '\'',
            _ => {
                let number = entity.strip_prefix('#')?;
                let code = number.strip_prefix('x').map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
                // Some Android versions write an emoji as two surrogates.
                char::from_u32(code.ok()?).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
        });
        text.push_str(rest);
    }
    Some(text)
}
