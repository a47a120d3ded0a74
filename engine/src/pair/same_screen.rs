//! Whether two screens are one screen at two times.

use crate::{
    generated::is_random_word,
    index::{Kind, NONE, naming_headings},
    score::{Paired, Screens},
    screen::{NodeId, Platform},
    words::{Phrase, TextKind},
};

/// Below this likeness, only the title, heading or route can show that it is the same screen.
const UNLIKE: f32 = 0.25;

/// How many units are asked whether their markup changed.
const MOST_SAMPLES: usize = 200;

/// How the names of two screens compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NameChange {
    /// One of them has none.
    Unknown,
    /// One is the other, perhaps with more words, or other numbers.
    Same,
    /// Some words stayed and others were swapped.
    Partly,
    Wholly,
}

impl NameChange {
    fn of(old: &Phrase, new: &Phrase) -> Self {
        let shares = old.words.iter().any(|word| !word.is_filler && !word.is_number && new.has(word.sense));
        match old.overlap(new).swapped {
            _ if old.telling_words() == 0 || new.telling_words() == 0 => Self::Unknown,
            false => Self::Same,
            true if shares => Self::Partly,
            true => Self::Wholly,
        }
    }

    fn differs(self) -> bool {
        matches!(self, Self::Partly | Self::Wholly)
    }
}

/// The route without the segments that name a record.
fn route_words(route: &str) -> String {
    let is_id = |segment: &&str| segment.split(['-', '_']).any(is_random_word);
    let segments: Vec<_> = route.split('/').filter(|segment| !is_id(segment)).collect();
    segments.join(" ").replace(".html", "")
}

/// The first naming heading of which the other screen says nothing, in a heading or a sentence.
fn heading_missing_from(screen: &Paired<'_>, headings: &[NodeId], other: &Paired<'_>) -> Option<NodeId> {
    headings.iter().copied().find(|&heading| {
        let partner = screen.partners[heading];
        if partner != NONE && other.tree.infos[partner].look == screen.tree.infos[heading].look {
            return false;
        }
        let words = screen.words_of(Some(heading));
        let mut texts = other.tree.units.iter().filter(|&&unit| !other.tree.infos[unit].kind.is_control()).take(300);
        let is_said = texts.any(|&unit| {
            let text = other.words_of(Some(unit));
            let overlap = words.overlap(&text);
            let is_sentence = text.words.len() > words.words.len() + 3 && overlap.shared >= overlap.first;
            is_sentence
                || (other.tree.infos[unit].kind == Kind::Heading && NameChange::of(&words, &text) == NameChange::Same)
        });
        !is_said && !words.is_greeting() && words.telling_words() > 0
    })
}

/// The share of what is paired whose markup has changed in this way. A sibling screen of the same release would
/// have kept it.
fn share_rebuilt(screens: &Screens<'_>, has_changed: impl Fn(NodeId, NodeId) -> bool) -> f32 {
    let old = &screens.old;
    let step = old.tree.units.len().div_ceil(MOST_SAMPLES).max(1);
    let paired = old.tree.units.iter().step_by(step).filter(|&&unit| old.partners[unit] != NONE);
    let count = |(all, changed): (u16, u16), &unit: &NodeId| {
        (all + 1, changed + u16::from(has_changed(unit, old.partners[unit])))
    };
    let (all, changed) = paired.fold((0, 0), count);
    if changed < 3 { 0.0 } else { f32::from(changed) / f32::from(all) }
}

/// Whether the markup or the style shows another release, and not another state of the same one.
pub fn is_redesign(screens: &Screens<'_>) -> bool {
    let (old, new) = (&screens.old.tree, &screens.new.tree);
    // Data and fonts change widths, but a control keeps its height until it is restyled.
    let is_restyled = |was: NodeId, is: NodeId| {
        old.infos[was].kind.is_control() && old.nodes[was].rect.height.abs_diff(new.nodes[is].rect.height) > 1
    };
    let has_changed = |was: NodeId, is: NodeId| old.infos[was].path != new.infos[is].path || is_restyled(was, is);
    *screens.is_redesign.get_or_init(|| share_rebuilt(screens, has_changed) > 0.2)
}

fn asks_for_password(screen: &Paired<'_>) -> bool {
    let tree = &screen.tree;
    let mut fields = tree.units.iter().filter(|&&unit| matches!(tree.infos[unit].kind, Kind::Field));
    fields.any(|&unit| tree.nodes[unit].attr("type") == Some("password"))
}

/// The share of its units that have a partner with something of their look or words. Twins,
/// which are mostly data, count once.
fn share_kept(screen: &Paired<'_>, other: &Paired<'_>) -> f32 {
    let (mut kept, mut all) = (0.0, 0.0);
    for &unit in &screen.tree.units {
        let (info, partner) = (&screen.tree.infos[unit], screen.partners[unit]);
        let twins = screen.tree.count_alike(unit);
        let weight = if matches!(info.kind, Kind::Text | Kind::Image) { 0.3 } else { 1.0 } / twins as f32;
        all += weight;
        if partner != NONE && info.look == other.tree.infos[partner].look {
            kept += weight;
        } else if partner != NONE {
            let (a, b) = (screen.facts(unit).labels.first(), other.facts(partner).labels.first());
            let alike = a.zip(b).map_or(0.7, |(a, b)| a.overlap(b).containment());
            kept += weight * alike * 0.9;
        }
    }
    if all == 0.0 { f32::from(other.tree.units.is_empty()) } else { kept / all }
}

/// How much of the two screens corresponds, from 0 to 1.
pub fn likeness(screens: &Screens<'_>) -> f32 {
    let (old, new) = (&screens.old.tree.screen.info, &screens.new.tree.screen.info);
    let content = (share_kept(&screens.old, &screens.new) + share_kept(&screens.new, &screens.old)) / 2.0;
    let names = f32::from(old.title == new.title) + f32::from(route_words(&old.route) == route_words(&new.route));
    content * (0.9 + 0.05 * names)
}

/// The evidence that the new screen is another one, and not the old one redesigned.
pub fn other_screen(screens: &Screens<'_>) -> Option<String> {
    let (old, new) = (&screens.old, &screens.new);
    if new.tree.units.is_empty() && !old.tree.units.is_empty() {
        return Some("the screen is blank".into());
    }
    let (was, is) = (&old.tree.screen.info, &new.tree.screen.info);
    let phrase = |text: &str, source| old.vocabulary.phrase(text, source);
    let titles = (phrase(&was.title, TextKind::Label), phrase(&is.title, TextKind::Label));
    let routes = (phrase(&route_words(&was.route), TextKind::Code), phrase(&route_words(&is.route), TextKind::Code));
    let old_names = naming_headings(old);
    let units = (heading_missing_from(old, &old_names, new), heading_missing_from(new, &naming_headings(new), old));
    let headings = (old.words_of(units.0), new.words_of(units.1));
    let (title, route) = (NameChange::of(&titles.0, &titles.1), NameChange::of(&routes.0, &routes.1));
    let heading = match units {
        (None, _) if !old_names.is_empty() => NameChange::Same,
        _ => NameChange::of(&headings.0, &headings.1),
    };
    let kept = share_kept(old, new);
    let fails = |pair: &(Phrase, Phrase)| pair.1.is_dead_end() && !pair.0.is_dead_end();
    let bare_texts = [old, new]
        .map(|screen| screen.words_of(screen.tree.units.first().copied().filter(|_| screen.tree.units.len() <= 3)))
        .into();
    let wants_login = new.unpaired_count > 0
        && asks_for_password(new)
        && !asks_for_password(old)
        && new.tree.units.iter().any(|&unit| new.partners[unit] == NONE && new.words_of(Some(unit)).is_dead_end());
    let is_dead_end = fails(&titles) || fails(&headings) || fails(&bare_texts) || wants_login;
    // On a route that names the screen, the title and heading may be a record's data.
    let route_holds = route == NameChange::Same && routes.0.letters == routes.1.letters;
    let other_record = route_holds && was.route != is.route;
    let title_holds = title == NameChange::Same
        && [&headings.0, &headings.1].iter().any(|heading| {
            let overlap = heading.overlap(&titles.0);
            overlap.shared >= 0.8 * overlap.first
        });
    let agree = [title, heading, route].iter().filter(|&&change| change == NameChange::Same).count();
    let differ = [title, heading, route].iter().filter(|change| change.differs()).count();

    let is_rebuilt = || {
        share_rebuilt(screens, |was, is| old.tree.infos[was].path != new.tree.infos[is].path) > 2.0 / 3.0
            && old.tree.units.len() - old.unpaired_count >= 8
    };
    let is_other = if is_dead_end && (kept < 0.6 || heading != NameChange::Same && (kept < 0.9 || heading.differs())) {
        true
    } else if other_record || (!route.differs() && kept >= 0.45 && differ > 0 && is_rebuilt()) {
        kept < UNLIKE
    } else if differ >= 2 {
        true
    } else if heading.differs() {
        // A page that was saved to a file has no route to speak for it.
        let is_saved = was.platform == Platform::Web && was.route.is_empty() && title == NameChange::Same;
        !title_holds && (!(route_holds || is_saved) || kept < 0.75)
    } else if differ == 1 && heading != NameChange::Same {
        kept < 0.5 || (agree == 0 && title == NameChange::Wholly)
    } else {
        let is_tiny = old.tree.units.len() <= 2 && new.tree.units.len() <= 2;
        let least = UNLIKE / (1 + agree) as f32;
        agree < 2 && !is_tiny && kept < least && share_kept(new, old) / 2.0 < least
    };
    is_other.then(|| {
        let said = |screen: &Paired<'_>, unit: Option<NodeId>| unit.map(|unit| screen.tree.label(unit).into_owned());
        let mut clauses = Vec::new();
        for (what, change, before, now) in [
            ("title", title, was.title.clone(), is.title.clone()),
            ("heading", heading, said(old, units.0).unwrap_or_default(), said(new, units.1).unwrap_or_default()),
            ("route", route, was.route.clone(), is.route.clone()),
        ] {
            if change != NameChange::Same && before != now {
                clauses.push(format!("the {what} was {before:?} and is {now:?}"));
            }
        }
        clauses.push(format!("{:.0}% of the recorded screen is here", kept * 100.0));
        clauses.join("; ")
    })
}
