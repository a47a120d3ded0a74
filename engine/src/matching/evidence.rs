//! All the signals of a pair, with those that depend on others.

use super::{
    Matching,
    kind::Kind,
    signals::{Evidence, Sign},
};
use crate::{meaning::Word, screen::NodeId};

/// A word that this many changed elements have does not point to one of them.
const COMMON: u32 = 4;

impl Matching<'_> {
    pub(super) fn evidence(&self, old: NodeId, new: NodeId) -> Evidence {
        let mut evidence = self.resemblance(old, new);
        self.add_row(old, new, &mut evidence);
        self.add_place(old, new, &mut evidence);
        if evidence.get(Sign::SameName) == 0.0 {
            if matches!(self.old.view.spots[old].kind, Kind::Text) {
                let labels = self.old.label_before(old).zip(self.new.label_before(new));
                evidence.flag(Sign::Labelled, labels.is_some_and(|(was, is)| self.old.partners[was] == is));
            }
            if evidence.get(Sign::Name) > 0.0 {
                self.doubt_partial_name(old, new, &mut evidence);
            }
        }
        let acts_alike = [Sign::Link, Sign::Field, Sign::Icon].iter().any(|&sign| evidence.get(sign) == 1.0);
        evidence.flag(Sign::Renamed, acts_alike && evidence.get(Sign::OtherName) * evidence.get(Sign::Slot) > 0.0);
        // A new part of the screen may well have its own way to the same place.
        let at_home = 1.0 - evidence.get(Sign::Strangers);
        for sign in [Sign::Link, Sign::Field, Sign::Icon, Sign::Data] {
            evidence.set(sign, evidence.get(sign) * at_home);
        }
        evidence
    }

    fn doubt_partial_name(&self, old: NodeId, new: NodeId, evidence: &mut Evidence) {
        let (a, b, name) = (self.old.facts(old), self.new.facts(new), evidence.get(Sign::Name));
        evidence.set(Sign::Loose, (3.0 - 3.0 * name).min(1.0) * (1.0 - evidence.get(Sign::Neighbours)));
        if name < 0.9 && self.old.view.is_unit(old) {
            let is_shared = |word: &Word| !word.is_filler && b.says(word.sense);
            let mut shared = a.labels.iter().flat_map(|label| &label.words).filter(|word| is_shared(word));
            evidence.flag(Sign::Common, shared.all(|word| self.new.sharers(word.sense) >= COMMON));
            evidence.flag(Sign::Recast, a.shows_text != b.shows_text);
        }
    }
}
