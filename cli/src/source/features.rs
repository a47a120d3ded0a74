//! Cucumber's `.feature` files, whose steps hand text to the functions that they match.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
    rc::Rc,
};

use regex_lite::Regex;
use syn::{Attribute, Expr, ExprLit, Lit, Token, punctuated::Punctuated};

use super::{NodeId, NodeKind, Owner, Place, Source, SourceFile};

/// How far below a package's folder its feature files are looked for.
const DEEPEST: usize = 6;

/// A function under `#[given]`, `#[when]` or `#[then]`.
pub(super) struct StepFunction {
    pub patterns: Vec<Regex>,
    /// Those that take the captures, in order.
    pub parameters: Vec<NodeId>,
}

/// The text of a step attribute as a regular expression. `None` for any other attribute.
pub(super) fn pattern(attribute: &Attribute) -> Option<Regex> {
    let name = &attribute.path().segments.last()?.ident;
    if !["given", "when", "then"].iter().any(|keyword| name == keyword) {
        return None;
    }
    let arguments = attribute.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
    let Expr::Assign(pair) = arguments.first()? else { return None };
    let (Expr::Path(key), Expr::Lit(ExprLit { lit: Lit::Str(text), .. })) = (&*pair.left, &*pair.right) else {
        return None;
    };
    Regex::new(&if key.path.is_ident("expr") { of_expression(&text.value()) } else { text.value() }).ok()
}

/// A Cucumber expression, with one group for each parameter. That of a string holds its quotes.
fn of_expression(expression: &str) -> String {
    let word = |word: &str| {
        let (mut pattern, mut rest) = (String::new(), word);
        while let Some(next) = rest.chars().next() {
            let enclosed = |close| rest[1..].split_once(close);
            let (piece, after) = match next {
                '{' if let Some(("string", after)) = enclosed('}') => {
                    (r#"("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"#.into(), after)
                }
                '{' if let Some(("word" | "int" | "float", after)) = enclosed('}') => (r"(\S+)".into(), after),
                '{' if let Some((_, after)) = enclosed('}') => ("(.*)".into(), after),
                '(' if let Some((optional, after)) = enclosed(')') => {
                    (format!("(?:{})?", regex_lite::escape(optional)), after)
                }
                '/' => ("|".into(), &rest[1..]),
                '\\' if rest[1..].starts_with(['{', '(', '/']) => (regex_lite::escape(&rest[1..2]), &rest[2..]),
                _ => (regex_lite::escape(&rest[..next.len_utf8()]), &rest[next.len_utf8()..]),
            };
            pattern += &piece;
            rest = after;
        }
        format!("(?:{pattern})")
    };
    // A space inside an optional part separates no words.
    let mut inside = false;
    let words = expression.split(|c| {
        inside = (inside || c == '(') && c != ')';
        c == ' ' && !inside
    });
    format!("^{}$", words.map(word).collect::<Vec<_>>().join(" "))
}

pub(super) fn files_in(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    for path in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("feature")) {
            found.extend((!found.contains(&path)).then_some(path));
        } else if depth < DEEPEST
            && path.is_dir()
            && !name.starts_with('.')
            && name != "target"
            && name != "node_modules"
        {
            files_in(&path, depth + 1, found);
        }
    }
}

/// Adds each text that a step of the file hands on, as a literal that flows into its function.
pub(super) fn read(file: SourceFile, steps: &[StepFunction], source: &mut Source) {
    let text = file.text.clone();
    source.files.push(file);
    let mut reader = Reader { source, scenario: None, placeholders: Vec::new(), header: None };
    let (mut start, mut in_doc_string) = (0, false);
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let here = Line { text: line.trim_end(), start, number };
        start += line.len();
        let content = line.trim_start_matches('\u{feff}').trim();
        if content.starts_with("\"\"\"") || content.starts_with("```") {
            in_doc_string = !in_doc_string;
        } else if content.starts_with('|') && !in_doc_string {
            reader.row(&here);
        } else if !(in_doc_string || content.is_empty() || content.starts_with(['#', '@'])) {
            reader.statement(&here, content, steps);
        }
    }
}

struct Line<'a> {
    text: &'a str,
    start: usize,
    number: u32,
}

struct Reader<'a> {
    source: &'a mut Source,
    scenario: Option<Rc<str>>,
    /// The `<names>` in an outline's steps, and the parameters that they fill.
    placeholders: Vec<(String, NodeId)>,
    /// The columns of the table that is being read.
    header: Option<Vec<String>>,
}

impl Reader<'_> {
    /// Keywords differ by language, so a heading is known by its colon and a step by its function.
    fn statement(&mut self, line: &Line<'_>, content: &str, steps: &[StepFunction]) {
        self.header = None;
        let step = content.split_once(' ').map_or("", |(_, step)| step.trim_start());
        let (offset, mut is_step) = (line.text.len() - step.len(), false);
        for function in steps {
            let Some(captures) = function.patterns.iter().find_map(|pattern| pattern.captures(step)) else { continue };
            is_step = true;
            for (capture, &parameter) in captures.iter().skip(1).zip(&function.parameters) {
                let Some(capture) = capture else { continue };
                let value = capture.as_str();
                let quoted = value.len() > 1
                    && ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
                let bytes =
                    offset + capture.start() + usize::from(quoted)..offset + capture.end() - usize::from(quoted);
                match line.text[bytes.clone()].strip_prefix('<').and_then(|name| name.strip_suffix('>')) {
                    Some(name) => self.placeholders.push((name.into(), parameter)),
                    None => self.literal(line, bytes, parameter),
                }
            }
        }
        let heading =
            content.split_once(':').filter(|(keyword, _)| keyword.chars().all(|c| c.is_alphabetic() || c == ' '));
        if let Some((keyword, name)) = heading.filter(|(keyword, _)| !is_step && keyword.split(' ').count() <= 3) {
            // The examples of an outline belong to it. A background, having no name, belongs to every scenario.
            let name = name.split('<').next().unwrap_or_default().trim();
            if self.placeholders.is_empty() || !(name.is_empty() || matches!(keyword, "Examples" | "Scenarios")) {
                self.placeholders.clear();
                self.scenario = Some(name).filter(|name| !name.is_empty() && keyword != "Background").map(Rc::from);
                self.source.scenarios.extend(self.scenario.clone());
            }
        }
    }

    fn row(&mut self, line: &Line<'_>) {
        let bars: Vec<_> =
            line.text.match_indices('|').map(|(at, _)| at).filter(|&at| !line.text[..at].ends_with('\\')).collect();
        let cells = bars.windows(2).map(|bounds| {
            let cell = &line.text[bounds[0] + 1..bounds[1]];
            let start = bounds[1] - cell.trim_start().len();
            start..start + cell.trim().len()
        });
        let Some(header) = self.header.clone() else {
            return self.header = Some(cells.map(|bytes| line.text[bytes].to_owned()).collect());
        };
        for (column, bytes) in header.iter().zip(cells) {
            for (_, parameter) in self.placeholders.clone().into_iter().filter(|(name, _)| name == column) {
                self.literal(line, bytes.clone(), parameter);
            }
        }
    }

    fn literal(&mut self, line: &Line<'_>, bytes: Range<usize>, parameter: NodeId) {
        let column = line.text[..bytes.start].chars().count() as u32 + 1;
        let kind = NodeKind::Literal(line.text[bytes.clone()].into());
        let bytes = line.start + bytes.start..line.start + bytes.end;
        let place = Place { file: self.source.files.len() - 1, bytes, line: line.number, column };
        let node = self.source.graph.add(kind, place, Owner { scenario: self.scenario.clone(), ..Owner::default() });
        self.source.graph.connect(node, parameter);
    }
}
