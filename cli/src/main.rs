//! `cargo heal`: runs healing tests, reports their heals and patches their locators.

fn main() {}
