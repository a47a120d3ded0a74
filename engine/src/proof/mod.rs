//! Whether a successor is still what the test asked for.
//!
//! A lookup makes a claim of four parts: words, setting, terms and use. Each part lists the changes that are
//! harmless, and anything else is not sure. It never sees a score or a profile.

mod action;
mod class;
mod control;
mod evidence;
mod flow;
mod identifier;
mod screen;
mod setting;
mod terms;
mod text;
mod verdict;

use std::cell::OnceCell;

pub use terms::without_baseline;
pub use verdict::Verdict;

use crate::{
    decision::Question,
    index::{Kind, Name, setting},
    locator::{self, Term},
    pair::is_redesign,
    score::{Paired, Screens},
    screen::NodeId,
    words::{Edit, Latitude, Phrase},
};

/// What a lookup asks for, from its baseline and its locator.
pub struct Claim<'a> {
    screens: &'a Screens<'a>,
    question: &'a Question<'a>,
    target: NodeId,
    setting: Vec<Name<'a>>,
    terms: OnceCell<Vec<Term>>,
}

/// A claim, and the candidate that it is checked against.
struct Case<'a> {
    old: &'a Paired<'a>,
    new: &'a Paired<'a>,
    claim: &'a Claim<'a>,
    target: NodeId,
    successor: NodeId,
    new_setting: Vec<Name<'a>>,
}

impl<'a> Claim<'a> {
    pub fn new(screens: &'a Screens<'a>, target: NodeId, question: &'a Question<'a>) -> Self {
        let setting = setting(&screens.old, screens.old.tree.core(target));
        Self { screens, question, target, setting, terms: OnceCell::new() }
    }

    /// The verdict on a node of the new screen.
    pub fn check(&self, candidate: NodeId) -> Verdict {
        let (old, new) = (&self.screens.old, &self.screens.new);
        let (target, successor) = (old.tree.core(self.target), new.tree.core(candidate));
        let case = Case { old, new, claim: self, target, successor, new_setting: setting(new, successor) };
        setting::check(&case)
            .and(|| words(&case))
            .and(|| terms::check(&case))
            .and(|| flow::check(&case))
            .and(|| screen::check(&case))
            .and(|| action::check(&case))
    }

    fn terms(&self) -> &[Term] {
        let found = (self.screens.old.tree.screen, self.question.recorded_scope, self.target);
        self.terms.get_or_init(|| self.question.locator.map(|it| locator::terms(it, Some(found))).unwrap_or_default())
    }
}

fn words(case: &Case<'_>) -> Verdict {
    let (old, new) = (&case.old.tree, &case.new.tree);
    let wholes = (old.whole(case.target), new.whole(case.successor));
    let info = &old.infos[case.target];
    match info.kind {
        // A text gains and loses the pointing hand with a change of style.
        Kind::Press if info.only_pointer && old.nodes[case.target].role == "cell" => text::check(case),
        _ if matches!(old.nodes[case.target].role.as_str(), "option") => control::check_option(case),
        _ if wholes.0 != case.target && old.infos[wholes.0].kind.is_control() => {
            control::check(case, wholes.0, wholes.1).and(|| text::check_part(case))
        }
        Kind::Text | Kind::Heading => text::check(case),
        Kind::Container => text::check_container(case),
        // What holds other controls is only their frame, however it takes a click.
        Kind::Press
            if old.nodes[case.target].name.is_empty()
                && old.units_in(case.target).iter().filter(|&&unit| old.infos[unit].kind == Kind::Press).count()
                    > 1 =>
        {
            text::check_container(case)
        }
        _ => control::check(case, case.target, case.successor),
    }
}

impl Case<'_> {
    /// The edit of a designer's wording, which may gain or lose the `repeated` words.
    fn edit(&self, old: &str, new: &str, repeated: &[Phrase]) -> Edit {
        let language = &self.old.tree.screen.info.language;
        let is_foreign = language.get(..2).is_some_and(|tag| !tag.eq_ignore_ascii_case("en"));
        self.old.vocabulary.edit(old, new, Latitude::Label { is_foreign, repeated })
    }

    fn is_kept_as_data(&self, old: &str, new: &str) -> bool {
        self.old.vocabulary.edit(old, new, Latitude::Data) == Edit::Kept
    }

    /// Whether the markup was rebuilt, so that this is another release and not another state of the same one.
    fn is_redesign(&self) -> bool {
        is_redesign(self.claim.screens)
    }

    /// Whether the test itself chose another record to search in, such as the next row.
    fn is_other_record(&self) -> bool {
        self.claim.question.is_other_record
    }
}
