//! What only the tests' source can say: whether a person wrote a locator, and whether a test may expect an error.

use std::{
    backtrace::Backtrace,
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use super::scenario;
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
        match test.rsplit("::").find(|name| self.bodies(name).next().is_some()) {
            Some(test) => Some(self.goes_on_from(test, helper)),
            None if scenario::are_watched() => self.step_may_go_on(&Backtrace::force_capture().to_string(), helper),
            None => None,
        }
    }

    /// A scenario is no function. The step on the stack stands for it, or else any step or hook.
    fn step_may_go_on(&self, backtrace: &str, helper: &str) -> Option<bool> {
        let attributes = ["given(", "when(", "then("].map(|name| [format!("#[{name}"), format!("#[cucumber::{name}")]);
        let below = self.texts().iter().flat_map(|text| {
            attributes.as_flattened().iter().flat_map(|attribute| text.split(attribute.as_str()).skip(1))
        });
        let steps: Vec<_> =
            below.filter_map(|rest| rest.split_once("fn ")?.1.split(|c| !is_in_name(c)).next()).collect();
        // The macro has seen what the lookup's own function does with a miss.
        let goes_on = |step: &str| (step != helper || self.bodies(step).count() > 1) && self.goes_on_from(step, helper);
        match steps.iter().find(|step| backtrace.contains(&format!("::{step}::{{"))) {
            Some(step) => Some(goes_on(step)),
            None => (!steps.is_empty()).then(|| steps.into_iter().chain(["main"]).any(goes_on)),
        }
    }

    fn goes_on_from(&self, test: &str, helper: &str) -> bool {
        let (mut seen, mut open) = (HashSet::from([helper, test]), vec![test]);
        while let Some(function) = open.pop() {
            for body in self.bodies(function).filter(|body| function == test || body.contains(".await")) {
                if GOING_ON.iter().any(|words| body.contains(words)) {
                    return true;
                }
                let called = body.split('(').filter_map(|before| before.rsplit(|c| !is_in_name(c)).next());
                open.extend(called.filter(|name| !name.is_empty() && seen.insert(name)));
            }
        }
        false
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenario_may_go_on_if_its_running_step_may() {
        let text = r#"#[when("I pay")] async fn pay(w: &mut W) { w.button().await.unwrap(); }
            #[then("I cannot pay")] async fn cannot(w: &mut W) { assert!(w.button().await.is_err()); }"#;
        let source = Source { dir: PathBuf::new(), texts: vec![text.to_owned()].into() };
        assert_eq!(source.step_may_go_on("4: shop::pay::{{closure}}", "button"), Some(false));
        assert_eq!(source.step_may_go_on("4: shop::cannot::{{closure}}", "button"), Some(true));
        assert_eq!(source.step_may_go_on("4: {async_fn#0}", "button"), Some(true));
    }
}
