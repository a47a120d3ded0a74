//! *Data* says which record an element stands for.

use super::{is_among, is_state_attr, is_wiring};
use crate::{
    generated::{is_generated, is_random_word},
    screen::TEST_ID_ATTRS,
};

/// Words of data attributes that hold a position or a framework's bookkeeping.
const BOOKKEEPING: &str = "col count idx index n pos position reactid rowindex size v variant";

/// Whether an attribute may hold a record's key.
pub(crate) fn is_data_attr(name: &str) -> bool {
    name.starts_with("data-") && !TEST_ID_ATTRS.contains(&name) && !is_wiring(name)
}

/// Whether a `data-` attribute says which thing the element stands for.
pub(crate) fn is_identifying_data(key: &str, value: &str) -> bool {
    is_data_attr(key)
        && !is_state_attr(key, value)
        && !key.split('-').any(|word| is_among(BOOKKEEPING, word))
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
pub(crate) fn is_row_key(text: &str) -> bool {
    let clock = text.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b':' && w[2].is_ascii_digit());
    let random = text.split(|c: char| !c.is_alphanumeric()).any(|word| is_random_word(word) && !is_record_number(word));
    !clock && !random && (text.contains(char::is_alphabetic) || (text.len() >= 4 && is_record_number(text)))
}

/// The numbers that stand as words of their own, or have several digits. The 2 of `address2` is neither.
pub(crate) fn numbers(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| !c.is_alphanumeric()).filter_map(|word| {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        Some(&word[stem.len()..]).filter(|digits| digits.len() > usize::from(!stem.is_empty()))
    })
}
