//! The report as compiler diagnostics.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};
use healing_locator::__tool::log::Position;

use super::{DRIFTS, Entry, Report};
use crate::{
    patch::changed_lines,
    terminal::{counted, printable, without_commands},
};

pub fn render(report: &Report, colour: bool) -> String {
    let all =
        |entries: &[Entry]| String::from_iter(entries.iter().map(|one| render_entry(report, one, colour) + "\n\n"));
    let mut text = String::from_iter(report.renames().iter().map(|renamed| format!("  {}\n", renamed.describe())));
    if !text.is_empty() {
        text = without_commands(&format!("Renames:\n{text}\n"));
    }
    text += &all(&report.entries);
    if !report.drifts.is_empty() {
        text += &format!("{DRIFTS}\n\n{}", all(&report.drifts));
    }
    for warning in &report.run.warnings {
        text += &format!("warning: {}\n", printable(warning));
    }
    text += &format!("{}.\n", report.summary());
    match report.patchable().count() {
        0 => text,
        ready => {
            text + &format!(
                "{} can be patched: `cargo heal patch` shows how, and `cargo heal fix` does it.\n",
                counted(ready, "locator")
            )
        }
    }
}

fn render_entry(report: &Report, entry: &Entry, colour: bool) -> String {
    let mut groups = vec![evidence(report, entry).element(Level::HELP.with_name("next").message(entry.next_step()))];
    groups.extend(patch_groups(report, entry));
    draw(&groups, colour)
}

/// The entry without its next step, which is to answer.
pub fn render_question(report: &Report, entry: &Entry, colour: bool) -> String {
    draw(&Vec::from_iter([evidence(report, entry)].into_iter().chain(patch_groups(report, entry))), colour)
}

fn draw(groups: &[Group], colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    // Lines of source are quoted too, and a locator there may spell out what a page shows.
    without_commands(&renderer.render(groups))
}

fn evidence<'a>(report: &'a Report, entry: &'a Entry) -> Group<'a> {
    let level = if entry.is_healed() && !entry.is_contradicted() { Level::WARNING } else { Level::ERROR };
    let title = level.with_name(entry.status()).primary_title(entry.locators()).id(entry.verdict());
    let site = &entry.lead().attempt.site;
    let length = entry.literal.as_ref().map_or(site.method.len(), |(_, length)| *length);
    let label = entry.distant_site().is_none().then(|| format!("in {}", printable(&site.function)));
    let group = pointing_at(report, title, entry.place(), length, label);
    report.facts(entry).fold(group, |group, (label, text)| group.element(Level::NOTE.with_name(label).message(text)))
}

/// The line of source with `length` bytes marked, or just the position where the source is not at hand.
fn pointing_at<'a>(
    report: &'a Report,
    title: Title<'a>,
    at: &Position,
    length: usize,
    label: Option<String>,
) -> Group<'a> {
    let path = printable(&at.file);
    match report.source.file(&at.file).and_then(|file| file.word_in_line(at, "")) {
        Some((line, start)) => {
            let end = line.floor_char_boundary(start.start + length);
            let mark = AnnotationKind::Primary.span(start.start..end).label(label);
            title.element(Snippet::source(line).line_start(at.line as usize).path(path).annotation(mark))
        }
        None => title.element(Origin::path(path).line(at.line as usize).char_column(at.column as usize)),
    }
}

fn patch_groups<'a>(report: &'a Report, entry: &'a Entry) -> impl Iterator<Item = Group<'a>> {
    changed_lines(&report.source, entry.patch.edits()).into_iter().map(|lines| {
        let snippet = Snippet::source(lines.old).line_start(lines.line as usize).path(lines.file);
        let patch = annotate_snippets::Patch::new(0..lines.old.len(), lines.new);
        Level::HELP
            .with_name("patch")
            .secondary_title(format!("{}:{}", lines.file, lines.line))
            .element(snippet.patch(patch))
    })
}
