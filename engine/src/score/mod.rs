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

use std::cell::OnceCell;

pub use nature::is_out_of_sight;
pub use paired::Paired;
pub use place::add_place;
pub use resemblance::resemblance;
pub use row::add_row;
pub use signals::{Evidence, Mismatch, SIGNAL_COUNT, SIGNALS, Signal, SignalKind, WEIGHTS, Weights};

use crate::{index::Kind, screen::NodeId};

/// The two screens, and the weights that their elements are scored by.
pub struct Screens<'a> {
    pub old: Paired<'a>,
    pub new: Paired<'a>,
    pub weights: Weights,
    /// Whether the markup was rebuilt, once pairing is done and someone has asked.
    pub is_redesign: OnceCell<bool>,
}

/// All the signals of a pair.
pub fn evidence(screens: &Screens<'_>, old: NodeId, new: NodeId) -> Evidence {
    let mut evidence = resemblance(screens, old, new);
    add_row(screens, old, new, &mut evidence);
    add_place(screens, old, new, &mut evidence);
    if evidence.get(Signal::SameName) == 0.0 && matches!(screens.old.tree.infos[old].kind, Kind::Text) {
        let labels = screens.old.label_before(old).zip(screens.new.label_before(new));
        evidence.flag(Signal::Labelled, labels.is_some_and(|(was, is)| screens.old.partners[was] == is));
    }
    let acts_alike = [Signal::Link, Signal::Field, Signal::Icon].iter().any(|&sign| evidence.get(sign) == 1.0);
    evidence.flag(
        Signal::Renamed,
        acts_alike && evidence.get(Signal::OtherName) > 0.0 && evidence.get(Signal::Neighbours) == 1.0,
    );
    // A new part of the screen may well have its own way to the same place.
    let at_home = 1.0 - evidence.get(Signal::Strangers);
    for sign in [Signal::Link, Signal::Field, Signal::Icon, Signal::Data] {
        evidence.set(sign, evidence.get(sign) * at_home);
    }
    evidence
}
