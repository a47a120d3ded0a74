//! The question that a model is asked, and the only reply that counts.

use healing_locator_engine::{
    intent::{Action, ElementKind, Intent},
    locator::Locator,
    portrait::Portrait,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The folder of the prompts in use. A change of wording gets a new one.
pub const PROMPT_VERSION: &str = "v1";
/// The most candidates that a model is shown.
pub const MOST_CANDIDATES: usize = 5;
const MOST_ATTRS: usize = 12;
const LONGEST_TEXT: usize = 160;

/// One broken locator, with all that a model is told about it. Its texts are already blanked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// The locator that missed.
    pub locator: Locator,
    /// What the test wants with the element.
    #[serde(default)]
    pub intent: Intent,
    /// The element of the baseline, if there is one.
    #[serde(default)]
    pub old: Option<Portrait>,
    /// What may be chosen. Only the first [`MOST_CANDIDATES`] are shown.
    pub candidates: Vec<Portrait>,
}

/// A case as it is sent.
#[derive(Clone)]
pub(super) struct Prompt {
    /// Our own words only.
    pub instructions: String,
    /// The case as JSON, so that no text of a page can end its quotation.
    pub data: String,
    shown: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reply {
    /// From 1. Naming the deserializer makes the key required although it may be null.
    #[serde(deserialize_with = "Option::deserialize")]
    pub candidate: Option<usize>,
    pub reason: String,
}

impl Prompt {
    pub fn new(case: &Case) -> Self {
        let shown = case.candidates.iter().take(MOST_CANDIDATES).zip(1..);
        let candidates: Vec<_> =
            shown.map(|(one, number)| json!({"number": number, "element": outline(one)})).collect();
        let Intent { action, names, context, purpose } = &case.intent;
        let data = json!({
            "locator": {"kind": case.locator.kind, "value": case.locator.value},
            "intent": {"action": action, "names": names, "context": context, "purpose": purpose},
            "old": case.old.as_ref().map(outline),
            "candidates": candidates,
        });
        let rules = match kind(case) {
            ElementKind::Button => include_str!("prompts/v1/button.txt"),
            ElementKind::Field => include_str!("prompts/v1/field.txt"),
            ElementKind::Link => include_str!("prompts/v1/link.txt"),
            ElementKind::Text => include_str!("prompts/v1/text.txt"),
        };
        let instructions = format!("{}\n{rules}", include_str!("prompts/v1/task.txt")).replace('\r', "");
        Self { instructions, data: data.to_string(), shown: candidates.len() }
    }

    /// The JSON Schema of a reply, for servers that can hold a model to one.
    pub fn schema(&self) -> Value {
        let numbers: Vec<_> = (1..=self.shown).collect();
        json!({
            "type": "object",
            "properties": {
                "candidate": {"anyOf": [{"type": "integer", "enum": numbers}, {"type": "null"}]},
                "reason": {"type": "string"},
            },
            "required": ["candidate", "reason"],
            "additionalProperties": false,
        })
    }

    /// The reply in a model's text, which must be that object and nothing else, bare or in a code fence.
    pub fn read(&self, text: &str) -> Result<Reply, String> {
        let reply = Some(unfenced(text.trim())).filter(|text| text.starts_with('{')).map(serde_json::from_str::<Reply>);
        match reply.and_then(Result::ok) {
            None => Err(format!("its reply is not the JSON object that was asked for: {text}")),
            Some(Reply { candidate: Some(number), .. }) if !(1..=self.shown).contains(&number) => {
                Err(format!("it chose candidate {number}, but was shown 1 to {}", self.shown))
            }
            Some(reply) => Ok(reply),
        }
    }
}

/// What stands in a Markdown code fence that is the whole text, or else the text.
fn unfenced(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| inside.trim_matches('`').trim_start().trim_start_matches(char::is_alphanumeric).trim())
}

fn kind(case: &Case) -> ElementKind {
    let old = case.old.as_ref().map(|old| ElementKind::of(&old.role, &old.tag));
    match old.or_else(|| ElementKind::sought(&case.locator, &case.intent)).unwrap_or(ElementKind::Text) {
        ElementKind::Text if case.intent.action == Action::Click => ElementKind::Button,
        kind => kind,
    }
}

/// A portrait without its box and its empty parts, and with long texts cut.
fn outline(portrait: &Portrait) -> Value {
    let cut = |text: &String| Value::from(cut(text, LONGEST_TEXT));
    let attrs = portrait.attrs.iter().take(MOST_ATTRS).map(|(key, value)| (self::cut(key, LONGEST_TEXT), cut(value)));
    let parts = [
        ("tag", cut(&portrait.tag)),
        ("role", cut(&portrait.role)),
        ("name", cut(&portrait.name)),
        ("attributes", attrs.collect()),
        ("section", cut(&portrait.section)),
        ("row", cut(&portrait.row)),
        ("before", portrait.before.iter().map(cut).collect()),
        ("after", portrait.after.iter().map(cut).collect()),
    ];
    parts.into_iter().filter(|(_, value)| ![json!(""), json!([]), json!({})].contains(value)).collect()
}

/// At most `longest` characters of a text, on one line.
pub(super) fn cut(text: &str, longest: usize) -> String {
    let mut chars = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut short: String = chars.by_ref().take(longest).collect();
    short.extend(chars.next().map(|_| '…'));
    short
}
