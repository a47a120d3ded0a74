//! Whether two screens are one screen at two times.

use super::{Matching, kind::Kind, side::Side, view::NONE};
use crate::{
    generated::is_random_word,
    meaning::{Phrase, Source},
    screen::{NodeId, Platform},
};

/// Below this likeness, only the title, heading or route can show that it is the same screen.
const UNLIKE: f32 = 0.25;

/// How the names of two screens compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    /// One of them has none.
    Unknown,
    /// One is the other, perhaps with more words, or other numbers.
    Same,
    /// Some words stayed and others were swapped.
    Partly,
    Wholly,
}

impl Change {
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

impl Side<'_> {
    /// The first heading of the highest level in a layer, or on the page for `NONE`.
    pub(super) fn main_heading(&self, layer: NodeId) -> Option<NodeId> {
        let view = &self.view;
        let units = if layer == NONE { &view.units } else { view.units_in(layer) };
        let headings = units
            .iter()
            .filter(|&&unit| matches!(view.spots[unit].kind, Kind::Heading) && view.spots[unit].layer == layer);
        // A heading in the site's banner or menu names the site.
        let is_chrome = |unit: NodeId| {
            let mut roles = view.screen.ancestors(unit).map(|ancestor| view.nodes[ancestor].role.as_str());
            roles.any(|role| matches!(role, "banner" | "navigation" | "complementary" | "contentinfo"))
        };
        headings.take(20).copied().min_by_key(|&unit| (is_chrome(unit), &view.nodes[unit].tag))
    }

    pub(super) fn words_of(&self, unit: Option<NodeId>) -> Phrase {
        unit.map(|unit| self.vocabulary.phrase(&self.view.label(unit), Source::Label)).unwrap_or_default()
    }

    /// The headings that may name the screen: those of the highest level, and a lone one below them.
    fn naming_headings(&self) -> Vec<NodeId> {
        let view = &self.view;
        let Some(main) = self.main_heading(NONE) else { return Vec::new() };
        let is_heading = |&unit: &NodeId| {
            // One that is a link names where it leads.
            matches!(view.spots[unit].kind, Kind::Heading) && !view.is_in_layer(unit) && view.ranks(unit).len() == 1
        };
        let (top, lower): (Vec<_>, Vec<_>) = view
            .units
            .iter()
            .copied()
            .filter(is_heading)
            .take(50)
            .partition(|&unit| view.spots[unit].tag == view.spots[main].tag);
        let second: Vec<_> = lower.into_iter().filter(|&unit| view.nodes[unit].tag == "h2").collect();
        // Many headings of one level name sections or records.
        [top, second]
            .into_iter()
            .zip([2, 1])
            .filter(|(level, most)| level.len() <= *most)
            .flat_map(|(level, _)| level)
            .collect()
    }

    /// The first naming heading of which the other screen says nothing, in a heading or a sentence.
    fn heading_missing_from(&self, other: &Self) -> Option<NodeId> {
        self.naming_headings().into_iter().find(|&heading| {
            let partner = self.partners[heading];
            if partner != NONE && other.view.spots[partner].look == self.view.spots[heading].look {
                return false;
            }
            let words = self.words_of(Some(heading));
            let mut texts =
                other.view.units.iter().filter(|&&unit| !other.view.spots[unit].kind.is_control()).take(300);
            let is_said = texts.any(|&unit| {
                let text = other.words_of(Some(unit));
                let overlap = words.overlap(&text);
                let is_sentence = text.words.len() > words.words.len() + 3 && overlap.shared >= overlap.first;
                is_sentence
                    || (other.view.spots[unit].kind == Kind::Heading && Change::of(&words, &text) == Change::Same)
            });
            !is_said && !words.is_greeting() && words.telling_words() > 0
        })
    }

    /// Whether most of what is paired has other tags around it now. A sibling screen of the same
    /// release would have kept them.
    fn is_rebuilt(&self, other: &Self) -> bool {
        let paired = self.view.units.iter().filter(|&&unit| self.partners[unit] != NONE);
        let moved: Vec<_> =
            paired.map(|&unit| self.view.spots[unit].path != other.view.spots[self.partners[unit]].path).collect();
        moved.len() >= 8 && moved.iter().filter(|&&moved| moved).count() * 3 > moved.len() * 2
    }

    fn asks_for_password(&self) -> bool {
        let view = &self.view;
        let mut fields = view.units.iter().filter(|&&unit| matches!(view.spots[unit].kind, Kind::Field));
        fields.any(|&unit| view.nodes[unit].attr("type") == Some("password"))
    }

    /// The share of its units that have a partner with something of their look or words. Twins,
    /// which are mostly data, count once.
    fn share_kept(&self, other: &Self) -> f32 {
        let (mut kept, mut all) = (0.0, 0.0);
        for &unit in &self.view.units {
            let (spot, partner) = (&self.view.spots[unit], self.partners[unit]);
            let twins = if self.view.has_twin(unit) { self.view.looks.get(spot.look).count } else { 1 };
            let weight = if matches!(spot.kind, Kind::Text | Kind::Image) { 0.3 } else { 1.0 } / twins as f32;
            all += weight;
            if partner != NONE && spot.look == other.view.spots[partner].look {
                kept += weight;
            } else if partner != NONE {
                let (a, b) = (self.facts(unit).labels.first(), other.facts(partner).labels.first());
                let alike = a.zip(b).map_or(0.7, |(a, b)| a.overlap(b).containment());
                kept += weight * alike * 0.9;
            }
        }
        if all == 0.0 { f32::from(other.view.units.is_empty()) } else { kept / all }
    }
}

impl Matching<'_> {
    /// How much of the two screens corresponds, from 0 to 1.
    pub fn likeness(&self) -> f32 {
        let (old, new) = (&self.old.view.screen.info, &self.new.view.screen.info);
        let content = (self.old.share_kept(&self.new) + self.new.share_kept(&self.old)) / 2.0;
        let names = f32::from(old.title == new.title) + f32::from(route_words(&old.route) == route_words(&new.route));
        content * (0.9 + 0.05 * names)
    }

    /// Whether the new screen is the old one, however it was redesigned.
    pub fn same_screen(&self) -> bool {
        self.other_screen().is_none()
    }

    /// The evidence that the new screen is another one.
    pub(super) fn other_screen(&self) -> Option<&str> {
        self.other_screen.get_or_init(|| self.compare_screens()).as_deref()
    }

    fn compare_screens(&self) -> Option<String> {
        let (old, new) = (&self.old, &self.new);
        if new.view.units.is_empty() && !old.view.units.is_empty() {
            return Some("the screen is blank".into());
        }
        let (was, is) = (&old.view.screen.info, &new.view.screen.info);
        let phrase = |text: &str, source| old.vocabulary.phrase(text, source);
        let titles = (phrase(&was.title, Source::Label), phrase(&is.title, Source::Label));
        let routes = (phrase(&route_words(&was.route), Source::Code), phrase(&route_words(&is.route), Source::Code));
        let units = (old.heading_missing_from(new), new.heading_missing_from(old));
        let headings = (old.words_of(units.0), new.words_of(units.1));
        let (title, route) = (Change::of(&titles.0, &titles.1), Change::of(&routes.0, &routes.1));
        let heading = match units {
            (None, _) if !old.naming_headings().is_empty() => Change::Same,
            _ => Change::of(&headings.0, &headings.1),
        };
        let kept = old.share_kept(new);
        let fails = |pair: &(Phrase, Phrase)| pair.1.is_dead_end() && !pair.0.is_dead_end();
        let bare_texts = [old, new]
            .map(|side| side.words_of(side.view.units.first().copied().filter(|_| side.view.units.len() <= 3)))
            .into();
        let wants_login = new.unpaired_count > 0
            && new.asks_for_password()
            && !old.asks_for_password()
            && new.view.units.iter().any(|&unit| new.partners[unit] == NONE && new.words_of(Some(unit)).is_dead_end());
        let is_dead_end = fails(&titles) || fails(&headings) || fails(&bare_texts) || wants_login;
        // On a route that names the screen, the title and heading may be a record's data.
        let route_holds = route == Change::Same && routes.0.letters == routes.1.letters;
        let other_record = route_holds && was.route != is.route;
        let title_holds = title == Change::Same
            && [&headings.0, &headings.1].iter().any(|heading| {
                let overlap = heading.overlap(&titles.0);
                overlap.shared >= 0.8 * overlap.first
            });
        let agree = [title, heading, route].iter().filter(|&&change| change == Change::Same).count();
        let differ = [title, heading, route].iter().filter(|change| change.differs()).count();

        let is_other = if is_dead_end && (kept < 0.6 || heading != Change::Same && (kept < 0.9 || heading.differs())) {
            true
        } else if other_record || (!route.differs() && kept >= 0.45 && differ > 0 && old.is_rebuilt(new)) {
            kept < UNLIKE
        } else if differ >= 2 {
            true
        } else if heading.differs() {
            // A page that was saved to a file has no route to speak for it.
            let is_saved = was.platform == Platform::Web && was.route.is_empty() && title == Change::Same;
            !title_holds && (!(route_holds || is_saved) || kept < 0.75)
        } else if differ == 1 && heading != Change::Same {
            kept < 0.5 || (agree == 0 && title == Change::Wholly)
        } else {
            let is_tiny = old.view.units.len() <= 2 && new.view.units.len() <= 2;
            kept.max(new.share_kept(old) / 2.0) < if agree >= 2 { 0.0 } else { UNLIKE / (1 + agree) as f32 } && !is_tiny
        };
        is_other.then(|| {
            let said = |side: &Side<'_>, unit: Option<NodeId>| unit.map(|unit| side.view.label(unit).into_owned());
            let mut clauses = Vec::new();
            for (what, change, before, now) in [
                ("title", title, was.title.clone(), is.title.clone()),
                ("heading", heading, said(old, units.0).unwrap_or_default(), said(new, units.1).unwrap_or_default()),
                ("route", route, was.route.clone(), is.route.clone()),
            ] {
                if change != Change::Same && before != now {
                    clauses.push(format!("the {what} was {before:?} and is {now:?}"));
                }
            }
            clauses.push(format!("{:.0}% of the recorded screen is here", kept * 100.0));
            clauses.join("; ")
        })
    }

    /// The evidence that two elements are in different dialogs, or only one in a dialog.
    pub(super) fn other_layer(&self, old: NodeId, new: NodeId) -> Option<String> {
        let (was, is) = (self.old.view.spots[old].layer, self.new.view.spots[new].layer);
        match (was, is) {
            (NONE, NONE) => None,
            (_, NONE) => (!moved_whole(&self.old, was, &self.new))
                .then(|| "it was in a dialog, and the candidate is on the page".into()),
            (NONE, _) => (!moved_whole(&self.new, is, &self.old))
                .then(|| "it was on the page, and the candidate is in a dialog".into()),
            _ => {
                let name = |side: &Side<'_>, layer: NodeId| match side.main_heading(layer) {
                    Some(heading) => side.view.label(heading).into_owned(),
                    None => side.view.nodes[layer].name.clone(),
                };
                let (before, now) = (name(&self.old, was), name(&self.new, is));
                let phrase = |text| self.old.vocabulary.phrase(text, Source::Label);
                let (a, b) = (phrase(&before), phrase(&now));
                let differs =
                    Change::of(&a, &b) == Change::Wholly || (a.overlap(&b).swapped && a.overlap(&b).dice() <= 0.5);
                differs.then(|| format!("the dialog was {before:?} and is {now:?}"))
            }
        }
    }
}

/// Whether much of a dialog is on the other screen's page, as when only its markup changed.
fn moved_whole(side: &Side<'_>, layer: NodeId, other: &Side<'_>) -> bool {
    let units = side.view.units_in(layer);
    let on_page = |&&unit: &&NodeId| side.partners[unit] != NONE && !other.view.is_in_layer(side.partners[unit]);
    let moved = units.iter().filter(on_page).count();
    moved >= 3 && moved * 3 >= units.len()
}
