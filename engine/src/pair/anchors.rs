//! The first pass: content that occurs once on each screen, unchanged, is paired at once.

use crate::{
    index::{NONE, Tally, Tree},
    score::Screens,
    table::Table,
};

/// Counts the subtrees of several units by their content. A wrapper counts as what it wraps.
fn contents(tree: &Tree<'_>) -> Table<Tally> {
    let mut contents = Table::<Tally>::with_capacity(tree.units.len() / 2);
    let (infos, mut id) = (&tree.infos, 0);
    while id < infos.len() {
        if is_group(tree, id) {
            let tally = contents.entry(infos[id].content);
            *tally = Tally { count: tally.count + 1, last: id as u32 };
        }
        id += 1;
    }
    contents
}

#[inline(always)]
fn is_group(tree: &Tree<'_>, id: usize) -> bool {
    let info = &tree.infos[id];
    info.children > 0
        && info.content != 0
        && info.content != info.look
        && (id == 0 || tree.infos[info.parent].content != info.content)
}

pub fn anchor(screens: &mut Screens<'_>) {
    let (old, new) = (&screens.old.index.tree, &screens.new.index.tree);
    let (old_contents, new_contents) = (contents(old), contents(new));
    let mut id = 0;
    while id < old.infos.len() {
        let info = &old.infos[id];
        let (mut here, mut there) = (&[][..], &[][..]);
        let mut next = id + 1;
        if is_group(old, id) {
            let found = new_contents.get(info.content);
            if found.count == 1 && old_contents.get(info.content).count == 1 {
                (here, there) = (old.units_in(id), new.units_in(found.last as usize));
                // A few twins in a row are too common a sight to prove anything.
                if here.len() == there.len() && (id == 0 || here.iter().any(|&unit| !old.has_twin(unit))) {
                    next = info.end;
                } else {
                    here = &[];
                }
            }
        }
        if here.is_empty() && old.is_unit(id) && !old.has_twin(id) {
            let found = new.looks.get(info.look);
            if found.count == 1 && !info.is_wordless {
                let rank = new.infos[found.last as usize].rank;
                (here, there) = (&old.units[info.rank..=info.rank], &new.units[rank..=rank]);
            }
        }
        while let ([a, rest_a @ ..], [b, rest_b @ ..]) = (here, there) {
            if screens.new.partners[*b] == NONE {
                (screens.old.partners[*a], screens.new.partners[*b]) = (*b, *a);
            }
            (here, there) = (rest_a, rest_b);
        }
        id = next;
    }
}
