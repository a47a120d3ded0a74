//! A language model as a guarded last resort.

mod config;
#[cfg(feature = "llm")]
mod consult;
#[cfg(feature = "llm")]
mod dialect;
#[cfg(feature = "llm")]
mod exchange;
#[cfg(feature = "llm")]
mod prompt;
#[cfg(feature = "llm")]
mod provider;
#[cfg(feature = "llm")]
pub(crate) mod questions;

pub use config::{ModelConfig, Provider};
#[cfg(feature = "llm")]
pub use {
    consult::{Consultation, consult, consult_through},
    prompt::{Case, MOST_CANDIDATES, PROMPT_VERSION},
};

pub(crate) const FEATURE_MISSING: &str = "heal.toml has an [[llm]] table, but this build can ask no model. Add \
    `features = [\"llm\"]` to healing-locator in Cargo.toml, or remove the table";
