//! A locator as structure, and its spelling in CSS and in XPath.

use crate::{
    meaning::is_worded_attr,
    screen::{NodeId, Platform, Scope, Screen},
};

/// An element's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tag<'a> {
    pub name: &'a str,
    /// In the SVG or MathML namespace, where XPath's plain name test finds nothing.
    pub foreign: bool,
}

impl<'a> Tag<'a> {
    /// The node's tag, unless it would need escaping.
    pub fn of(screen: &'a Screen, id: NodeId) -> Option<Self> {
        let name = screen.node(id).tag.as_str();
        if screen.info.platform != Platform::Web {
            return name.split('.').all(is_identifier).then_some(Self { name, foreign: false });
        }
        let mut outer = screen.ancestors(id).map(|ancestor| screen.node(ancestor).tag.as_str());
        let opens = |tag: &str| matches!(tag, "svg" | "math");
        let foreign = opens(name) || outer.find(|&tag| opens(tag) || tag == "foreignObject").is_some_and(opens);
        is_identifier(name).then_some(Self { name, foreign })
    }
}

/// One condition on an element.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Test<'a> {
    Attr(&'a str, &'a str),
    /// An attribute whose white space was collapsed when the screen was read.
    CollapsedAttr(&'a str, &'a str),
    /// The end of a target whose start holds a record's number.
    AttrEnd(&'a str, &'a str),
    Class(&'a str),
    /// A `role` attribute. Screens keep only the role that results, so an implied one matches too.
    Role(&'a str),
    /// All the text inside it.
    Text(&'a str),
    /// One of its own text nodes, for mixed content.
    OwnText(&'a str),
    /// A piece of the text inside it, where the rest is a count.
    TextPart(&'a str),
    /// A `<label for>` that passes this step points at it.
    LabelledBy(Box<Step<'a>>),
    /// It is this one, from 1, among the siblings with its tag.
    Nth(usize),
    /// It is a cell under the header that passes this step.
    Under(Box<Step<'a>>),
    /// A `<label>` that passes this step stands before it, beside it.
    After(Box<Step<'a>>),
    /// It has such a descendant, exactly so many levels down if that is given.
    Holds(Box<Step<'a>>, Option<usize>),
}

/// Conditions on one element.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Step<'a> {
    pub tag: Option<Tag<'a>>,
    pub tests: Vec<Test<'a>>,
}

/// The way from a scope to the wanted elements.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Selector<'a> {
    Anywhere(Step<'a>),
    /// Each, at any depth inside the one before.
    Inside(Vec<Step<'a>>),
    /// The first element after the one that passes the second.
    Following(Step<'a>, Step<'a>),
    /// From an anchor or else the scope, down through these nodes by position, and then to those
    /// children that pass a step, if there is one.
    Path(Option<Step<'a>>, Vec<NodeId>, Option<Step<'a>>),
}

impl Selector<'_> {
    /// Its CSS, unless it rests on text.
    pub fn css(&self, screen: &Screen, scope: Scope) -> Option<String> {
        match self {
            Self::Anywhere(step) => step.css(),
            Self::Inside(steps) => Some(steps.iter().map(Step::css).collect::<Option<Vec<_>>>()?.join(" ")),
            Self::Following(..) => None,
            Self::Path(anchor, nodes, children) => {
                let mut parts = Vec::new();
                match (anchor, scope) {
                    (Some(anchor), _) => parts.push(anchor.css()?),
                    (None, Scope::Element(_)) => parts.push(":scope".into()),
                    (None, Scope::Shadow(_)) => parts.push(":host".into()),
                    (None, Scope::Document) => {}
                }
                parts.extend(nodes.iter().map(|&id| css_position(screen, id)));
                if let Some(step) = children {
                    parts.push(step.css()?);
                }
                Some(parts.join(" > "))
            }
        }
    }

    /// Its XPath, except in a shadow tree, which XPath cannot search.
    pub fn xpath(&self, screen: &Screen, scope: Scope) -> Option<String> {
        let start = match scope {
            Scope::Document => "",
            Scope::Element(_) => ".",
            Scope::Shadow(_) => return None,
        };
        Some(match self {
            Self::Anywhere(step) => format!("{start}//{}", step.xpath()),
            Self::Inside(steps) => steps.iter().fold(start.into(), |path, step| format!("{path}//{}", step.xpath())),
            Self::Following(text, step) => format!("{start}//{}/following::{}[1]", text.xpath(), step.xpath()),
            Self::Path(anchor, nodes, children) => {
                let mut path = String::from(start);
                path.extend(anchor.iter().map(|anchor| format!("//{}", anchor.xpath())));
                path.extend(nodes.iter().map(|&id| format!("/{}", xpath_position(screen, id))));
                path.extend(children.iter().map(|step| format!("/{}", step.xpath())));
                path
            }
        })
    }
}

impl<'a> Step<'a> {
    pub fn new(tag: Option<Tag<'a>>, test: Test<'a>) -> Self {
        Self { tag, tests: vec![test] }
    }

    /// Whether it asks for nothing but a tag that any wrapper may have.
    pub fn is_any_wrapper(&self) -> bool {
        self.tests.is_empty() && self.tag.is_none_or(|tag| matches!(tag.name, "div" | "span"))
    }

    pub fn css(&self) -> Option<String> {
        let mut css = String::from(self.tag.map_or("", |tag| tag.name));
        for test in &self.tests {
            css += &test.css()?;
        }
        Some(if css.is_empty() { "*".into() } else { css })
    }

    fn xpath(&self) -> String {
        if let [Test::After(label)] = &self.tests[..] {
            return format!(
                "{}/following-sibling::{}",
                label.xpath(),
                Self { tag: self.tag, tests: Vec::new() }.xpath()
            );
        }
        let mut xpath = match self.tag {
            None => "*".into(),
            Some(Tag { name, foreign: false }) => name.into(),
            Some(Tag { name, foreign: true }) => format!("*[local-name()='{name}']"),
        };
        xpath.extend(self.tests.iter().map(|test| format!("[{}]", test.predicate())));
        xpath
    }
}

impl<'a> Test<'a> {
    /// The value or text that it asks of the element itself.
    pub fn value(&self) -> Option<&'a str> {
        match *self {
            Self::Attr(_, value) | Self::CollapsedAttr(_, value) | Self::AttrEnd(_, value) => Some(value),
            Self::Class(value) | Self::Text(value) | Self::OwnText(value) | Self::TextPart(value) => Some(value),
            Self::Role(_) | Self::LabelledBy(_) | Self::Holds(..) | Self::Nth(_) | Self::Under(_) | Self::After(_) => {
                None
            }
        }
    }

    /// Its value, if people read that.
    pub fn text(&self) -> Option<&'a str> {
        match *self {
            Self::Attr(key, value) | Self::CollapsedAttr(key, value) => is_worded_attr(key).then_some(value),
            Self::Text(text) | Self::OwnText(text) | Self::TextPart(text) => Some(text),
            Self::Holds(ref step, _) => step.tests.iter().find_map(Self::text),
            _ => None,
        }
    }

    pub fn css(&self) -> Option<String> {
        Some(match *self {
            Self::Attr("id", id) if is_identifier(id) => format!("#{id}"),
            Self::Attr(key, value) => format!("[{key}={}]", css_string(value)),
            Self::AttrEnd(key, end) => format!("[{key}$={}]", css_string(end)),
            Self::Role(role) => format!("[role={}]", css_string(role)),
            Self::Class(class) if is_identifier(class) => format!(".{class}"),
            Self::Class(class) => format!("[class~={}]", css_string(class)),
            Self::Nth(number) => format!(":nth-of-type({number})"),
            Self::Holds(ref step, None) => format!(":has({})", step.css()?),
            _ => return None,
        })
    }

    pub fn predicate(&self) -> String {
        match self {
            Self::AttrEnd(key, end) => format!("contains(@{key}, {})", xpath_string(end)),
            Self::Attr(key, value) => format!("@{key}={}", xpath_string(value)),
            Self::CollapsedAttr(key, value) => format!("normalize-space(@{key})={}", xpath_string(value)),
            Self::Role(role) => format!("@role={}", xpath_string(role)),
            Self::Class(class) => {
                format!("contains(concat(' ', normalize-space(@class), ' '), {})", xpath_string(&format!(" {class} ")))
            }
            Self::Text(text) => format!("normalize-space()={}", xpath_string(text)),
            Self::TextPart(text) => format!("contains(., {})", xpath_string(text)),
            Self::OwnText(text) => format!("text()[normalize-space()={}]", xpath_string(text)),
            Self::LabelledBy(label) => format!("@id=//{}/@for", label.xpath()),
            Self::Nth(number) => number.to_string(),
            Self::Under(header) => format!("count(//{}/preceding-sibling::*)+1", header.xpath()),
            Self::After(label) => format!("preceding-sibling::{}", label.xpath()),
            Self::Holds(step, None) => format!(".//{}", step.xpath()),
            Self::Holds(step, Some(levels)) => "*/".repeat(levels.saturating_sub(1)) + &step.xpath(),
        }
    }
}

/// Whether a name can stand unescaped in both CSS and XPath.
pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
}

fn css_position(screen: &Screen, id: NodeId) -> String {
    let node = screen.node(id);
    match screen.depth(id) {
        0 => ":root".into(),
        _ => format!("{}:nth-child({})", if is_identifier(&node.tag) { &node.tag } else { "*" }, node.position),
    }
}

/// A screen may leave out elements of any tag that shows nothing, such as a hidden input.
fn xpath_position(screen: &Screen, id: NodeId) -> String {
    let siblings = screen.parent(id).into_iter().flat_map(|parent| screen.children(parent));
    let is_complete = siblings.take_while(|&other| other <= id).count() == screen.node(id).position as usize;
    match Tag::of(screen, id).filter(|tag| !tag.foreign && is_complete) {
        Some(tag) => format!("{}[{}]", tag.name, nth_of_type(screen, id)),
        None => format!("*[{}]", screen.node(id).position),
    }
}

pub(super) fn nth_of_type(screen: &Screen, id: NodeId) -> usize {
    let siblings = screen.parent(id).into_iter().flat_map(|parent| screen.children(parent));
    siblings.take_while(|&other| other < id).filter(|&other| screen.node(other).tag == screen.node(id).tag).count() + 1
}

fn css_string(value: &str) -> String {
    format!("'{}'", value.replace('\\', "\\\\").replace('\'', "\\'"))
}

/// XPath 1.0 has no escapes, so a value with both kinds of quote is put together from pieces.
pub(super) fn xpath_string(value: &str) -> String {
    match (value.contains('\''), value.contains('"')) {
        (false, _) => format!("'{value}'"),
        (true, false) => format!("\"{value}\""),
        (true, true) => format!("concat('{}')", value.replace('\'', "', \"'\", '")),
    }
}
