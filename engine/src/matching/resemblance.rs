//! The signals that two elements give on their own: what they say, show and do.

use super::{
    Matching,
    facts::Facts,
    kind::Kind,
    signals::{Bar, Evidence, Sign},
    view::NONE,
};
use crate::{
    meaning::{Conflict, Overlap, Phrase},
    screen::{Flags, NodeId},
    table::hash,
};

impl Matching<'_> {
    pub(super) fn resemblance(&self, old: NodeId, new: NodeId) -> Evidence {
        let mut evidence = Evidence::BLANK;
        let (a, b) = (self.old.facts(old), self.new.facts(new));
        let (spot_a, spot_b) = (&self.old.view.spots[old], &self.new.view.spots[new]);
        let (node_a, node_b) = (&self.old.view.nodes[old], &self.new.view.nodes[new]);
        evidence.set(Sign::Base, 1.0);
        let same_tag = spot_a.tag == spot_b.tag;
        let same_role = node_a.role == node_b.role && (same_tag || !node_a.role.is_empty());
        evidence.set(Sign::Type, (same_tag as u8 + same_role as u8) as f32 / 2.0);
        let drawn = self
            .old
            .view
            .drawn_input(old)
            .filter(|_| spot_b.kind.is_input() && self.new.view.drawn_input(spot_b.parent.min(new)).is_none());
        match drawn.map_or(spot_a.kind, |input| self.old.view.spots[input].kind).distance(spot_b.kind) {
            Some(distance) => evidence.set(Sign::OtherType, distance),
            None => {
                evidence.set(Sign::OtherType, 1.0);
                evidence.bar = Some(Bar::Kind);
            }
        }
        let is_fragment = self.new.view.control_around(new).is_some() && self.old.view.control_around(old).is_none();
        let is_control = spot_a.kind.is_control() && spot_a.unit == old;
        if is_control
            && (is_fragment
                || matches!(spot_b.kind, Kind::Container)
                || node_b.tag == "label"
                || (spot_b.unit != new && matches!(self.new.view.spots[self.new.view.whole(new)].kind, Kind::Heading)))
        {
            evidence.bar = Some(Bar::Kind);
        } else if is_fragment
            || (spot_a.unit == old
                && spot_b.unit == NONE
                && self.new.view.ranks(new).len() > self.old.view.ranks(old).len())
        {
            evidence.set(Sign::OtherType, 1.0);
        }
        // A parent that was named after the control outlives it under that name.
        if is_control && old != 0 && !node_b.name.is_empty() && !same_tag {
            let (parent, above) = (&self.old.view.nodes[spot_a.parent], &self.old.view.spots[spot_a.parent]);
            if above.path == spot_b.path && parent.name == node_b.name && !spot_b.kind.is_control() {
                evidence.bar = Some(Bar::Kind);
            }
        }
        // What was there to be read must still show words.
        if matches!(spot_a.kind, Kind::Heading | Kind::Text)
            && spot_a.unit == old
            && matches!(spot_b.kind, Kind::Press)
            && a.shows_text
            && !b.shows_text
        {
            evidence.bar = Some(Bar::Kind);
        }
        evidence.flag(Sign::Region, spot_a.region != spot_b.region && spot_a.region != 0 && spot_b.region != 0);
        evidence.flag(Sign::Look, spot_a.look == spot_b.look && spot_a.content == spot_b.content);
        evidence.flag(Sign::Shape, spot_a.shape == spot_b.shape);
        let unseen = Flags::HIDDEN.with(Flags::UNSEEN);
        if node_a.flags.has(unseen) != node_b.flags.has(unseen) {
            // Styled inputs are often drawn by another element and unseen themselves.
            evidence.set(Sign::Sight, if spot_a.kind.is_input() && spot_b.kind.is_input() { 0.3 } else { 1.0 });
        }
        if self.old.view.is_in_layer(old) != self.new.view.is_in_layer(new) {
            // Where only one screen has a dialog, it may be that only the markup has changed.
            evidence.set(Sign::Layer, if self.old.has_layer && self.new.has_layer { 1.0 } else { 0.4 });
        }
        compare_behaviour(a, b, &mut evidence);
        compare_icons(a, b, &mut evidence);
        evidence.set(Sign::Hint, hinted(a, b).max(hinted(b, a)));
        if a.labels.is_empty() || b.labels.is_empty() {
            evidence.flag(Sign::NameLost, a.is_named() || b.is_named());
        } else {
            let lone = !self.old.view.has_twin(old) && !self.new.view.has_twin(new);
            compare_labels(a, b, (spot_a.kind, spot_b.kind), lone, &mut evidence);
        }
        if evidence.bar.is_none() && spot_a.kind.is_control() {
            // The label of an input describes it and may well mention deleting.
            let counts = |bar: &Bar| {
                matches!(spot_a.kind, Kind::Press)
                    || matches!(bar, Bar::Opposite | Bar::Number)
                    || (a.shows_text && b.shows_text && evidence.get(Sign::Name) > 0.5)
            };
            evidence.bar = conflict(a, b, &evidence).filter(counts);
        }
        evidence
    }
}

fn compare_labels(a: &Facts, b: &Facts, kinds: (Kind, Kind), lone: bool, evidence: &mut Evidence) {
    let (mut best, mut contained, mut same) = (Overlap::default(), 0.0_f32, false);
    for first in &a.labels {
        for second in &b.labels {
            let overlap = first.overlap(second);
            same |= first.wording == second.wording && first.counters == second.counters;
            // One word in a long text says little.
            contained = contained.max(overlap.containment() * (overlap.dice() * 3.0).min(1.0));
            if overlap.dice() > best.dice() {
                best = overlap;
            }
        }
    }
    let dice = best.dice();
    // A container's text is only that of its children, which have their own signal.
    let share = if matches!(kinds.0, Kind::Container) { 0.5 } else { 1.0 };
    evidence.set(Sign::Name, dice * share);
    evidence.set(Sign::Hint, evidence.get(Sign::Hint) * (1.0 - dice) * (1.0 - dice));
    evidence.set(Sign::NamePart, contained * contained * share);
    evidence.flag(Sign::SameName, same);

    evidence.set(Sign::OnlyName, if lone { dice * dice * share } else { 0.0 });
    let is_name = (kinds.0.is_control() || kinds.1.is_control() || matches!(kinds.0, Kind::Heading))
        && a.is_captioned == b.is_captioned;
    let unrelated = best.containment() < 0.2;
    evidence.flag(if is_name { Sign::OtherName } else { Sign::OtherText }, unrelated);
    evidence.flag(Sign::Swapped, is_name && !unrelated && best.swapped && contained < 0.99);
}

fn compare_icons(a: &Facts, b: &Facts, evidence: &mut Evidence) {
    let named = a.icon.overlap(&b.icon).dice();
    let drawn = a.drawing != 0 && a.drawing == b.drawing;
    evidence
        .set(Sign::Icon, if drawn && (named > 0.0 || a.icon.is_empty() || b.icon.is_empty()) { 1.0 } else { named });
    if a.shows_text && b.shows_text {
        // Beside a text, an icon is mostly a bullet or an arrow that many elements share.
        evidence.set(Sign::Icon, evidence.get(Sign::Icon) * 0.3);
    }
    if !drawn && a.has_picture() && b.has_picture() && named == 0.0 {
        // Icon sets are redrawn more often than they are renamed.
        evidence.set(Sign::OtherIcon, if a.icon.is_empty() || b.icon.is_empty() { 0.4 } else { 1.0 });
    }
}

fn compare_behaviour(a: &Facts, b: &Facts, evidence: &mut Evidence) {
    let same = |first: u64, second: u64| first != 0 && first == second;
    let differ = |first: u64, second: u64| first != 0 && second != 0 && first != second;
    evidence.flag(Sign::Id, same(a.ids[0], b.ids[0]) || same(a.ids[1], b.ids[1]));
    let shared = a.classes.iter().filter(|class| b.classes.contains(class)).count();
    if shared > 0 {
        evidence.set(Sign::Class, (2.0 * shared as f32 / (a.classes.len() + b.classes.len()) as f32).min(1.0));
    }
    evidence.set(Sign::Data, a.data.overlap(&b.data).dice());
    if same(a.link.wording, b.link.wording) {
        evidence.set(Sign::Link, 1.0);
    } else if differ(a.link.wording, b.link.wording) {
        let alike = a.link.overlap(&b.link).dice();
        if a.link.letters == b.link.letters && a.link.numbers_differ(&b.link) {
            evidence.set(Sign::OtherLink, 1.0);
        } else if !a.is_local_link && !b.is_local_link {
            evidence.set(Sign::Link, alike * alike * 0.5);
            evidence.set(Sign::OtherLink, 1.0 - alike);
        }
    }
    evidence.flag(Sign::Field, same(a.field, b.field));
    evidence.flag(Sign::OtherField, differ(a.field, b.field) || differ(a.variety, b.variety));
}

/// How much of what `speaker` is called turns up in the icon or code of `other`.
fn hinted(speaker: &Facts, other: &Facts) -> f32 {
    let share = |phrase: &Phrase, found: &dyn Fn(u64) -> bool| {
        let (mut hits, mut all) = (0.0, 0.0_f32);
        for word in phrase.words.iter().filter(|word| !word.is_filler && !word.is_number) {
            all += 1.0;
            hits += if found(word.sense) { 1.0 } else { 0.0 };
        }
        (hits / all.clamp(1.0, 3.0)).min(1.0)
    };
    let in_code = |sense| other.icon.has(sense) || other.hints.has(sense);
    let in_words = |sense| other.labels.iter().any(|label| label.has(sense));
    let mut best = 0.0_f32;
    for label in &speaker.labels {
        // Words that the labels share are counted there.
        best = best.max(share(label, &|sense| in_code(sense) && !in_words(sense)));
    }
    if !speaker.is_named() {
        best = best.max(share(&speaker.icon, &|sense| in_words(sense)));
    }
    best
}

/// What, in the words of two controls, says that they do different jobs.
fn conflict(a: &Facts, b: &Facts, evidence: &Evidence) -> Option<Bar> {
    if (a.variety == hash("reset")) != (b.variety == hash("reset")) && evidence.get(Sign::SameName) == 0.0 {
        return Some(Bar::Opposite);
    }
    let found = match (a.is_named(), b.is_named()) {
        // A tooltip that stayed does not excuse a text that changed its meaning, nor the reverse.
        (true, true) => {
            let closest = |label: &Phrase, others: &'_ [Phrase]| {
                let mut conflicts = others.iter().map(|other| label.conflict(other));
                conflicts.next()?.filter(|_| conflicts.all(|conflict| conflict.is_some()))
            };
            let first = closest(&a.labels[0], &b.labels).or_else(|| closest(&b.labels[0], &a.labels));
            first.or_else(|| a.labels.iter().find_map(|x| b.labels.iter().find_map(|y| same_words_conflict(x, y))))
        }
        (true, false) => picture_conflict(&a.labels[0], &b.icon),
        (false, true) => picture_conflict(&b.labels[0], &a.icon),
        (false, false) if evidence.get(Sign::Icon) < 1.0 => picture_conflict(&a.icon, &b.icon),
        (false, false) => None,
    };
    found.map(|conflict| match conflict {
        Conflict::Opposite => Bar::Opposite,
        Conflict::Destructive => Bar::Destructive,
        Conflict::Reach => Bar::Reach,
        Conflict::Number => Bar::Number,
    })
}

fn same_words_conflict(a: &Phrase, b: &Phrase) -> Option<Conflict> {
    (a.letters == b.letters && a.numbers_differ(b)).then_some(Conflict::Number)
}

fn picture_conflict(phrase: &Phrase, icon: &Phrase) -> Option<Conflict> {
    phrase.is_opposite(icon).then_some(Conflict::Opposite)
}
