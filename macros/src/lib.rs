//! The attributes of `healing-locator`. Use them through that crate.

mod calls;
mod harness;
mod items;
mod options;
mod rewrite;
mod site;
mod survey;
mod usage;

use proc_macro::TokenStream;

/// Heals the fantoccini lookups in a function, an `impl` block or an inline module.
///
/// The body stays plain fantoccini. On a test it goes above or below `#[tokio::test]`.
///
/// | Argument | Meaning |
/// |---|---|
/// | `profile = "conservative"` | How sure a heal must be: `aggressive`, `balanced` or `conservative` |
/// | `context = "checkout"` | Heal only where the title, headings, route or the candidate's section bear this out |
/// | `intent = "goes on to payment"` | Words for ranking, prompts and the report |
/// | `retry` | This function polls: heal once a lookup has kept missing for `retry_ms` |
/// | `lists` | An empty `find_all` may heal, to the whole list |
/// | `off` | Leave these lookups alone |
///
/// Inside annotated code, the attribute on an item or a statement changes the arguments for just that.
#[proc_macro_attribute]
pub fn healing_locator(arguments: TokenStream, item: TokenStream) -> TokenStream {
    give_back_on_error(item.clone(), items::expand(arguments.into(), item.into()))
}

/// Runs an `async` test in a browser of its own, and heals its lookups.
///
/// It starts a driver and a browser, hands the function the `Client`, and closes both however the
/// test ends. It takes the arguments of [`macro@healing_locator`].
#[proc_macro_attribute]
pub fn test(arguments: TokenStream, item: TokenStream) -> TokenStream {
    give_back_on_error(item.clone(), harness::expand(arguments.into(), item.into()))
}

/// Keeping the item makes one mistake one message, and keeps editors working.
fn give_back_on_error(item: TokenStream, expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.map_or_else(
        |error| {
            let mut tokens = options::without_our_attributes(item.into());
            tokens.extend(error.into_compile_error());
            tokens.into()
        },
        Into::into,
    )
}
