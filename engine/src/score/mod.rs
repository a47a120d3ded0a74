//! How likely it is that one old element became one new element, given the pairs that are already known.
//!
//! It makes no pair, and never asks whether a heal would be safe.

mod column;
mod labels;
mod nature;
mod paired;
mod place;
mod resemblance;
mod row;
mod row_key;
mod signals;
mod weights;

pub use nature::is_out_of_sight;
pub use paired::Paired;
pub use place::add_place;
pub use resemblance::resemblance;
pub use row::add_row;
pub use signals::{Evidence, Mismatch, SIGNAL_COUNT, SIGNALS, Signal, SignalKind, WEIGHTS, Weights};

use crate::{index::Kind, screen::NodeId, words::Word};

/// A word that this many changed elements have does not point to one of them.
const COMMON: u32 = 4;

/// The two screens, and the weights that their elements are scored by.
pub struct Screens<'a> {
    pub old: Paired<'a>,
    pub new: Paired<'a>,
    pub weights: Weights,
}

/// All the signals of a pair.
pub fn evidence(screens: &Screens<'_>, old: NodeId, new: NodeId) -> Evidence {
    let mut evidence = resemblance(screens, old, new);
    add_row(screens, old, new, &mut evidence);
    add_place(screens, old, new, &mut evidence);
    if evidence.get(Signal::SameName) == 0.0 {
        if matches!(screens.old.tree.infos[old].kind, Kind::Text) {
            let labels = screens.old.label_before(old).zip(screens.new.label_before(new));
            evidence.flag(Signal::Labelled, labels.is_some_and(|(was, is)| screens.old.partners[was] == is));
        }
        if evidence.get(Signal::Name) > 0.0 {
            doubt_partial_name(screens, old, new, &mut evidence);
        }
    }
    let acts_alike = [Signal::Link, Signal::Field, Signal::Icon].iter().any(|&sign| evidence.get(sign) == 1.0);
    evidence.flag(Signal::Renamed, acts_alike && evidence.get(Signal::OtherName) * evidence.get(Signal::Slot) > 0.0);
    // A new part of the screen may well have its own way to the same place.
    let at_home = 1.0 - evidence.get(Signal::Strangers);
    for sign in [Signal::Link, Signal::Field, Signal::Icon, Signal::Data] {
        evidence.set(sign, evidence.get(sign) * at_home);
    }
    evidence
}

fn doubt_partial_name(screens: &Screens<'_>, old: NodeId, new: NodeId, evidence: &mut Evidence) {
    let (a, b, name) = (screens.old.facts(old), screens.new.facts(new), evidence.get(Signal::Name));
    evidence.set(Signal::Loose, (3.0 - 3.0 * name).min(1.0) * (1.0 - evidence.get(Signal::Neighbours)));
    if name < 0.9 && screens.old.tree.is_unit(old) {
        let is_shared = |word: &Word| !word.is_filler && b.says(word.sense);
        let mut shared = a.labels.iter().flat_map(|label| &label.words).filter(|word| is_shared(word));
        evidence.flag(Signal::Common, shared.all(|word| screens.new.sharers(word.sense) >= COMMON));
        evidence.flag(Signal::Recast, a.shows_text != b.shows_text);
    }
}
