//! Self-healing element lookups for fantoccini browser tests.

mod log;
mod model;
mod store;

/// What `cargo-heal` shares with the runtime. It may change in any release.
#[doc(hidden)]
pub mod __tool {
    pub mod log {
        pub use crate::log::*;
    }
    pub mod model {
        pub use crate::model::*;
    }
    pub mod store {
        pub use crate::store::*;
    }
}
