//! The rules, a file each. A rule looks at one difference, and says that it is harmless, that it contradicts the
//! claim, or nothing.

mod broken_text;
mod chosen_record;
mod clicked_text;
mod conflict;
mod container_dropped;
mod count;
mod counted;
mod generated;
mod known_by_place;
mod known_rename;
mod labelled_value;
mod list_items;
mod lost_state;
mod markup;
mod merged_row;
mod moved_whole;
mod name_lives_on;
mod named_element;
mod on_the_way;
mod other_data;
mod other_flow;
mod other_name;
mod other_record;
mod pictured;
mod record_number;
mod release_wide;
mod renamed_class;
mod repeats_setting;
mod said_by_words;
mod same_address;
mod same_icon;
mod same_identity;
mod same_name;
mod same_screen;
mod same_words;
mod selects_row;
mod spelled_text;
mod styling;
mod submit_continues;
mod synonym;
mod unusable;
mod wiring;

use super::{
    Case,
    differences::{Difference, What},
};
use crate::decision::Reason;

pub(super) enum Ruling {
    Harmless,
    /// With what follows the difference in the message.
    Contradiction(Reason, &'static str),
}

pub(super) struct Rule {
    pub name: &'static str,
    pub judge: fn(&Case<'_>, &Difference<'_>) -> Option<Ruling>,
}

/// Their order changes no verdict. Of several that excuse a difference, the first is named.
pub(super) const RULES: &[Rule] = &[
    Rule { name: "conflict", judge: conflict::judge },
    Rule { name: "broken-text", judge: broken_text::judge },
    Rule { name: "spelled-text", judge: spelled_text::judge },
    Rule { name: "lost-state", judge: lost_state::judge },
    Rule { name: "other-data", judge: other_data::judge },
    Rule { name: "other-name", judge: other_name::judge },
    Rule { name: "other-record", judge: other_record::judge },
    Rule { name: "other-flow", judge: other_flow::judge },
    Rule { name: "unusable", judge: unusable::judge },
    Rule { name: "moved-whole", judge: moved_whole::judge },
    Rule { name: "same-words", judge: same_words::judge },
    Rule { name: "synonym", judge: synonym::judge },
    Rule { name: "repeats-setting", judge: repeats_setting::judge },
    Rule { name: "merged-row", judge: merged_row::judge },
    Rule { name: "selects-row", judge: selects_row::judge },
    Rule { name: "same-icon", judge: same_icon::judge },
    Rule { name: "pictured", judge: pictured::judge },
    Rule { name: "known-by-place", judge: known_by_place::judge },
    Rule { name: "submit-continues", judge: submit_continues::judge },
    Rule { name: "same-identity", judge: same_identity::judge },
    Rule { name: "labelled-value", judge: labelled_value::judge },
    Rule { name: "count", judge: count::judge },
    Rule { name: "record-number", judge: record_number::judge },
    Rule { name: "same-screen", judge: same_screen::judge },
    Rule { name: "name-lives-on", judge: name_lives_on::judge },
    Rule { name: "container-dropped", judge: container_dropped::judge },
    Rule { name: "list-items", judge: list_items::judge },
    Rule { name: "chosen-record", judge: chosen_record::judge },
    Rule { name: "generated", judge: generated::judge },
    Rule { name: "same-name", judge: same_name::judge },
    Rule { name: "said-by-words", judge: said_by_words::judge },
    Rule { name: "styling", judge: styling::judge },
    Rule { name: "release-wide", judge: release_wide::judge },
    Rule { name: "renamed-class", judge: renamed_class::judge },
    Rule { name: "named-element", judge: named_element::judge },
    Rule { name: "on-the-way", judge: on_the_way::judge },
    Rule { name: "wiring", judge: wiring::judge },
    Rule { name: "counted", judge: counted::judge },
    Rule { name: "known-rename", judge: known_rename::judge },
    Rule { name: "markup", judge: markup::judge },
    Rule { name: "clicked-text", judge: clicked_text::judge },
    Rule { name: "same-address", judge: same_address::judge },
];

/// The name of every rule of proof.
pub fn rule_names() -> impl Iterator<Item = &'static str> {
    RULES.iter().map(|rule| rule.name)
}

fn excuses(applies: bool) -> Option<Ruling> {
    applies.then_some(Ruling::Harmless)
}

fn contradicts(applies: bool, reason: Reason, why: &'static str) -> Option<Ruling> {
    applies.then_some(Ruling::Contradiction(reason, why))
}
