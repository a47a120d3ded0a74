//! Units with the same look are *twins*.

use super::{
    NONE, NodeInfo,
    directory::{By, Directory},
};
use crate::screen::NodeId;

/// Where a unit stands among its twins.
#[derive(Clone, Copy)]
pub struct Twins {
    /// The nearest ones, or `NONE`.
    pub before: u32,
    pub after: u32,
    /// How many units have its look, itself among them.
    pub count: u32,
}

/// The last unit with each look, and the twins of each rank.
pub fn find(infos: &[NodeInfo], units: &[NodeId]) -> (Directory, Box<[Twins]>) {
    let (mut looks, mut rank, count) = (Directory::new(By::Look, units.len()), 0, units.len());
    let mut twins = vec![Twins { before: NONE as u32, after: NONE as u32, count: 1 }; count].into_boxed_slice();
    while rank < count {
        let before = looks.enter(infos, units[rank]);
        if before != NONE {
            let earlier = &mut twins[infos[before].rank()];
            earlier.after = units[rank] as u32;
            twins[rank] = Twins { before: before as u32, after: NONE as u32, count: earlier.count + 1 };
        }
        rank += 1;
    }
    // So far only the last of each look has counted them all.
    while rank > 0 {
        rank -= 1;
        if twins[rank].before != NONE as u32 {
            twins[infos[twins[rank].before as NodeId].rank()].count = twins[rank].count;
        }
    }
    (looks, twins)
}
