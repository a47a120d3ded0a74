//! Cucumber's step definitions, and what they take from the text of a step.

use std::{collections::HashMap, ops::Range};

use cucumber_expressions::Expression;
use gherkin::StepType;
use regex::{Regex, escape};
use syn::{Attribute, Expr, ExprLit, Ident, Lit, Token, punctuated::Punctuated};

use super::NodeId;

const KEYWORDS: [(&str, StepType); 3] =
    [("given", StepType::Given), ("when", StepType::When), ("then", StepType::Then)];

/// What the source defines, as it is read.
#[derive(Default)]
pub(super) struct Definitions {
    /// With the parameters that take the arguments, in order.
    steps: Vec<(StepType, Pattern, Vec<NodeId>)>,
    /// The regular expression of each `#[derive(Parameter)]`, by its name.
    parameter_types: HashMap<String, String>,
}

enum Pattern {
    Regex(String),
    Expression(String),
}

/// One `#[given]`, `#[when]` or `#[then]`.
pub(super) struct Definition {
    kind: StepType,
    regex: Regex,
    pub parameters: Vec<NodeId>,
}

impl Definitions {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Whether the function with these attributes is a step.
    pub fn add_function(&mut self, attributes: &[Attribute], parameters: &[NodeId]) -> bool {
        let before = self.steps.len();
        for attribute in attributes {
            let Some(&(_, kind)) = KEYWORDS.iter().find(|(keyword, _)| is_named(attribute, keyword)) else { continue };
            let Some((key, text)) = texts_of(attribute).into_iter().next() else { continue };
            let pattern = match key.as_str() {
                "expr" => Pattern::Expression(text),
                "regex" => Pattern::Regex(text),
                _ => Pattern::Regex(format!("^{}$", escape(&text))),
            };
            self.steps.push((kind, pattern, parameters.into()));
        }
        self.steps.len() > before
    }

    pub fn add_type(&mut self, attributes: &[Attribute], name: &Ident) {
        let mut texts: HashMap<_, _> =
            attributes.iter().filter(|one| is_named(one, "param")).flat_map(texts_of).collect();
        let name = texts.remove("name").unwrap_or_else(|| name.to_string().to_lowercase());
        self.parameter_types.extend(texts.remove("regex").map(|regex| (name, regex)));
    }

    /// One whose pattern we cannot run is left out, so that no step is patched on a guess at it.
    pub fn compile(&self) -> Vec<Definition> {
        let types: HashMap<&str, &str> =
            self.parameter_types.iter().map(|(name, regex)| (name.as_str(), regex.as_str())).collect();
        let compile = |(kind, pattern, parameters): &(StepType, Pattern, Vec<NodeId>)| {
            let regex = match pattern {
                Pattern::Regex(regex) => Regex::new(regex).ok(),
                Pattern::Expression(expression) => Expression::regex_with_parameters(expression, &types).ok(),
            };
            Some(Definition { kind: *kind, regex: regex?, parameters: parameters.clone() })
        };
        self.steps.iter().filter_map(compile).collect()
    }
}

impl Definition {
    /// Where each of its arguments stands in a step that it matches. One that is empty has no place.
    pub fn arguments(&self, kind: StepType, step: &str) -> Option<Vec<Option<Range<usize>>>> {
        let captures = (kind == self.kind).then(|| self.regex.captures(step))??;
        // The groups `__2_0` and `__2_1` belong to one parameter of an expression, which gets the first that is not empty.
        let parameters = self.regex.capture_names().map(|name| Some(name?.strip_prefix("__")?.split_once('_')?.0));
        let groups = Vec::from_iter(parameters.zip(captures.iter()).skip(1));
        let arguments = groups.chunk_by(|(one, _), (next, _)| one.is_some() && one == next).map(|groups| {
            groups.iter().filter_map(|(_, group)| *group).find(|group| !group.is_empty()).map(|group| group.range())
        });
        Some(arguments.collect())
    }
}

fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == name)
}

/// Each `key = "text"` of an attribute. A bare text has an empty key.
fn texts_of(attribute: &Attribute) -> Vec<(String, String)> {
    let text = |expr: &Expr| match expr {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    };
    let pair = |argument: Expr| match &argument {
        Expr::Assign(pair) if let Expr::Path(key) = &*pair.left => {
            Some((key.path.get_ident()?.to_string(), text(&pair.right)?))
        }
        bare => Some((String::new(), text(bare)?)),
    };
    let arguments = attribute.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated);
    arguments.into_iter().flatten().filter_map(pair).collect()
}
