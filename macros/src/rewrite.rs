//! Routes a function's lookups and actions through the runtime.
//!
//! Only types can say whether `x.find(y)` is fantoccini's. So each call stays as it was written,
//! with probes on its receiver, arguments and result that do nothing for other types.

use std::{mem::take, vec};

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{
    ext::IdentExt,
    visit_mut::{self, VisitMut},
    Attribute, Block, Error, Expr, ExprMethodCall, Item, Macro, Result, Signature, Stmt, UnOp,
};

use crate::{
    calls::{action_of, bare, lookup_method, spelled_locator, wait_chain, MacroArguments},
    items::heal_item,
    options::Options,
    site::{package, Site},
    survey::{survey, Survey, Surveyed},
};

struct Rewriter {
    function: String,
    options: Options,
    lookups: vec::IntoIter<Surveyed>,
    locals: Vec<String>,
    /// Whether the expression that is visited next stands right before `.await`.
    awaited: bool,
    routed: usize,
    error: Option<Error>,
}

pub fn function(signature: &Signature, body: &mut Block, options: &Options) -> Result<()> {
    let Survey { lookups, locals } = survey(signature, body);
    let (function, options, lookups) = (signature.ident.unraw().to_string(), options.clone(), lookups.into_iter());
    let mut rewriter = Rewriter { function, options, lookups, locals, awaited: false, routed: 0, error: None };
    rewriter.visit_block_mut(body);
    rewriter.error.map_or(Ok(()), Err)
}

/// Quotes with names that the user's code can neither see nor shadow.
macro_rules! hygienic {
    ($($tokens:tt)*) => { quote_spanned!(Span::mixed_site()=> $($tokens)*) };
}

impl Rewriter {
    fn route_lookup(&mut self, call: &ExprMethodCall, awaited: bool) -> Option<TokenStream> {
        lookup_method(call, true)?;
        let surveyed = self.lookups.next()?;
        let method = lookup_method(call, awaited)?;
        let site = Site { call, method, function: &self.function, options: &self.options, surveyed }.declare();
        if self.options.off {
            return Some(hygienic!(({ #site #call })));
        }
        let mut call = call.clone();
        let certain = spelled_locator(&call.args[0]).is_some();
        let waits = wait_chain(&call.receiver).filter(|_| method == "ForElement").map_or(0, |(calls, _)| calls);
        let lent = matches!(method, "Find" | "FindAll" | "ForElement");
        let receiver = probe_receiver(receiver_below(&mut call.receiver, waits), certain, lent)?;
        self.probe_argument(&mut call.args[0], &hygienic!(receiver), &hygienic!(request), &quote!(healing_locator));
        let mut known = hygienic!(request);
        if let Some(value) = call.args.iter_mut().nth(1) {
            self.probe_argument(value, &known, &hygienic!(with_value), &quote!(healing_value));
            known = hygienic!(with_value);
        }
        let with_value = (call.args.len() > 1).then(|| hygienic!(let with_value;));
        Some(hygienic!(({
            use ::healing_locator::__private::probes::*;
            #site
            #receiver
            let request;
            #with_value
            ::healing_locator::__private::Call(#call, #known).healing_call(&__HEALING_SITE)
        })))
    }

    /// A heal is confirmed or contradicted by how the action on its element goes, and a lookup in a
    /// shadow root is known by the lookup of its host.
    fn route_action(&self, call: &ExprMethodCall, awaited: bool) -> Option<TokenStream> {
        let followed = action_of(&call.method.to_string()).is_some() || call.method == "shadow_root";
        if !followed || !awaited || self.options.off {
            return None;
        }
        let follow = if call.method == "shadow_root" { quote!(healing_entry) } else { quote!(healing_action) };
        let (mut call, package) = (call.clone(), package());
        let receiver = probe_receiver(&mut call.receiver, false, false)?;
        Some(hygienic!(({
            use ::healing_locator::__private::probes::*;
            #receiver
            ::healing_locator::__private::Call(#call, receiver).#follow(#package)
        })))
    }

    /// Makes `argument` assign to `into` what the runtime reads from it and from `known`.
    fn probe_argument(&self, argument: &mut Expr, known: &TokenStream, into: &TokenStream, probe: &TokenStream) {
        let is_local =
            matches!(bare(argument), Expr::Path(path) if self.locals.iter().any(|name| path.path.is_ident(name)));
        let read =
            |value: TokenStream| hygienic!(#into = ::healing_locator::__private::Argument(#known, &#value).#probe(););
        // A variable or field is named twice rather than moved, which would end a `&mut` reborrow.
        *argument =
            Expr::Verbatim(if is_local || (matches!(bare(argument), Expr::Field(_)) && is_pure_place(argument)) {
                let read = read(quote!(#argument));
                hygienic!({ #read #argument })
            } else {
                let read = read(hygienic!(value));
                hygienic!(match (#argument) { value => { #read value } })
            });
    }

    fn keep_first(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }
}

/// The client under `calls` calls of a wait's chain.
fn receiver_below(expr: &mut Expr, calls: usize) -> &mut Expr {
    match (calls, expr) {
        (1.., Expr::MethodCall(call)) => receiver_below(&mut call.receiver, calls - 1),
        (_, expr) => expr,
    }
}

/// Returns the statement that declares `receiver`. A receiver that is computed is changed to assign
/// it in passing, so that it runs once. `None` where that cannot be done without changing the call.
/// A place that is `lent` may stay borrowed during the call.
fn probe_receiver(receiver: &mut Expr, certain: bool, lent: bool) -> Option<TokenStream> {
    let probe = |place: &Expr, lent: bool| hygienic!((&&&&&&::healing_locator::__private::Probe::<_, #lent>(&(#place))).healing_receiver());
    if is_pure_place(receiver) {
        let probe = probe(receiver, lent);
        return Some(hygienic!(let receiver = #probe;));
    }
    if is_place(computed_part(receiver)) {
        // Such as `rows[next()]`. Borrowing it suits fantoccini's methods, but maybe not another type's.
        *receiver = certain.then(|| Expr::Verbatim(quote!((&#receiver))))?;
    }
    let computed = std::mem::replace(computed_part(receiver), Expr::Verbatim(hygienic!(value)));
    let probe = probe(receiver, false);
    *computed_part(receiver) = Expr::Verbatim(hygienic!((match (#computed) { value => { receiver = #probe; value } })));
    Some(hygienic!(let receiver;))
}

/// What is left of `make().a.b` without its fields.
fn computed_part(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Field(field) => computed_part(&mut field.base),
        Expr::Paren(inner) => computed_part(&mut inner.expr),
        Expr::Group(inner) => computed_part(&mut inner.expr),
        other => other,
    }
}

fn is_place(expr: &Expr) -> bool {
    matches!(expr, Expr::Index(_) | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), .. }))
}

/// Whether it names a place in memory, and naming it twice does no harm.
fn is_pure_place(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(_) => true,
        Expr::Field(field) => is_pure_place(&field.base),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)) && is_pure_place(&unary.expr),
        Expr::Index(index) => is_pure_place(&index.expr) && is_pure_index(&index.index),
        _ => false,
    }
}

fn is_pure_index(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) => true,
        Expr::Reference(inner) => is_pure_place(&inner.expr),
        Expr::Binary(binary) => is_pure_index(&binary.left) && is_pure_index(&binary.right),
        Expr::MethodCall(call) => call.method == "len" && is_pure_place(&call.receiver),
        other => is_pure_place(other),
    }
}

/// Where the parser puts the attributes that stand before a statement.
fn attributes_of(statement: &mut Stmt) -> Option<&mut Vec<Attribute>> {
    fn of_expr(expr: &mut Expr) -> Option<&mut Vec<Attribute>> {
        macro_rules! attributes {
            ($($variant:ident)*) => {
                match expr {
                    Expr::Assign(assignment) => of_expr(&mut assignment.left),
                    Expr::Binary(binary) => of_expr(&mut binary.left),
                    $(Expr::$variant(inner) => Some(&mut inner.attrs),)*
                    _ => None,
                }
            };
        }
        attributes!(Await Block Call Field ForLoop If Index Loop Macro Match MethodCall Path Return Try Unary While)
    }
    match statement {
        Stmt::Local(local) => Some(&mut local.attrs),
        Stmt::Macro(call) => Some(&mut call.attrs),
        Stmt::Expr(expr, _) => of_expr(expr),
        Stmt::Item(_) => None,
    }
}

impl VisitMut for Rewriter {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let awaited = take(&mut self.awaited);
        self.awaited = matches!(expr, Expr::Await(_));
        visit_mut::visit_expr_mut(self, expr);
        let Expr::MethodCall(call) = expr else { return };
        if let Some(routed) = self.route_lookup(call, awaited).or_else(|| self.route_action(call, awaited)) {
            *expr = Expr::Verbatim(routed);
            self.routed += 1;
        }
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        let own =
            attributes_of(statement).filter(|attributes| !attributes.is_empty()).map(|a| self.options.absorbing(a));
        let outer = match own {
            Some(Ok(own)) => Some(std::mem::replace(&mut self.options, own)),
            Some(Err(error)) => return self.keep_first(error),
            None => None,
        };
        visit_mut::visit_stmt_mut(self, statement);
        if let Some(outer) = outer {
            self.options = outer;
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        let Some(MacroArguments { mut expressions, rest }) = MacroArguments::of(call) else { return };
        let (before, written) = (self.routed, expressions.clone());
        expressions.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        if self.routed > before {
            // `assert!` quotes its condition, which should read as the user wrote it.
            let plain_assert =
                written.len() == 1 && (call.path.is_ident("assert") || call.path.is_ident("debug_assert"));
            let condition = written.first().filter(|_| plain_assert);
            let expressions = expressions.iter();
            let message = condition.map(|condition| quote!(, "assertion failed: {}", ::core::stringify!(#condition)));
            call.tokens = quote!(#(#expressions),* #message #rest);
        }
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        let options = Options { owner: None, ..self.options.clone() };
        heal_item(item, &options).unwrap_or_else(|error| self.keep_first(error));
    }
}
