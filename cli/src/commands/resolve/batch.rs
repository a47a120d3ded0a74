//! `resolve --batch`: one JSON request a line in, one reply a line out.

use std::{
    fs,
    io::{self, BufRead, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};
use healing_locator_engine::{
    decide::Matching,
    decision::{Profile, Question},
    intent::Intent,
    screen::Screen,
    words::Vocabulary,
};
use serde::{Deserialize, Serialize};

use crate::saved_screen::Loader;

#[derive(Deserialize)]
struct Request {
    before: PathBuf,
    after: PathBuf,
    targets: Vec<String>,
}

#[derive(Serialize)]
struct Reply {
    answers: Vec<Answer>,
}

#[derive(Default, Serialize)]
struct Answer {
    healed: Option<String>,
    likely: Option<String>,
    best: Option<String>,
}

/// Which file a screen came from, as it was then.
type Stamp = (PathBuf, Option<(u64, SystemTime)>);

fn stamp(path: &Path) -> Stamp {
    (path.into(), fs::metadata(path).ok().and_then(|file| Some((file.len(), file.modified().ok()?))))
}

pub fn run(loader: &mut Loader, profile: Profile) -> Result<()> {
    let (vocabulary, intent) = (Vocabulary::new(&loader.config.synonyms), Intent::default());
    let question = Question::new(&intent, profile);
    // Requests mostly come in runs that share their old screen.
    let mut kept: Option<(Stamp, Screen)> = None;
    for (line, number) in io::stdin().lock().lines().zip(1..) {
        let line = line.with_context(|| format!("cannot read request {number}; requests are UTF-8"))?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        let request: Request = serde_json::from_str(line).with_context(|| {
            format!(r#"line {number} is not like {{"before": "a.html", "after": "b.html", "targets": ["/*[1]/*[2]"]}}"#)
        })?;
        let stamp = stamp(&request.before);
        let (_, old) = match kept.take().filter(|(known, _)| *known == stamp) {
            Some(known) => kept.insert(known),
            None => kept.insert((stamp, loader.load(&request.before)?)),
        };
        let new = loader.load(&request.after)?;
        let new = new.as_known_to(old);
        let matching = Matching::new(old, &new, &vocabulary);
        let answer = |address: &String| {
            let Some(target) = old.at_address(address) else {
                eprintln!(
                    "warning: line {number}: {} has no rendered element at {address:?}",
                    request.before.display()
                );
                return Answer::default();
            };
            let decision = matching.decide(target, &question);
            let best = decision.candidates.first().map(|candidate| new.address(candidate.node));
            let likely = best.clone().filter(|_| decision.unproven.is_some());
            Answer { healed: decision.outcome.ok().map(|node| new.address(node)), likely, best }
        };
        let reply = Reply { answers: request.targets.iter().map(answer).collect() };
        writeln!(io::stdout(), "{}", serde_json::to_string(&reply)?)?;
    }
    Ok(())
}
