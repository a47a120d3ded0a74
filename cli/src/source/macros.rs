//! Looks into macro invocations, which syn leaves as tokens.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::{Expr, ExprLit, Ident, Lit, Macro, Token, parse::Parser, punctuated::Punctuated, visit::Visit};

use super::{NodeId, NodeKind, calls::is_lookup, expressions::last_token, items::Reader};

impl Reader {
    pub fn invocation(&mut self, invocation: &Macro) -> NodeId {
        let token = last_token(&invocation.path);
        let name = invocation.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let Some(arguments) = arguments(invocation.tokens.clone()) else {
            self.read_tokens(invocation.tokens.clone());
            return self.add(NodeKind::Unknown, token);
        };
        if name == "vec" {
            return self.any_of(&arguments, token);
        }
        let in_message = self.here.in_message;
        for (index, argument) in arguments.iter().enumerate() {
            self.here.in_message = in_message || message_start(&name).is_some_and(|start| index >= start);
            self.visit_expr(argument);
            self.use_captures(&text_of(argument).unwrap_or_default(), token);
        }
        self.here.in_message = in_message;
        let kind = match name.as_str() {
            "format" => NodeKind::Built(arguments.first().and_then(text_of)),
            "concat" => NodeKind::Built(None),
            "panic" | "unreachable" | "todo" | "unimplemented" => NodeKind::Carrier,
            _ => NodeKind::Unknown,
        };
        self.add(kind, token)
    }

    /// Reads tokens that are no expressions: it finds their lookups, and takes every other name as a use.
    pub fn read_tokens(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = &tokens[..];
        while let [first, others @ ..] = rest {
            rest = others;
            match (first, others) {
                (TokenTree::Punct(dot), [TokenTree::Ident(method), TokenTree::Group(group), after @ ..])
                    if dot.as_char() == '.' && group.delimiter() == Delimiter::Parenthesis =>
                {
                    if let Some(arguments) = arguments(group.stream()).filter(|found| is_lookup(method, found.len())) {
                        // Our attribute leaves such a macro's tokens alone.
                        let annotated = std::mem::take(&mut self.here.annotated);
                        let lookup = self.lookup(method);
                        self.here.annotated = annotated;
                        self.flow_into(&arguments[0], lookup);
                        rest = after;
                    }
                }
                (TokenTree::Group(group), _) => self.read_tokens(group.stream()),
                (TokenTree::Ident(name), _) => {
                    let mut path = syn::Path::from(name.clone());
                    while let [TokenTree::Punct(one), TokenTree::Punct(two), TokenTree::Ident(step), after @ ..] = rest
                        && (one.as_char(), two.as_char()) == (':', ':')
                    {
                        path.segments.push(step.clone().into());
                        rest = after;
                    }
                    let node = self.mention(&path);
                    self.use_otherwise(node);
                }
                _ => {}
            }
        }
    }

    /// Notes the `{names}` of a format string as uses.
    fn use_captures(&mut self, template: &str, token: Span) {
        for field in template.split('{').skip(1) {
            let name = field.split(['}', ':']).next().unwrap_or_default();
            if let Ok(mut name) = syn::parse_str::<Ident>(name) {
                name.set_span(token);
                let node = self.mention(&name.into());
                self.use_otherwise(node);
            }
        }
    }
}

fn arguments(tokens: TokenStream) -> Option<Punctuated<Expr, Token![,]>> {
    Punctuated::parse_terminated.parse2(tokens).ok()
}

fn text_of(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

/// The argument from which a well-known macro only makes a message.
fn message_start(name: &str) -> Option<usize> {
    match name {
        "print" | "println" | "eprint" | "eprintln" | "panic" | "unreachable" | "anyhow" | "bail" | "trace"
        | "debug" | "info" | "warn" | "error" => Some(0),
        "assert" | "debug_assert" | "ensure" => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        _ => None,
    }
}
