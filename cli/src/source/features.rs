//! Cucumber's `.feature` files, whose steps hand text to the functions that they match.

use std::{
    collections::{HashMap, HashSet},
    fs,
    ops::Range,
    path::{Path, PathBuf},
    rc::Rc,
};

use regex::Regex;

use super::{
    NodeKind, Owner, Source, SourceFile, TokenSpan,
    scenarios::{self, Step},
    steps::{Definition, Definitions},
};

/// How far below a package's folder its feature files are looked for.
const DEEPEST: usize = 6;

/// What cucumber would make of the steps of a file.
#[derive(Default)]
pub struct Features {
    definitions: Vec<Definition>,
    /// Those that the source sets a runner to.
    languages: Vec<String>,
    /// The owner of each step.
    owners: HashSet<Rc<str>>,
}

/// A definition that matches a step.
struct Call<'a> {
    definition: usize,
    /// Each text, and its place in the file if it has one place.
    arguments: Vec<(&'a str, Option<Range<usize>>)>,
}

impl Features {
    pub(super) fn new(definitions: &Definitions, rust_files: &[SourceFile]) -> Self {
        let setting = Regex::new(r#"\.language\(\s*"([\w-]+)""#).expect("the pattern is valid");
        let languages =
            rust_files.iter().flat_map(|file| setting.captures_iter(&file.text)).map(|found| found[1].into());
        Self { definitions: definitions.compile(), languages: languages.collect(), owners: HashSet::new() }
    }

    /// Whether a test of this name is a scenario of these files.
    pub(super) fn have_scenario(&self, test: &str) -> bool {
        self.owners
            .iter()
            .any(|owner| scenarios::is_named_by(test, owner) && (!owner.ends_with("::") || test.ends_with(']')))
    }

    /// Whether a test of this name is, or once was, in one of these features.
    pub(super) fn have_feature_of(&self, test: &str) -> bool {
        self.owners.iter().any(|owner| owner.split("::").next() == test.split("::").next())
    }

    /// Why these replacements must not be made in a feature file. Each step must still match the same definitions,
    /// and give them the same arguments but for the replaced ones. cucumber skips a step that matches none, and passes.
    pub fn objection(&self, file: &str, replacements: &[(Range<usize>, &str)]) -> Option<String> {
        let (mut patched, mut in_order) = (file.to_owned(), Vec::from_iter(replacements));
        in_order.sort_by_key(|(bytes, _)| bytes.start);
        in_order.iter().rev().for_each(|(bytes, text)| patched.replace_range(bytes.clone(), text));
        let [before, after] = [file, &patched].map(|text| scenarios::steps(text, &self.languages).unwrap_or_default());
        if before.len() != after.len() || after.iter().any(|step| step.has_unknown_placeholder) {
            return Some("the new one cannot be written there".into());
        }
        let arguments = |step: &Step, replacements: &[(Range<usize>, &str)]| {
            let replaced =
                |place| replacements.iter().find(|(bytes, _)| place == Some(bytes.clone())).map(|&(_, new)| new);
            let text = |(text, place): (&str, _)| replaced(place).unwrap_or(text).to_owned();
            let texts = |call: Call| (call.definition, Vec::from_iter(call.arguments.into_iter().map(text)));
            Vec::from_iter(self.calls(step).map(texts))
        };
        before.iter().zip(&after).filter(|(old, new)| old.text != new.text).find_map(|(old, new)| {
            let outcome = match (arguments(old, replacements), arguments(new, &[])) {
                (wanted, given) if wanted == given => return None,
                (_, given) if given.is_empty() => "match no step definition, and be skipped",
                (wanted, given) if given.len() > wanted.len() => "match several step definitions",
                _ => "be read in another way",
            };
            Some(format!("the step {:?} would {outcome}", new.text))
        })
    }

    fn calls<'a>(&self, step: &'a Step) -> impl Iterator<Item = Call<'a>> {
        let argument = |bytes: Option<Range<usize>>| {
            bytes.map_or(("", None), |bytes| (&step.text[bytes.clone()], step.in_file(&bytes)))
        };
        self.definitions.iter().enumerate().filter_map(move |(definition, one)| {
            Some(Call {
                definition,
                arguments: one.arguments(step.kind, &step.text)?.into_iter().map(argument).collect(),
            })
        })
    }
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
pub(super) fn read(file: SourceFile, source: &mut Source) -> Result<(), String> {
    let Source { features, graph, files, .. } = source;
    let steps = scenarios::steps(&file.text, &features.languages)
        .map_err(|error| format!("{} does not parse: {error}", file.path))?;
    // A cell of an outline's examples is one literal, whichever steps take it.
    let mut literals = HashMap::new();
    for step in &steps {
        for Call { definition, arguments } in features.calls(step) {
            for ((text, bytes), &parameter) in arguments.into_iter().zip(&features.definitions[definition].parameters) {
                let Some(bytes) = bytes else { continue };
                let (lines, in_line) = file.text[..bytes.start].rsplit_once('\n').unwrap_or_default();
                let (line, column) = (lines.split('\n').count() as u32 + 1, in_line.chars().count() as u32 + 1);
                let owner = Owner { scenario: Some(step.owner.clone()), ..Owner::default() };
                let place = TokenSpan { file: files.len(), bytes: bytes.clone(), line, column };
                let node =
                    *literals.entry(bytes).or_insert_with(|| graph.add(NodeKind::Literal(text.into()), place, owner));
                graph.connect(node, parameter);
            }
        }
    }
    features.owners.extend(steps.into_iter().map(|step| step.owner));
    files.push(file);
    Ok(())
}
