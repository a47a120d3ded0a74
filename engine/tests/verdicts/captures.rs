//! The screens that a browser made of the cases' pages. `tests/tests/lookups/matching` keeps them true.

use std::collections::BTreeMap;

use healing_locator_engine::{digest, screen::Screen};

/// Starts the line that names the page of the screen below it.
const PAGE: &str = "page ";
pub const HOW_TO_CAPTURE: &str = "RECAPTURE=1 cargo test --workspace --test lookups matching::captures";

/// By the digest of a scrap of HTML.
pub type Captures = BTreeMap<String, Screen>;

pub fn read() -> Captures {
    let pages = include_str!("captures.txt").split(&format!("\n{PAGE}")).skip(1).map(str::to_owned).collect::<Vec<_>>();
    let entry =
        |page: &String| page.split_once('\n').map(|(key, text)| (key.trim().into(), Screen::from_text(text).unwrap()));
    pages.iter().filter_map(entry).collect()
}

pub fn key(scrap: &str) -> String {
    digest(scrap)
}

#[allow(dead_code, reason = "only the test with a browser writes them")]
pub fn to_text(captures: &Captures) -> String {
    let pages: String = captures.iter().map(|(key, screen)| format!("{PAGE}{key}\n{}", screen.to_text())).collect();
    format!("Written by `{HOW_TO_CAPTURE}`.\n{pages}")
}
