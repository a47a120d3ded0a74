//! Every way in which a successor departs from the claim. Nothing here judges one.

mod context;
mod job;
mod label;
mod lost;
mod position;
mod setting;
mod spelled_text;
mod terms;
mod text;

pub(super) use lost::Lost;

use super::Case;
use crate::{
    index::{Kind, Name},
    locator::Term,
    screen::NodeId,
    words::Edit,
};

pub(super) struct Difference<'a> {
    pub what: What<'a>,
    /// Each is empty where there was, or is, nothing.
    pub was: String,
    pub is: String,
    /// How the one became the other, where both are for people to read.
    pub edit: Option<Edit>,
}

pub(super) enum What<'a> {
    // Its words.
    /// What a control or picture says.
    Label {
        old: NodeId,
        new: NodeId,
    },
    /// The picture on something that has no words.
    Icon {
        old: NodeId,
        new: NodeId,
    },
    /// The form name or value of an input that has no words.
    Sent,
    /// All the options of a list that only a text beside it names.
    Options {
        old: NodeId,
        new: NodeId,
    },
    /// The label of an option.
    Option,
    /// A text that is only read.
    Text,
    /// A text that is part of a control, such as its count.
    Part,
    /// The words before a value.
    ValueLabel,
    /// The first words of a container, or those of a message. With none lost, it had none.
    Content {
        lost: Option<NodeId>,
        held: Vec<NodeId>,
        kept: usize,
    },

    // Its setting.
    /// The name of what it stands in, and the one that has taken its place.
    Name {
        lost: &'a Name<'a>,
        heir: Option<&'a Name<'a>>,
    },
    /// A new part of the heading that it stands under.
    Qualifier,
    /// Whether it is in a dialog.
    Layer {
        was_in_dialog: bool,
    },
    ScreenHeading {
        old: NodeId,
        new: NodeId,
    },
    ScreenTitle,
    /// A word of the attribute's `context`, or of another `source` in the test, that the screen does not bear out.
    Context {
        source: Option<&'a str>,
    },

    // The terms of its locator.
    /// A text. `control` is the one whose own words they are.
    SpelledText {
        control: Option<(NodeId, NodeId)>,
    },
    /// A class, an id or another attribute.
    Term(Lost<'a>),
    /// One of those that is there with other numbers.
    Renumbered(Lost<'a>),
    /// A name that it has gained, and that reads like another state.
    NewState,
    /// A word of a term that the screen showed too. It is exact if it is a number or one of the element's own words.
    Echo {
        is_exact: bool,
        is_own_word: bool,
    },
    /// A state that is asked for, or anything that is ruled out.
    State(&'a Term),
    /// A term that screens do not record, where all the others hold.
    Unrecorded(&'a Term),
    /// A term that cannot be followed on the recorded screen.
    Unchecked(&'a Term),
    /// The place of its row among the others.
    Position {
        row: NodeId,
    },
    /// A tag, or the nesting.
    Markup,

    // Its job.
    /// The kind of control, or whether it is one.
    Kind {
        became_control: bool,
    },
    /// Where it leads, and what the locator spells of that.
    Address {
        wanted: Option<&'a str>,
    },
    /// How its form is sent.
    Method,
    /// It cannot take what the test does with it.
    Unusable,
}

impl<'a> Difference<'a> {
    fn new(what: What<'a>, was: impl Into<String>, is: impl Into<String>) -> Self {
        Self { what, was: was.into(), is: is.into(), edit: None }
    }

    fn by(self, edit: Edit) -> Self {
        Self { edit: Some(edit), ..self }
    }

    /// The control whose own words have changed, whether or not the locator spells them.
    pub fn control(&self) -> Option<(NodeId, NodeId)> {
        match self.what {
            What::Label { old, new } => Some((old, new)),
            What::SpelledText { control, .. } => control,
            _ => None,
        }
    }
}

/// Those that say most about a refusal come first.
pub(super) fn list<'a>(case: &'a Case<'a>) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    setting::of_container(case, &mut found);
    of_words(case, &mut found);
    terms::list(case, &mut found);
    context::list(case, &mut found);
    setting::of_screen(case, &mut found);
    job::list(case, &mut found);
    found
}

fn of_words<'a>(case: &'a Case<'a>, found: &mut Vec<Difference<'a>>) {
    let (old, new) = (&case.old.tree, &case.new.tree);
    let wholes = (old.whole(case.target), new.whole(case.successor));
    let (info, node) = (&old.infos[case.target], &old.nodes[case.target]);
    let presses = || old.units_in(case.target).iter().filter(|&&unit| old.infos[unit].kind == Kind::Press).count();
    match info.kind {
        // A text gains and loses the pointing hand with a change of style.
        Kind::Press if info.only_pointer && node.role == "cell" => text::of_text(case, found),
        _ if node.role == "option" => found.extend(label::of_option(case)),
        _ if wholes.0 != case.target && old.infos[wholes.0].kind.is_control() => {
            label::of_control(case, wholes.0, wholes.1, found);
            found.extend(text::of_part(case));
        }
        Kind::Text | Kind::Heading => text::of_text(case, found),
        Kind::Container => text::of_container(case, found),
        // What holds other controls is only their frame, however it takes a click.
        Kind::Press if node.name.is_empty() && presses() > 1 => text::of_container(case, found),
        _ => label::of_control(case, case.target, case.successor, found),
    }
}
