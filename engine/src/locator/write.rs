//! Writes locators for an element or a list.

use super::{
    Kind, Locator,
    avoid::Avoid,
    features::{Feature, by_own_text, cost, features, worded},
    search::Search,
    selector::{Selector, Step, Tag, Test},
};
use crate::{
    meaning,
    order::Order,
    screen::{NodeId, Platform, Scope, Screen},
};

const MOST_PROPOSALS: usize = 8;
/// With this many good locators of the user's kind, no anchor is looked for.
const ENOUGH: usize = 2;
// These bound the number of passes over the screen.
const MOST_ANCHORED_STEPS: usize = 4;
const MOST_ANCHORS: usize = 10;
const MOST_ANCESTORS: usize = 24;
const MOST_ROW_KEYS: usize = 4;

/// Locators that find the `nodes` and nothing else in `scope`, as far as the screen shows, best first.
///
/// Good ones of the `preferred` kind come before all others. One by position comes last, except on
/// a native screen, where there may therefore be none at all.
pub(super) fn write(
    screen: &Screen,
    nodes: &[NodeId],
    list: bool,
    scope: Scope,
    mut preferred: Kind,
    avoid: &Avoid<'_>,
) -> Vec<Locator> {
    if list && preferred != Kind::XPath {
        preferred = Kind::Css;
    }
    let writer = Writer::new(screen, nodes, scope, preferred, avoid);
    writer.map(if list { for_list } else { for_one }).unwrap_or_default()
}

fn for_one(mut writer: Writer<'_>) -> Vec<Locator> {
    let target = writer.wanted[0];
    let shared = writer.add_direct(writer.features(target));
    if writer.wants_more() {
        writer.add_anchored(target, &shared);
        writer.add_by_row_text(target, &shared);
    }
    writer.finish(target, None)
}

/// No locator names a single member, so each goes on to fit when the list grows.
fn for_list(mut writer: Writer<'_>) -> Vec<Locator> {
    let screen = writer.screen;
    let (first, last) = (writer.wanted[0], writer.wanted[writer.wanted.len() - 1]);
    let mut common = writer.features(first);
    common.retain(|feature| {
        let found = writer.search.find(&feature.step);
        (first != last || feature.step.tests.iter().all(fits_a_list))
            && writer.wanted.iter().all(|member| found.binary_search(member).is_ok())
    });
    let shared = writer.add_direct(common);
    let Some(holder) = screen.ancestors(first).find(|&id| screen.subtree(id).contains(&last)) else {
        return writer.ranked();
    };
    let top = screen.lineage(first)[screen.depth(holder) + 1];
    if writer.wants_more() {
        writer.add_anchored(top, &shared);
    }
    let children = shared.into_iter().map(|feature| feature.step).chain([Step::default()]).find(|step| {
        let found = writer.search.find(step);
        found.iter().filter(|&&id| screen.parent(id) == Some(holder)).eq(&writer.wanted)
    });
    match children {
        Some(step) => writer.finish(holder, Some(step)),
        None => writer.ranked(),
    }
}

/// Whether a test that one member passes is likely to hold for the members that will join it.
fn fits_a_list(test: &Test<'_>) -> bool {
    match test {
        Test::Attr(key, _) => {
            matches!(*key, "type" | "name" | "resource-id") || crate::screen::TEST_ID_ATTRS.contains(key)
        }
        Test::Class(_) | Test::Role(_) => true,
        _ => false,
    }
}

struct Writer<'a> {
    screen: &'a Screen,
    search: Search<'a>,
    avoid: &'a Avoid<'a>,
    scope: Scope,
    preferred: Kind,
    /// In document order, and never empty.
    wanted: Vec<NodeId>,
    written: Vec<(u32, Locator)>,
}

impl<'a> Writer<'a> {
    fn new(screen: &'a Screen, wanted: &[NodeId], scope: Scope, preferred: Kind, avoid: &'a Avoid<'a>) -> Option<Self> {
        let search = Search::new(screen, scope);
        let mut wanted = wanted.to_vec();
        wanted.sort_unstable();
        wanted.dedup();
        let reachable = !wanted.is_empty() && wanted.iter().all(|&id| search.covers(id));
        reachable.then_some(Self { screen, search, avoid, scope, preferred, wanted, written: Vec::new() })
    }

    fn features(&self, id: NodeId) -> Vec<Feature<'a>> {
        let mut all = features(self.screen, id);
        all.retain(|feature| self.avoid.allows(id, &feature.step));
        all
    }

    /// What an ancestor can be known by, without the forms that only repeat another with its tag.
    fn anchor_features(&self, id: NodeId, by_text: bool) -> Vec<Feature<'a>> {
        let mut own = self.features(id);
        let textual = |test: &Test<'_>| matches!(test, Test::Text(_) | Test::OwnText(_) | Test::Holds(..));
        own.retain(|feature| feature.cost < cost::WEAK && (by_text || !feature.step.tests.iter().any(textual)));
        own.dedup_by(|later, earlier| later.step.tests == earlier.step.tests);
        own
    }

    fn is_web(&self) -> bool {
        self.screen.info.platform == Platform::Web
    }

    /// Adds the features that need no anchor, and gives back those that other nodes share.
    fn add_direct(&mut self, features: Vec<Feature<'a>>) -> Vec<Feature<'a>> {
        let mut shared: Vec<Feature<'a>> = Vec::new();
        let mut sufficient = Vec::new();
        for feature in features {
            if sufficient.contains(&feature.step.tests) {
                continue;
            }
            if *self.search.find(&feature.step) == *self.wanted {
                sufficient.push(feature.step.tests.clone());
                // A native control that is merely the only one of its class has nothing stable.
                if self.is_web() || !feature.step.tests.is_empty() || self.wanted.len() > 1 {
                    self.add(feature.cost, &Selector::Anywhere(feature.step));
                }
            } else if shared.iter().all(|other| other.step.tests != feature.step.tests) {
                shared.push(feature);
            }
        }
        // The bare tag stays among them: inside a label or a row it is often enough.
        let bare = shared.iter().position(|feature| feature.step.tests.is_empty()).map(|at| shared.remove(at));
        shared.truncate(MOST_ANCHORED_STEPS);
        shared.extend(bare.map(|bare| Feature { cost: cost::ROLE + 10, ..bare }));
        shared
    }

    fn wants_more(&self) -> bool {
        let own_kind = |locator: &Locator| locator.kind == self.preferred || locator.kind == self.syntax();
        self.written.iter().filter(|(cost, locator)| *cost < cost::WEAK && own_kind(locator)).count() < ENOUGH
    }

    /// The ancestors of a node that a selector can name, nearest first.
    fn ancestors(&self, id: NodeId) -> Vec<NodeId> {
        self.screen.ancestors(id).take_while(|&id| self.search.covers(id)).take(MOST_ANCESTORS).collect()
    }

    /// Tries each shared step inside the ancestors of `below` that have something to be known by.
    fn add_anchored(&mut self, below: NodeId, shared: &[Feature<'a>]) {
        let mut anchors = Vec::new();
        for (distance, ancestor) in self.ancestors(below).into_iter().enumerate() {
            let by_text = self.screen.node(ancestor).tag == "label";
            let mut own = self.anchor_features(ancestor, by_text);
            own.truncate(if distance < 4 { 3 } else { 1 });
            anchors.append(&mut own);
        }
        anchors.truncate(MOST_ANCHORS);
        anchors.order_by_key(|anchor| anchor.cost);
        for feature in shared {
            let fits = |anchor: &&Feature<'a>| self.search.finds_inside(&anchor.step, &feature.step, &self.wanted);
            if let Some(anchor) = anchors.iter().find(fits) {
                self.add_inside(anchor, feature);
            }
        }
    }

    /// Tries each shared step inside the row, card or section that holds no rival, known by a text.
    fn add_by_row_text(&mut self, target: NodeId, shared: &[Feature<'a>]) {
        let screen = self.screen;
        for feature in shared {
            let rivals = self.search.find(&feature.step);
            let alone = |&id: &NodeId| {
                let within = screen.subtree(id);
                rivals.partition_point(|&r| r < within.end) - rivals.partition_point(|&r| r <= within.start) == 1
            };
            let blocks: Vec<_> = self.ancestors(target).into_iter().take_while(alone).collect();
            let is_row = |id: &&NodeId| meaning::has_row_role(screen.node(**id));
            let Some(&row) = blocks.iter().find(is_row).or(blocks.last()) else { continue };
            let keys = worded(screen, row).filter(|&id| {
                let node = screen.node(id);
                !screen.subtree(target).contains(&id) && node.is_shown() && meaning::is_row_key(&node.text)
            });
            let mut anchors = keys
                .take(MOST_ROW_KEYS)
                .flat_map(|key| row_steps(screen, row, key))
                .filter(|step| self.avoid.allows(row, step));
            if let Some(step) = anchors.find(|step| self.search.finds_inside(step, &feature.step, &self.wanted)) {
                self.add_inside(&Feature { cost: cost::ROW_TEXT, step }, feature);
            }
        }
    }

    fn add_inside(&mut self, anchor: &Feature<'a>, feature: &Feature<'a>) {
        let selector = Selector::Inside(anchor.step.clone(), feature.step.clone());
        self.add(cost::ANCHORED + anchor.cost / 2 + feature.cost, &selector);
    }

    /// Adds the way by position to `end`, from the nearest ancestor that has a name, and ranks all.
    fn finish(mut self, end: NodeId, children: Option<Step<'a>>) -> Vec<Locator> {
        if !self.is_web() {
            return self.ranked();
        }
        let mut nodes = self.screen.lineage(end);
        nodes.retain(|&id| self.search.covers(id));
        let last = nodes.len().saturating_sub(usize::from(children.is_none()));
        let anchor = (0..last).rev().take(MOST_ANCESTORS).find_map(|at| {
            let mut named = self.anchor_features(nodes[at], false).into_iter().take(2);
            named.find(|feature| self.search.singles_out(&feature.step, nodes[at])).map(|feature| (at, feature))
        });
        let (anchor, cost) = match anchor {
            Some((at, feature)) => {
                nodes.drain(..=at);
                (Some(feature.step), feature.cost)
            }
            None => (None, cost::ROLE),
        };
        let cost = if nodes.is_empty() { cost::ANCHORED + cost::ROLE + cost / 2 } else { cost::POSITION };
        self.add(cost, &Selector::Path(anchor, nodes, children));
        self.ranked()
    }

    /// The language to write in where the preferred kind cannot say it.
    fn syntax(&self) -> Kind {
        let xpath = self.preferred == Kind::XPath && !matches!(self.scope, Scope::Shadow(_));
        if xpath || !self.is_web() { Kind::XPath } else { Kind::Css }
    }

    fn add(&mut self, cost: u32, selector: &Selector<'a>) {
        let css = || selector.css(self.screen, self.scope).map(|value| Locator::new(Kind::Css, value));
        let xpath = || selector.xpath(self.screen, self.scope).map(|value| Locator::new(Kind::XPath, value));
        let general = if self.syntax() == Kind::Css { css().or_else(xpath) } else { xpath() };
        for locator in self.in_short_kind(selector).into_iter().chain(general) {
            if self.written.iter().all(|(_, other)| *other != locator) {
                self.written.push((cost, locator));
            }
        }
    }

    /// The selector as an `Id` or a `LinkText`, where the user wrote that kind and it says the same.
    fn in_short_kind(&self, selector: &Selector<'a>) -> Option<Locator> {
        let Selector::Anywhere(Step { tag, tests }) = selector else { return None };
        let value = match (self.preferred, self.scope, tag, tests.as_slice()) {
            // fantoccini puts an id between double quotes unescaped, and searches the whole document.
            (Kind::Id, Scope::Document, None, [Test::Attr("id", id)]) if !id.contains('"') => id,
            (Kind::LinkText, Scope::Document | Scope::Element(_), Some(Tag { name: "a", .. }), [Test::Text(text)]) => {
                text
            }
            _ => return None,
        };
        Some(Locator::new(self.preferred, *value))
    }

    fn ranked(mut self) -> Vec<Locator> {
        let preferred = self.preferred;
        self.written.order_by_key(|(cost, locator)| {
            let weak = *cost >= cost::WEAK;
            (weak, !weak && locator.kind != preferred, *cost)
        });
        // The last resort stays, since the page may hold twins that the screen does not show.
        let last = self.written.pop();
        self.written.truncate(MOST_PROPOSALS - 1);
        self.written.into_iter().chain(last).map(|(_, locator)| locator).collect()
    }
}

/// The steps that find `row` by the text of `key`. Where rows nest in their like, as layouts do on
/// Android, only the one that gives the depth tells them apart.
fn row_steps(screen: &Screen, row: NodeId, key: NodeId) -> Vec<Step<'_>> {
    let Some(text) = by_own_text(screen, key) else { return Vec::new() };
    if key == row {
        return vec![text];
    }
    let holding = |levels| Step::new(Tag::of(screen, row), Test::Holds(Box::new(text.clone()), levels));
    match screen.depth(key) - screen.depth(row) {
        1 => vec![holding(Some(1))],
        levels => vec![holding(None), holding(Some(levels))],
    }
}
