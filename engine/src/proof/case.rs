//! A claim beside a candidate, and what both differences and rules ask of the two.

use std::borrow::Cow;

use super::Claim;
use crate::{
    index::{Index, Kind, NONE, Name, NameKind, setting},
    intent::Action,
    meaning::has_row_role,
    score::Paired,
    screen::NodeId,
    words::{Edit, Latitude, Phrase, TextKind},
};

/// The most bytes of a text that are compared.
const LONGEST: usize = 600;
/// How many units of a container are read.
pub(super) const MOST_UNITS: usize = 60;

pub(super) struct Case<'a> {
    pub old: &'a Paired<'a>,
    pub new: &'a Paired<'a>,
    pub claim: &'a Claim<'a>,
    /// What would be handed to the test.
    pub candidate: NodeId,
    /// The two elements, each without the wrappers around its control.
    pub target: NodeId,
    pub successor: NodeId,
    pub new_setting: Vec<Name<'a>>,
}

impl<'a> Case<'a> {
    pub fn new(claim: &'a Claim<'a>, candidate: NodeId) -> Self {
        let (old, new) = (&claim.screens.old, &claim.screens.new);
        let (target, successor) = (old.tree.core(claim.target), new.tree.core(candidate));
        Self { old, new, claim, candidate, target, successor, new_setting: setting(new, successor) }
    }

    /// The edit of a designer's wording.
    pub fn edit(&self, old: &str, new: &str) -> Edit {
        self.edit_among(old, new, &[])
    }

    /// The same for a wording that may gain or lose the `repeated` words.
    pub fn edit_among(&self, old: &str, new: &str, repeated: &[Phrase]) -> Edit {
        let language = &self.old.tree.screen.info.language;
        let is_foreign = language.get(..2).is_some_and(|tag| !tag.eq_ignore_ascii_case("en"));
        self.old.vocabulary.edit(old, new, Latitude::Label { is_foreign, repeated })
    }

    /// The edit of a value or a record's name.
    pub fn data_edit(&self, old: &str, new: &str) -> Edit {
        self.old.vocabulary.edit(old, new, Latitude::Data)
    }

    pub fn phrase(&self, text: &str) -> Phrase {
        self.old.vocabulary.phrase(text, TextKind::Label)
    }

    pub fn code(&self, name: &str) -> Phrase {
        self.old.vocabulary.phrase(name, TextKind::Code)
    }

    pub fn action(&self) -> Action {
        self.claim.question.intent.action
    }

    /// Whether the test itself chose another record to search in, such as the next row.
    pub fn is_other_record(&self) -> bool {
        self.claim.question.is_other_record
    }

    /// Whether the target is a control, or part of one.
    pub fn is_control(&self) -> bool {
        self.old.tree.infos[self.old.tree.whole(self.target)].kind.is_control()
    }

    pub fn stood_in(&self, kind: NameKind) -> bool {
        self.claim.setting.iter().any(|name| name.kind == kind)
    }

    pub fn stands_in(&self, kind: NameKind) -> bool {
        self.new_setting.iter().any(|name| name.kind == kind)
    }

    /// Whether the target showed words, and the successor shows the same.
    pub fn keeps_its_words(&self) -> bool {
        let (was, is) = (shown(self.old, self.target), shown(self.new, self.successor));
        was.contains(char::is_alphanumeric) && self.edit(&was, &is).is_harmless()
    }

    /// Whether what a container said is still said in it, apart from its rows and numbers.
    pub fn keeps_its_content(&self) -> bool {
        let (old, new) = (self.old, self.new);
        let is_wording = |&&unit: &&NodeId| {
            old.facts(unit).labels.first().is_some_and(|it| !it.has_number())
                && old.row(unit).is_none_or(|row| !row.is_certain)
        };
        let is_kept = |&unit: &NodeId| {
            let partner = old.partners[unit];
            partner != NONE && self.edit(&old.tree.label(unit), &new.tree.label(partner)).is_harmless()
        };
        let wordings: Vec<_> = old.tree.units_in(self.target).iter().take(MOST_UNITS).filter(is_wording).collect();
        wordings.iter().filter(|unit| !is_kept(unit)).count() * 8 <= wordings.len()
    }

    /// The picture that is all there is to the target, and the successor's.
    pub fn pictures(&self) -> Option<(NodeId, NodeId)> {
        let picture = |index: &Index<'_>, id: NodeId| {
            let only = if let &[unit] = index.tree.units_in(id) { Some(unit) } else { None };
            [id].into_iter().chain(only).find(|&it| index.facts(it).has_picture())
        };
        picture(self.old, self.target).zip(picture(self.new, self.successor))
    }

    /// Whether the two show the same words around other numbers.
    pub fn only_numbers_changed(&self) -> bool {
        let (a, b) = (self.phrase(&shown(self.old, self.target)), self.phrase(&shown(self.new, self.successor)));
        a.letters == b.letters && a.letters != 0 && a.has_number() && b.has_number()
    }

    /// The words that said, and that say, what the value is.
    pub fn value_labels(&self) -> Option<(Cow<'a, str>, Cow<'a, str>)> {
        value_label(self.old, self.target, &self.claim.setting).zip(value_label(
            self.new,
            self.successor,
            &self.new_setting,
        ))
    }

    /// Whether it is a value that is known by its label, or by its row and column, whatever it shows.
    pub fn is_labelled_value(&self) -> bool {
        let stays_in = |kind| self.stood_in(kind) && self.stands_in(kind);
        self.value_labels().is_some_and(|(was, is)| self.edit(&was, &is).is_harmless())
            || (stays_in(NameKind::Column) && stays_in(NameKind::Row) && !is_first_of_row(self.old, self.target))
    }
}

/// All that shows in a node, or else what it is called.
pub(super) fn shown<'a>(index: &Index<'a>, id: NodeId) -> Cow<'a, str> {
    let text = index.tree.screen.text_within(id, LONGEST);
    if text.is_empty() { Cow::Borrowed(&index.tree.nodes[id].name) } else { Cow::Owned(text) }
}

fn value_label<'a>(index: &Index<'a>, id: NodeId, setting: &[Name<'a>]) -> Option<Cow<'a, str>> {
    let (tree, unit) = (&index.tree, index.tree.whole(id));
    let node = &tree.nodes[unit];
    if setting.iter().any(|name| name.kind == NameKind::Column) || tree.infos[unit].kind == Kind::Heading {
        return None;
    }
    if !node.name.is_empty() && !node.text.is_empty() && node.name != node.text {
        return Some(Cow::Borrowed(&node.name));
    }
    // A heading labels a figure. A sentence under it may say anything.
    let is_figure = index.facts(unit).labels.first().is_some_and(Phrase::is_amount);
    let is_no_label = |text: NodeId| {
        (tree.infos[text].path == tree.infos[unit].path && has_row_role(&tree.nodes[text]))
            || (tree.infos[text].kind == Kind::Heading && !is_figure)
    };
    let before = index
        .label_before(unit)
        .filter(|&text| !is_no_label(text) && index.facts(text).labels.first().is_some_and(|it| it.letters != 0))?;
    Some(if tree.holds(before, unit) { Cow::Borrowed(&tree.nodes[before].text) } else { tree.label(before) })
}

/// Whether a text is the first of a row, and so says which one that is.
pub(super) fn is_first_of_row(index: &Index<'_>, id: NodeId) -> bool {
    let tree = &index.tree;
    let is_first = |above: NodeId| {
        let earlier = &tree.units[tree.infos[above].rank()..tree.infos[id].rank()];
        earlier.iter().all(|&unit| !index.facts(unit).is_named() || index.is_moment(unit))
    };
    let mut around = std::iter::once(id).chain(tree.screen.ancestors(id)).take(4);
    around.find(|&above| has_row_role(&tree.nodes[above])).is_some_and(is_first)
}

/// "Words: 6" is a label with its value, unless its peers have the same label.
pub(super) fn is_one_of_series(index: &Index<'_>, id: NodeId) -> bool {
    let letters = |id: NodeId| index.facts(id).labels.first().map(|label| label.letters);
    index.peers(id).any(|peer| letters(peer) == letters(id))
        || (is_first_of_row(index, id) && !index.tree.label(id).contains(": "))
}

/// Whether the element that says a name is on the other screen too, unchanged.
pub(super) fn lives_on(screen: &Paired<'_>, other: &Paired<'_>, name: &Name<'_>) -> bool {
    let partner = screen.partners[name.node];
    partner != NONE && other.tree.label(partner) == name.text
}
