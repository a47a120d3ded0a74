//! Tells a locator that now finds another element from one that finds the same element with other data.

use healing_locator_engine::{
    decision::Reason,
    intent::ElementKind,
    locator::{Locator, Test, terms},
    portrait::Portrait,
    screen::{Node, NodeId, Screen},
};

use super::{Attempt, Standing};
use crate::store::{Shape, differ_only_in_data};

const TEXT_LIMIT: usize = 120;

/// A lookup that found another element than its baseline's.
pub(super) struct Drifted {
    pub found: NodeId,
    /// What the baseline's element has become, unless it is gone.
    pub successor: Option<NodeId>,
    /// What differs, as a clause.
    pub detail: String,
}

/// An element on its screen.
#[derive(Clone, Copy)]
struct Element<'a>(&'a Screen, NodeId);

/// How `found` differs from the baseline of an attempt that has been through proof, if it is another element.
pub(super) fn of(locator: &Locator, attempt: &Attempt, found: NodeId) -> Option<Drifted> {
    let (baseline, screen) = (&attempt.basis.as_ref()?.1, &attempt.capture.as_ref()?.screen);
    let known = screen.as_known_to(&baseline.screen);
    let (old, new) = (Element(&baseline.screen, baseline.nodes[0]), Element(&known, found));
    let successor = match &attempt.standing {
        Standing::Proven => attempt.nodes.first().copied(),
        Standing::Decline(decline) if decline.reason == Reason::Unproven => {
            attempt.candidates.first().map(|best| best.node)
        }
        // The test has gone astray, and an earlier lookup is to blame if any is.
        Standing::Decline(decline) if decline.reason == Reason::OtherScreen => return None,
        _ => None,
    };
    let is_other = |&node: &NodeId| !screen.subtree(node).contains(&found) && !screen.subtree(found).contains(&node);
    if matches!(attempt.standing, Standing::Proven) && !successor.as_ref().is_some_and(is_other) {
        return None;
    }
    // Proof may doubt an element for the very term that now finds another.
    let by_words = || old.only_namesake_on(&known).or_else(|| old.under_same_label_on(&known));
    let successor = successor.filter(is_other).or_else(|| by_words().filter(is_other));
    let terms = terms(locator, None);
    let is_drift = if old.is_record_like(new) {
        // A position or a class means whichever record is there. An id means one.
        let names_one = terms.iter().any(|term| match &term.test {
            Test::Id(id) => old.has_in_row("id", id),
            Test::Attribute { name, value, .. } => name.starts_with("data-") && old.has_in_row(name, value),
            _ => false,
        });
        successor.is_some() && names_one
    } else if successor.is_some() {
        true
    } else {
        let by_position = terms.iter().any(|term| matches!(term.test, Test::Position));
        let is_refuted = attempt.decline().is_some_and(|decline| decline.reason == Reason::MeaningChanged);
        let does_another_job = is_refuted && !old.links_to_a_sibling_of(new);
        let was_another = new.only_namesake_on(old.0).is_some_and(|node| node != old.1);
        !differ_only_in_data(&old.words(), &new.words())
            && (was_another || (old.is_control() && (by_position || does_another_job || old.leads_elsewhere_than(new))))
    };
    let whereabouts = |Element(screen, node)| {
        let portrait = Portrait::of(screen, node);
        format!("{portrait} {}", portrait.whereabouts()).trim_end().to_owned()
    };
    is_drift.then(|| Drifted {
        found,
        successor,
        detail: format!("it finds {}, not {}", whereabouts(new), whereabouts(old)),
    })
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        self.0.node(self.1)
    }

    fn words(self) -> String {
        let icon =
            || self.0.nodes()[self.0.subtree(self.1)].iter().find_map(|part| part.attr("~icon")).map(String::from);
        let own = [self.node().name.clone(), self.0.text_within(self.1, TEXT_LIMIT)];
        own.into_iter().find(|words| !words.is_empty()).or_else(icon).unwrap_or_default()
    }

    fn is_control(self) -> bool {
        ElementKind::of(&self.node().role, &self.node().tag) != ElementKind::Text
    }

    /// The one control of another screen that has this one's tag and words. Equal values are chance.
    fn only_namesake_on(self, screen: &Screen) -> Option<NodeId> {
        let words = Some(self.words()).filter(|words| !words.is_empty() && self.is_control())?;
        let is_namesake = |&id: &NodeId| {
            screen.node(id).tag == self.node().tag && screen.node(id).is_shown() && Element(screen, id).words() == words
        };
        let mut namesakes = screen.subtree(0).filter(is_namesake);
        namesakes.next().filter(|_| namesakes.next().is_none())
    }

    /// The label just before a value.
    fn label(self) -> Option<Self> {
        let before = Element(self.0, self.0.children(self.0.parent(self.1)?).take_while(|&id| id < self.1).last()?);
        let is_label = matches!(before.node().tag.as_str(), "dt" | "th" | "label") || before.node().text.ends_with(':');
        (is_label && !self.is_control()).then_some(before)
    }

    /// The one value of another screen that has this one's tag and label.
    fn under_same_label_on(self, screen: &Screen) -> Option<NodeId> {
        let label = self.label()?.words();
        let is_it = |&id: &NodeId| {
            screen.node(id).tag == self.node().tag
                && Element(screen, id).label().is_some_and(|its| its.words() == label)
        };
        let mut values = screen.subtree(0).filter(is_it);
        values.next().filter(|_| values.next().is_none())
    }

    /// Whether both are the same part of a row of data. A list whose items are one control each is a menu.
    fn is_record_like(self, other: Element<'_>) -> bool {
        let (Some(row), Some(other_row)) = (Shape::of(self.0).row_of(self.1), Shape::of(other.0).row_of(other.1))
        else {
            return false;
        };
        let is_whole_item = self.is_control() && Element(self.0, row).words() == self.words();
        if is_whole_item && !matches!(self.0.node(row).role.as_str(), "row" | "option") {
            return differ_only_in_data(&self.words(), &other.words()) || self.links_to_a_sibling_of(other);
        }
        let is_beside_it = |id| other.0.node(id).tag == self.node().tag && Element(other.0, id).words() == self.words();
        if self.is_control() && self.words() != other.words() && other.0.subtree(other_row).any(is_beside_it) {
            return false;
        }
        let path = |Element(screen, node), row| {
            let inside = screen.lineage(node).into_iter().filter(|&id| id > row);
            inside.map(|id| screen.node(id).position).collect::<Vec<_>>()
        };
        row == self.1 || path(self, row) == path(other, other_row) || self.is_same_part_as(other)
    }

    fn is_same_part_as(self, other: Element<'_>) -> bool {
        let (own, its) = (self.node(), other.node());
        own.tag == its.tag
            && if self.is_control() {
                own.name == its.name
            } else {
                own.attr("class").is_some() && own.attr("class") == its.attr("class")
            }
    }

    /// As `/users/ann` and `/users/bo` do.
    fn links_to_a_sibling_of(self, other: Element<'_>) -> bool {
        let folder = |element: Element<'_>| {
            Some(element.node().attr("href")?.trim_end_matches('/').rsplit_once('/')?.0.to_owned())
        };
        folder(self).filter(|folder| !folder.is_empty()).is_some_and(|own| Some(own) == folder(other))
    }

    fn leads_elsewhere_than(self, other: Element<'_>) -> bool {
        let differs =
            |key| self.node().attr(key).zip(other.node().attr(key)).is_some_and(|(a, b)| !differ_only_in_data(a, b));
        differs("name") || (differs("href") && !self.links_to_a_sibling_of(other))
    }

    /// Whether its row has this attribute, and no other element of the screen does.
    fn has_in_row(self, key: &str, value: &str) -> bool {
        let mut holders = self.0.subtree(0).filter(|&id| self.0.node(id).attr(key) == Some(value));
        let row = Shape::of(self.0).row_of(self.1).map(|row| self.0.subtree(row));
        holders.next().zip(row).is_some_and(|(holder, row)| row.contains(&holder)) && holders.next().is_none()
    }
}
