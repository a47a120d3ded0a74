//! What the attribute makes of source code. Nothing here needs a browser.

// The expansion must add no warning to the strictest crates.
#![deny(warnings, clippy::pedantic, clippy::nursery)]

mod foreign;
mod shapes;
mod usage;

#[test]
fn each_misuse_gets_one_clear_error() {
    trybuild::TestCases::new().compile_fail("tests/macros/ui/*.rs");
}
