//! The first pass: content that occurs once on each screen, unchanged, is paired at once.

use crate::{
    index::{By, Directory, NONE, Tree},
    score::Screens,
    screen::NodeId,
};

/// The subtrees that have a content of their own, in document order. A wrapper counts as what it wraps.
fn groups(tree: &Tree<'_>) -> Vec<u32> {
    let (infos, mut id, mut groups) = (&tree.infos, 0, Vec::with_capacity(tree.infos.len()));
    while id < infos.len() {
        let info = &infos[id];
        let has_content = info.children > 0 && info.content != 0 && info.content != info.look;
        if has_content && (id == 0 || infos[info.parent()].content != info.content) {
            groups.push(id as u32);
        }
        id += 1;
    }
    groups
}

/// The old and new groups whose content occurs once on each screen, in the old one's order.
fn lone_groups(old: &Tree<'_>, new: &Tree<'_>) -> Vec<(u32, u32)> {
    let (old_groups, new_groups) = (groups(old), groups(new));
    let mut contents = Directory::new(By::Content, new_groups.len());
    // For the last new group with each content: 1 for each old one that has it, and 2 if another new one does.
    let mut others = vec![0_u8; new.infos.len()].into_boxed_slice();
    for &group in &new_groups {
        if contents.enter(&new.infos, group as NodeId) != NONE {
            others[group as NodeId] = 2;
        }
    }
    let mut pairs = Vec::with_capacity(old_groups.len());
    for &group in &old_groups {
        let found = contents.get(&new.infos, old.infos[group as NodeId].content);
        if found != NONE {
            others[found] = others[found].saturating_add(1);
            pairs.push((group, found as u32));
        }
    }
    pairs.retain(|&(_, found)| others[found as NodeId] == 1);
    pairs
}

pub fn anchor(screens: &mut Screens<'_>) {
    let (old, new) = (&screens.old.index.tree, &screens.new.index.tree);
    let lone = lone_groups(old, new);
    let (mut lone, mut id) = (&lone[..], 0);
    while id < old.infos.len() {
        let info = &old.infos[id];
        let (mut here, mut there) = (&[][..], &[][..]);
        let mut next = id + 1;
        while let [(group, found), rest @ ..] = lone
            && *group as NodeId <= id
        {
            lone = rest;
            if *group as NodeId == id {
                let units = (old.units_in(id), new.units_in(*found as NodeId));
                // A few twins in a row are too common a sight to prove anything.
                if units.0.len() == units.1.len() && (id == 0 || units.0.iter().any(|&unit| !old.has_twin(unit))) {
                    ((here, there), next) = (units, info.end());
                }
            }
        }
        if here.is_empty() && old.is_unit(id) && !old.has_twin(id) && !info.is_wordless {
            let found = new.last_with_look(info.look);
            if found != NONE && !new.has_twin(found) {
                let rank = new.infos[found].rank();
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
