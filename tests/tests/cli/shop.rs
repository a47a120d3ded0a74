//! A scratch crate and the small application that it tests.

use std::{ops::Deref, path::PathBuf};

use healing_locator_tests::{Scratch, Server, files_below, html};
use serde_json::Value;

/// What every test file starts with. It takes one line.
pub const PRELUDE: &str = "#![allow(unused)] use fantoccini::{Client, Locator, error::CmdError}; \
    use healing_locator::healing_locator; type Done = Result<(), CmdError>; \
    async fn open(c: &Client, path: &str) -> Done { c.goto(&(std::env::var(\"SHOP\").unwrap() + path)).await }\n";

pub struct Shop {
    scratch: Scratch,
    pub server: Server,
}

impl Deref for Shop {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Shop {
    /// A crate whose `tests/shop.rs` holds `tests`.
    pub fn new(name: &str, tests: &str) -> Self {
        Self::in_browser("chrome", name, tests)
    }

    pub fn in_browser(browser: &str, name: &str, tests: &str) -> Self {
        let (mut scratch, server) = (Scratch::new(name), Server::start());
        scratch.env("SHOP", &server.url("")).lend(browser);
        let shop = Self { scratch, server };
        shop.write_tests("tests/shop.rs", tests);
        shop
    }

    pub fn write_tests(&self, file: &str, tests: &str) {
        self.write(file, &format!("{PRELUDE}{tests}"));
    }

    pub fn tests(&self) -> String {
        self.read("tests/shop.rs").replacen(PRELUDE, "", 1)
    }

    /// Serves a page that is named after its path, with `controls` in its form.
    pub fn show(&self, path: &str, controls: &str) -> &Self {
        let name = format!("Your {}", &path[1..]);
        let body = format!(
            "<nav><a href=/>Home</a> <a href=/help>Help</a></nav><main><h1>{name}</h1><p>Look it over first.</p>\
             <form onsubmit='return false'><label>Note <input name=note></label> {controls} \
             <button type=reset>Start over</button></form></main><footer>Open every day</footer>"
        );
        self.server.page(path, &html(&name, &body));
        self
    }

    /// Runs the tests, which must pass without a heal.
    #[track_caller]
    pub fn record(&self) {
        self.heal(&["test", "--workspace"]).succeeds().says("No broken locators");
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.heal(&[arguments, &["--format", "json"]].concat()).succeeds().stdout).unwrap()
    }

    #[track_caller]
    pub fn entries(&self) -> Vec<Value> {
        self.json(&["report"])["entries"].as_array().unwrap().clone()
    }

    /// The files of the store, as text.
    pub fn stored(&self) -> Vec<(PathBuf, String)> {
        let files = files_below(&self.dir().join("heal-baselines")).into_iter();
        files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
    }
}

/// These fields of each item, as one JSON array a line.
pub fn columns(items: &[Value], pointers: &[&str]) -> Vec<String> {
    let row = |item: &Value| Value::from_iter(pointers.iter().map(|field| item.pointer(field).cloned())).to_string();
    items.iter().map(row).collect()
}

/// A test that opens a page and clicks what `selector` finds.
pub fn clicking(name: &str, path: &str, selector: &str) -> String {
    format!(
        "#[healing_locator::test] async fn {name}(c: Client) -> Done {{ \
         open(&c, {path:?}).await?; c.find(Locator::Css({selector:?})).await?.click().await }}\n"
    )
}
