//! The report as compiler diagnostics.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Entry, Report};
use crate::{
    patch::changed_lines,
    terminal::{counted, printable},
};

pub fn render(report: &Report, colour: bool) -> String {
    let mut text: String = report.entries.iter().map(|entry| render_entry(report, entry, colour) + "\n\n").collect();
    for warning in &report.run.warnings {
        text += &format!("warning: {}\n", printable(warning));
    }
    text += &format!("{}.\n", report.summary());
    match report.patchable().count() {
        0 => text,
        ready => text + &format!("{} can be patched: `cargo heal patch` shows how.\n", counted(ready, "locator")),
    }
}

pub fn render_entry(report: &Report, entry: &Entry, colour: bool) -> String {
    let level = if entry.is_healed() && !entry.is_contradicted() { Level::WARNING } else { Level::ERROR };
    let title = level.with_name(entry.status()).primary_title(entry.locators()).id(entry.verdict());
    let (position, site) = (&entry.position, &entry.lead().attempt.site);
    let path = printable(&position.file);
    let method = report.source.file(&position.file).and_then(|file| file.word_in_line(position, &site.method));
    let mut group = match method {
        Some((line, bytes)) => {
            let mark = AnnotationKind::Primary.span(bytes).label(format!("in {}", printable(&site.function)));
            title.element(Snippet::source(line).line_start(position.line as usize).path(path).annotation(mark))
        }
        None => title.element(Origin::path(path).line(position.line as usize).char_column(position.column as usize)),
    };
    for (label, text) in entry.facts() {
        group = group.element(Level::NOTE.with_name(label).message(text));
    }
    let mut groups = vec![group.element(Level::HELP.with_name("next").message(entry.next_step()))];
    groups.extend(patch_groups(report, entry));
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&groups)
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
