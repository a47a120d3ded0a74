//! Small pages before and after a change, with the right decision for each.
//!
//! `@` in a tag marks the target on the old page, and its successor on the new one. They are tests, and in no fit.

mod controls;
mod data;
mod jobs;
mod renames;
mod screens;
mod settings;
mod terms;
mod words;

use healing_locator_engine::{
    decision::{Reason, Rename},
    intent::Action,
    locator::{Kind, Locator},
};

pub struct Case {
    pub name: &'static str,
    pub old: String,
    pub new: String,
    pub routes: (&'static str, &'static str),
    pub locator: Option<Locator>,
    pub action: Action,
    /// The attribute's `context`.
    pub context: Option<&'static str>,
    pub renames: Vec<Rename>,
    pub is_other_record: bool,
    /// Why it is declined; `None` where it heals.
    pub reason: Option<Reason>,
}

fn heals(name: &'static str, old: impl Into<String>, new: impl Into<String>) -> Case {
    Case {
        name,
        old: old.into(),
        new: new.into(),
        routes: ("", ""),
        locator: None,
        action: Action::Read,
        context: None,
        renames: Vec::new(),
        is_other_record: false,
        reason: None,
    }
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

    fn knowing(self, kind: &str, old: &str, new: &str) -> Self {
        Self { renames: vec![Rename { kind: kind.into(), old: old.into(), new: new.into() }], ..self }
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
        words::slips(),
        jobs::jobs(),
        renames::classes(),
        renames::ids(),
        renames::ways(),
        settings::whole_names(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
