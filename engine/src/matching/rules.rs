//! The findings that stop a heal however well the candidate scores.

use super::{
    Matching,
    contest::Entrant,
    facts::Facts,
    kind::Kind,
    row::is_repeated,
    side::Side,
    signals::{Bar, Sign},
};
use crate::{
    decision::{Decline, Reason, Scope},
    intent::Action,
    portrait::Portrait,
    screen::{Flags, NodeId, Screen},
};

/// Whether a lookup in `scope` can find the node.
pub(super) fn in_scope(screen: &Screen, scope: Scope, id: NodeId) -> bool {
    let shadow =
        std::iter::once(id).chain(screen.ancestors(id)).find(|&n| screen.node(n).flags.has(Flags::SHADOW_CHILD));
    match scope {
        Scope::Document => shadow.is_none(),
        Scope::Shadow(host) => shadow.is_some_and(|top| screen.parent(top) == Some(host)),
        Scope::Element(root) => {
            id != root && screen.subtree(root).contains(&id) && shadow.is_none_or(|top| top <= root)
        }
    }
}

impl Side<'_> {
    pub(super) fn portrait(&self, id: NodeId) -> Portrait {
        Portrait::of(self.view.screen, id)
    }

    /// The short text that stands with a value, just before it.
    pub(super) fn label_before(&self, id: NodeId) -> Option<NodeId> {
        let view = &self.view;
        let text = view.units[view.spots[id].rank.checked_sub(1)?];
        let is_label = matches!(view.spots[text].kind, Kind::Text | Kind::Heading) && view.label(text).len() <= 40;
        let meeting = view.meeting(id, text);
        let is_close = view.ranks(meeting).len() <= 2 && meeting != 0 && view.nodes[meeting].tag != "body";
        (is_label && (is_close || view.label(text).ends_with(':') || view.nodes[text].role == "term")).then_some(text)
    }
}

impl Matching<'_> {
    /// Why a barred candidate is not the successor.
    pub(super) fn explain(&self, target: NodeId, new: NodeId, bar: Bar) -> Decline {
        let (was, is) = (self.old.portrait(target), self.new.portrait(new));
        let changed = |how: &str| Decline::new(Reason::MeaningChanged, format!("{is} stands where {was} was, {how}"));
        match bar {
            Bar::Kind => Decline::new(Reason::Removed, format!("{is} is another kind of element than {was}")),
            Bar::Opposite => changed("and does the opposite"),
            Bar::Destructive => changed("and only one of them is destructive"),
            Bar::Reach => changed("and one of them reaches further"),
            Bar::Number => changed("with another number"),
            Bar::Unit => {
                let whole = self.old.portrait(self.old.view.whole(target));
                Decline::new(Reason::Removed, format!("{was} was part of {whole}, and {is} is part of something else"))
            }
            Bar::Column => {
                let header =
                    self.old.facts(target).header.map(|header| self.old.view.label(header)).unwrap_or_default();
                Decline::new(Reason::Removed, format!("{was} stood under {header:?}, and {is} is in another column"))
            }
            Bar::Row => {
                let key = self.old.row(target).map(|row| row.key(&self.old.view)).unwrap_or_default();
                Decline::new(Reason::Removed, format!("{was} belonged to {key:?}, and {is} belongs to something else"))
            }
        }
    }

    /// An item of a series, such as a cell that names its row, is gone when its words are.
    pub(super) fn item_changed(&self, target: NodeId, best: &Entrant) -> Option<Decline> {
        let (view, unit) = (&self.old.view, self.old.view.whole(target));
        let (a, b) = (self.old.facts(target).labels.first()?, self.new.facts(best.node).labels.first()?);
        let has_label = self.old.row(target).is_some_and(|row| row.texts.first().is_none_or(|&key| key < unit));
        let changed = a.overlap(b).swapped || a.numbers_differ(b) || (a.counters != b.counters && a.letters == 0);
        // "Words: 6" is a label with its value, unless its fellows have the same label.
        let is_alike = |fellow: NodeId| self.old.facts(fellow).labels.first().is_some_and(|it| it.letters == a.letters);
        let is_labelled =
            a.letters == b.letters && view.label(unit).contains(": ") && !self.old.fellows(unit).any(is_alike);
        if !(changed || a.is_amount())
            || has_label
            || is_labelled
            || !matches!(view.spots[unit].kind, Kind::Text | Kind::Heading | Kind::Container)
        {
            return None;
        }
        if let Some((before, now)) =
            self.old.label_before(unit).zip(self.new.label_before(self.new.view.whole(best.node)))
            && self
                .old
                .facts(before)
                .labels
                .first()
                .zip(self.new.facts(now).labels.first())
                .is_some_and(|(a, b)| a.overlap(b).swapped)
        {
            let (was, before, now) = (self.old.portrait(target), view.label(before), self.new.view.label(now));
            return Some(Decline::new(
                Reason::Removed,
                format!("{was} stood after {before:?}, and the text in its place stands after {now:?}"),
            ));
        }
        if !changed {
            return None;
        }
        let is_item = |id: NodeId| {
            let is_first = view.spots[id].rank == view.spots[unit].rank;
            let listed = matches!(view.nodes[id].role.as_str(), "row" | "listitem" | "article");
            let classes = &self.old.facts(id).classes;
            let same_class = |other: NodeId| other != id && self.old.facts(other).classes == *classes;
            let series = || !classes.is_empty() && view.screen.children(view.spots[id].parent).take(3).any(same_class);
            is_first && (listed || (is_repeated(view, id) && series()))
        };
        std::iter::once(unit).chain(view.screen.ancestors(unit)).take(4).any(is_item).then(|| {
            let (was, is) = (self.old.portrait(target), self.new.portrait(best.node));
            Decline::new(Reason::Removed, format!("{was} was one of a series, and {is} is another"))
        })
    }

    /// A named element whose candidate has nothing of its name, meaning or behaviour.
    pub(super) fn nothing_in_common(&self, target: NodeId, best: &Entrant) -> Option<Decline> {
        let signal = |sign| best.evidence.get(sign);
        let (a, b) = (self.old.facts(target), self.new.facts(best.node));
        let kind = self.old.view.spots[target].kind;
        let both_show_text = a.shows_text && b.shows_text;
        let same_icon = signal(Sign::Icon) >= 0.5 && signal(Sign::OtherLink) < 0.5;
        let acts_alike = signal(Sign::Link) == 1.0 || signal(Sign::Field) > 0.3 || same_icon;
        // An id that was handed on would hint at its former name.
        let hinted = signal(Sign::Hint) > 0.0 && signal(Sign::Id) == 0.0 && signal(Sign::OtherLink) < 0.5;
        let unrelated = if !kind.is_control() {
            let is_sentence = |facts: &Facts| {
                facts.labels.first().is_some_and(|label| label.telling_words() > 2)
                    || facts.labels.first().is_some_and(|label| label.words.len() > 3)
            };
            let is_placed = signal(Sign::Id) + signal(Sign::Children) > 0.0
                || self.old.label_before(target).is_some()
                || signal(Sign::Row).max(signal(Sign::Cell)) > 0.9;
            !is_placed
                && (signal(Sign::OtherName) > 0.0
                    || (a.shows_text && signal(Sign::NameLost) > 0.0 && !hinted)
                    || (signal(Sign::OtherText) > 0.0 && is_sentence(a) && is_sentence(b)))
        } else if signal(Sign::Swapped) > 0.0 {
            (signal(Sign::Data) < 0.6 || signal(Sign::OtherIcon) == 1.0)
                && (both_show_text || signal(Sign::Name) < 0.5 || signal(Sign::OtherIcon) == 1.0)
        } else if signal(Sign::NameLost) > 0.0 {
            !kind.is_input() && !hinted && (a.is_named() || a.has_picture() || b.shows_text) && signal(Sign::Id) == 0.0
        } else if signal(Sign::OtherName) > 0.0 {
            !hinted || (both_show_text && signal(Sign::Hint) < 1.0)
        } else if !a.is_named() && !kind.is_input() {
            signal(Sign::OtherIcon) == 1.0 && signal(Sign::Id) + signal(Sign::Data) < 0.9
        } else {
            let labels = a.labels.first().zip(b.labels.first()).filter(|_| signal(Sign::Name) < 1.0);
            let is_outgrown = labels.is_some_and(|(a, b)| a.is_outgrown_by(b) || b.is_outgrown_by(a));
            a.is_named() && (signal(Sign::Name) < 0.65 && signal(Sign::OtherLink) > 0.3 || is_outgrown)
        };
        (unrelated && !acts_alike).then(|| {
            let (was, is) = (self.old.portrait(target), self.new.portrait(best.node));
            let reason = if signal(Sign::OtherLink) > 0.5 { Reason::MeaningChanged } else { Reason::LowConfidence };
            Decline::new(
                reason,
                format!("nothing in the name, meaning or behaviour of {is} shows that it does the job of {was}"),
            )
        })
    }

    pub(super) fn not_actionable(&self, new: NodeId, action: Action) -> Option<Decline> {
        let node = &self.new.view.nodes[new];
        let mut with_shells = self.new.view.shells(new).chain([new]);
        let is_disabled = with_shells.any(|id| self.new.view.nodes[id].flags.has(Flags::DISABLED));
        let state = match action {
            Action::Click | Action::Type | Action::Select if is_disabled => "is disabled",
            Action::Type if !node.flags.has(Flags::EDITABLE) && node.tag != "select" => "takes no text",
            Action::Select if self.new.view.spots[new].kind != Kind::Choice => "is not a list to choose from",
            _ => return None,
        };
        Some(Decline::new(Reason::NotActionable, format!("{} {state}", self.new.portrait(new))))
    }
}
