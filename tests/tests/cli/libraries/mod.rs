//! Each WebDriver library and cucumber, from scratch crates in a real browser.
//!
//! The crates' tests are in `suites/`. They share one build folder, so each library is compiled once.

mod cucumber;
mod examples;
mod releases;
mod spawned;
mod thirtyfour;
mod unserved;

use std::ops::Deref;

use healing_locator_tests::{Run, Scratch, Server, cargo_heal, html, repository};
use serde_json::Value;

const NEWEST_THIRTYFOUR: &str = "thirtyfour-0-38";

/// A crate with one test file, `tests/shop.rs`, and the server of its pages.
struct Suite {
    scratch: Scratch,
    server: Server,
}

impl Deref for Suite {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Suite {
    /// On the release that `feature` serves, added as the manual says.
    fn new(name: &str, feature: &str, tests: &str) -> Self {
        let (mut scratch, server) = (Scratch::new(name), Server::start());
        scratch.lend("chrome").env("SHOP", &server.url(""));
        scratch.write("Cargo.toml", &manifest(name, feature, feature)).write("tests/shop.rs", tests);
        Self { scratch, server }
    }

    fn show(&self, path: &str, title: &str, body: &str) -> &Self {
        self.server.page(path, &html(title, &format!("<h1>{title}</h1>{body}")));
        self
    }

    fn without_healing(&self) -> Run {
        Run::of(self.command(cargo_heal()).args(["test", "--test", "shop"]).env("HEAL_MODE", "off"))
    }

    /// Runs the tests, and those of a binary with the usual harness one by one.
    fn test(&self, filter: &str) -> Run {
        self.heal(&["test", "--test", "shop", "--", "--test-threads=1", filter])
    }
}

/// A manifest that ends in its `[dev-dependencies]`.
fn manifest(name: &str, library: &str, feature: &str) -> String {
    let (library, version) = library.split_once('-').unwrap();
    let features = if library == "thirtyfour" { "'reqwest'" } else { "" };
    let ours = match feature {
        "fantoccini-0-22" => String::new(),
        other => format!(", default-features = false, features = ['{other}']"),
    };
    format!(
        "[package]\nname = '{name}'\nedition = '2024'\n\n[workspace]\n\n[dev-dependencies]\n\
         healing-locator = {{ path = {:?}{ours} }}\n\
         {library} = {{ version = '{}', default-features = false, features = [{features}] }}\n\
         tokio = {{ version = '1', features = ['macros', 'rt-multi-thread'] }}\n",
        repository().join("runtime"),
        version.replace('-', ".")
    )
}

/// For each test that met a broken locator in the last run: its name, and how that ended.
fn results(scratch: &Scratch) -> Vec<String> {
    let report: Value = serde_json::from_str(&scratch.heal(&["report", "--format", "json"]).succeeds().stdout).unwrap();
    let mut lines = Vec::new();
    for entry in report["entries"].as_array().unwrap() {
        for result in entry["results"].as_array().unwrap() {
            let ending = result["confirmation"].as_str().unwrap_or("declined");
            lines.push(format!("{}: {ending}", result["test"].as_str().unwrap()));
        }
    }
    lines.sort();
    lines
}
