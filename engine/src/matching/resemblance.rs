//! The signals that two elements give on their own: what they say, show and do.

use super::{
    Matching,
    facts::Facts,
    kind::Kind,
    labels::{compare_labels, conflict, hinted, say_the_opposite},
    signals::{Bar, Evidence, Sign},
    view::Spot,
};
use crate::screen::{Flags, NodeId};

impl Matching<'_> {
    pub(super) fn resemblance(&self, old: NodeId, new: NodeId) -> Evidence {
        let mut evidence = Evidence::BLANK;
        let (a, b) = (self.old.facts(old), self.new.facts(new));
        let (spot_a, spot_b) = (&self.old.view.spots[old], &self.new.view.spots[new]);
        let (node_a, node_b) = (&self.old.view.nodes[old], &self.new.view.nodes[new]);
        evidence.set(Sign::Base, 1.0);
        let same_tag = spot_a.tag == spot_b.tag;
        self.add_nature(old, new, &mut evidence);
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
        if evidence.get(Sign::Field) > 0.0
            && self.old.fellows(old).any(|fellow| self.old.facts(fellow).field == a.field)
        {
            // A name that a group shares does not say which of the group this is.
            evidence.set(Sign::Field, 0.3);
        }
        compare_icons(a, b, &mut evidence);
        evidence.set(Sign::Hint, hinted(a, b).max(hinted(b, a)));
        if evidence.get(Sign::Hint) > 0.5 && evidence.get(Sign::OtherIcon) < 1.0 {
            evidence.set(Sign::OtherIcon, 0.0);
        }
        if a.labels.is_empty() || b.labels.is_empty() {
            evidence.flag(Sign::NameLost, a.is_named() || b.is_named());
            let is_input = spot_b.kind.is_input() && evidence.get(Sign::OtherType) == 0.0;
            evidence.flag(Sign::Mute, is_input && a.labels.is_empty() && b.labels.is_empty());
        } else {
            let lone = !self.old.view.has_twin(old) && !self.new.view.has_twin(new);
            let plain = |spot: &Spot| {
                if spot.is_soft && same_tag && spot_a.kind != spot_b.kind { Kind::Text } else { spot.kind }
            };
            compare_labels(a, b, (plain(spot_a), plain(spot_b)), lone, &mut evidence);
        }
        if evidence.bar.is_none() && spot_a.kind.is_control() {
            // The label of an input describes it and may well mention deleting.
            let counts = |bar: &Bar| {
                matches!(spot_a.kind, Kind::Press)
                    || matches!(bar, Bar::Opposite | Bar::Number)
                    || (a.shows_text && b.shows_text && evidence.get(Sign::Name) > 0.5)
            };
            evidence.bar = conflict(a, b, &evidence).filter(counts);
        } else if evidence.bar.is_none() && evidence.get(Sign::SameName) == 0.0 && say_the_opposite(a, b) {
            evidence.bar = Some(Bar::Opposite);
        }
        evidence
    }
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
    if let (Some(a), Some(b)) = (&a.options, &b.options)
        && !a.is_empty()
        && !b.is_empty()
    {
        let alike = a.overlap(b).dice();
        evidence.set(Sign::Options, alike * alike);
        evidence.flag(Sign::OtherOptions, alike < 0.2);
    }
    evidence.flag(Sign::Field, same(a.field, b.field));
    evidence.flag(Sign::OtherField, differ(a.field, b.field) || differ(a.variety, b.variety));
}
