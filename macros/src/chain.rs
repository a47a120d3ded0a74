//! Recognises, by syntax, the calls that may be lookups, and the chains of calls that lead to them.

use std::ptr;

use syn::{Expr, Ident, Pat};

use crate::{
    calls::{
        bare, called_path, is_never_a_locator, spelled_locator, Lookup, Shape, LOOKUPS, ONLY_OF_SELECT_ELEMENT,
        QUERY_LOCATORS,
    },
    holders::Holders,
};

/// The types whose lookups may be called by their path, as in `Client::find(&c, ..)`.
const OWNERS: [&str; 6] = ["Client", "Element", "Form", "ShadowRoot", "WebElement", "SessionHandle"];

/// What stands between the client or element and the lookup.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Direct,
    Wait,
    Query,
    /// A `SelectElement`.
    Select,
}

/// What a chain starts from. Waits, queries and `SelectElement`s hide their client, so it is noted there.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// The client or element itself.
    Receiver,
    /// `Wait::new(client)` or `SelectElement::new(element)`.
    Constructor,
    /// A variable that holds the start of the chain.
    Holder(&'a Ident),
    Elsewhere,
}

/// One call.
pub struct Link<'a> {
    expr: &'a Expr,
    name: &'a Ident,
    receiver: &'a Expr,
    arguments: Vec<&'a Expr>,
}

pub struct Chain<'a> {
    pub kind: Kind,
    pub origin: Origin<'a>,
    /// In the order of the source.
    pub links: Vec<Link<'a>>,
    ends_in_lookup: bool,
}

/// A call that names an element.
#[derive(Clone)]
pub struct Named {
    pub method: Ident,
    pub argument: Option<Expr>,
    /// The `format!` string that the argument is built from.
    pub template: Option<String>,
}

/// What a chain asks for, with its start in a variable included.
#[derive(Clone, Default)]
pub struct Summary {
    pub locators: Vec<Named>,
    pub forever: bool,
    pub at_once: bool,
}

/// What a call in the middle of a query gives the runtime.
pub enum Step {
    /// Nothing that bears on what it finds.
    Neutral,
    /// Only its name.
    Bare,
    /// Its argument, which says how to wait or to treat errors.
    Setting,
    /// Its last argument, as this marker type of the runtime describes it.
    Operand(&'static str),
}

impl Step {
    pub fn of(name: &str, arguments: usize) -> Option<Self> {
        let state = name.strip_prefix("and_").map(|state| state.trim_start_matches("not_"));
        let subject = name.strip_prefix("with_").or(name.strip_prefix("without_"));
        Some(match (name, state, subject, arguments) {
            ("nowait", _, _, 0) | (_, Some("enabled" | "selected" | "displayed" | "clickable"), _, 0) => Self::Bare,
            ("desc", _, _, 1) => Self::Neutral,
            ("ignore_errors" | "options" | "with_poller", _, _, 1) => Self::Setting,
            ("wait", _, _, 2) => Self::Operand("Time"),
            ("with_filter", _, _, 1) => Self::Operand("Predicate"),
            (_, _, Some("text" | "id" | "class" | "tag" | "value"), 1)
            | (_, _, Some("attribute" | "property" | "css_property"), 2) => Self::Operand("Needle"),
            (_, _, Some("attributes" | "properties" | "css_properties"), 1) => Self::Operand("Pairs"),
            _ => return None,
        })
    }
}

impl<'a> Link<'a> {
    fn of(expr: &'a Expr) -> Option<Self> {
        match expr {
            Expr::MethodCall(call) if call.turbofish.is_none() => {
                Some(Self { expr, name: &call.method, receiver: &call.receiver, arguments: call.args.iter().collect() })
            }
            Expr::Call(call) => {
                let (owner, name) = called_path(call)?;
                let mut arguments = call.args.iter();
                let receiver =
                    arguments.next().filter(|_| owner.is_some_and(|owner| OWNERS.iter().any(|one| owner == one)))?;
                Some(Self { expr, name, receiver, arguments: arguments.collect() })
            }
            _ => None,
        }
    }

    fn is(&self, name: &str, arguments: usize) -> bool {
        self.name == name && self.arguments.len() == arguments
    }

    fn takes_locator(&self, name: &str) -> bool {
        self.is(name, 1) && !is_never_a_locator(self.arguments[0])
    }

    fn starts(&self, kind: Kind) -> bool {
        match kind {
            Kind::Wait => self.is("wait", 0),
            Kind::Query => self.takes_locator("query"),
            Kind::Direct | Kind::Select => false,
        }
    }

    fn continues(&self, kind: Kind) -> bool {
        // Such a closure gets its types from a signature, which none of thirtyfour's filters gives it.
        let is_untyped = |argument: &&Expr| matches!(bare(argument), Expr::Closure(closure) if closure.inputs.iter().any(|input| !matches!(input, Pat::Type(_))));
        match kind {
            Kind::Wait => self.is("at_most", 1) || self.is("every", 1) || self.is("forever", 0),
            Kind::Query if self.arguments.iter().any(is_untyped) => false,
            Kind::Query => self.takes_locator("or") || Step::of(&self.name.to_string(), self.arguments.len()).is_some(),
            Kind::Direct | Kind::Select => false,
        }
    }
}

impl<'a> Chain<'a> {
    /// The chain whose last call may be a lookup.
    pub fn ending_in_lookup(expr: &'a Expr, holders: &Holders) -> Option<(Self, &'static Lookup)> {
        let end = Link::of(expr)?;
        let lookup = LOOKUPS.iter().find(|lookup| end.is(lookup.name, lookup.arguments))?;
        if matches!(lookup.shape, Shape::Plain | Shape::Wait) && is_never_a_locator(end.arguments[0]) {
            return None;
        }
        // A probe would cost a closure the types of its parameters.
        if end.arguments.iter().any(|argument| matches!(bare(argument), Expr::Closure(_))) {
            return None;
        }
        let alone = |kind, origin| Self { kind, origin, links: Vec::new(), ends_in_lookup: false };
        let start = |kind| Self::of_kind(end.receiver, kind, holders);
        let mut chain = match lookup.shape {
            Shape::Query => start(Kind::Query)?,
            Shape::Wait => start(Kind::Wait).unwrap_or(alone(Kind::Wait, Origin::Elsewhere)),
            Shape::Shorthand if ONLY_OF_SELECT_ELEMENT.contains(&lookup.name) => {
                start(Kind::Select).unwrap_or(alone(Kind::Select, Origin::Elsewhere))
            }
            Shape::Plain | Shape::Shorthand => start(Kind::Select).unwrap_or(alone(Kind::Direct, Origin::Receiver)),
        };
        chain.links.push(end);
        Some((Self { ends_in_lookup: true, ..chain }, lookup))
    }

    /// The chain that makes a wait, a query or a `SelectElement`, and has not looked anything up yet.
    pub fn open(expr: &'a Expr, holders: &Holders) -> Option<Self> {
        [Kind::Wait, Kind::Query, Kind::Select].into_iter().find_map(|kind| Self::of_kind(expr, kind, holders))
    }

    fn of_kind(expr: &'a Expr, kind: Kind, holders: &Holders) -> Option<Self> {
        let from = |origin| Self { kind, origin, links: Vec::new(), ends_in_lookup: false };
        if let Some(link) = Link::of(expr).filter(|link| link.starts(kind) || link.continues(kind)) {
            let mut chain =
                if link.starts(kind) { from(Origin::Receiver) } else { Self::of_kind(link.receiver, kind, holders)? };
            chain.links.push(link);
            return Some(chain);
        }
        if let Expr::Path(path) = bare(expr) {
            let holder = path.path.get_ident().filter(|name| holders.kind_of(name) == Some(kind))?;
            return Some(from(Origin::Holder(holder)));
        }
        let Expr::Call(call) = unwrapped(expr) else { return None };
        let (Some(owner), name) = called_path(call)? else { return None };
        let makes = (kind == Kind::Wait && owner == "Wait") || (kind == Kind::Select && owner == "SelectElement");
        (makes && name == "new" && call.args.len() == 1).then(|| from(Origin::Constructor))
    }

    pub fn first_call(&self) -> Option<*const Expr> {
        Some(ptr::from_ref(self.links.first()?.expr))
    }

    /// The calls in this expression that name an element.
    pub fn locators(&self) -> Vec<Named> {
        let names = |&(index, link): &(usize, &Link<'_>)| match self.kind {
            Kind::Query => QUERY_LOCATORS.iter().any(|name| link.name == name),
            _ => self.ends_in_lookup && index + 1 == self.links.len(),
        };
        let named = |(_, link): (usize, &Link<'_>)| Named {
            method: link.name.clone(),
            argument: link.arguments.first().map(|&argument| argument.clone()),
            template: None,
        };
        self.links.iter().enumerate().filter(names).map(named).collect()
    }

    pub fn is_spelled(&self) -> bool {
        self.summary(Summary::default(), Vec::new()).is_spelled()
    }

    /// `earlier` is that of its holder, and `templates` are those of its [`locators`](Self::locators).
    pub fn summary(&self, mut earlier: Summary, templates: Vec<Option<String>>) -> Summary {
        let mut templates = templates.into_iter();
        let with_template = |named| Named { template: templates.next().flatten(), ..named };
        earlier.locators.extend(self.locators().into_iter().map(with_template));
        for link in &self.links {
            match link.name.to_string().as_str() {
                "forever" => earlier.forever = true,
                "nowait" => earlier.at_once = true,
                "at_most" | "wait" | "with_poller" => (earlier.forever, earlier.at_once) = (false, false),
                _ => {}
            }
        }
        earlier
    }
}

impl Summary {
    pub fn is_spelled(&self) -> bool {
        self.locators.iter().any(|named| named.argument.as_ref().and_then(spelled_locator).is_some())
    }
}

/// What is left of `make().await?` or `make().await.unwrap()`.
fn unwrapped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Await(inner) => unwrapped(&inner.base),
        Expr::Try(inner) => unwrapped(&inner.expr),
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => unwrapped(&call.receiver),
        other => other,
    }
}

/// The client or element that an [`Origin::Constructor`] is given.
pub fn constructor_argument(expr: &mut Expr) -> Option<&mut Expr> {
    match expr {
        Expr::Await(inner) => constructor_argument(&mut inner.base),
        Expr::Try(inner) => constructor_argument(&mut inner.expr),
        Expr::MethodCall(call) => constructor_argument(&mut call.receiver),
        Expr::Call(call) => call.args.first_mut(),
        _ => None,
    }
}
