//! What has become of the texts that an old row was known by.

use std::ops::Range;

use super::Screens;
use crate::{
    index::{Kind, NONE, Row},
    screen::NodeId,
    words::{Phrase, Word},
};

/// How much of one text of the old element's row is among `ranks`, the units around the new element.
pub fn share_kept_of(
    screens: &Screens<'_>,
    row: &Row,
    text: NodeId,
    (old, new): (NodeId, NodeId),
    ranks: Range<usize>,
) -> f32 {
    let tree = &screens.new.tree;
    let units = &tree.units[ranks.clone()];
    let label = &screens.old.facts(text).labels[0];
    let partner = screens.old.partners[text];
    let is_beside = partner != NONE
        && (ranks.contains(&tree.infos[partner].rank()) || (!row.is_flat && are_as_close(screens, old, text, new)));
    match is_beside {
        true if tree.infos[partner].look == screens.old.tree.infos[text].look => 1.0,
        _ if text == row.texts[0] && has_grown_alone(screens, text, units) => 0.5,
        true => share_among(screens, label, units).max(share_after_rewording(screens, text, partner)),
        // Words that it shares with a neighbour do not make up for a key that has gone elsewhere.
        false if partner != NONE => share_among(screens, label, units).powi(4),
        false => share_among(screens, label, units),
    }
}

/// Whether a new element and the partner of an old one's `text` have as little between them as those two had.
fn are_as_close(screens: &Screens<'_>, old: NodeId, text: NodeId, new: NodeId) -> bool {
    let (was, is) = (
        screens.old.tree.common_ancestor(old, text),
        screens.new.tree.common_ancestor(new, screens.old.partners[text]),
    );
    let units = screens.new.tree.units_in(is);
    let could_be_key = |unit: NodeId| {
        matches!(screens.new.tree.infos[unit].kind, Kind::Text | Kind::Heading)
            || screens.new.facts(unit).link.wording != 0
    };
    let belongs = |&unit: &NodeId| match screens.new.partners[unit] {
        NONE => unit == new || screens.new.tree.has_twin(unit) || !could_be_key(unit),
        partner => screens.old.tree.holds(was, partner),
    };
    units.len() <= screens.old.tree.ranks(was).len() + 1 && units.iter().all(belongs)
}

/// Whether a key has gained words while other rows' keys are as they were: "Fern stand" is not "Fern".
fn has_grown_alone(screens: &Screens<'_>, key: NodeId, units: &[NodeId]) -> bool {
    let (label, old, new) = (&screens.old.facts(key).labels[0], &screens.old.tree, &screens.new.tree);
    let is_unchanged = |other: NodeId| {
        let partner = screens.old.partners[other];
        let is_other_key =
            old.infos[other].index == old.infos[key].index && old.infos[other].parent() != old.infos[key].parent();
        is_other_key && partner != NONE && old.infos[other].look == new.infos[partner].look
    };
    let mut heirs = units
        .iter()
        .filter(|&&unit| new.infos[unit].path == old.infos[key].path)
        .flat_map(|&unit| &screens.new.facts(unit).labels)
        .filter(|heir| label.words.iter().all(|word| heir.has(word.sense)))
        .peekable();
    let has_grown =
        |heir: &Phrase| heir.words.iter().any(|word| !word.is_filler && !word.is_bracketed && !label.has(word.sense));
    heirs.peek().is_some() && heirs.all(has_grown) && screens.old.peers(key).any(is_unchanged)
}

/// How far a key lives on in its partner, which may have dropped the words that another row's key has too.
fn share_after_rewording(screens: &Screens<'_>, key: NodeId, partner: NodeId) -> f32 {
    let label = &screens.old.facts(key).labels[0];
    let is_kept = |word: &&Word| screens.new.facts(partner).says(word.sense);
    let is_shared =
        |word: &Word| !word.is_number && screens.old.peers(key).any(|other| screens.old.facts(other).says(word.sense));
    let (share, mut dropped) =
        (share_among(screens, label, &[partner]), label.words.iter().filter(|word| !is_kept(word)));
    if share > 0.0 && dropped.all(is_shared) { share.max(0.8) } else { share }
}

/// The share of a label's words that are among these new units; 0 if one of its numbers is not.
pub fn share_among(screens: &Screens<'_>, label: &Phrase, units: &[NodeId]) -> f32 {
    let (mut found, mut all) = (0.0, 0.0);
    for word in &label.words {
        all += word.weight;
        if units.iter().any(|&unit| screens.new.facts(unit).says(word.sense)) {
            found += word.weight;
        } else if word.is_number {
            return 0.0;
        }
    }
    found / all
}
