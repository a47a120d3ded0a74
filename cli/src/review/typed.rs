//! A locator as a person types it.

use healing_locator_engine::{
    decision::Scope,
    locator::{self, Kind, Locator},
    screen::Screen,
};

use crate::run::Miss;

pub const PROMPT: &str = "CSS, XPath, or as in source, such as LinkText(\"Pay\") > ";

/// Where it can, the locator keeps the kind of the `old` one, so that its patch is a literal alone.
pub fn locator(text: &str, old: Kind) -> Locator {
    let unwrapped = text.trim_start_matches("Locator::").trim_start_matches("By::");
    let spelt_out = [Kind::Css, Kind::Id, Kind::LinkText, Kind::XPath].into_iter().find_map(|kind| {
        let value = unwrapped.strip_prefix(kind.variant())?.strip_prefix('(')?.strip_suffix(')')?;
        Some(Locator::new(kind, syn::parse_str::<syn::LitStr>(value).map_or(value.into(), |literal| literal.value())))
    });
    let is_id = |id: &&str| old == Kind::Id && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let is_xpath = ["/", "(", "./", ".."].iter().any(|start| text.starts_with(start));
    spelt_out.unwrap_or_else(|| match text.strip_prefix('#').filter(is_id) {
        Some(id) => Locator::new(Kind::Id, id),
        None => Locator::new(if is_xpath { Kind::XPath } else { Kind::Css }, text),
    })
}

/// Why the locator cannot be right, where the captured screen shows that. The live page has the last word on the rest.
pub fn objection(locator: &Locator, miss: &Miss) -> Option<String> {
    let capture = miss.attempt.evidence.capture.as_ref().filter(|capture| capture.scope.is_none())?;
    let screen = Screen::from_text(&String::from_utf8_lossy(&miss.attachment(&capture.file)?)).ok()?;
    let found = locator::find(locator, &screen, Scope::Document)?;
    match found.iter().filter(|one| one.certain).count() {
        0 if found.is_empty() => Some(format!("{locator} finds no element on that screen.")),
        0 | 1 => None,
        _ if miss.attempt.lookup.list => None,
        count => Some(format!("{locator} finds {count} elements on that screen, and must find one.")),
    }
}

#[test]
fn a_locator_may_be_bare_or_spelt_as_in_source() {
    for (text, old, expected) in [
        ("#pay", Kind::Css, r##"Css("#pay")"##),
        ("#pay", Kind::Id, r#"Id("pay")"#),
        ("#pay .x", Kind::Id, r##"Css("#pay .x")"##),
        (".pay", Kind::XPath, r#"Css(".pay")"#),
        ("(//a)[2]", Kind::Css, r#"XPath("(//a)[2]")"#),
        ("LinkText(Pay now)", Kind::Css, r#"LinkText("Pay now")"#),
        (r#"Locator::Css("a[b=\"c\"]")"#, Kind::Id, r#"Css("a[b=\"c\"]")"#),
    ] {
        assert_eq!(locator(text, old).to_string(), expected);
    }
}
