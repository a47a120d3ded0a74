//! Writes locators for an element or a list.

use super::{
    Kind, Locator, Target,
    avoid::Avoid,
    features::{Feature, by_own_text, by_text, cell_features, cost, features, worded},
    search::Search,
    selector::{Selector, Step, Tag, Test, nth_of_type},
};
use crate::{
    meaning,
    order::Order as _,
    screen::{NodeId, Platform, Scope, Screen},
};

const MOST_PROPOSALS: usize = 8;
/// With this many good locators of the user's kind, no anchor is looked for.
const ENOUGH: usize = 2;
// These bound the number of passes over the screen.
const MOST_ANCHORED_STEPS: usize = 4;
const MOST_ANCHORS: usize = 10;
const MOST_ANCESTORS: usize = 24;
const MOST_FOR_LENGTH: usize = 40;
const MOST_ROW_KEYS: usize = 4;
/// How many nodes before an element its caption may be.
const MOST_BEFORE: usize = 30;

/// What a locator is written for.
pub(super) struct Order<'a> {
    pub target: Target<'a>,
    pub is_list: bool,
    /// The kind that the user wrote, where good ones of that kind are to come before all others.
    pub kind: Option<Kind>,
    pub avoid: &'a Avoid<'a>,
    /// Whether a locator does its job on the other screens on which it is used.
    pub serves: &'a dyn Fn(&Locator) -> bool,
}

/// Locators that find the wanted nodes and nothing else, as far as the screen shows, best first.
///
/// One by position comes last, except on a native screen, where there may therefore be none at all.
pub(super) fn write(order: &Order<'_>) -> Vec<Locator> {
    Writer::new(order).map(if order.is_list { for_list } else { for_one }).unwrap_or_default()
}

/// Locators that still count the `row` around the wanted node, and rest on nothing else that is fragile.
pub(super) fn write_in_row(order: &Order<'_>, row: NodeId) -> Vec<Locator> {
    let Some(mut writer) = Writer::new(order) else { return Vec::new() };
    let (screen, target, avoid) = (writer.screen, writer.wanted[0], order.avoid.within(row));
    let nth = |id: NodeId| Test::Nth(nth_of_type(screen, id));
    let counted = |step: &Step<'_>| step.tests.iter().all(fits_a_list);
    let bare = Feature { cost: cost::TAG, step: Step { tag: Tag::of(screen, row), tests: Vec::new() } };
    let named = features(screen, row)
        .into_iter()
        .filter(|it| it.step.tag.is_some() && !it.step.tests.is_empty() && counted(&it.step));
    let mut rows: Vec<_> = Some(bare).filter(|it| !it.step.is_any_wrapper()).into_iter().chain(named.take(1)).collect();
    rows.iter_mut().for_each(|it| it.step.tests.insert(0, nth(row)));

    // What only this row's element has is that record's data.
    let mut inner = features(screen, target);
    inner.retain(|it| {
        avoid.allows(target, &it.step)
            && (counted(&it.step) || writer.search.find(&it.step).iter().any(|id| !screen.subtree(row).contains(id)))
    });
    // A row's checkbox selects it, whatever it is called.
    inner.iter_mut().filter(|it| it.step.tests == [Test::Attr("type", "checkbox")]).for_each(|it| it.cost = cost::ID);
    inner.order_by_key(|it| it.cost);
    inner.truncate(MOST_ANCHORED_STEPS);
    let mut ways: Vec<_> = inner
        .iter()
        .filter(|it| !it.step.is_any_wrapper())
        .map(|it| (it.cost.min(cost::ROLE + 10), vec![it.step.clone()]))
        .collect();
    let cell = screen.lineage(target).into_iter().find(|&id| screen.parent(id) == Some(row));
    for cell in cell.into_iter().flat_map(|cell| cell_features(screen, cell)) {
        let is_its_text = |it: &&Feature<'_>| !it.step.is_any_wrapper() || !screen.node(target).text.is_empty();
        let rest = inner.iter().filter(is_its_text).map(|it| (it.cost.min(cost::ROLE + 10) / 2, Some(it.step.clone())));
        let rest: Vec<_> = if screen.parent(target) == Some(row) { vec![(0, None)] } else { rest.collect() };
        ways.extend(
            rest.into_iter()
                .map(|(cost, step)| (cell.cost + cost, [cell.step.clone()].into_iter().chain(step).collect())),
        );
    }
    if target == row {
        ways = vec![(0, Vec::new())];
    }
    let anchors: Vec<_> = writer.anchors(row).into_iter().map(Some).chain([None]).collect();
    for (cost, way) in ways {
        for (anchor, row) in anchors.iter().flat_map(|anchor| rows.iter().map(move |row| (anchor, row))) {
            let steps = anchor.iter().chain([row]).map(|it| it.step.clone()).chain(way.iter().cloned());
            let selector = Selector::Inside(steps.collect());
            if writer.add_if_exact(cost, &selector) {
                break;
            }
        }
    }
    writer.ranked()
}

fn for_one(mut writer: Writer<'_>) -> Vec<Locator> {
    let target = writer.wanted[0];
    let mut shared = writer.add_direct(writer.features(target));
    shared.extend(cell_features(writer.screen, target).into_iter().filter(|it| it.cost < cost::WEAK));
    writer.add_in_label(target);
    if writer.wants_more() {
        writer.add_anchored(target, &shared);
        writer.add_by_row_text(target, &shared);
        writer.add_following(target, &shared);
    }
    writer.finish(target, None)
}

/// Locators that keep the id of an ancestor, since that names a record.
pub(super) fn write_in_keyed(order: &Order<'_>, holder: NodeId) -> Vec<Locator> {
    let Some(mut writer) = Writer::new(order) else { return Vec::new() };
    let id = writer.screen.node(holder).attr("id").unwrap_or_default();
    let anchor = Feature { cost: cost::ID, step: Step::new(None, Test::Attr("id", id)) };
    let (mut inner, avoid) = (features(writer.screen, writer.wanted[0]), order.avoid.within(holder));
    inner.retain(|it| !it.step.is_any_wrapper() && avoid.allows(writer.wanted[0], &it.step));
    // The id already says which record it is.
    let names_record = |it: &Feature<'_>| {
        it.step.tests.iter().filter_map(Test::value).any(|value| meaning::numbers(value).next().is_some())
    };
    inner.iter().filter(|it| !names_record(it)).for_each(|it| _ = writer.add_inside(&anchor, it));
    writer.ranked()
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
    preferred: Option<Kind>,
    serves: &'a dyn Fn(&Locator) -> bool,
    /// In document order, and never empty.
    wanted: Vec<NodeId>,
    written: Vec<(u32, Locator)>,
}

impl<'a> Writer<'a> {
    fn new(order: &Order<'a>) -> Option<Self> {
        let (&Order { avoid, serves, .. }, Target { screen, scope, nodes }) = (order, order.target);
        // An id or a link's text names one element.
        let preferred = order.kind.map(|kind| if order.is_list && kind != Kind::XPath { Kind::Css } else { kind });
        let (search, mut wanted) = (Search::new(screen, scope), nodes.to_vec());
        wanted.sort_unstable();
        wanted.dedup();
        let reachable = !wanted.is_empty() && wanted.iter().all(|&id| search.covers(id));
        reachable.then_some(Self { screen, search, avoid, scope, preferred, serves, wanted, written: Vec::new() })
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
            // A native control that is merely the only one of its class has nothing stable.
            let is_worthless = !self.is_web() && feature.step.tests.is_empty() && self.wanted.len() == 1;
            if *self.search.find(&feature.step) == *self.wanted
                && (is_worthless || self.add(feature.cost, &Selector::Anywhere(feature.step.clone())))
            {
                sufficient.push(feature.step.tests.clone());
            } else if shared.iter().all(|other| other.step.tests != feature.step.tests) {
                shared.push(feature);
            }
        }
        // The bare tag stays among them: inside a label or a row it is often enough.
        let bare = shared.iter().position(|feature| feature.step.tests.is_empty()).map(|at| shared.remove(at));
        shared.truncate(MOST_ANCHORED_STEPS);
        shared.extend(
            bare.filter(|it| !it.step.is_any_wrapper() || self.wanted.len() > 1)
                .map(|bare| Feature { cost: cost::ROLE + 10, ..bare }),
        );
        shared
    }

    fn wants_more(&self) -> bool {
        let own_kind =
            |locator: &Locator| self.preferred.is_none_or(|kind| locator.kind == kind || locator.kind == self.syntax());
        self.written.iter().filter(|(cost, locator)| *cost < cost::WEAK && own_kind(locator)).count() < ENOUGH
    }

    /// The ancestors of a node that a selector can name, nearest first.
    fn ancestors(&self, id: NodeId) -> Vec<NodeId> {
        self.screen.ancestors(id).take_while(|&id| self.search.covers(id)).take(MOST_ANCESTORS).collect()
    }

    /// What the ancestors of a node can be known by, cheapest first.
    fn anchors(&self, below: NodeId) -> Vec<Feature<'a>> {
        let mut anchors = Vec::new();
        for (distance, ancestor) in self.ancestors(below).into_iter().enumerate() {
            let by_text = self.screen.node(ancestor).tag == "label";
            let mut own = self.anchor_features(ancestor, by_text);
            own.truncate(if distance < 4 { 3 } else { 1 });
            anchors.append(&mut own);
        }
        anchors.truncate(MOST_ANCHORS);
        anchors.order_by_key(|anchor| anchor.cost);
        anchors
    }

    /// Tries each shared step inside the ancestors of `below`.
    fn add_anchored(&mut self, below: NodeId, shared: &[Feature<'a>]) {
        let anchors = self.anchors(below);
        for feature in shared {
            anchors.iter().any(|anchor| self.add_inside(anchor, feature));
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
            let (steps, avoid) = (keys.take(MOST_ROW_KEYS).flat_map(|key| row_steps(screen, row, key)), self.avoid);
            steps
                .filter(|step| avoid.allows(row, step))
                .any(|step| self.add_inside(&Feature { cost: cost::ROW_TEXT, step }, feature));
        }
    }

    /// A field in its label is known by that label alone.
    fn add_in_label(&mut self, target: NodeId) {
        let (screen, tag) = (self.screen, Tag::of(self.screen, target));
        let label = self.ancestors(target).into_iter().take(3).find(|&id| screen.node(id).tag == "label");
        let is_field = matches!(screen.node(target).tag.as_str(), "input" | "select" | "textarea");
        let text = label
            .filter(|_| is_field)
            .and_then(|label| by_text(screen, label).filter(|it| self.avoid.allows(label, &it.step)));
        let Some(selector) = text.map(|text| Selector::Inside(vec![text.step, Step { tag, tests: Vec::new() }])) else {
            return;
        };
        self.add_if_exact(cost::FIELD_LABEL, &selector);
    }

    /// Tries each shared step as the first after the nearest heading or caption.
    fn add_following(&mut self, target: NodeId, shared: &[Feature<'a>]) {
        let screen = self.screen;
        let before =
            (0..target).rev().filter(|&id| !screen.subtree(id).contains(&target) && screen.node(id).is_shown());
        let is_caption = |&id: &NodeId| {
            screen.node(id).role == "heading" || matches!(screen.node(id).tag.as_str(), "label" | "legend" | "dt")
        };
        let caption = before.take(MOST_BEFORE).find(is_caption).filter(|&id| self.is_web() && self.search.covers(id));
        let Some(text) = caption.and_then(|id| by_text(screen, id)).filter(|it| it.cost < cost::WEAK) else { return };
        let end = (target + 1..screen.nodes().len()).find(is_caption).unwrap_or(screen.nodes().len());
        // What is read may well be the next heading, which would then rest on the order of the sections.
        for feature in shared
            .iter()
            .filter(|it| it.step.tag.is_some() && it.step.tests.len() <= 1 && screen.node(target).role != "heading")
        {
            // With a twin under the same caption, "the first" would be a position.
            let has_twin = self.search.find(&feature.step).iter().any(|id| (target + 1..end).contains(id));
            let selector = Selector::Following(text.step.clone(), feature.step.clone());
            if !has_twin && self.add_if_exact(cost::FOLLOWING + feature.cost, &selector) {
                return;
            }
        }
    }

    fn add_inside(&mut self, anchor: &Feature<'a>, feature: &Feature<'a>) -> bool {
        let selector = Selector::Inside(vec![anchor.step.clone(), feature.step.clone()]);
        self.add_if_exact(cost::ANCHORED + anchor.cost / 2 + feature.cost, &selector)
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
        let xpath = self.preferred == Some(Kind::XPath) && !matches!(self.scope, Scope::Shadow(_));
        if xpath || !self.is_web() { Kind::XPath } else { Kind::Css }
    }

    /// Whether it finds just the wanted nodes, and serves on the other screens too.
    fn add_if_exact(&mut self, cost: u32, selector: &Selector<'a>) -> bool {
        self.search.run(selector) == self.wanted && self.add(cost, selector)
    }

    /// Whether it serves on the other screens too.
    fn add(&mut self, cost: u32, selector: &Selector<'a>) -> bool {
        let css = || selector.css(self.screen, self.scope).map(|value| Locator::new(Kind::Css, value));
        let xpath = || selector.xpath(self.screen, self.scope).map(|value| Locator::new(Kind::XPath, value));
        let general = if self.syntax() == Kind::Css { css().or_else(xpath) } else { xpath() };
        let Some(general) = general.filter(self.serves) else { return false };
        for locator in self.in_short_kind(selector).into_iter().chain([general]) {
            if self.written.iter().all(|(_, other)| *other != locator) {
                let excess = locator.value.chars().count().saturating_sub(cost::EASY_LENGTH);
                self.written.push((cost + excess.min(MOST_FOR_LENGTH) as u32, locator));
            }
        }
        true
    }

    /// The selector as an `Id` or a `LinkText`, where the user wrote that kind and it says the same.
    fn in_short_kind(&self, selector: &Selector<'a>) -> Option<Locator> {
        let Selector::Anywhere(Step { tag, tests }) = selector else { return None };
        let value = match (self.preferred?, self.scope, tag, tests.as_slice()) {
            // fantoccini puts an id between double quotes unescaped, and searches the whole document.
            (Kind::Id, Scope::Document, None, [Test::Attr("id", id)]) if !id.contains('"') => id,
            (Kind::LinkText, Scope::Document | Scope::Element(_), Some(Tag { name: "a", .. }), [Test::Text(text)]) => {
                text
            }
            _ => return None,
        };
        Some(Locator::new(self.preferred?, *value))
    }

    fn ranked(mut self) -> Vec<Locator> {
        let preferred = self.preferred;
        self.written.order_by_key(|(cost, locator)| {
            let weak = *cost >= cost::WEAK;
            (weak, !weak && preferred.is_some_and(|kind| locator.kind != kind), *cost)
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
        _ if screen.info.platform == Platform::Web => vec![holding(None)],
        levels => vec![holding(None), holding(Some(levels))],
    }
}
