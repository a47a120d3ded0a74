//! Finds values that are known to be secret, wherever a page repeats them.

use std::ops::Range;

use url::form_urlencoded::byte_serialize;

/// Fewer letters and digits than this may meet by chance.
const SHORTEST_RESPELLED: usize = 6;
/// A shorter value is left in attributes, where `100` is more likely part of a class.
const SHORTEST_IN_ATTRIBUTE: usize = 4;

/// Where a text stands, which says how readily it is taken for a repeat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Words,
    Attribute,
    /// An id or class. A test's password is often the word "password", which these must keep.
    Plumbing,
}

/// The secret values of one screen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values(Vec<Value>);

#[derive(Clone, Debug)]
struct Value {
    text: String,
    has_digit: bool,
    /// Its letters and digits in lower case, also as a URL spells them. Empty where only `text` counts.
    respelled: Vec<String>,
}

impl Values {
    /// `suspects` count only as they are written, and `secrets` in any case, grouping or URL encoding.
    pub fn new<'a>(suspects: &[String], secrets: impl IntoIterator<Item = &'a String>) -> Self {
        let mut values = Self(suspects.iter().filter(|text| !text.is_empty()).map(|text| Value::exact(text)).collect());
        secrets.into_iter().for_each(|secret| values.add(secret));
        values
    }

    pub(super) fn add(&mut self, secret: &str) {
        if secret.is_empty() {
            return;
        }
        let mut value = Value::exact(secret);
        let plain = Squeezed::of(secret).text;
        if plain.chars().count() >= SHORTEST_RESPELLED && !secret.chars().all(char::is_alphabetic) {
            let in_form: String = byte_serialize(secret.as_bytes()).collect();
            let in_path = in_form.replace('+', "%20");
            value.respelled = vec![plain, Squeezed::of(&in_form).text, Squeezed::of(&in_path).text];
            value.respelled.dedup();
        }
        self.0.push(value);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn find(&self, text: &str, field: Field) -> Vec<Range<usize>> {
        let (mut found, mut squeezed) = (Vec::new(), None);
        for value in self.0.iter().filter(|value| value.counts_in(field)) {
            let is_short = value.has_digit && value.text.len() < SHORTEST_RESPELLED;
            if value.text.len() <= text.len() {
                found.extend(places_of(&value.text, text).filter(|place| !is_short || is_whole(text, place)));
            }
            for spelling in value.respelled.iter().filter(|spelling| spelling.len() <= text.len()) {
                let squeezed = squeezed.get_or_insert_with(|| Squeezed::of(text));
                let places = places_of(spelling, &squeezed.text).map(|place| squeezed.origin_of(&place));
                found.extend(places.filter(|place| value.has_digit || is_whole(text, place)));
            }
        }
        found
    }
}

impl Value {
    fn exact(text: &str) -> Self {
        Self { text: text.into(), has_digit: text.contains(char::is_numeric), respelled: Vec::new() }
    }

    fn counts_in(&self, field: Field) -> bool {
        field == Field::Words
            || (self.text.len() >= SHORTEST_IN_ATTRIBUTE && (self.has_digit || field == Field::Attribute))
    }
}

pub(super) fn places_of<'a>(part: &'a str, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    text.match_indices(part).map(|(at, part)| at..at + part.len())
}

/// Whether it neither starts nor ends inside a word.
pub(super) fn is_whole(text: &str, place: &Range<usize>) -> bool {
    !text[..place.start].ends_with(char::is_alphanumeric) && !text[place.end..].starts_with(char::is_alphanumeric)
}

/// A text's letters and digits in lower case.
struct Squeezed {
    text: String,
    /// For each of its bytes, the character that it came from.
    origins: Vec<Range<usize>>,
}

impl Squeezed {
    fn of(original: &str) -> Self {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (at, letter) in original.char_indices().filter(|(_, letter)| letter.is_alphanumeric()) {
            text.extend(letter.to_lowercase());
            origins.resize(text.len(), at..at + letter.len_utf8());
        }
        Self { text, origins }
    }

    fn origin_of(&self, place: &Range<usize>) -> Range<usize> {
        self.origins[place.start].start..self.origins[place.end - 1].end
    }
}

#[cfg(test)]
mod tests {
    use super::{super::blank_places, *};

    #[test]
    fn a_secret_is_found_in_other_spellings_and_a_short_one_only_as_a_whole_word() {
        for (secret, text, blanked) in [
            ("DE89 3704 0044", "To de89-3704-0044.", "To ***."),
            ("Zoë Müller", "ZOË MÜLLER at /u/Zo%C3%AB%20M%C3%BCller", "*** at /u/***"),
            ("p@ss w0rd", "/in/p%40ss+w0rd", "/in/***"),
            ("Ann Ounce", "announcements", "announcements"),
            ("4711", "PIN 4711, order 47110", "PIN ***, order 47110"),
            ("password", "Password or password", "Password or ***"),
        ] {
            let places = Values::new(&[], [&secret.to_owned()]).find(text, Field::Words);
            assert_eq!(blank_places(text, places), blanked);
        }
    }
}
