//! Reads what a locator asks for.
//!
//! The driver has already accepted the locator, so these readers do not check its grammar. They
//! collect its names and texts, and note what they pass over.

mod css;
mod xpath;

use super::{Kind, Locator};

/// What a locator says about an element and the way to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outline {
    /// The last is about the element itself, the others about its surroundings.
    pub parts: Vec<Part>,
    /// Whether it counts siblings or spells out the way from the root.
    pub positional: bool,
    /// Whether it has a condition that `parts` leaves out: a negation, a state or an alternative.
    pub partial: bool,
}

/// What a locator says about one element.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Part {
    pub tag: Option<String>,
    /// Attributes with the value, or the piece of one, that is asked for. Also ids and classes.
    pub attrs: Vec<(String, String)>,
    pub texts: Vec<String>,
}

impl Outline {
    pub fn of(locator: &Locator) -> Self {
        let value = locator.value.clone();
        let only = |part| Self { parts: vec![part], ..Self::default() };
        match locator.kind {
            Kind::Css => css::read(&value),
            Kind::XPath => xpath::read(&value),
            Kind::Id => only(Part { attrs: vec![("id".into(), value)], ..Part::default() }),
            Kind::LinkText => only(Part { tag: Some("a".into()), texts: vec![value], ..Part::default() }),
        }
    }

    fn end_part(&mut self, part: &mut Part) {
        if *part != Part::default() {
            self.parts.push(std::mem::take(part));
        }
    }
}

/// The unread rest of a locator.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn peek(&self) -> Option<char> {
        self.0.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()));
        taken
    }
}
