//! A language model as a guarded last resort.

mod config;
#[cfg(feature = "llm")]
mod consult;
#[cfg(feature = "llm")]
mod exchange;
#[cfg(feature = "llm")]
mod prompt;
#[cfg(feature = "llm")]
mod provider;

pub use config::{ModelConfig, Provider};
#[cfg(feature = "llm")]
pub use {
    consult::{Consultation, consult, consult_through},
    prompt::{Case, MOST_CANDIDATES, PROMPT_VERSION},
};
