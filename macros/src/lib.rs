//! The attributes of `healing-locator`. Use them through that crate.
