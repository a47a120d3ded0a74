//! The report as one HTML file that loads nothing else.

use std::collections::HashMap;

use anyhow::Result;
use askama::Template;
use base64::{Engine, engine::general_purpose::STANDARD};
use healing_locator_engine::{digest, screen::Rect};

use super::{
    Entry, Report,
    facts::{confidence, describe, describe_answer, describe_test},
};
use crate::{
    patch::changed_lines,
    terminal::{counted, printable},
};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Past this many bytes of screenshots, later entries go without, so that the file still opens quickly.
const SCREENSHOT_BUDGET: usize = 40 << 20;
/// A report with more entries than this starts with them folded.
const MOST_UNFOLDED: usize = 20;
/// The effect on the log-odds that fills a signal's bar.
const FULL_EFFECT: f32 = 4.0;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    cards: Vec<Card<'a>>,
    unfolded: bool,
}

struct Card<'a> {
    entry: &'a Entry,
    /// Which filter shows it: `declined`, or its confirmation.
    group: &'static str,
    shot: Option<Shot>,
    /// What to say in place of the screenshot, or under it.
    caption: &'static str,
}

struct Shot {
    id: usize,
    /// Empty where an earlier entry holds the same picture.
    base64: String,
    /// The CSS that lays the outline over the candidate.
    outline: Option<String>,
}

#[derive(Default)]
struct Album {
    ids: HashMap<String, usize>,
    bytes: usize,
}

pub fn render(report: &Report) -> Result<String> {
    let mut album = Album::default();
    let cards = report.entries.iter().map(|entry| {
        let group = entry.confirmation().filter(|_| entry.is_healed()).map_or("declined", |found| found.name());
        let (shot, caption) = album.shot(entry);
        Card { entry, group, shot, caption }
    });
    Ok(Page { report, cards: cards.collect(), unfolded: report.entries.len() <= MOST_UNFOLDED }.render()?)
}

impl Album {
    fn shot(&mut self, entry: &Entry) -> (Option<Shot>, &'static str) {
        let screenshot = entry.evidence().screenshot.as_ref();
        let png = screenshot.and_then(|shot| entry.lead().attachment(&shot.file));
        let Some(png) = png.filter(|png| png.starts_with(PNG_SIGNATURE)) else {
            return (None, "No screenshot was kept.");
        };
        let mut base64 = STANDARD.encode(&png);
        let key = digest(&base64);
        let id = match self.ids.get(&key) {
            Some(&id) => {
                base64.clear();
                id
            }
            None if self.bytes + png.len() > SCREENSHOT_BUDGET => {
                return (None, "The screenshot is left out, to keep this file small. It is in the run's folder.");
            }
            None => {
                self.bytes += png.len();
                self.ids.insert(key, self.ids.len());
                self.ids.len() - 1
            }
        };
        let best = entry.best().map(|best| &best.element);
        let view = screenshot.and_then(|shot| shot.view);
        let outline = best.filter(|best| !best.hidden).zip(view).and_then(|(best, view)| outline(best.rect, view));
        let caption = match (&outline, best) {
            (Some(_), _) if entry.decline().is_some() => "The screen at the miss. The refused candidate is outlined.",
            (Some(_), _) => "The screen at the miss. The successor is outlined.",
            (None, Some(_)) => "The screen at the miss. The candidate is not in view.",
            (None, None) => "The screen at the miss.",
        };
        (Some(Shot { id, base64, outline }), caption)
    }
}

/// The part of `element` that is in `view`, in percent of the picture.
fn outline(element: Rect, view: Rect) -> Option<String> {
    let side = |start: i32, length: i32, origin: i32, extent: i32| {
        let percent = |offset: f64| ((offset - f64::from(origin)) / f64::from(extent) * 100.0).clamp(0.0, 100.0);
        let (from, to) = (percent(start.into()), percent(f64::from(start) + f64::from(length)));
        (to > from).then_some((from, to - from))
    };
    let (left, width) = side(element.x, element.width, view.x, view.width)?;
    let (top, height) = side(element.y, element.height, view.y, view.height)?;
    Some(format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%"))
}

impl Page<'_> {
    fn count(&self, group: &str) -> usize {
        self.cards.iter().filter(|card| card.group == group).count()
    }

    fn bar(&self, effect: &f32) -> String {
        format!("{:.0}", (effect.abs() / FULL_EFFECT).min(1.0) * 50.0)
    }

    fn diff(&self, entry: &Entry) -> Vec<[String; 3]> {
        let lines = changed_lines(&self.report.source, entry.patch.edits()).into_iter();
        lines.map(|l| [&format!("{}:{}", l.file, l.line), l.old.trim(), l.new.trim()].map(printable)).collect()
    }

    fn source_line(&self, entry: &Entry) -> Option<String> {
        Some(printable(self.report.source.file(&entry.position.file)?.line(entry.position.line)?.trim()))
    }

    /// A sentence with each second part in code type.
    fn parts(&self, text: &'static str) -> Vec<&'static str> {
        text.split('`').collect()
    }
}

impl Card<'_> {
    fn confidence(&self) -> Option<String> {
        self.entry.lead().confidence().map(confidence)
    }

    fn tests(&self) -> Vec<(String, String)> {
        let tests = self.entry.by_test().into_iter();
        tests
            .map(|(test, (miss, _))| (printable(&format!("{}::{}", test.binary, test.name)), describe_test(miss)))
            .collect()
    }

    fn reach(&self) -> String {
        let tests = counted(self.entry.by_test().len(), "test");
        if self.entry.misses.len() > 1 { format!("{tests}, {} times", self.entry.misses.len()) } else { tests }
    }

    fn runner_up(&self) -> String {
        printable(&self.entry.runner_up().map_or("none".into(), describe))
    }

    fn answers(&self) -> Vec<String> {
        self.entry.evidence().models.iter().map(|answer| printable(&describe_answer(answer))).collect()
    }
}

mod filters {
    /// Shows steering characters as escapes. HTML escaping follows.
    #[askama::filter_fn]
    pub fn plain(value: impl std::fmt::Display, _: &dyn askama::Values) -> askama::Result<String> {
        Ok(super::printable(&value.to_string()))
    }
}
