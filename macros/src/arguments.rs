//! Finds the expressions among a macro's arguments.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{
    parse::{discouraged::Speculative, ParseStream, Parser},
    Expr, Macro, Token,
};

/// The macros whose arguments are known to be expressions that run as written. So are all `assert…`.
const PLAIN: [&str; 20] = [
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

/// These quote their tokens, or race lookups of which all but one are meant to miss.
const LEFT_ALONE: [&str; 7] =
    ["stringify", "quote", "quote_spanned", "parse_quote", "macro_rules", "select", "select_biased"];

pub fn macro_name(call: &Macro) -> String {
    call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

enum Piece {
    Expr(Box<Expr>),
    Token(TokenTree),
}

/// A macro's tokens, with each whole expression among them parsed.
pub struct MacroArguments {
    pieces: Vec<Piece>,
    /// Whether the macro is known to run them as written.
    pub are_plain: bool,
}

impl MacroArguments {
    pub fn of(call: &Macro) -> Option<Self> {
        let name = macro_name(call);
        let are_plain = PLAIN.contains(&name.as_str()) || name.starts_with("assert");
        if LEFT_ALONE.contains(&name.as_str()) || !(are_plain || may_hold_lookup(call.tokens.clone())) {
            return None;
        }
        let parser = |input: ParseStream<'_>| {
            let mut pieces = Vec::new();
            while !input.is_empty() {
                // A pattern follows the first argument of `matches!`.
                let expr = (pieces.is_empty() || !name.ends_with("matches")).then(|| whole_expression(input));
                pieces.push(match expr.flatten() {
                    Some(expr) => Piece::Expr(Box::new(expr)),
                    None => Piece::Token(input.parse()?),
                });
            }
            Ok(Self { pieces, are_plain })
        };
        parser.parse2(call.tokens.clone()).ok()
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.pieces.iter().filter_map(|piece| if let Piece::Expr(expr) = piece { Some(&**expr) } else { None })
    }

    pub fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.pieces.iter_mut().filter_map(|piece| if let Piece::Expr(expr) = piece { Some(&mut **expr) } else { None })
    }

    /// The expression, where there is just one.
    pub fn only(&self) -> Option<&Expr> {
        let mut expressions = self.expressions();
        expressions.next().filter(|_| expressions.next().is_none())
    }
}

impl ToTokens for MacroArguments {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for piece in &self.pieces {
            match piece {
                Piece::Expr(expr) => expr.to_tokens(tokens),
                Piece::Token(token) => token.to_tokens(tokens),
            }
        }
    }
}

/// Takes an expression that reaches up to a separator.
fn whole_expression(input: ParseStream<'_>) -> Option<Expr> {
    let ahead = input.fork();
    let expr = ahead.parse().ok().filter(|expr| !matches!(expr, Expr::Let(_)))?;
    let is_whole = ahead.is_empty() || ahead.peek(Token![,]) || ahead.peek(Token![;]) || ahead.peek(Token![=>]);
    is_whole.then(|| input.advance_to(&ahead)).map(|()| expr)
}

fn may_hold_lookup(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => may_hold_lookup(group.stream()),
        TokenTree::Ident(word) => crate::calls::LOOKUPS.iter().any(|lookup| word == lookup.name),
        _ => false,
    })
}
