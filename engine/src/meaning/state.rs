//! A *state* says how an element is just now, and not which element it is.

use super::{is_among, plumbing::is_component, words};
use crate::generated::chosen_part;

/// Words for a state, apart from the outcomes and the participles, which are known by their ending.
const STATES: &str = "active animate animating busy current dirty done draft dragging due empty enter even fade first \
    focus free hidden highlight hover inactive last leave live loading odd off offline on online open overdue pending \
    pristine processing read running saving sent show shown sold taken unread unsent visible waiting";
/// Words that end like a participle, and name a thing or a look.
const NO_PARTICIPLES: &str = "advanced bordered centered condensed contained embed feed fixed justified nested \
    outlined raised rounded speed stacked striped unstyled";
const TONES: [(Tone, &str); 3] = [
    (
        Tone::Good,
        "accepted approved complete completed confirmed done emerald good green ok passed positive ready success \
        successful thank thanks valid",
    ),
    (Tone::Warning, "amber caution orange warn warning yellow"),
    (
        Tone::Bad,
        "bad critical danger declined denied erreur error errors fail failed failure fehler invalid negative red \
        rejected sorry",
    ),
];
/// Words that frameworks use for one state.
const SAME_STATES: [&str; 5] = [
    "active checked current selected",
    "danger error errors failed invalid red",
    "done green ok success valid",
    "amber warn warning yellow",
    "expanded in open opened show shown visible",
];
const NEGATIONS: &str = "kein nicht no non not ohne sans sin un without";
/// Attributes whose value or presence is a state.
const STATE_ATTRS: &str = "aria-busy aria-checked aria-current aria-disabled aria-expanded aria-hidden aria-invalid \
    aria-pressed aria-readonly aria-required aria-selected aria-sort aria-valuenow aria-valuetext checked disabled \
    displayed enabled focused hidden inert open readonly required selected style value visible";

/// How an outcome went, in words or in colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Good,
    Warning,
    Bad,
}

pub(crate) fn tone(name: &str) -> Option<Tone> {
    words(chosen_part(name)).iter().rev().find_map(|word| tone_of_word(word))
}

fn tone_of_word(word: &str) -> Option<Tone> {
    TONES.into_iter().find(|(_, list)| is_among(list, word)).map(|(tone, _)| tone)
}

/// A name is a noun, and a state is said with an adjective.
pub(super) fn is_state_word(word: &str) -> bool {
    let is_participle = word.len() > 4 && (word.ends_with("ed") || word.ends_with("paid"))
        || (word.len() > 6 && word.ends_with("able") && !word.ends_with("table"));
    is_among(STATES, word)
        || word == "paid"
        || tone_of_word(word).is_some()
        || (is_participle && !is_among(NO_PARTICIPLES, word))
}

/// Whether the spelling of a class or id shows that it is a state.
pub(crate) fn is_state_name(name: &str) -> bool {
    match &words(chosen_part(name))[..] {
        [first, _, ..] if matches!(first.as_str(), "is" | "has") => true,
        [only] if only == "in" => true,
        [.., overflow, _] if overflow == "overflow" => false,
        [.., last] => is_state_word(last),
        [] => false,
    }
}

/// The words that other frameworks have for the state that `word` names.
fn state_words_like(word: &str) -> Option<&'static str> {
    SAME_STATES.into_iter().find(|alike| is_among(alike, word))
}

/// Whether `new` may be what the state `old` is called now.
pub(crate) fn is_same_state(old: &str, new: &str) -> bool {
    let Some(state) = words(chosen_part(old)).pop().filter(|_| is_state_name(old)) else { return false };
    let alike = state_words_like(&state).unwrap_or(&state);
    words(new).iter().any(|word| is_among(alike, word)) && !negates(old, new)
}

/// Whether one name is the other with a word for "not".
pub(crate) fn negates(old: &str, new: &str) -> bool {
    let (old, new) = (words(chosen_part(old)), words(chosen_part(new)));
    let is_negated = |name: &[String]| name.iter().any(|word| is_among(NEGATIONS, word));
    is_negated(&old) != is_negated(&new) && old.iter().any(|word| word.len() > 2 && new.contains(word))
}

/// Whether two names differ only in their last word, as the variants of one thing do: `note-good`, `note-bad`.
pub(crate) fn is_variant(old: &str, new: &str) -> bool {
    match (&words(old)[..], &words(new)[..]) {
        ([stem @ .., was], [other @ .., is]) => {
            !stem.is_empty() && stem == other && stem != ["js"] && was != is && !(is_component(was) && is_component(is))
        }
        _ => false,
    }
}

pub(crate) fn is_state_attr(name: &str, value: &str) -> bool {
    let says_state = |word: &str| is_state_word(word) || matches!(word, "state" | "status");
    let is_flag = |rest: &str| matches!(value, "true" | "false") || rest.rsplit('-').next().is_some_and(says_state);
    is_among(STATE_ATTRS, name) || name.strip_prefix("data-").is_some_and(is_flag)
}
