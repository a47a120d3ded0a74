//! Readers of screens that other tools wrote.

pub mod appium;
