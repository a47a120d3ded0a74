//! The methods of the WebDriver libraries, and the ways to spell a locator.

use syn::{Expr, ExprCall, Ident, Lit, LitStr};

use crate::arguments::{macro_name, MacroArguments};

/// A method that looks something up.
pub struct Lookup {
    pub name: &'static str,
    /// How many arguments it takes. The first names the element.
    pub arguments: usize,
    /// Its variant of the runtime's `Method`.
    pub method: &'static str,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// It takes a locator.
    Plain,
    /// It builds its locator from a text.
    Shorthand,
    /// It ends a `wait()` chain.
    Wait,
    /// It runs a `query()` chain.
    Query,
}

const fn lookup(name: &'static str, arguments: usize, method: &'static str, shape: Shape) -> Lookup {
    Lookup { name, arguments, method, shape }
}

/// The one list of lookups. The runtime and `cargo heal` learn theirs from it.
pub const LOOKUPS: [Lookup; 31] = [
    lookup("find", 1, "Find", Shape::Plain),
    lookup("find_all", 1, "FindAll", Shape::Plain),
    lookup("find_element", 1, "Find", Shape::Plain),
    lookup("find_elements", 1, "FindAll", Shape::Plain),
    lookup("form", 1, "Form", Shape::Plain),
    lookup("select_by", 1, "Select", Shape::Plain),
    lookup("set", 2, "Set", Shape::Plain),
    lookup("submit_with", 1, "Submit", Shape::Plain),
    lookup("set_by_name", 2, "Set", Shape::Shorthand),
    lookup("submit", 0, "Submit", Shape::Shorthand),
    lookup("submit_using", 1, "Submit", Shape::Shorthand),
    lookup("select_by_value", 1, "Select", Shape::Shorthand),
    lookup("select_by_index", 1, "Select", Shape::Shorthand),
    lookup("select_by_label", 1, "Select", Shape::Shorthand),
    lookup("select_by_visible_text", 1, "Select", Shape::Shorthand),
    lookup("select_by_exact_text", 1, "Select", Shape::Shorthand),
    lookup("select_by_partial_text", 1, "Select", Shape::Shorthand),
    lookup("select_by_xpath_condition", 1, "Select", Shape::Shorthand),
    lookup("for_element", 1, "Find", Shape::Wait),
    lookup("first", 0, "Find", Shape::Query),
    lookup("first_opt", 0, "Find", Shape::Query),
    lookup("single", 0, "Find", Shape::Query),
    lookup("any", 0, "FindAll", Shape::Query),
    lookup("any_required", 0, "FindAll", Shape::Query),
    lookup("all", 0, "FindAll", Shape::Query),
    lookup("all_required", 0, "FindAll", Shape::Query),
    lookup("all_from_selector", 0, "FindAll", Shape::Query),
    lookup("all_from_selector_required", 0, "FindAll", Shape::Query),
    lookup("exists", 0, "Exists", Shape::Query),
    lookup("not_exists", 0, "Gone", Shape::Query),
    lookup("wait_until_gone", 0, "Gone", Shape::Query),
];

/// The calls of a query that take its locators.
pub const QUERY_LOCATORS: [&str; 2] = ["query", "or"];

/// No element has these shorthands.
pub const ONLY_OF_SELECT_ELEMENT: [&str; 4] =
    ["select_by_visible_text", "select_by_exact_text", "select_by_partial_text", "select_by_xpath_condition"];

const VARIANTS: [&str; 4] = ["Css", "Id", "LinkText", "XPath"];
const ONLY_OF_BY: [&str; 5] = ["ClassName", "Name", "PartialLinkText", "Tag", "Testid"];

/// The name and number of arguments of each method that takes a locator or builds one.
pub fn taking_locators() -> impl Iterator<Item = (&'static str, usize)> {
    let own =
        LOOKUPS.iter().filter(|lookup| lookup.shape != Shape::Query).map(|lookup| (lookup.name, lookup.arguments));
    own.chain(QUERY_LOCATORS.map(|name| (name, 1)))
}

/// What the element is used for, in the order of how much that demands of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    #[default]
    Read,
    Click,
    Select,
    Type,
}

/// The action of one of an element's methods.
pub fn action_of(method: &str) -> Option<Action> {
    match method {
        "click" | "click_when_ready" | "follow" => Some(Action::Click),
        "send_keys" | "clear" => Some(Action::Type),
        _ => method.starts_with("select_by").then_some(Action::Select),
    }
}

/// Whether an argument is of a form that a locator never has.
pub fn is_never_a_locator(argument: &Expr) -> bool {
    matches!(bare(argument), Expr::Closure(_) | Expr::Lit(_) | Expr::Reference(_) | Expr::Array(_))
}

/// The last two segments of the path that a call is made by.
pub fn called_path(call: &ExprCall) -> Option<(Option<&Ident>, &Ident)> {
    let Expr::Path(path) = &*call.func else { return None };
    let mut segments = path.path.segments.iter().rev().map(|segment| &segment.ident);
    let name = segments.next()?;
    Some((segments.next(), name))
}

/// The spelling and value of `Locator::Css(value)`, `By::Name(value)` or, where variants are imported, `Css(value)`.
pub fn spelled_locator(expr: &Expr) -> Option<(&Ident, &Expr)> {
    let Expr::Call(call) = bare(expr) else { return None };
    let (owner, spelling) = called_path(call)?;
    let among = |names: &[&str]| names.iter().any(|name| spelling == name);
    let ours = match owner {
        None => among(&VARIANTS) && spelling != "Id",
        Some(owner) if owner == "By" => among(&VARIANTS) || among(&ONLY_OF_BY),
        Some(owner) => owner == "Locator" && among(&VARIANTS),
    };
    call.args.first().filter(|_| ours && call.args.len() == 1).map(|value| (spelling, bare(value)))
}

pub fn string_literal(expr: &Expr) -> Option<&LitStr> {
    match bare(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text),
        _ => None,
    }
}

/// The expression inside parentheses and the invisible groups of `macro_rules!`.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        other => other,
    }
}

/// The value behind `&value` and `value.as_str()`.
pub fn unborrowed(expr: &Expr) -> &Expr {
    match bare(expr) {
        Expr::Reference(reference) => unborrowed(&reference.expr),
        Expr::MethodCall(call) if call.method == "as_str" || call.method == "as_ref" => unborrowed(&call.receiver),
        other => other,
    }
}

/// The format string of `format!(..)`.
pub fn template(expr: &Expr) -> Option<String> {
    let Expr::Macro(call) = unborrowed(expr) else { return None };
    let arguments = MacroArguments::of(&call.mac).filter(|_| macro_name(&call.mac) == "format")?;
    let first = arguments.expressions().next()?;
    Some(string_literal(first)?.value())
}
