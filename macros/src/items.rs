//! Expands `#[healing_locator]`: finds the functions under it.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{
    Attribute, Block, Error, Ident, ImplItem, Item, ItemImpl, ItemMod, ItemTrait, LitStr, Result, Signature, TraitItem,
    Type,
};

use crate::{
    harness,
    options::{is_test, Options},
    rewrite,
};

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> Result<TokenStream> {
    let options = Options::default().with(arguments)?;
    let mut item: Item = syn::parse2(tokens)?;
    match &item {
        Item::Mod(module) if module.content.is_none() => {
            return Err(Error::new_spanned(
                &module.ident,
                "`#[healing_locator]` cannot see into another file; put it on the functions or `impl` blocks there",
            ));
        }
        Item::Fn(_) | Item::Impl(_) | Item::Mod(_) | Item::Trait(_) => {}
        _ => {
            let message = "`#[healing_locator]` goes on a function with a body, an `impl` block or an inline module";
            return Err(Error::new(Span::call_site(), message));
        }
    }
    heal_item(&mut item, &options)?;
    Ok(item.into_token_stream())
}

pub fn heal_item(item: &mut Item, options: &Options) -> Result<()> {
    if let Item::Impl(ItemImpl { attrs, .. })
    | Item::Trait(ItemTrait { attrs, .. })
    | Item::Mod(ItemMod { attrs, .. }) = item
    {
        if options.hand_to(attrs)? {
            return Ok(());
        }
    }
    match item {
        Item::Fn(function) => heal_function(&mut function.attrs, &function.sig, &mut function.block, options)?,
        Item::Impl(block) => {
            let options = owned_by(type_name(&block.self_ty), options);
            for member in &mut block.items {
                if let ImplItem::Fn(method) = member {
                    heal_function(&mut method.attrs, &method.sig, &mut method.block, &options)?;
                }
            }
        }
        Item::Trait(block) => {
            let options = owned_by(Some(&block.ident), options);
            for member in &mut block.items {
                if let TraitItem::Fn(syn::TraitItemFn { attrs, sig, default: Some(body), .. }) = member {
                    heal_function(attrs, sig, body, &options)?;
                }
            }
        }
        Item::Mod(module) => {
            for inner in module.content.iter_mut().flat_map(|(_, items)| items) {
                heal_item(inner, options)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn heal_function(
    attributes: &mut [Attribute],
    signature: &Signature,
    body: &mut Block,
    options: &Options,
) -> Result<()> {
    if options.hand_to(attributes)? || signature.constness.is_some() {
        return Ok(());
    }
    rewrite::function(signature, body, options)?;
    if attributes.iter().any(is_test) {
        harness::name_and_judge(attributes, signature, body);
    }
    Ok(())
}

fn owned_by(owner: Option<&Ident>, options: &Options) -> Options {
    Options { owner: owner.map(|owner| LitStr::new(&owner.to_string(), Span::call_site())), ..options.clone() }
}

/// Slices, tuples and the like have none. `cargo heal` reads the same name from the source.
fn type_name(kind: &Type) -> Option<&Ident> {
    match kind {
        Type::Path(path) => path.path.segments.last().map(|segment| &segment.ident),
        Type::Reference(reference) => type_name(&reference.elem),
        Type::Group(group) => type_name(&group.elem),
        _ => None,
    }
}
