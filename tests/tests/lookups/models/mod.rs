//! Healing without a baseline, the model fallback and `cargo heal eval`.

mod eval;
mod fence;
mod no_baseline;
mod protocol;
mod server;
