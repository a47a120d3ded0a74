//! Writing locators for a screen, and ranking a screen against one.

mod fragility;
mod propose;
mod scrap;
