//! Writing locators for a screen, and ranking a screen against one.

mod appium;
mod find;
mod fragility;
mod harden;
mod rank;
mod repair;
mod scrap;
mod terms;
mod write;
