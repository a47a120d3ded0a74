//! What is in a table is known by its column's header as well as by its row.

use super::{Evidence, Mismatch, Screens, Signal};
use crate::{screen::NodeId, words::Phrase};

/// `row_holds` says whether the new element's row has the old one's key.
pub fn add_column(screens: &Screens<'_>, old: NodeId, new: NodeId, row_holds: bool, evidence: &mut Evidence) {
    let Some((was, is)) = screens.old.facts(old).header.zip(screens.new.facts(new).header) else { return };
    let Some((a, b)) = screens.old.facts(was).labels.first().zip(screens.new.facts(is).labels.first()) else { return };
    let overlap = a.overlap(b);
    let partner = screens.old.tree.units_in(was).first().map(|&unit| screens.old.partners[unit]);
    let is_followed = partner.is_some_and(|partner| screens.new.tree.holds(is, partner));
    let is_same = overlap.dice() > 0.99 || (is_followed && overlap.shared > 0.0 && !overlap.swapped);
    let is_value = !screens.old.tree.infos[old].kind.is_control() || screens.old.tree.infos[old].only_pointer;
    evidence.flag(Signal::Cell, is_same && row_holds && is_value);
    evidence.flag(Signal::OtherColumn, !is_same && is_value);
    // A name may outlive a reworded header. A figure means nothing without its own.
    let is_figure =
        screens.old.tree.has_twin(old) || screens.old.facts(old).labels.first().is_some_and(Phrase::is_amount);
    if !is_same && is_value && is_figure {
        evidence.mismatch = evidence.mismatch.or(Some(Mismatch::Column));
    }
}
