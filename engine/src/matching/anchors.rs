//! The first pass: content that occurs once on each screen, unchanged, is paired at once.

use super::{
    Matching,
    view::{NONE, Tally, View},
};
use crate::table::Table;

/// Counts the subtrees of several units by their content. A wrapper counts as what it wraps.
fn contents(view: &View<'_>) -> Table<Tally> {
    let mut contents = Table::<Tally>::with_capacity(view.units.len() / 2);
    let (spots, mut id) = (&view.spots, 0);
    while id < spots.len() {
        if is_group(view, id) {
            let tally = contents.entry(spots[id].content);
            *tally = Tally { count: tally.count + 1, last: id as u32 };
        }
        id += 1;
    }
    contents
}

#[inline(always)]
fn is_group(view: &View<'_>, id: usize) -> bool {
    let spot = &view.spots[id];
    spot.children > 0
        && spot.content != 0
        && spot.content != spot.look
        && (id == 0 || view.spots[spot.parent].content != spot.content)
}

impl Matching<'_> {
    pub(super) fn anchor(&mut self) {
        let (old, new) = (&self.old.view, &self.new.view);
        let (old_contents, new_contents) = (contents(old), contents(new));
        let mut id = 0;
        while id < old.spots.len() {
            let spot = &old.spots[id];
            let (mut here, mut there) = (&[][..], &[][..]);
            let mut next = id + 1;
            if is_group(old, id) {
                let found = new_contents.get(spot.content);
                if found.count == 1 && old_contents.get(spot.content).count == 1 {
                    (here, there) = (old.units_in(id), new.units_in(found.last as usize));
                    // A few twins in a row are too common a sight to prove anything.
                    if here.len() == there.len() && (id == 0 || here.iter().any(|&unit| !old.has_twin(unit))) {
                        next = spot.end;
                    } else {
                        here = &[];
                    }
                }
            }
            if here.is_empty() && old.is_unit(id) && !old.has_twin(id) {
                let found = new.looks.get(spot.look);
                if found.count == 1 && !spot.is_mute {
                    let rank = new.spots[found.last as usize].rank;
                    (here, there) = (&old.units[spot.rank..=spot.rank], &new.units[rank..=rank]);
                }
            }
            while let ([a, rest_a @ ..], [b, rest_b @ ..]) = (here, there) {
                if self.new.partners[*b] == NONE {
                    (self.old.partners[*a], self.new.partners[*b]) = (*b, *a);
                }
                (here, there) = (rest_a, rest_b);
            }
            id = next;
        }
    }
}
