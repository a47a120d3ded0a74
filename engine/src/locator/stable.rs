//! Which values a locator may rest on.

use super::selector::is_identifier;
use crate::generated::{is_generated, is_generated_class, is_random_word};

/// A longer value makes an unreadable locator, and may have been cut by the capture.
const LONGEST: usize = 80;
/// An ellipsis ends many a short label ("Save as…"). From this length it may mark a cut.
const SHORTEST_CUT: usize = 40;

/// Words that tell what state an element is in just now.
const STATES: &str = "active animate animating busy checked closed collapsed current dirty disabled dragging enabled \
    enter even expanded fade first focus focused focusable hidden highlight highlighted hover hovered invalid last \
    leave loaded loading odd open opened pending pressed pristine selected show shown state status touched untouched \
    valid visible";
/// First words of classes that only style or that a framework keeps, as in `px-4` and `ng-scope`.
const UTILITIES: &str = "absolute align bg block border bottom clearfix col cursor d duration ease fixed flex float \
    font fs fw g gap grid grow h has inline inset is items justify leading left m max mb me min ml mr ms mt mx my ng \
    offset opacity outline overflow p pb pe pl pr ps pt pull px py relative right ring rounded self shadow shrink size \
    space sr sticky text top tracking transform transition truncate underline uppercase w whitespace z";
/// Words that only say how an element looks, as in `btn-danger`.
const LOOKS: &str =
    "danger dark default flat info large lg light md nowrap primary secondary sm small success warning xl xs";
/// Words of data attributes that hold a position or a framework's bookkeeping.
const BOOKKEEPING: &str = "col count idx index n pos position reactid rowindex size v variant";

/// First words of data attributes that connect an element to a framework's scripts.
const WIRING: &str = "action ajax bind bs component confirm controller dismiss emotion headlessui hx method mdb ng \
    orientation phx placement radix reflex remote side slot target toggle turbo turbolinks wire";
/// More words of classes that may tell a state or an outcome.
const OUTCOMES: &str = "complete completed danger done empty error failed inactive locked read ready saved success \
    unread warning";
/// Attributes that only name or wire up an element, though a screen may not hold them or not all of them.
const NAMING_ATTRS: &str = "action aria-describedby aria-labelledby class form formcontrolname href id name ng-click \
    ng-model onclick role routerlink src ui-sref v-model wire:click wire:model";
/// Words that frameworks use for one state.
const SAME_STATES: [&str; 4] = [
    "active checked current selected",
    "danger error errors failed invalid",
    "done success valid",
    "expanded open opened show shown visible",
];
/// Attributes whose value or presence is a state.
const STATE_ATTRS: &str = "aria-busy aria-checked aria-current aria-disabled aria-expanded aria-hidden aria-invalid \
    aria-pressed aria-readonly aria-required aria-selected aria-sort aria-valuenow aria-valuetext checked disabled \
    displayed enabled focused hidden inert open readonly required selected style value visible";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether the page holds exactly this value, and a reader of the locator can see all of it.
pub(super) fn is_exact(value: &str) -> bool {
    let unseen = |c: char| {
        c.is_control() || matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffd}')
    };
    let length = value.chars().count();
    let cut = length >= SHORTEST_CUT && value.ends_with('…');
    (1..=LONGEST).contains(&length) && !cut && !value.contains("***") && !value.contains(unseen)
}

/// For an id, a test id or a field's name.
pub(super) fn is_stable_name(name: &str) -> bool {
    is_exact(name) && !is_generated(name)
}

pub(super) fn is_stable_class(class: &str) -> bool {
    let mut words = class.split(['-', '_']);
    is_exact(class)
        && !class.contains([':', '[', '/', '!', '.'])
        && !class.starts_with('-')
        && !is_among(UTILITIES, words.clone().next().unwrap_or_default())
        && !words.any(|word| is_among(STATES, word) || is_among(LOOKS, word))
        && !is_generated_class(class)
}

/// Whether a locator that names this class may be asserting a state, which a repair then keeps.
pub(super) fn may_be_state(class: &str) -> bool {
    let last = class.rsplit(['-', '_']).next().unwrap_or(class);
    class.starts_with("is-")
        || class.starts_with("has-")
        || is_among(OUTCOMES, last)
        || (is_among(STATES, last) && !matches!(last, "state" | "status"))
}

/// Whether `new` may be what the state class `old` is called now.
pub(super) fn is_same_state(old: &str, new: &str) -> bool {
    let state = old.rsplit(['-', '_']).next().unwrap_or(old);
    let alike = SAME_STATES.into_iter().find(|words| is_among(words, state)).unwrap_or(state);
    let mut words = new.split(['-', '_']);
    may_be_state(old) && words.clone().any(|word| is_among(alike, word)) && !words.any(|word| is_among("no not", word))
}

pub(super) fn is_state_attr(name: &str, value: &str) -> bool {
    let is_flag = |rest: &str| matches!(value, "true" | "false") || rest.split('-').any(|word| is_among(STATES, word));
    is_among(STATE_ATTRS, name) || name.strip_prefix("data-").is_some_and(is_flag)
}

pub(super) fn is_naming_attr(name: &str) -> bool {
    is_among(NAMING_ATTRS, name) || is_wiring(name) || crate::screen::TEST_ID_ATTRS.contains(&name)
}

pub(super) fn is_wiring(name: &str) -> bool {
    name.strip_prefix("data-")
        .is_some_and(|rest| rest.ends_with("-target") || is_among(WIRING, rest.split('-').next().unwrap_or(rest)))
}

/// What follows the record's number in a target, such as the `/delete` of `/users/4/delete`.
pub(super) fn end_after_record(url: &str) -> Option<&str> {
    let after = &url[url.rfind(|c: char| c.is_ascii_digit() || c == '*')?..];
    Some(&after[after.find('/')?..]).filter(|end| end.len() > 1 && is_exact(end) && !end.contains(['?', '#']))
}

/// For a link's or form's target. One with a host would tie the test to one deployment.
pub(super) fn is_stable_target(url: &str) -> bool {
    is_stable_name(url) && url != "#" && !url.contains("//") && !url.starts_with("javascript:")
}

/// Whether a `data-` attribute says which thing the element stands for.
pub(super) fn is_identifying_data(key: &str, value: &str) -> bool {
    let passing = |word: &str| is_among(STATES, word) || is_among(BOOKKEEPING, word);
    key.strip_prefix("data-").is_some_and(|rest| !rest.split('-').any(passing))
        && !is_wiring(key)
        && is_identifier(key)
        && is_exact(value)
        && !matches!(value, "true" | "false")
        && !value.contains(['{', '/'])
        && (is_record_number(value) || !is_generated(value))
}

/// Such as `10423` or `INV-10423`: long, but data and not a hash or a timestamp.
fn is_record_number(value: &str) -> bool {
    let number = value.trim_start_matches(|c: char| c.is_uppercase() || matches!(c, '-' | '#'));
    (1..=8).contains(&number.len()) && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a text can tell its row from the others on the next run too. A short number may be the
/// row's position, and a clock or a hash will have changed.
pub(super) fn is_row_key(text: &str) -> bool {
    let clock = text.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b':' && w[2].is_ascii_digit());
    let random = text.split(|c: char| !c.is_alphanumeric()).any(|word| is_random_word(word) && !is_record_number(word));
    !clock && !random && (text.contains(char::is_alphabetic) || (text.len() >= 4 && is_record_number(text)))
}
