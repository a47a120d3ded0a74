//! The signals that two elements give on their own: what they say, show and do.

use super::{
    Evidence, Screens, Signal,
    labels::{compare_labels, conflict, hinted, say_the_opposite},
    nature::add_nature,
};
use crate::{
    index::{Facts, Kind, NodeInfo},
    screen::{Flags, NodeId},
    words::Conflict,
};

pub fn resemblance(screens: &Screens<'_>, old: NodeId, new: NodeId) -> Evidence {
    let mut evidence = Evidence::BLANK;
    let (a, b) = (screens.old.facts(old), screens.new.facts(new));
    let (info_a, info_b) = (&screens.old.tree.infos[old], &screens.new.tree.infos[new]);
    let (node_a, node_b) = (&screens.old.tree.nodes[old], &screens.new.tree.nodes[new]);
    evidence.set(Signal::Base, 1.0);
    let same_tag = info_a.tag == info_b.tag;
    add_nature(screens, old, new, &mut evidence);
    let unseen = Flags::HIDDEN.with(Flags::UNSEEN);
    if node_a.flags.has(unseen) != node_b.flags.has(unseen) {
        // Styled inputs are often drawn by another element and unseen themselves.
        evidence.set(Signal::Sight, if info_a.kind.is_input() && info_b.kind.is_input() { 0.3 } else { 1.0 });
    }
    if screens.old.tree.is_in_layer(old) != screens.new.tree.is_in_layer(new) {
        // Where only one screen has a dialog, it may be that only the markup has changed.
        evidence.set(Signal::Layer, if screens.old.tree.has_layer && screens.new.tree.has_layer { 1.0 } else { 0.4 });
    }
    compare_behaviour(a, b, &mut evidence);
    if evidence.get(Signal::Field) > 0.0 && screens.old.peers(old).any(|peer| screens.old.facts(peer).field == a.field)
    {
        // A name that a group shares does not say which of the group this is.
        evidence.set(Signal::Field, 0.3);
    }
    let has_same_test_id = a.ids[1] != 0 && a.ids[1] == b.ids[1];
    evidence.flag(
        Signal::TestId,
        has_same_test_id && !screens.old.peers(old).any(|peer| screens.old.facts(peer).ids[1] == a.ids[1]),
    );
    compare_icons(a, b, &mut evidence);
    evidence.set(Signal::Hint, hinted(a, b).max(hinted(b, a)));
    if evidence.get(Signal::Hint) > 0.5 && evidence.get(Signal::OtherIcon) < 1.0 {
        evidence.set(Signal::OtherIcon, 0.0);
    }
    if a.labels.is_empty() || b.labels.is_empty() {
        let is_input = info_b.kind.is_input() && evidence.get(Signal::OtherType) == 0.0;
        evidence.flag(Signal::Unnamed, is_input && a.labels.is_empty() && b.labels.is_empty());
    } else {
        let lone = !screens.old.tree.has_twin(old) && !screens.new.tree.has_twin(new);
        let plain = |info: &NodeInfo| {
            if info.only_pointer && same_tag && info_a.kind != info_b.kind { Kind::Text } else { info.kind }
        };
        compare_labels(a, b, (plain(info_a), plain(info_b)), lone, &mut evidence);
    }
    let are_at_odds = if info_a.kind.is_control() {
        // The label of an input describes it and may well mention deleting.
        conflict(a, b, &evidence).is_some_and(|conflict| {
            matches!(info_a.kind, Kind::Press)
                || matches!(conflict, Conflict::Opposite | Conflict::Number)
                || (a.shows_text && b.shows_text && evidence.get(Signal::Name) > 0.5)
        })
    } else {
        evidence.get(Signal::SameName) == 0.0 && say_the_opposite(a, b)
    };
    evidence.flag(Signal::Conflict, are_at_odds);
    evidence
}

fn compare_icons(a: &Facts, b: &Facts, evidence: &mut Evidence) {
    let named = a.icon.overlap(&b.icon).dice();
    let has_same_shapes = a.shapes != 0 && a.shapes == b.shapes;
    let (named, drawn) = (if has_same_shapes { 1.0 } else { named }, a.drawing != 0 && a.drawing == b.drawing);
    evidence
        .set(Signal::Icon, if drawn && (named > 0.0 || a.icon.is_empty() || b.icon.is_empty()) { 1.0 } else { named });
    if a.shows_text && b.shows_text {
        // Beside a text, an icon is mostly a bullet or an arrow that many elements share.
        evidence.set(Signal::Icon, evidence.get(Signal::Icon) * 0.3);
    }
    if !drawn && a.has_picture() && b.has_picture() && named == 0.0 {
        // Icon sets are redrawn more often than they are renamed.
        evidence.set(Signal::OtherIcon, if a.icon.is_empty() || b.icon.is_empty() { 0.4 } else { 1.0 });
    }
}

fn compare_behaviour(a: &Facts, b: &Facts, evidence: &mut Evidence) {
    let same = |first: u64, second: u64| first != 0 && first == second;
    let differ = |first: u64, second: u64| first != 0 && second != 0 && first != second;
    evidence.flag(Signal::Id, same(a.ids[0], b.ids[0]) || same(a.ids[1], b.ids[1]));
    let shared = a.classes.iter().filter(|class| b.classes.contains(class)).count();
    if shared > 0 {
        evidence.set(Signal::Class, (2.0 * shared as f32 / (a.classes.len() + b.classes.len()) as f32).min(1.0));
    }
    evidence.set(Signal::Data, a.data.overlap(&b.data).dice());
    if same(a.link.wording, b.link.wording) {
        evidence.set(Signal::Link, 1.0);
    } else if differ(a.link.wording, b.link.wording) {
        let alike = a.link.overlap(&b.link).dice();
        if a.link.letters == b.link.letters && a.link.numbers_differ(&b.link) {
            evidence.set(Signal::OtherLink, 1.0);
        } else if !a.is_local_link && !b.is_local_link {
            evidence.set(Signal::Link, alike * alike * 0.5);
            evidence.set(Signal::OtherLink, 1.0 - alike);
        }
    }
    if let (Some(a), Some(b)) = (&a.options, &b.options)
        && !a.is_empty()
        && !b.is_empty()
    {
        let alike = a.overlap(b).dice();
        evidence.set(Signal::Options, alike * alike);
        evidence.flag(Signal::OtherOptions, alike < 0.2);
    }
    evidence.flag(Signal::Field, same(a.field, b.field));
    evidence.flag(Signal::OtherField, differ(a.field, b.field) || differ(a.variety, b.variety));
}
