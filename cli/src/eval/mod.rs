//! Saved cases for the model prompts, and the scores that models reach on them.

pub mod cases;
pub mod scores;
