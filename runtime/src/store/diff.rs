//! One screen's text as its differences from another's, its base.
//!
//! | Line | Means |
//! |---|---|
//! | `= 12` | the next 12 lines of the base |
//! | `+ …` | a new line |
//! | `~ …` | the next line of the base, with the fields that are given here |
//! | `- …` | not the next line of the base, whose start is repeated for the reader |
//! | `@ 40` | go on from line 40 of the base, counted from 0 |

use std::{collections::HashMap, fmt::Write};

/// A run of equal lines is worth a jump from this length on.
const RUN: usize = 3;
/// So many lines are passed over one by one, which tells the reader what is gone.
const NEAR: usize = 16;
/// How many places of a common line are tried.
const MOST_PLACES: usize = 16;

/// What turns `base` into `text`, unless that takes more than `limit` bytes.
pub(super) fn between(base: &str, text: &str, limit: usize) -> Option<String> {
    let (old, new): (Vec<_>, Vec<_>) = (base.lines().collect(), text.lines().collect());
    let mut places = None;
    let (mut out, mut cursor, mut at) = (String::new(), 0, 0);
    while at < new.len() && out.len() <= limit {
        let (ahead, rest) = (&old[cursor..], &new[at..]);
        let same = common(ahead, rest, usize::MAX);
        if same > 0 {
            let _ = writeln!(out, "= {same}");
            (cursor, at) = (cursor + same, at + same);
            continue;
        }
        let nearby = |fits: &dyn Fn(&[&str]) -> bool| (1..ahead.len().min(NEAR)).find(|&skip| fits(&ahead[skip..]));
        let in_step = is_built_alike(ahead, rest);
        let found = nearby(&|there| common(there, rest, RUN) == RUN).map(|skip| cursor + skip).or_else(|| {
            let places = (!in_step).then(|| places.get_or_insert_with(|| places_of(&old)))?.get(rest[0])?;
            let (behind, onward) = places.split_at(places.partition_point(|&place| place < cursor));
            let nearest = onward.iter().take(MOST_PLACES).chain(behind.iter().rev().take(MOST_PLACES));
            nearest.copied().find(|&place| common(&old[place..], rest, RUN) == RUN)
        });
        let found = found
            .or_else(|| (!in_step).then(|| nearby(&|there| is_built_alike(there, rest)))?.map(|skip| cursor + skip));
        if let Some(place) = found {
            match old.get(cursor..place).filter(|gone| gone.len() < NEAR) {
                Some(gone) => out.extend(gone.iter().map(|line| format!("- {}\n", start_of(line)))),
                None => drop(writeln!(out, "@ {place}")),
            }
            cursor = place;
            continue;
        }
        let comes_before = rest.len() > 1 && common(ahead, &rest[1..], RUN) == RUN;
        match ahead.first().filter(|_| !comes_before).and_then(|line| changed_fields(line, rest[0])) {
            Some(fields) => {
                out.extend(["~ ", fields.trim_end_matches('\t'), "\n"]);
                cursor += 1;
            }
            None => out.extend(["+ ", rest[0], "\n"]),
        }
        at += 1;
    }
    (out.len() <= limit).then_some(out)
}

/// The text that `changes` make of `base`. `None` if they do not fit it, or make more than `most_lines`.
pub(super) fn apply(base: &str, changes: &str, most_lines: usize) -> Option<String> {
    let old: Vec<_> = base.lines().collect();
    let (mut out, mut cursor, mut copied) = (String::with_capacity(base.len()), 0_usize, 0);
    for change in changes.lines() {
        match change.split_at_checked(2)? {
            ("= ", count) => {
                let lines = old.get(cursor..cursor.checked_add(count.parse().ok()?)?)?;
                (cursor, copied) = (cursor + lines.len(), Some(copied + lines.len()).filter(|&n| n <= most_lines)?);
                lines.iter().for_each(|line| out.extend([line, "\n"]));
            }
            ("+ ", line) => out.extend([line, "\n"]),
            ("~ ", fields) => {
                let mut given = fields.split('\t');
                let merged =
                    old.get(cursor)?.split('\t').map(|old| given.next().filter(|new| !new.is_empty()).unwrap_or(old));
                out.extend([&merged.collect::<Vec<_>>().join("\t"), "\n"]);
                cursor += 1;
            }
            ("- ", _) => cursor = cursor.checked_add(1)?,
            ("@ ", place) => cursor = place.parse().ok()?,
            _ => return None,
        }
    }
    Some(out)
}

/// How many lines both start with, up to `most`.
fn common(old: &[&str], new: &[&str], most: usize) -> usize {
    let (mut count, most) = (0, most.min(old.len()).min(new.len()));
    while count < most && old[count] == new[count] {
        count += 1;
    }
    count
}

fn places_of<'a>(lines: &[&'a str]) -> HashMap<&'a str, Vec<usize>> {
    let mut places = HashMap::<_, Vec<_>>::new();
    lines.iter().enumerate().for_each(|(place, line)| places.entry(*line).or_default().push(place));
    places
}

/// A line's depth and tag, or the key of a line above the nodes.
fn head(line: &str) -> &[u8] {
    let (bytes, mut end) = (line.as_bytes(), 0);
    while end < bytes.len() && bytes[end] != b'\t' {
        end += 1;
    }
    &bytes[..end]
}

/// Whether the next two nodes of each are of one kind, as in rows with other data.
fn is_built_alike(old: &[&str], new: &[&str]) -> bool {
    old.len() > 1 && new.len() > 1 && head(old[0]) == head(new[0]) && head(old[1]) == head(new[1])
}

/// The line's tag and words, without its attributes and box.
fn start_of(line: &str) -> String {
    let words = line.rsplit_once('\t').map_or(line, |(words, _)| words);
    words.split('\t').take(4).collect::<Vec<_>>().join("\t").trim_end().into()
}

/// `new` without the fields that `old` has too, apart from the first. `None` for another kind of line.
fn changed_fields(old: &str, new: &str) -> Option<String> {
    if head(old) != head(new) {
        return None;
    }
    let (mut olds, mut out) = (old.split('\t'), String::new());
    for new in new.split('\t') {
        let is_kept = olds.next()? == new;
        if new.is_empty() && !is_kept {
            return None;
        }
        out.extend([if is_kept && !out.is_empty() { "" } else { new }, "\t"]);
    }
    olds.next().is_none().then_some(out)
}
