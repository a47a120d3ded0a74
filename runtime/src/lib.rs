//! Self-healing element lookups for fantoccini browser tests.

mod cache;
mod config;
mod files;
mod harness;
mod log;
mod lookup;
mod model;
mod page;
mod process;
mod route;
mod site;
mod store;
mod tracker;

pub use healing_locator_macros::{healing_locator, test};

/// What the attributes' expansions call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use healing_locator_engine::{decision::Profile, intent::Action, locator::Kind};
    pub use inventory::submit;

    pub use crate::{
        route::{Argument, Call, Probe, probes},
        site::{Method, Package, Registered, Site},
        tracker::{TestInfo, TestResult, TestScope, UnknownResult, claim_runtime, run_in_browser, with_output},
    };
}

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
