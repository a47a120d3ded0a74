//! Keeps secrets out of everything that is stored, logged or sent to a model.

use std::borrow::Cow;

use healing_locator_engine::{generated::is_random_word, locator::Locator, screen::Screen};
use regex_lite::Regex;

const BLANK: &str = "***";
/// Runs of letters and digits this long that look random are taken for tokens.
const TOKEN_LENGTH: usize = 20;
/// The most characters of a text that a screen keeps.
const TEXT_LIMIT: usize = 120;

/// The built-in rules and those under `[blank]` in `heal.toml`.
#[derive(Clone, Debug, Default)]
pub struct Blanker {
    selectors: Vec<String>,
    patterns: Vec<Regex>,
}

impl Blanker {
    pub(super) fn new(selectors: Vec<String>, patterns: &[String]) -> Result<Self, String> {
        let compile = |pattern: &String| {
            Regex::new(pattern).map_err(|error| format!("the pattern {pattern:?} under [blank] is not valid: {error}"))
        };
        Ok(Self { selectors, patterns: patterns.iter().map(compile).collect::<Result<_, _>>()? })
    }

    /// CSS selectors for elements whose text is secret.
    pub fn selectors(&self) -> &[String] {
        &self.selectors
    }

    /// The locator as it is stored and logged.
    pub fn locator(&self, locator: &Locator) -> Locator {
        let value = self.text(&locator.value);
        if !value.as_bytes().contains(&b'[') {
            return Locator::new(locator.kind, value);
        }
        let lower = value.to_ascii_lowercase();
        let guarded = lower.contains("value") && ["passw", "hidden", "csrf", "token"].iter().any(|w| lower.contains(w));
        Locator::new(locator.kind, if guarded { blank_value_tests(&value) } else { value.into_owned() })
    }

    /// Blanks every string of a screen, then cuts the long ones. `secrets` are values that the
    /// page holds in password and hidden fields, and repeats elsewhere.
    pub fn screen(&self, screen: &mut Screen, secrets: &[String]) {
        let clean = |text: &mut String, secrets: &[String]| {
            if text.len() < 3 {
                return;
            }
            for secret in secrets {
                if !secret.is_empty() && text.contains(secret.as_str()) {
                    *text = text.replace(secret.as_str(), BLANK);
                }
            }
            if let Cow::Owned(blanked) = self.text(text) {
                *text = blanked;
            }
            if text.len() > TEXT_LIMIT
                && let Some((end, _)) = text.char_indices().nth(TEXT_LIMIT)
            {
                text.truncate(end);
                text.push('…');
            }
        };
        clean(&mut screen.info.title, secrets);
        clean(&mut screen.info.route, secrets);
        for node in screen.descriptions_mut() {
            clean(&mut node.name, secrets);
            clean(&mut node.text, secrets);
            for (key, value) in &mut node.attrs {
                match key.as_str() {
                    "class" | "type" => {}
                    // A test's password is often the word "password", which these must keep.
                    "id" | "name" | "for" | "autocomplete" | "data-testid" => clean(value, &[]),
                    _ => clean(value, secrets),
                }
            }
        }
    }

    /// The text without URL credentials, query values, tokens and what the user's patterns match.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for pattern in &self.patterns {
            if pattern.is_match(&text) {
                text = pattern.replace_all(&text, BLANK).into_owned().into();
            }
        }
        let signs = Signs::of(text.as_bytes());
        if signs.at {
            text = blank_credentials(&text).into();
        }
        if signs.equals {
            text = blank_query_values(&text).into();
        }
        if signs.long_run {
            text = blank_tokens(&text).into();
        }
        text
    }
}

/// What one quick pass finds, so that the rules run on few of a screen's strings.
#[derive(Default)]
struct Signs {
    at: bool,
    equals: bool,
    long_run: bool,
}

impl Signs {
    fn of(bytes: &[u8]) -> Self {
        let (mut signs, mut run, mut rest) = (Self::default(), 0, bytes);
        while let [byte, tail @ ..] = rest {
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => run += 1,
                _ => run = 0,
            }
            signs.at |= *byte == b'@';
            signs.equals |= *byte == b'=';
            signs.long_run |= run >= TOKEN_LENGTH;
            rest = tail;
        }
        signs
    }
}

fn ends_url(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | ']' | '<' | '>')
}

fn blank_credentials(text: &str) -> String {
    let mut parts = text.split("//");
    let mut out = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let authority = &part[..part.find(|c| ends_url(c) || matches!(c, '/' | '?' | '#' | '[')).unwrap_or(part.len())];
        let credentials = authority.rfind('@').filter(|_| out.ends_with(':'));
        out.push_str("//");
        if credentials.is_some() {
            out.push_str(BLANK);
        }
        out.push_str(&part[credentials.unwrap_or(0)..]);
    }
    out
}

/// Blanks the value of each `?key=`, `&key=`, `;key=` and `#key=`.
fn blank_query_values(text: &str) -> String {
    let mut out = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('=') {
        let is_plain = |c: char| c.is_alphanumeric() || "_-.%".contains(c);
        let opens = |key_start: &str, signs: &[char]| key_start.len() < before.len() && key_start.ends_with(signs);
        // Keys may have brackets, as in `?user[token]=`, but `#form[name=` is a selector.
        let in_query = opens(before.trim_end_matches(is_plain), &['?', '&', ';', '#'])
            || opens(before.trim_end_matches(|c| is_plain(c) || c == '[' || c == ']'), &['?', '&']);
        let length =
            if in_query { after.find(|c| ends_url(c) || c == '&' || c == '#').unwrap_or(after.len()) } else { 0 };
        out.extend([before, "=", if length > 0 { BLANK } else { "" }]);
        rest = &after[length..];
    }
    out + rest
}

fn blank_tokens(text: &str) -> String {
    let mut out = String::new();
    for piece in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        out.push_str(if word.len() >= TOKEN_LENGTH && is_random_word(word) { BLANK } else { word });
        out.push_str(&piece[word.len()..]);
    }
    out
}

/// Blanks what a selector or XPath compares `value` with.
fn blank_value_tests(locator: &str) -> String {
    let mut parts = locator.split("value");
    let mut out = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        out.push_str("value");
        let operand = part.trim_start_matches([' ', '=', ',', '*', '^', '$', '~', '|']);
        let operator = &part[..part.len() - operand.len()];
        let quote = operand.chars().next().filter(|c| matches!(c, '"' | '\''));
        let inner = &operand[usize::from(quote.is_some())..];
        match inner.find(quote.unwrap_or(']')).filter(|_| operator.contains(['=', ','])) {
            Some(end) => out.extend([&part[..part.len() - inner.len()], BLANK, &inner[end..]]),
            None => out.push_str(part),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use healing_locator_engine::locator::Kind;

    use super::*;

    #[test]
    fn urls_lose_their_credentials_and_query_values() {
        let blanker = Blanker::default();
        for (text, blanked) in [
            ("/pay?token=abc&step=2#top", "/pay?token=***&step=***#top"),
            ("https://ann:s3cret@example.com/a@b", "https://***@example.com/a@b"),
            ("/x?user[token]=abc&ids[]=7", "/x?user[token]=***&ids[]=***"),
            ("/cb#access_token=abc", "/cb#access_token=***"),
            ("/reset/9f8c2ab1d07e4c55a3b6f0e1", "/reset/***"),
            ("1 + 1 = 2, ann@example.com", "1 + 1 = 2, ann@example.com"),
            ("Donaudampfschifffahrtsgesellschaft", "Donaudampfschifffahrtsgesellschaft"),
        ] {
            assert_eq!(blanker.text(text), blanked);
            assert_eq!(blanker.text(blanked), blanked);
        }
    }

    #[test]
    fn locators_are_blanked_by_the_same_rules() {
        let blanker = Blanker::new(Vec::new(), &[r"ACC-\d+".into()]).unwrap();
        for (value, blanked) in [
            ("a[href='/x?sid=77']", "a[href='/x?sid=***']"),
            ("//a[@href='/x?sid=77']//b[@id='c']", "//a[@href='/x?sid=***']//b[@id='c']"),
            ("input[type=password][value=\"hunter2\"]", "input[type=password][value=\"***\"]"),
            ("[name=csrf][value=abc]", "[name=csrf][value=***]"),
            ("option[value='fr']", "option[value='fr']"),
            ("#form[name=pay] [data-account=ACC-12]", "#form[name=pay] [data-account=***]"),
        ] {
            assert_eq!(blanker.locator(&Locator::new(Kind::Css, value)).value, blanked);
        }
    }
}
