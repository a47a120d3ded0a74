//! Pairs of screens with known answers, from the benchmark.

use std::{collections::HashMap, fs, path::Path, rc::Rc};

use healing_locator_engine::screen::{NodeId, Screen};
use serde::Deserialize;

use crate::{Result, pages};

pub struct Pages {
    pub suite: String,
    pub source: String,
    /// The file of the new screen.
    pub file: String,
    pub old: Rc<Screen>,
    pub new: Screen,
    pub targets: Vec<Target>,
}

pub struct Target {
    /// `None` if the capture left it out.
    pub node: Option<NodeId>,
    /// The nodes that count as its successor.
    pub right: Vec<NodeId>,
    pub has_successor: bool,
}

#[derive(Deserialize)]
struct Record {
    suite: String,
    source: String,
    before: String,
    after: String,
    targets: Vec<(String, Vec<String>)>,
}

impl Pages {
    pub fn application(&self) -> &str {
        self.source.split("--").next().unwrap_or_default()
    }
}

pub fn load(folder: &Path) -> Result<Vec<Pages>> {
    #[cfg(feature = "browser")]
    pages::capture_all(folder)?;

    let mut questions = Vec::new();
    let mut olds = HashMap::new();
    for line in fs::read_to_string(folder.join("questions.jsonl"))?.lines() {
        let Record { suite, source, before, after, targets } = serde_json::from_str(line)?;
        if !olds.contains_key(&before) {
            olds.insert(before.clone(), Rc::new(pages::load(&folder.join(&before))?));
        }
        let (old, new) = (Rc::clone(&olds[&before]), pages::load(&folder.join(&after))?);
        let target = |(address, right): &(String, Vec<String>)| Target {
            node: old.at_address(address),
            right: right.iter().filter_map(|address| new.at_address(address)).collect(),
            has_successor: !right.is_empty(),
        };
        let targets = targets.iter().map(target).collect();
        questions.push(Pages { suite, source, file: after, old, new, targets });
    }
    Ok(questions)
}
