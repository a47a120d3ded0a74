//! The attributes' arguments.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use syn::{meta::ParseNestedMeta, parse::Parser, Attribute, Error, LitStr, Meta, Path, Result, Token};

const PROFILES: [&str; 3] = ["aggressive", "balanced", "conservative"];

#[derive(Clone, Default)]
pub struct Options {
    pub profile: Option<LitStr>,
    pub context: Option<LitStr>,
    pub intent: Option<LitStr>,
    pub retry: bool,
    pub lists: bool,
    pub off: bool,
    /// The type of the enclosing `impl` block. An outer attribute hands it to an inner one.
    pub owner: Option<LitStr>,
}

impl Options {
    /// These options with `arguments` laid over them.
    pub fn with(&self, arguments: TokenStream) -> Result<Self> {
        let (mut options, mut given) = (self.clone(), Vec::new());
        let parser = syn::meta::parser(|meta| {
            let name = meta.path.to_token_stream().to_string();
            if given.contains(&name) {
                return Err(meta.error(format!("`{name}` is given twice")));
            }
            options.set(&name, &meta)?;
            given.push(name);
            Ok(())
        });
        parser.parse2(arguments)?;
        Ok(options)
    }

    /// These options with those of any `#[healing_locator]` among `attributes`, which is removed.
    pub fn absorbing(&self, attributes: &mut Vec<Attribute>) -> Result<Self> {
        let (ours, others) = attributes.drain(..).partition::<Vec<_>, _>(|attribute| is_plain(attribute.path()));
        *attributes = others;
        ours.iter().try_fold(self.clone(), |options, attribute| options.with(arguments_of(attribute)?))
    }

    /// Hands these options to an inner attribute of ours, which the compiler expands later.
    /// Returns false where `attributes` has none.
    pub fn hand_to(&self, attributes: &mut [Attribute]) -> Result<bool> {
        let Some(attribute) = attributes.iter_mut().find(|a| is_plain(a.path()) || is_harness(a.path())) else {
            return Ok(false);
        };
        let Self { profile, context, intent, retry, lists, off, owner } = self.with(arguments_of(attribute)?)?;
        let texts = [
            (quote!(profile), profile),
            (quote!(context), context),
            (quote!(intent), intent),
            (quote!(__owner), owner),
        ];
        let texts = texts.into_iter().filter_map(|(name, value)| value.map(|value| quote!(#name = #value)));
        let flags = [(quote!(retry), retry), (quote!(lists), lists), (quote!(off), off)];
        let arguments = texts.chain(flags.into_iter().filter_map(|(name, set)| set.then_some(name)));
        let path = attribute.path();
        attribute.meta = syn::parse_quote!(#path(#(#arguments),*));
        Ok(true)
    }

    fn set(&mut self, name: &str, meta: &ParseNestedMeta<'_>) -> Result<()> {
        let text = |example: &str| {
            let value = meta.value().and_then(|value| value.parse::<LitStr>());
            let value =
                value.map_err(|_| meta.error(format!("`{name}` takes a string, as in `{name} = \"{example}\"`")))?;
            if value.value().trim().is_empty() {
                return Err(Error::new(value.span(), format!("`{name}` is empty; give it words or leave it out")));
            }
            Ok(Some(value))
        };
        let flag = || {
            let alone = meta.input.is_empty() || meta.input.peek(Token![,]);
            if alone {
                Ok(true)
            } else {
                Err(meta.error(format!("`{name}` takes no value; write just `{name}`")))
            }
        };
        match name {
            "profile" => self.profile = text("conservative")?,
            "context" => self.context = text("checkout")?,
            "intent" => self.intent = text("goes on to payment")?,
            "__owner" => self.owner = text("")?,
            "retry" => self.retry = flag()?,
            "lists" => self.lists = flag()?,
            "off" => self.off = flag()?,
            _ => {
                let valid = "`profile`, `context`, `intent`, `retry`, `lists` and `off`";
                return Err(meta.error(format!("unknown argument `{name}`; the valid ones are {valid}")));
            }
        }
        match self.profile.as_ref().filter(|profile| !PROFILES.contains(&profile.value().as_str())) {
            Some(unknown) => Err(Error::new(
                unknown.span(),
                format!("unknown profile {:?}; the valid ones are {}", unknown.value(), PROFILES.join(", ")),
            )),
            None => Ok(()),
        }
    }
}

fn arguments_of(attribute: &Attribute) -> Result<TokenStream> {
    match &attribute.meta {
        Meta::Path(_) => Ok(TokenStream::new()),
        Meta::List(list) => Ok(list.tokens.clone()),
        Meta::NameValue(meta) => {
            Err(Error::new_spanned(meta, "arguments go in parentheses, as in `#[healing_locator(off)]`"))
        }
    }
}

fn is_plain(path: &Path) -> bool {
    path.segments.last().is_some_and(|segment| segment.ident == "healing_locator")
}

fn is_harness(path: &Path) -> bool {
    path.segments.len() == 2 && path.segments[0].ident == "healing_locator" && path.segments[1].ident == "test"
}

/// Whether it is `#[test]`, `#[tokio::test]` or the like.
pub fn is_test(attribute: &Attribute) -> bool {
    attribute.path().segments.last().is_some_and(|segment| segment.ident == "test")
}

/// Drops inner `#[healing_locator]` attributes, which would repeat an error or add one of their own.
pub fn without_our_attributes(tokens: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = &token else {
            kept.push(token);
            continue;
        };
        let after_hash = matches!(kept.last(), Some(TokenTree::Punct(hash)) if hash.as_char() == '#');
        let meta =
            (after_hash && group.delimiter() == Delimiter::Bracket).then(|| syn::parse2::<Meta>(group.stream()).ok());
        if meta.flatten().is_some_and(|meta| is_plain(meta.path())) {
            kept.pop();
        } else {
            let mut inner = Group::new(group.delimiter(), without_our_attributes(group.stream()));
            inner.set_span(group.span());
            kept.push(inner.into());
        }
    }
    kept.into_iter().collect()
}
