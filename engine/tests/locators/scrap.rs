//! Screens from scraps of well-formed HTML.

use healing_locator_engine::{
    intent::Action,
    locator::{Kind, Locator, Target, Use},
    screen::{Flags, Node, NodeId, Scope, Screen, ScreenBuilder, ScreenInfo},
};

/// The screen of a body, and the nodes that carry the marker `x=""`. The markers `hidden`,
/// `disabled` and `shadow` set flags, and `called` gives an accessible name.
pub fn scrap(body: &str) -> (Screen, Vec<NodeId>) {
    let html = format!("<html><body>{body}</body></html>");
    let document = roxmltree::Document::parse(&html).unwrap();
    let (mut builder, mut marked) = (ScreenBuilder::default(), Vec::new());
    for element in document.descendants().filter(roxmltree::Node::is_element) {
        let id = builder.push(element.ancestors().count() - 2, node(element)).unwrap();
        marked.extend(element.has_attribute("x").then_some(id));
    }
    (builder.finish(ScreenInfo::default()).unwrap(), marked)
}

fn node(element: roxmltree::Node<'_, '_>) -> Node {
    let tag = element.tag_name().name();
    let role = element.attribute("role").unwrap_or(match (tag, element.attribute("type")) {
        ("input", Some("submit")) | ("button", _) => "button",
        ("input", Some("checkbox")) => "checkbox",
        ("input" | "textarea", _) => "textbox",
        ("select", _) => "combobox",
        ("a", _) => "link",
        ("tr", _) => "row",
        ("li", _) => "listitem",
        ("h1" | "h2", _) => "heading",
        ("dialog", _) => "dialog",
        _ => "",
    });
    let inherits = |marker| element.ancestors().any(|ancestor| ancestor.has_attribute(marker));
    let flags = [
        (inherits("hidden"), Flags::HIDDEN),
        (inherits("disabled"), Flags::DISABLED),
        (element.has_attribute("shadow"), Flags::SHADOW_CHILD),
        (role == "textbox", Flags::EDITABLE),
        (role == "dialog", Flags::LAYER),
    ];
    let content = matches!(role, "button" | "link" | "heading").then(|| text(element.descendants()));
    let label = element.attribute("called").or(element.attribute("aria-label")).map(String::from);
    let attrs = element.attributes().filter(|attr| !matches!(attr.name(), "x" | "shadow" | "called"));
    Node {
        position: element.prev_siblings().filter(roxmltree::Node::is_element).count().try_into().unwrap(),
        tag: tag.into(),
        role: role.into(),
        name: label.or(content).unwrap_or_default(),
        text: text(element.children()),
        attrs: attrs.map(|attr| (attr.name().into(), attr.value().into())).collect(),
        flags: flags.iter().filter(|(set, _)| *set).fold(Flags::default(), |all, (_, flag)| all.with(*flag)),
        ..Node::default()
    }
}

fn text<'a>(nodes: impl Iterator<Item = roxmltree::Node<'a, 'a>>) -> String {
    let texts = nodes.filter(roxmltree::Node::is_text).filter_map(|node| node.text());
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// What is written for nodes when nothing of a locator of this kind can be kept.
pub fn written(screen: &Screen, nodes: &[NodeId], list: bool, scope: Scope, kind: Kind) -> Vec<Locator> {
    let locator = Locator::new(kind, if kind == Kind::XPath { "//[" } else { "[" });
    Use { locator: &locator, wanted: Target { screen, scope, nodes }, baseline: None, list, action: Action::Click }
        .repairs()
}
