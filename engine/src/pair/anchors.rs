//! The first pass: content that occurs once on each screen, unchanged, is paired at once.

use crate::{
    index::{NONE, Tree},
    score::Screens,
    table::Table,
};

/// How often a content occurs on each screen, and where it does last on the new one.
#[derive(Clone, Copy, Default)]
struct Content {
    old: u8,
    new: u8,
    last: u32,
}

/// Counts the subtrees by their content, where the new screen has that. A wrapper counts as what it wraps.
fn contents(old: &Tree<'_>, new: &Tree<'_>) -> Table<Content> {
    let mut contents = Table::<Content>::with_capacity(new.units.len());
    let (mut id, count) = (0, new.infos.len());
    while id < count {
        if is_group(new, id) {
            let content = contents.entry(new.infos[id].content);
            (content.new, content.last) = (content.new.saturating_add(1), id as u32);
        }
        id += 1;
    }
    let (mut id, count) = (0, old.infos.len());
    while id < count {
        if is_group(old, id)
            && let Some(content) = contents.get_mut(old.infos[id].content)
        {
            content.old = content.old.saturating_add(1);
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
        && (id == 0 || tree.infos[info.parent()].content != info.content)
}

pub fn anchor(screens: &mut Screens<'_>) {
    let (old, new) = (&screens.old.index.tree, &screens.new.index.tree);
    let contents = contents(old, new);
    let mut id = 0;
    while id < old.infos.len() {
        let info = &old.infos[id];
        let (mut here, mut there) = (&[][..], &[][..]);
        let mut next = id + 1;
        if is_group(old, id) {
            let found = contents.get(info.content);
            if found.old == 1 && found.new == 1 {
                (here, there) = (old.units_in(id), new.units_in(found.last as usize));
                // A few twins in a row are too common a sight to prove anything.
                if here.len() == there.len() && (id == 0 || here.iter().any(|&unit| !old.has_twin(unit))) {
                    next = info.end();
                } else {
                    here = &[];
                }
            }
        }
        if here.is_empty() && old.is_unit(id) && !old.has_twin(id) {
            let found = new.looks.get(info.look);
            if found.count == 1 && !info.is_wordless {
                let rank = new.infos[found.last as usize].rank();
                (here, there) = (&old.units[info.rank()..=info.rank()], &new.units[rank..=rank]);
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
