//! Which values a locator may rest on.

use super::selector::is_identifier;
use crate::{
    generated::{is_generated, is_generated_class},
    meaning::{is_counted, is_identifying_data, is_state_name, only_styles},
};

/// A longer value makes an unreadable locator, and may have been cut by the capture.
const LONGEST: usize = 80;
/// An ellipsis ends many a short label ("Save as…"). From this length it may mark a cut.
const SHORTEST_CUT: usize = 40;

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
    is_exact(name) && !is_generated(name) && !is_counted(name)
}

pub(super) fn is_stable_class(class: &str) -> bool {
    is_exact(class) && !only_styles(class) && !is_state_name(class) && !is_generated_class(class)
}

pub(super) fn is_stable_data(key: &str, value: &str) -> bool {
    is_identifier(key) && is_exact(value) && is_identifying_data(key, value)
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
