//! Readers of screens that other tools wrote.

pub mod appium;
pub mod uia;
