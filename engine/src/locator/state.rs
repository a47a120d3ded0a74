//! The states that a locator asks for, as `#terms:checked` and `.tab.active` do.
//!
//! Such a locator is an assertion too. The element without the state is still its own successor,
//! so a heal that dropped the state would pass a test that should fail.

use super::{Kind, Locator, stable::is_among};

const PSEUDO_CLASSES: &str = "checked default disabled empty enabled focus focus-visible focus-within indeterminate \
    invalid modal open optional placeholder-shown popover-open read-only read-write required target user-invalid \
    user-valid valid";
const ATTRIBUTES: &str = "aria-busy aria-checked aria-current aria-disabled aria-expanded aria-hidden aria-invalid \
    aria-pressed aria-selected checked data-state data-status disabled enabled focused hidden open readonly selected style";
const CLASSES: &str = "active checked closed collapsed complete completed current disabled done empty enabled error \
    expanded failed focused hidden highlighted inactive invalid loaded loading locked open opened pending pressed ready \
    read saved selected show shown success unread valid visible";

/// What a locator asks of an element's state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// Nothing: it only says which element.
    Any,
    /// What this asks for, when it is appended to a CSS selector.
    Css(String),
    /// Something that cannot be carried over to another locator.
    Inseparable,
}

impl State {
    /// The state that `locator` asks for.
    pub fn of(locator: &Locator) -> Self {
        match locator.kind {
            Kind::Css => of_css(&locator.value),
            Kind::XPath if xpath_has_state(&locator.value) => Self::Inseparable,
            Kind::XPath | Kind::Id | Kind::LinkText => Self::Any,
        }
    }

    /// Those of `proposals` that can ask for this state too, made to do so.
    pub fn require_of(&self, mut proposals: Vec<Locator>) -> Vec<Locator> {
        match self {
            Self::Any => {}
            Self::Css(conditions) => {
                proposals.retain(|proposal| proposal.kind == Kind::Css);
                proposals.iter_mut().for_each(|proposal| proposal.value.push_str(conditions));
            }
            Self::Inseparable => proposals.clear(),
        }
        proposals
    }
}

fn first_name(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').next().unwrap_or_default()
}

/// `active`, `is-active`, `has-error` and `tab--active`, but not `error-message` or `btn-success`.
fn is_state_class(class: &str) -> bool {
    let modifier = class.rsplit("--").next().unwrap_or(class);
    is_among(CLASSES, modifier) || ["is-", "has-"].iter().any(|prefix| modifier.starts_with(prefix))
}

/// Splits a selector into simple selectors and combinators, leaving brackets and strings whole.
fn pieces(selector: &str) -> Vec<&str> {
    let (mut starts, mut depth, mut quote, mut escaped) = (vec![0], 0_usize, None, false);
    for (at, c) in selector.char_indices() {
        match c {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            _ if quote.is_some() => quote = quote.filter(|&open| open != c),
            '"' | '\'' => quote = Some(c),
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {
                if depth == 0 && matches!(c, '.' | '#' | ':' | '[' | ' ' | '>' | '+' | '~' | ',') {
                    starts.push(at);
                }
                depth += usize::from(matches!(c, '(' | '['));
            }
        }
    }
    starts.push(selector.len());
    starts.windows(2).map(|bounds| &selector[bounds[0]..bounds[1]]).filter(|piece| !piece.is_empty()).collect()
}

/// `levels` bounds how far it looks into `:not(..)` and the like.
fn is_state(piece: &str, levels: usize) -> bool {
    match piece.split_at_checked(1) {
        Some((".", class)) => is_state_class(class),
        Some(("[", test)) => {
            let value = test.split_once('=').map_or("", |(_, value)| first_name(value.trim_matches(['"', '\'', ' '])));
            is_among(ATTRIBUTES, first_name(test)) || (first_name(test) == "class" && is_state_class(value))
        }
        Some((":", pseudo)) => match pseudo.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some((_, inner)) => levels == 0 || pieces(inner).iter().any(|piece| is_state(piece, levels - 1)),
            None => is_among(PSEUDO_CLASSES, pseudo),
        },
        _ => false,
    }
}

fn of_css(selector: &str) -> State {
    let (mut conditions, mut below, mut beside) = (String::new(), false, false);
    let pieces = pieces(selector.trim());
    for piece in pieces.iter().rev() {
        match piece.chars().next() {
            Some(' ' | '>') => below = true,
            Some('+' | '~') => beside = true,
            _ if !is_state(piece, 4) => {}
            _ if beside => return State::Inseparable,
            _ if below => conditions.insert_str(0, &format!(":is({piece} *)")),
            _ => conditions.insert_str(0, piece),
        }
    }
    match conditions.is_empty() {
        true => State::Any,
        false if pieces.iter().any(|piece| piece.starts_with(',')) => State::Inseparable,
        false => State::Css(conditions),
    }
}

fn xpath_has_state(path: &str) -> bool {
    path.split('@').skip(1).any(|test| {
        let mut strings = test.split(']').next().unwrap_or_default().split(['"', '\'']).skip(1).step_by(2);
        let names_state = |classes: &str| classes.split(' ').any(is_state_class);
        is_among(ATTRIBUTES, first_name(test)) || (first_name(test) == "class" && strings.any(names_state))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_is_told_from_an_identity() {
        let css = |conditions: &str| State::Css(conditions.into());
        for (kind, value, state) in [
            (Kind::Css, "#terms:checked", css(":checked")),
            (Kind::Css, "nav > a.tab.is-active[aria-current='page']", css(".is-active[aria-current='page']")),
            (Kind::Css, "button.pay:not([disabled], .x)", css(":not([disabled], .x)")),
            (Kind::Css, ".modal.open > .ok", css(":is(.open *)")),
            (Kind::Css, "p[class*='success']", css("[class*='success']")),
            (Kind::Css, "input:checked + label", State::Inseparable),
            (Kind::Css, ".a.active, .b", State::Inseparable),
            (Kind::Css, "#active .error-message.btn-success:nth-child(2)", State::Any),
            (Kind::Css, "a[title='.active :checked'], input[type=hidden], é\\.open", State::Any),
            (Kind::XPath, "//li[contains(@class, 'tab active')]/a", State::Inseparable),
            (Kind::XPath, "//input[@id='terms' and @checked]", State::Inseparable),
            (Kind::XPath, "//button[@class='pay'][.='Open']", State::Any),
            (Kind::Id, "active", State::Any),
        ] {
            assert_eq!(State::of(&Locator::new(kind, value)), state, "{value}");
        }
    }
}
