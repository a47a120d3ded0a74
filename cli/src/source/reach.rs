//! Which functions a test can come to, judged by the names that each function mentions.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    rc::Rc,
};

use proc_macro2::{TokenStream, TokenTree};
use syn::{ext::IdentExt, visit::Visit};

/// Functions that run without being named.
const IMPLICIT: [&str; 8] = ["default", "deref", "drop", "fmt", "from", "from_str", "next", "try_from"];

/// The names in a piece of syntax, also inside its macros and attributes.
#[derive(Default)]
pub(super) struct Words(pub HashSet<String>);

impl Visit<'_> for Words {
    fn visit_ident(&mut self, word: &syn::Ident) {
        self.0.insert(word.unraw().to_string());
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        for token in tokens.clone() {
            match token {
                TokenTree::Ident(word) => self.visit_ident(&word),
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                _ => {}
            }
        }
    }
}

/// Functions are known by their bare names, so a doubt only adds to what is reached.
#[derive(Default)]
pub(super) struct Reach {
    mentions: HashMap<String, HashSet<String>>,
    /// Names that are mentioned outside any function.
    pub loose: Words,
    /// What any test may come to: from those names, and from the functions that nothing is seen to call.
    anywhere: HashSet<String>,
    of_test: RefCell<HashMap<String, Rc<HashSet<String>>>>,
}

impl Reach {
    pub fn add_function(&mut self, name: &str, words: Words) {
        self.mentions.entry(name.into()).or_default().extend(words.0.into_iter().filter(|word| word != name));
    }

    pub fn finish(&mut self, tests: &HashSet<String>) {
        let called: HashSet<_> = self.mentions.values().flatten().collect();
        let uncalled = self.mentions.keys().filter(|name| !called.contains(name) && !tests.contains(*name));
        self.anywhere = self.closure(uncalled.chain(&self.loose.0).map(String::as_str).chain(IMPLICIT));
    }

    pub fn is_called_by(&self, test: &str, function: &str) -> bool {
        let mut known = self.of_test.borrow_mut();
        known.entry(test.into()).or_insert_with(|| self.closure([test].into_iter()).into()).contains(function)
    }

    pub fn may_run_in(&self, test: &str, function: &str) -> bool {
        self.anywhere.contains(function) || self.is_called_by(test, function)
    }

    fn closure<'a>(&'a self, starts: impl Iterator<Item = &'a str>) -> HashSet<String> {
        let (mut pending, mut reached): (Vec<_>, _) = (starts.collect(), HashSet::new());
        while let Some(name) = pending.pop() {
            if let Some(words) = self.mentions.get(name).filter(|_| reached.insert(name.to_owned())) {
                pending.extend(words.iter().map(String::as_str));
            }
        }
        reached
    }
}
