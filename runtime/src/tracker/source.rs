//! What the tests' source spells out. A locator's text cannot say whether a person wrote it or a test made it up.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use crate::{files::entries, store::FOLDER};

const DEEPEST: usize = 8;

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
    pub fn spells(&self, words: &str) -> Option<bool> {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let holds = |text: &String| {
            text.match_indices(words)
                .any(|(at, _)| !text[..at].ends_with(is_in_name) && !text[at + words.len()..].starts_with(is_in_name))
        };
        let texts = self.texts.get_or_init(|| texts_below(&self.dir, DEEPEST));
        (!texts.is_empty()).then(|| texts.iter().any(holds))
    }

    /// Whether `value` has a word that neither `other` nor the source has. Without source, any with a digit is one.
    pub fn made_up(&self, value: &str, other: &str) -> bool {
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
        }
        let mut own = words(value).filter(|word| !words(other).any(|shared| shared == *word));
        own.any(|word| !self.spells(word).unwrap_or_else(|| !word.contains(char::is_numeric)))
    }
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
