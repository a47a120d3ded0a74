//! The run log: what each test process met, under `heal/runs/<run>/` in cargo's target folder.

mod record;

pub use record::*;
