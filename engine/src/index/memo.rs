//! What is worked out for a node when it is first asked for. Most nodes are never asked about.

use std::cell::OnceCell;

use crate::screen::NodeId;

/// Room is made for this many neighbouring nodes at a time.
const PAGE: usize = 16;

type Page<T> = [OnceCell<T>; PAGE];

pub struct Memo<T> {
    pages: Box<[OnceCell<Box<Page<T>>>]>,
}

impl<T> Memo<T> {
    pub fn new(nodes: usize) -> Self {
        Self { pages: (0..nodes.div_ceil(PAGE)).map(|_| OnceCell::new()).collect() }
    }

    #[inline(always)]
    pub fn get(&self, id: NodeId, work_out: impl FnOnce() -> T) -> &T {
        self.pages[id / PAGE].get_or_init(|| Box::new([const { OnceCell::new() }; PAGE]))[id % PAGE]
            .get_or_init(work_out)
    }
}
