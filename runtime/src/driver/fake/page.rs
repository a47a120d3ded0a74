//! The fake driver's page, which answers in place of the page scripts.

use healing_locator_engine::{
    decision::Scope,
    digest,
    locator::{Locator, find},
    screen::{Flags, Node, NodeId, Rect, Screen, ScreenBuilder, ScreenInfo},
};
use serde_json::{Value, json};

use crate::driver::ELEMENT_KEY;

pub(super) struct Page {
    pub screen: Screen,
    busy: bool,
    content: u32,
}

impl Page {
    /// From the content of a body. A `<title>` in it names the page. The attributes `hidden` and
    /// `disabled` set flags, `aria-label` names a field, and `aria-busy` makes the page busy.
    pub fn of(body: &str) -> Self {
        let html = format!("<html><body>{body}</body></html>");
        let document = roxmltree::Document::parse(&html).expect("the page is well-formed");
        let (titles, elements): (Vec<_>, Vec<_>) =
            document.descendants().filter(roxmltree::Node::is_element).partition(|one| one.has_tag_name("title"));
        let mut builder = ScreenBuilder::default();
        for (element, line) in elements.into_iter().zip(0..) {
            let depth = element.ancestors().count() - 2;
            let rect = Rect { x: depth as i32 * 20, y: line * 24, width: 200, height: 20 };
            builder.push(depth, Node { rect, ..node(element) }).unwrap();
        }
        let title = titles.first().and_then(roxmltree::Node::text).unwrap_or("Shop").into();
        let screen = builder.finish(ScreenInfo { title, route: "/".into(), ..ScreenInfo::default() }).unwrap();
        Self { screen, busy: body.contains("aria-busy"), content: hash(body) }
    }

    pub fn id(&self, node: NodeId) -> String {
        format!("{}-{node}", self.content)
    }

    /// `None` for an element of another page.
    pub fn node(&self, id: &str) -> Option<NodeId> {
        id.strip_prefix(&format!("{}-", self.content))?.parse().ok()
    }

    /// What a screen does not record, such as `:focus`, holds for nothing.
    pub fn locate(&self, scope: Option<NodeId>, locator: &Locator) -> Vec<NodeId> {
        let found = find(locator, &self.screen, scope.map_or(Scope::Document, Scope::Element)).unwrap_or_default();
        found.into_iter().filter(|one| one.certain).map(|one| one.node).collect()
    }

    /// `None` where an element in the request is stale.
    pub fn capture(&self, request: &Value) -> Option<Value> {
        let scope = self.scope(request)?;
        let marked: Vec<_> = match serde_json::from_value(request["markFirst"].clone()) {
            Ok(first) => self.locate(scope, &first).into_iter().take(1).collect(),
            Err(_) => request["marked"].as_array()?.iter().map(|one| self.referred(one)).collect::<Option<_>>()?,
        };
        Some(
            json!({ "screen": self.screen.to_text(), "marked": marked, "scope": scope, "pulse": self.pulse(), "isBare": true }),
        )
    }

    pub fn inspect(&self, request: &Value) -> Option<Value> {
        let scope = self.scope(request)?;
        let locate = |locator: &Value| self.locate(scope, &serde_json::from_value(locator.clone()).unwrap());
        let finding = |claim: &Value| {
            let expected = claim["paths"].as_array().map(|paths| paths.iter().map(|path| self.follow(path)));
            let most = if claim["first"] == true { 1 } else { usize::MAX };
            let counted = |nodes: Vec<NodeId>| Vec::from_iter(nodes.into_iter().take(most));
            let mut found = claim["locators"].as_array()?.iter().map(locate).map(counted).enumerate();
            let (index, nodes) = found.find(|(_, nodes)| match expected.clone() {
                Some(expected) => expected.eq(nodes.iter().copied().map(Some)),
                None => nodes.len() == 1,
            })?;
            let (first, elements) = (*nodes.first()?, nodes.iter().map(|&id| json!({ ELEMENT_KEY: self.id(id) })));
            let obstacle = self.obstacle(first, &request["action"]);
            Some(json!({ "index": index, "elements": Vec::from_iter(elements), "obstacle": obstacle }))
        };
        let findings: Vec<_> = request["claims"].as_array()?.iter().map(finding).collect();
        Some(json!({ "real": !locate(&request["real"]).is_empty(), "findings": findings, "pulse": self.pulse() }))
    }

    fn obstacle(&self, id: NodeId, action: &Value) -> &'static str {
        match self.screen.node(id) {
            node if !node.is_shown() => "it is not displayed",
            node if node.flags.has(Flags::DISABLED) && action != "read" => "it is disabled",
            _ => "",
        }
    }

    fn follow(&self, path: &Value) -> Option<NodeId> {
        let child = |parent, step: &Value| {
            self.screen.children(parent).find(|&id| step["position"] == self.screen.node(id).position)
        };
        path.as_array()?.iter().try_fold(0, child)
    }

    fn referred(&self, reference: &Value) -> Option<NodeId> {
        self.node(reference[ELEMENT_KEY].as_str()?)
    }

    fn scope(&self, request: &Value) -> Option<Option<NodeId>> {
        if request["scope"].is_null() { Some(None) } else { self.referred(&request["scope"]).map(Some) }
    }

    fn pulse(&self) -> Value {
        json!({ "busy": self.busy, "content": self.content })
    }
}

fn node(element: roxmltree::Node<'_, '_>) -> Node {
    const ROLES: [(&str, &str); 14] = [
        ("a", "link"),
        ("button", "button"),
        ("dialog", "dialog"),
        ("form", "form"),
        ("h1", "heading"),
        ("h2", "heading"),
        ("input", "textbox"),
        ("li", "listitem"),
        ("nav", "navigation"),
        ("table", "table"),
        ("td", "cell"),
        ("th", "columnheader"),
        ("tr", "row"),
        ("ul", "list"),
    ];
    let tag = element.tag_name().name();
    let role = element.attribute("role").or(ROLES.iter().find(|row| row.0 == tag).map(|row| row.1)).unwrap_or_default();
    let inherits = |name| element.ancestors().any(|up| up.has_attribute(name));
    let flags = [
        (inherits("hidden"), Flags::HIDDEN),
        (inherits("disabled"), Flags::DISABLED),
        (role == "textbox", Flags::EDITABLE),
        (role == "dialog", Flags::LAYER),
    ];
    let words = |nodes: &mut dyn Iterator<Item = roxmltree::Node<'_, '_>>| {
        let texts = nodes.filter(roxmltree::Node::is_text).filter_map(|text| text.text());
        texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    };
    let content = matches!(role, "button" | "link" | "heading").then(|| words(&mut element.descendants()));
    let attrs = element.attributes().filter(|attr| !matches!(attr.name(), "hidden" | "disabled"));
    Node {
        position: element.prev_siblings().filter(roxmltree::Node::is_element).count() as u32,
        tag: tag.into(),
        role: role.into(),
        name: element.attribute("aria-label").map(String::from).or(content).unwrap_or_default(),
        text: words(&mut element.children()),
        attrs: attrs.map(|attr| (attr.name().into(), attr.value().into())).collect(),
        flags: flags.iter().filter(|(set, _)| *set).fold(Flags::default(), |all, (_, flag)| all.with(*flag)),
        ..Node::default()
    }
}

/// Its screenshots are no pictures, so it has nothing to cover.
pub(super) fn survey() -> Value {
    let view = json!({ "left": 0, "top": 0, "width": 1, "height": 1, "scale": 1 });
    json!({ "view": view, "covers": [], "pieces": [], "suspects": [], "secrets": [] })
}

fn hash(text: &str) -> u32 {
    u32::from_str_radix(&digest(text)[..8], 16).unwrap()
}
