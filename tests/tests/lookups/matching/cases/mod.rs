//! Small pages before and after a change, with the right decision for each.
//!
//! `@` in a tag marks the target on the old page, and its successor on the new one. They are tests, and in no fit.

mod controls;
mod data;
mod screens;
mod settings;
mod terms;
mod words;

use healing_locator_engine::{
    decision::Reason,
    intent::Action,
    locator::{Kind, Locator},
    screen::{NodeId, Screen},
};

pub struct Case {
    pub name: &'static str,
    pub old: String,
    pub new: String,
    pub routes: (&'static str, &'static str),
    pub locator: Option<Locator>,
    pub action: Action,
    /// Why it is declined; `None` where it heals.
    pub reason: Option<Reason>,
}

/// The page for a scrap of HTML, with its marks in a form that the capture keeps.
pub fn page(scrap: &str) -> String {
    format!("<!doctype html><meta charset=utf-8>{}", scrap.replace(" @", " data-mark=here"))
}

/// The marked nodes of a captured page. The marks are removed, so that the engine cannot see them.
pub fn take_marks(screen: &mut Screen) -> Vec<NodeId> {
    let marked = (0..screen.nodes().len()).filter(|&id| screen.node(id).attr("data-mark").is_some()).collect();
    screen.nodes_mut().iter_mut().for_each(|node| node.attrs.retain(|(key, _)| key != "data-mark"));
    marked
}

fn heals(name: &'static str, old: impl Into<String>, new: impl Into<String>) -> Case {
    Case { name, old: old.into(), new: new.into(), routes: ("", ""), locator: None, action: Action::Read, reason: None }
}

fn declines(name: &'static str, reason: Reason, old: impl Into<String>, new: impl Into<String>) -> Case {
    Case { reason: Some(reason), ..heals(name, old, new) }
}

impl Case {
    /// With the CSS selector or XPath that found the target.
    fn by(self, locator: &str) -> Self {
        Self {
            locator: Some(Locator::new(if locator.starts_with('/') { Kind::XPath } else { Kind::Css }, locator)),
            ..self
        }
    }

    fn clicked(self) -> Self {
        Self { action: Action::Click, ..self }
    }

    fn at(self, old: &'static str, new: &'static str) -> Self {
        Self { routes: (old, new), ..self }
    }
}

pub fn all() -> Vec<Case> {
    [
        controls::controls(),
        controls::markup(),
        words::meanings(),
        data::rows(),
        data::values(),
        screens::layers(),
        screens::screens(),
        settings::names(),
        terms::texts(),
        terms::names(),
        terms::states(),
        words::evidence(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
