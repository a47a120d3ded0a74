//! What is known of every node before any is compared.

use crate::{index::Kind, screen::NodeId};

/// Stands for no node, where an `Option` would slow a debug build down.
pub const NONE: NodeId = u32::MAX as NodeId;

/// It fills one line of the processor's cache, since a large screen's time goes into fetching these.
#[derive(Clone, Copy, Debug)]
pub struct NodeInfo {
    pub kind: Kind,
    pub shown: bool,
    /// Whether it has a text, and whether it has neither that nor a name. They spare later passes the node.
    pub has_text: bool,
    pub is_wordless: bool,
    /// Whether only the pointing hand says that it can be clicked.
    pub only_pointer: bool,
    /// Whether it is a clickable wrapper of one control, and whether it has such a wrapper.
    pub is_wrapper: bool,
    pub has_wrapper: bool,
    pub is_in_table: bool,
    pub(super) parent: u32,
    pub(super) end: u32,
    pub(super) unit: u32,
    pub(super) rank: u32,
    pub(super) layer: u32,
    /// Its place among its parent's children, and how many children it has.
    pub index: u32,
    pub children: u32,
    pub tag: u32,
    /// A hash of the tags from the root down to it.
    pub path: u32,
    /// A hash of the tags in its subtree.
    pub shape: u32,
    /// A hash of what a person sees of a unit. Units with the same look are *twins*.
    pub look: u64,
    /// A hash of the looks in its subtree, whatever wraps them; 0 if there are none.
    pub content: u64,
}

const _: () = assert!(size_of::<NodeInfo>() <= 64);

impl NodeInfo {
    #[inline(always)]
    pub fn parent(&self) -> NodeId {
        self.parent as NodeId
    }

    /// The node after its last descendant.
    #[inline(always)]
    pub fn end(&self) -> NodeId {
        self.end as NodeId
    }

    /// Itself if it is a unit, the unit that it is part of, or `NONE`.
    #[inline(always)]
    pub fn unit(&self) -> NodeId {
        self.unit as NodeId
    }

    /// How many units come before it.
    #[inline(always)]
    pub fn rank(&self) -> usize {
        self.rank as usize
    }

    /// The root of the dialog that it is in, or `NONE`.
    #[inline(always)]
    pub fn layer(&self) -> NodeId {
        self.layer as NodeId
    }

    #[inline(always)]
    pub fn shows_own_text(&self) -> bool {
        self.shown && self.has_text
    }
}
