//! A language model as a guarded last resort.

mod config;

pub use config::{ModelConfig, Provider};
