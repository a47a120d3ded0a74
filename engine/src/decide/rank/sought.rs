//! What a broken locator and the names around it say that the test is after.

use super::parts::{Part, parts};
use crate::{
    generated::{is_generated, is_generated_class},
    intent::{Action, ElementKind, Intent},
    locator::Locator,
    screen::TEST_ID_ATTRS,
    words::{Phrase, TextKind, Vocabulary},
};

/// Words in names that say what kind of element it is, and not which one.
const KIND_WORDS: [(ElementKind, &str); 4] = [
    (ElementKind::Button, "button btn cta tab"),
    (ElementKind::Link, "link lnk anchor"),
    (ElementKind::Field, "field input textbox textarea checkbox radio dropdown select"),
    (ElementKind::Text, "heading label lbl"),
];
/// Attributes whose values people read.
const LABEL_ATTRS: [&str; 9] =
    ["aria-label", "title", "placeholder", "alt", "value", "text", "content-desc", "label", "hint"];

impl ElementKind {
    /// The kind that a locator and its use ask for, if they tell.
    pub fn sought(locator: &Locator, intent: &Intent) -> Option<Self> {
        Sought::new(locator, intent, &Vocabulary::default()).kind
    }
}

/// Words that must be found together in one text or attribute around the element.
pub(super) struct Clue {
    pub senses: Vec<u64>,
    /// Whether the test spelled it out as data, so that an element without it is the wrong one.
    pub binding: bool,
}

pub(super) struct Sought<'a> {
    pub kind: Option<ElementKind>,
    pub tag: Option<String>,
    /// What the locator calls the element.
    pub located: Phrase,
    /// What the variable or constant calls it.
    pub named: Phrase,
    /// The senses of the function's name and the attribute's `intent`, which may or may not apply.
    pub hints: Vec<u64>,
    /// What the locator and the attribute's `context` say about its surroundings.
    pub clues: Vec<Clue>,
    /// Whether the locator has no condition besides these.
    pub understood: bool,
    vocabulary: &'a Vocabulary,
    directions: Vec<u64>,
}

impl<'a> Sought<'a> {
    pub fn new(locator: &Locator, intent: &Intent, vocabulary: &'a Vocabulary) -> Self {
        let code = |text: &str| vocabulary.phrase(text, TextKind::Code);
        let senses = |phrase: Phrase| phrase.words.iter().map(|word| word.sense).collect::<Vec<_>>();
        let (mut outer, understood) = parts(locator);
        let own = outer.pop().unwrap_or_default();
        let (function, variables) = intent.names.split_last().map_or(("", &[][..]), |(last, rest)| (last, rest));
        let (in_code, named) = (code(&code_names(&own)), code(&variables.join(" ")));

        let kind_words = KIND_WORDS.map(|(kind, words)| (kind, senses(code(words))));
        let implied = |phrase: &Phrase| {
            let last = phrase.words.iter().rev();
            last.filter_map(|word| kind_words.iter().find(|(_, all)| all.contains(&word.sense))).map(|k| k.0).next()
        };
        let typed = matches!(intent.action, Action::Type | Action::Select).then_some(ElementKind::Field);
        let declared = own.attrs.iter().filter(|(key, _)| key == "role" || key == "type").map(|(_, value)| value);
        let spelled = declared.chain(&own.tag).find_map(|name| ElementKind::named(name));
        let kind = typed.or(spelled).or_else(|| implied(&named)).or_else(|| implied(&in_code));

        let is_label = |part: &Part| part.tag.as_deref() == Some("label") && !part.texts.is_empty();
        let label = outer.pop_if(|part| is_label(part) && in_code.is_empty());
        let labels = labels(&own).chain(label.iter().flat_map(labels)).collect::<Vec<_>>().join(" ");
        let purpose = vocabulary.phrase(intent.purpose.as_deref().unwrap_or_default(), TextKind::Label);
        let mut this = Self {
            kind,
            tag: own.tag.clone(),
            located: if labels.is_empty() { in_code } else { vocabulary.phrase(&labels, TextKind::Label) },
            named,
            hints: [senses(code(function)), senses(purpose)].concat(),
            clues: Vec::new(),
            understood,
            vocabulary,
            directions: senses(code("from to")),
        };
        let quoted = outer.iter().flat_map(|part| self::labels(part).chain(data(part))).chain(data(&own));
        let mut clues: Vec<_> = quoted.map(|text| Clue { senses: senses(code(text)), binding: true }).collect();
        let context = code(intent.context.as_deref().unwrap_or_default());
        let outer = outer.iter().map(|part| (code(&code_names(part)), false));
        for (phrase, binding) in [(context, true)].into_iter().chain(outer) {
            clues.extend(this.telling(&phrase).map(|sense| Clue { senses: vec![sense], binding }));
        }
        this.clues = clues;
        this
    }

    /// The senses of a phrase that say which element is meant. Of the fillers, only a direction
    /// at the end does, as in `date-from`.
    pub fn telling(&self, phrase: &Phrase) -> impl Iterator<Item = u64> {
        let words = phrase.words.iter().filter(|word| self.vocabulary.is_telling(word));
        let last = words.clone().next_back().map(|word| word.sense).filter(|last| self.directions.contains(last));
        words.filter(move |word| !word.is_filler || Some(word.sense) == last).map(|word| word.sense)
    }
}

/// Whether programmers name an element with this attribute.
pub(super) fn is_naming_attr(key: &str) -> bool {
    matches!(key, "id" | "name" | "resource-id" | "href") || TEST_ID_ATTRS.contains(&key)
}

/// An attribute's value without an Android package's prefix or a link's query.
pub(super) fn bare_name(value: &str) -> &str {
    let value = value.rsplit(":id/").next().unwrap_or(value);
    value.split('?').next().unwrap_or(value)
}

fn code_names(part: &Part) -> String {
    let names = part.attrs.iter().flat_map(|(key, value)| match key.as_str() {
        "class" => value.split(' ').filter(|class| !is_generated_class(class)).collect(),
        key if is_naming_attr(key) && !is_tool_made(bare_name(value)) => vec![bare_name(value)],
        _ => Vec::new(),
    });
    names.collect::<Vec<_>>().join(" ")
}

/// `order-10423` counts as generated, but its number says which order is meant.
fn is_tool_made(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    is_generated(name) && (stem.len() == name.len() || is_generated(&format!("{stem}1")))
}

fn labels(part: &Part) -> impl Iterator<Item = &str> {
    let attrs = part.attrs.iter().filter(|(key, _)| LABEL_ATTRS.contains(&key.as_str())).map(|(_, value)| value);
    part.texts.iter().chain(attrs).map(String::as_str)
}

fn data(part: &Part) -> impl Iterator<Item = &str> {
    let data = part.attrs.iter().filter(|(key, _)| key.starts_with("data-") && !is_naming_attr(key));
    data.map(|(_, value)| value.as_str())
}
