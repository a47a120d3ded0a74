//! The steps of a `.feature` file as cucumber runs them, with the place in the file of each piece of text.

use std::{ops::Range, rc::Rc, sync::LazyLock};

use gherkin::{Background, Feature, GherkinEnv, Scenario, StepType, Table};
use regex::Regex;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<([^>\s](?:[^>]*[^>\s])?)>").expect("the pattern is valid"));

/// A step, with one row of its outline's examples filled in.
pub(super) struct Step {
    /// How the names of the tests that run it start. See [`is_named_by`].
    pub owner: Rc<str>,
    pub kind: StepType,
    pub text: String,
    /// cucumber refuses the whole file for one.
    pub has_unknown_placeholder: bool,
    pieces: Vec<Piece>,
}

/// A part of a step's text that stands in the file just so.
struct Piece {
    in_step: Range<usize>,
    start_in_file: usize,
    is_cell: bool,
}

struct Cell<'a> {
    column: &'a str,
    value: &'a str,
    /// `None` where it is written with escapes.
    start: Option<usize>,
}

/// Whether `test` is the scenario `owner`, a row of that outline, or has that background.
pub(super) fn is_named_by(test: &str, owner: &str) -> bool {
    test.strip_prefix(owner).is_some_and(|rest| rest.is_empty() || rest.ends_with(']') || owner.ends_with("::"))
}

impl Step {
    /// Where these bytes of its text stand in the file, if they are a whole cell or written in the step itself.
    pub fn in_file(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let holds = |Piece { in_step, is_cell, .. }: &&Piece| {
            in_step == bytes || (!is_cell && in_step.start <= bytes.start && bytes.end <= in_step.end)
        };
        let piece = self.pieces.iter().find(holds)?;
        let start = piece.start_in_file + bytes.start - piece.in_step.start;
        Some(start..start + bytes.len())
    }

    fn of(owner: &Rc<str>, step: &gherkin::Step, row: &[Cell], file: &str) -> Self {
        let (owner, written) = (owner.clone(), step.value.as_str());
        let mut filled =
            Self { owner, kind: step.ty, text: String::new(), has_unknown_placeholder: false, pieces: Vec::new() };
        // The parser gives the place of the whole line, which ends in the step's text.
        let start = file[..step.span.end].trim_end().strip_suffix(written).map(str::len);
        let mut done = 0;
        for placeholder in PLACEHOLDER.captures_iter(written).filter(|_| !row.is_empty()) {
            let Some(cell) = row.iter().find(|cell| *cell.column == placeholder[1]) else {
                filled.has_unknown_placeholder = true;
                continue;
            };
            let bytes = placeholder.get_match().range();
            filled.push(&written[done..bytes.start], start.map(|start| start + done), false);
            filled.push(cell.value, cell.start, true);
            done = bytes.end;
        }
        filled.push(&written[done..], start.map(|start| start + done), false);
        filled
    }

    fn push(&mut self, text: &str, start_in_file: Option<usize>, is_cell: bool) {
        let in_step = self.text.len()..self.text.len() + text.len();
        self.pieces.extend(start_in_file.map(|start_in_file| Piece { in_step, start_in_file, is_cell }));
        self.text += text;
    }
}

/// `languages` are those that a runner may be set to, for a file that names none itself.
pub(super) fn steps(file: &str, languages: &[String]) -> Result<Vec<Step>, gherkin::ParseError> {
    // Spaces keep every place where it is.
    let file = &(file.strip_prefix('\u{feff}').map_or(file.into(), |rest| format!("   {rest}")) + "\n");
    let in_language = |language: &String| Feature::parse(file, GherkinEnv::new(language).ok()?).ok();
    let feature = Feature::parse(file, GherkinEnv::default())
        .or_else(|error| languages.iter().find_map(in_language).ok_or(error))?;
    let mut steps = steps_below(&format!("{}::", feature.name), feature.background.as_ref(), &feature.scenarios, file);
    for rule in &feature.rules {
        let path = format!("{}::{}::", feature.name, rule.name);
        steps.extend(steps_below(&path, rule.background.as_ref(), &rule.scenarios, file));
    }
    Ok(steps)
}

fn steps_below(path: &str, background: Option<&Background>, scenarios: &[Scenario], file: &str) -> Vec<Step> {
    let shared = background.iter().flat_map(|background| &background.steps);
    let mut steps: Vec<_> = shared.map(|step| Step::of(&path.into(), step, &[], file)).collect();
    for scenario in scenarios {
        let tables = scenario.examples.iter().filter_map(|examples| examples.table.as_ref());
        let (name, rows) = match scenario.examples[..] {
            [] => (scenario.name.as_str(), vec![Vec::new()]),
            _ => (
                scenario.name.split('<').next().unwrap_or_default(),
                tables.flat_map(|table| rows(table, file)).collect(),
            ),
        };
        let owner = format!("{path}{name}").into();
        for row in rows {
            steps.extend(scenario.steps.iter().map(|step| Step::of(&owner, step, &row, file)));
        }
    }
    steps
}

/// The parser keeps no place for a cell.
fn rows<'a>(table: &'a Table, file: &str) -> Vec<Vec<Cell<'a>>> {
    let Some((header, rows)) = table.rows.split_first() else { return Vec::new() };
    // An escape must not end a cell. What stands for it is as long, and differs from the cell's value.
    let (offset, file) =
        (table.span.start, &file[table.span.start..table.span.end].replace(r"\\", "??").replace(r"\|", "??"));
    let lines = parts(file, 0..file.len(), '\n').filter(|line| file[line.clone()].starts_with('|'));
    let cells = |(row, line): (&'a Vec<String>, Range<usize>)| {
        let cell = |((column, value), bytes): ((&'a String, &'a String), Range<usize>)| Cell {
            column,
            value,
            start: Some(offset + bytes.start).filter(|_| file[bytes.clone()] == **value),
        };
        header.iter().zip(row).zip(parts(file, line, '|').skip(1)).map(cell).collect()
    };
    rows.iter().zip(lines.skip(1)).map(cells).collect()
}

/// The places of what stands between the separators, trimmed.
fn parts(file: &str, within: Range<usize>, separator: char) -> impl Iterator<Item = Range<usize>> {
    file[within.clone()].split(separator).scan(within.start, move |next, part| {
        let start = *next + part.len() - part.trim_start().len();
        *next += part.len() + separator.len_utf8();
        Some(start..start + part.trim().len())
    })
}
