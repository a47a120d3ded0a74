//! What only the tests' source can say: whether a person wrote a locator, and whether a test may expect an error.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use crate::{files::entries, store::FOLDER};

const DEEPEST: usize = 8;
/// The ways in which code goes on after an error.
const GOING_ON: [&str; 16] = [
    "is_err",
    "is_ok",
    ".ok()",
    ".err()",
    "unwrap_err",
    "expect_err",
    "unwrap_or",
    ".or(",
    ".or_else(",
    "map_or",
    "matches!",
    "match ",
    "let Ok",
    "let Err",
    "_ = ",
    "drop(",
];

/// The Rust and Gherkin files below a package's folder, read when they are first asked about.
#[derive(Default)]
pub(crate) struct Source {
    dir: PathBuf,
    texts: OnceLock<Vec<String>>,
}

impl Source {
    pub fn of(package_dir: &Path) -> Self {
        Self { dir: package_dir.into(), texts: OnceLock::new() }
    }

    /// Whether it holds these words, and not just as part of a longer name. `None` where there is no source.
    fn spells(&self, words: &str) -> Option<bool> {
        let holds = |text: &String| {
            text.match_indices(words)
                .any(|(at, _)| !text[..at].ends_with(is_in_name) && !text[at + words.len()..].starts_with(is_in_name))
        };
        (!self.texts().is_empty()).then(|| self.texts().iter().any(holds))
    }

    fn texts(&self) -> &[String] {
        self.texts.get_or_init(|| texts_below(&self.dir, DEEPEST))
    }

    /// Whether the test, or a function on its way to `helper`, may go on after an error. It goes by names and
    /// words, and so errs towards yes. `None` where the test is not found.
    pub fn may_go_on(&self, test: &str, helper: &str) -> Option<bool> {
        let test = test.rsplit("::").find(|name| self.bodies(name).next().is_some())?;
        let (mut seen, mut open) = (HashSet::from([helper, test]), vec![test]);
        while let Some(function) = open.pop() {
            for body in self.bodies(function).filter(|body| function == test || body.contains(".await")) {
                if GOING_ON.iter().any(|words| body.contains(words)) {
                    return Some(true);
                }
                let called = body.split('(').filter_map(|before| before.rsplit(|c| !is_in_name(c)).next());
                open.extend(called.filter(|name| !name.is_empty() && seen.insert(name)));
            }
        }
        Some(false)
    }

    /// The text of each function with this name, up to the brace that closes it.
    fn bodies(&self, function: &str) -> impl Iterator<Item = &str> {
        let start = format!("fn {function}");
        let after = |text| str::split(text, &start).skip(1).filter(|rest| rest.starts_with(['(', '<']));
        let rests: Vec<_> = self.texts().iter().flat_map(|text| after(text)).collect();
        rests.into_iter().map(|rest| {
            let mut depth = 0;
            let end = rest.find(|c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                c == '}' && depth <= 0
            });
            &rest[..end.unwrap_or(rest.len())]
        })
    }

    /// Whether `value` has a word that neither `other` nor the source has. Without source, any with a digit is one.
    pub fn made_up(&self, value: &str, other: &str) -> bool {
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|c| !is_in_name(c)).filter(|word| !word.is_empty())
        }
        let mut own = words(value).filter(|word| !words(other).any(|shared| shared == *word));
        own.any(|word| !self.spells(word).unwrap_or_else(|| !word.contains(char::is_numeric)))
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn texts_below(dir: &Path, levels: usize) -> Vec<String> {
    let mut texts = Vec::new();
    for path in entries(dir) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with(".rs") || name.ends_with(".feature") {
            texts.extend(fs::read_to_string(&path));
        } else if levels > 0
            && !name.starts_with('.')
            && ![FOLDER, "target", "node_modules"].contains(&&*name)
            && !path.is_symlink()
        {
            texts.extend(texts_below(&path, levels - 1));
        }
    }
    texts
}
