//! Writing locators for a screen, and ranking a screen against one.

mod appium;
mod fragility;
mod propose;
mod rank;
mod scrap;
