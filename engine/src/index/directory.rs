//! Finds a node by one of its hashes.
//!
//! A slot holds only a node and a few bits of its hash, so that a large screen's table stays in the processor's cache.

use super::{NONE, NodeInfo};
use crate::screen::{MAX_NODES, NodeId};

/// The bits of a slot that hold its node, counted from 1. The others are of the hash.
const NODE: u32 = (MAX_NODES as u32 + 1).next_power_of_two() - 1;

/// Which hash of a node a directory goes by.
#[derive(Clone, Copy)]
pub enum By {
    Look,
    Content,
}

pub struct Directory {
    by: By,
    slots: Box<[u32]>,
}

impl Directory {
    /// It must be given no more than `most` hashes.
    pub fn new(by: By, most: usize) -> Self {
        Self { by, slots: vec![0; (2 * most + 1).next_power_of_two()].into() }
    }

    /// The slot that has the hash or would take it, and its node or `NONE`.
    #[inline(always)]
    fn probe(&self, infos: &[NodeInfo], hash: u64) -> (usize, NodeId) {
        let mask = self.slots.len() - 1;
        let mut at = (hash >> 32) as usize & mask;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return (at, NONE);
            }
            let id = (slot & NODE) as NodeId - 1;
            if (slot ^ hash as u32) & !NODE == 0 && self.hash_of(&infos[id]) == hash {
                return (at, id);
            }
            at = (at + 1) & mask;
        }
    }

    #[inline(always)]
    fn hash_of(&self, info: &NodeInfo) -> u64 {
        match self.by {
            By::Look => info.look,
            By::Content => info.content,
        }
    }

    /// The node that was entered last with this hash, or `NONE`.
    #[inline]
    pub fn get(&self, infos: &[NodeInfo], hash: u64) -> NodeId {
        self.probe(infos, hash).1
    }

    /// Enters a node, and returns the one that it displaces or `NONE`.
    #[inline]
    pub fn enter(&mut self, infos: &[NodeInfo], id: NodeId) -> NodeId {
        let hash = self.hash_of(&infos[id]);
        let (at, earlier) = self.probe(infos, hash);
        self.slots[at] = hash as u32 & !NODE | (id as u32 + 1);
        earlier
    }
}
