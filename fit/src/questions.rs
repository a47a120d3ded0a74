//! Pairs of screens with known answers: the benchmark's, and the project's own small cases.

use std::{collections::HashMap, fs, path::Path, rc::Rc};

use healing_locator_engine::{
    decision::Reason,
    digest,
    screen::{NodeId, Screen},
};
use serde::Deserialize;

use crate::{Result, cases, pages};

/// The suite and application of the project's own cases, which are in every fit.
pub const OWN: &str = "own";

pub struct Question {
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
    /// The reason that a decline must give, where that is known.
    pub reason: Option<Reason>,
}

#[derive(Deserialize)]
struct Record {
    suite: String,
    source: String,
    before: String,
    after: String,
    targets: Vec<(String, Vec<String>)>,
}

impl Question {
    pub fn application(&self) -> &str {
        if self.suite == OWN { OWN } else { self.source.split("--").next().unwrap_or_default() }
    }
}

pub fn load(folder: &Path) -> Result<Vec<Question>> {
    let file_of = |scrap: &str| folder.join(digest(scrap)).with_extension("html");
    for scrap in cases::all().iter().flat_map(|case| [&case.old, &case.new]) {
        fs::write(file_of(scrap), cases::page(scrap))?;
    }
    #[cfg(feature = "browser")]
    pages::capture_all(folder)?;

    let mut questions = Vec::new();
    for case in cases::all() {
        let (mut old, mut new) = (pages::load(&file_of(&case.old))?, pages::load(&file_of(&case.new))?);
        (old.info.route, new.info.route) = (case.routes.0.into(), case.routes.1.into());
        let (node, mut right) = (cases::take_marks(&mut old).pop(), cases::take_marks(&mut new));
        right.retain(|_| case.reason.is_none());
        let targets = vec![Target { node, right, has_successor: case.reason.is_none(), reason: case.reason }];
        let (suite, source, file) = (OWN.into(), case.name.into(), digest(&case.new));
        questions.push(Question { suite, source, file, old: Rc::new(old), new, targets });
    }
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
            reason: None,
        };
        let targets = targets.iter().map(target).collect();
        questions.push(Question { suite, source, file: after, old, new, targets });
    }
    Ok(questions)
}
