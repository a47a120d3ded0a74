//! What has become of the texts that an old row was known by.

use std::ops::Range;

use super::{Matching, kind::Kind, row::Row, view::NONE};
use crate::{
    meaning::{Phrase, Word},
    screen::NodeId,
};

impl Matching<'_> {
    /// How much of one text of the old element's row is among `ranks`, the units around the new element.
    pub(super) fn share_kept_of(
        &self,
        row: &Row,
        text: NodeId,
        (old, new): (NodeId, NodeId),
        ranks: Range<usize>,
    ) -> f32 {
        let view = &self.new.view;
        let units = &view.units[ranks.clone()];
        let label = &self.old.facts(text).labels[0];
        let partner = self.old.partners[text];
        let is_beside = partner != NONE
            && (ranks.contains(&view.spots[partner].rank) || (!row.is_flat && self.are_as_close(old, text, new)));
        match is_beside {
            true if view.spots[partner].look == self.old.view.spots[text].look => 1.0,
            _ if text == row.texts[0] && self.has_grown_alone(text, units) => 0.5,
            true => self.share_among(label, units).max(self.share_after_rewording(text, partner)),
            // Words that it shares with a neighbour do not make up for a key that has gone elsewhere.
            false if partner != NONE => self.share_among(label, units).powi(4),
            false => self.share_among(label, units),
        }
    }

    /// Whether a new element and the partner of an old one's `text` have as little between them as those two had.
    fn are_as_close(&self, old: NodeId, text: NodeId, new: NodeId) -> bool {
        let (was, is) = (self.old.view.meeting(old, text), self.new.view.meeting(new, self.old.partners[text]));
        let units = self.new.view.units_in(is);
        let could_be_key = |unit: NodeId| {
            matches!(self.new.view.spots[unit].kind, Kind::Text | Kind::Heading)
                || self.new.facts(unit).link.wording != 0
        };
        let belongs = |&unit: &NodeId| match self.new.partners[unit] {
            NONE => unit == new || self.new.view.has_twin(unit) || !could_be_key(unit),
            partner => self.old.view.holds(was, partner),
        };
        units.len() <= self.old.view.ranks(was).len() + 1 && units.iter().all(belongs)
    }

    /// Whether a key has gained words while other rows' keys are as they were: "Fern stand" is not "Fern".
    fn has_grown_alone(&self, key: NodeId, units: &[NodeId]) -> bool {
        let (label, old, new) = (&self.old.facts(key).labels[0], &self.old.view, &self.new.view);
        let is_unchanged = |other: NodeId| {
            let partner = self.old.partners[other];
            let is_other_key =
                old.spots[other].index == old.spots[key].index && old.spots[other].parent != old.spots[key].parent;
            is_other_key && partner != NONE && old.spots[other].look == new.spots[partner].look
        };
        let mut heirs = units
            .iter()
            .filter(|&&unit| new.spots[unit].path == old.spots[key].path)
            .flat_map(|&unit| &self.new.facts(unit).labels)
            .filter(|heir| label.words.iter().all(|word| heir.has(word.sense)))
            .peekable();
        let has_grown = |heir: &Phrase| {
            heir.words.iter().any(|word| !word.is_filler && !word.is_bracketed && !label.has(word.sense))
        };
        heirs.peek().is_some() && heirs.all(has_grown) && self.old.fellows(key).any(is_unchanged)
    }

    /// How far a key lives on in its partner, which may have dropped the words that another row's key has too.
    fn share_after_rewording(&self, key: NodeId, partner: NodeId) -> f32 {
        let label = &self.old.facts(key).labels[0];
        let is_kept = |word: &&Word| self.new.facts(partner).says(word.sense);
        let is_shared =
            |word: &Word| !word.is_number && self.old.fellows(key).any(|other| self.old.facts(other).says(word.sense));
        let (share, mut dropped) =
            (self.share_among(label, &[partner]), label.words.iter().filter(|word| !is_kept(word)));
        if share > 0.0 && dropped.all(is_shared) { share.max(0.8) } else { share }
    }

    /// The share of a label's words that are among these new units; 0 if one of its numbers is not.
    pub(super) fn share_among(&self, label: &Phrase, units: &[NodeId]) -> f32 {
        let (mut found, mut all) = (0.0, 0.0);
        for word in &label.words {
            all += word.weight;
            if units.iter().any(|&unit| self.new.facts(unit).says(word.sense)) {
                found += word.weight;
            } else if word.is_number {
                return 0.0;
            }
        }
        found / all
    }
}
