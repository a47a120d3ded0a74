//! Recognises, by syntax, the calls that may be fantoccini's.

use syn::{
    parse::{ParseStream, Parser},
    punctuated::Punctuated,
    Expr, ExprCall, ExprMethodCall, Lit, LitStr, Macro, Token,
};

/// Each lookup's name, its variant of the runtime's `Method`, and how many arguments it takes.
const LOOKUPS: [(&str, &str, usize); 7] = [
    ("find", "Find", 1),
    ("find_all", "FindAll", 1),
    ("form", "Form", 1),
    ("for_element", "ForElement", 1),
    ("select_by", "Select", 1),
    ("set", "Set", 2),
    ("submit_with", "Submit", 1),
];
const LOCATOR_KINDS: [&str; 4] = ["Css", "Id", "LinkText", "XPath"];

/// The macros whose arguments are plain expressions that run as written. Any other may give its
/// tokens another meaning, so it is left alone.
const TRANSPARENT_MACROS: [&str; 24] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "assert_matches",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "ensure",
    "bail",
    "dbg",
    "format",
    "print",
    "println",
    "eprint",
    "eprintln",
    "write",
    "writeln",
    "panic",
    "vec",
    "join",
    "try_join",
    "matches",
    "pin",
    "check",
];

/// What the element is used for, in the order of how much that demands of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    #[default]
    Read,
    Click,
    Select,
    Type,
}

/// The action of one of `Element`'s methods.
pub fn action_of(method: &str) -> Option<Action> {
    match method {
        "click" | "follow" => Some(Action::Click),
        "send_keys" | "clear" => Some(Action::Type),
        "select_by" | "select_by_value" | "select_by_index" | "select_by_label" => Some(Action::Select),
        _ => None,
    }
}

/// The runtime's `Method` for a call that may be a lookup.
pub fn lookup_method(call: &ExprMethodCall, awaited: bool) -> Option<&'static str> {
    let (name, variant, _) =
        LOOKUPS.iter().find(|(name, _, count)| call.method == name && call.args.len() == *count)?;
    let locator = bare(call.args.first()?);
    let never_a_locator = matches!(locator, Expr::Closure(_) | Expr::Lit(_) | Expr::Reference(_) | Expr::Array(_));
    let plausible = awaited || spelled_locator(locator).is_some() || !matches!(*name, "set" | "form");
    let whole_wait = *name != "for_element" || wait_chain(&call.receiver).is_some();
    (call.turbofish.is_none() && !never_a_locator && plausible && whole_wait).then_some(variant)
}

/// For `client.wait()…`, how many calls lead from the client here, and whether it waits for ever.
pub fn wait_chain(expr: &Expr) -> Option<(usize, bool)> {
    let Expr::MethodCall(call) = expr else { return None };
    if call.method == "wait" && call.args.is_empty() {
        return Some((1, false));
    }
    let (calls, forever) = wait_chain(&call.receiver)?;
    match call.method.to_string().as_str() {
        "at_most" => Some((calls + 1, false)),
        "forever" => Some((calls + 1, true)),
        "every" => Some((calls + 1, forever)),
        _ => None,
    }
}

/// The variant and value of `Locator::Css(value)` or, where variants are imported, `Css(value)`.
pub fn spelled_locator(expr: &Expr) -> Option<(&syn::Ident, &Expr)> {
    let Expr::Call(ExprCall { func, args, .. }) = bare(expr) else { return None };
    let Expr::Path(path) = &**func else { return None };
    let mut segments = path.path.segments.iter().rev().map(|segment| &segment.ident);
    let variant = segments.next().filter(|variant| LOCATOR_KINDS.iter().any(|kind| variant == kind))?;
    let ours = segments.next().map_or(variant != "Id", |owner| owner == "Locator");
    args.first().filter(|_| ours && args.len() == 1).map(|value| (variant, bare(value)))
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
    Some(string_literal(arguments.expressions.first()?)?.value())
}

pub fn macro_name(call: &Macro) -> String {
    call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// The expressions that a macro's arguments start with, and the tokens after them.
pub struct MacroArguments {
    pub expressions: Punctuated<Expr, Token![,]>,
    pub rest: proc_macro2::TokenStream,
}

impl MacroArguments {
    pub fn of(call: &Macro) -> Option<Self> {
        let name = macro_name(call);
        if !TRANSPARENT_MACROS.contains(&name.as_str()) && !name.starts_with("assert") {
            return None;
        }
        let parser = |input: ParseStream<'_>| {
            let expressions = if name.ends_with("matches") {
                Punctuated::from_iter([input.parse::<Expr>()?])
            } else {
                Punctuated::parse_terminated(input)?
            };
            Ok(Self { expressions, rest: input.parse()? })
        };
        parser.parse2(call.tokens.clone()).ok()
    }
}
