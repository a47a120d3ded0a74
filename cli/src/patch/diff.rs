//! Edits as diffs.

use std::fmt::Write;

use similar::TextDiff;

use super::{Edit, Rewrite};
use crate::source::Source;

/// A diff for `git apply`. `prefix` leads from the repository's root to the workspace's.
pub fn git_diff(rewrites: &[Rewrite], prefix: &str) -> String {
    let mut diff = String::new();
    for Rewrite { file, text } in rewrites {
        // As git splits them: a lone carriage return ends no line.
        let [old, new]: [Vec<_>; 2] = [&file.text, text].map(|text| text.split_inclusive('\n').collect());
        let lines = TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
        let path = format!("{prefix}{}", file.path);
        let end = if path.contains(' ') { "\t" } else { "" };
        let _ = write!(diff, "diff --git a/{path} b/{path}\n--- a/{path}{end}\n+++ b/{path}{end}\n");
        diff.push_str(&lines.unified_diff().to_string());
    }
    diff
}

/// Whole lines before and after their edits.
pub struct ChangedLines<'a> {
    pub file: &'a str,
    pub line: u32,
    pub old: &'a str,
    pub new: String,
}

/// The lines that sorted edits touch.
pub fn changed_lines<'a>(source: &'a Source, edits: &[Edit]) -> Vec<ChangedLines<'a>> {
    let on_one_line = edits.chunk_by(|one, next| (one.file, one.line) == (next.file, next.line));
    let lines = on_one_line.map(|edits| {
        let (first, last) = (&edits[0], &edits[edits.len() - 1]);
        let file = &source.files[first.file];
        let start = file.text[..first.bytes.start].rfind('\n').map_or(0, |newline| newline + 1);
        let end =
            file.text[last.bytes.end..].find(['\r', '\n']).map_or(file.text.len(), |length| last.bytes.end + length);
        let start = if start == 0 && file.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { start };
        let old = &file.text[start..end];
        let mut new = old.to_owned();
        edits.iter().rev().for_each(|e| new.replace_range(e.bytes.start - start..e.bytes.end - start, &e.replacement));
        ChangedLines { file: &file.path, line: first.line, old, new }
    });
    lines.collect()
}
