//! Self-healing element lookups for fantoccini browser tests.

mod cache;
mod config;
mod files;
mod harness;
mod log;
mod model;
mod page;
mod store;

/// What `cargo-heal` shares with the runtime. It may change in any release.
#[doc(hidden)]
pub mod __tool {
    pub use crate::files::{read_text, write_atomically};

    pub mod cache {
        pub use crate::cache::*;
    }
    pub mod config {
        pub use crate::config::*;
    }
    pub mod harness {
        pub use crate::harness::*;
    }
    pub mod log {
        pub use crate::log::*;
    }
    pub mod model {
        pub use crate::model::*;
    }
    pub mod page {
        pub use crate::page::*;
    }
    pub mod store {
        pub use crate::store::*;
    }
}
