//! Wraps tests: `#[healing_locator::test]`, and tests that have another runner's attribute.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::{
    ext::IdentExt, Attribute, Block, Error, Expr, FnArg, Item, ItemFn, Local, PatType, Result, ReturnType, Signature,
    Stmt, Type,
};

use crate::{
    options::{is_test, Options},
    rewrite,
    site::package,
};

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> Result<TokenStream> {
    let options = Options::default().with(arguments)?;
    let Item::Fn(mut function) = syn::parse2(tokens)? else {
        return Err(Error::new(Span::call_site(), "`#[healing_locator::test]` goes on an `async fn`"));
    };
    let options = options.absorbing(&mut function.attrs)?;
    let client = client_parameter(&function)?;
    rewrite::function(&function.sig, &mut function.block, &options)?;

    let ItemFn { attrs, vis, sig, block, .. } = &function;
    let (name, output, info) = (&sig.ident, &sig.output, test_info(attrs, sig));
    let typed_output = nameable_output(sig).map(|kind| quote!(-> #kind));
    let closure = if typed_output.is_some() {
        quote!(async |#client| #typed_output #block)
    } else {
        quote!(async |#client| #block)
    };
    let body = match *client.ty {
        Type::Reference(_) => quote_spanned!(Span::mixed_site()=> async |client| (#closure)(&client).await),
        _ => closure,
    };
    // A `should_panic` test must fail without a browser too, so there we must not panic.
    let without_browser = if should_panic(attrs) { quote!(::std::eprintln!) } else { quote!(::core::panic!) };
    Ok(quote_spanned! {Span::mixed_site()=>
        #[::core::prelude::v1::test]
        #(#attrs)*
        #vis fn #name() #output {
            use ::healing_locator::__private::UnknownResult as _;
            match ::healing_locator::__private::run_in_browser(#info, #body, |result| {
                ::healing_locator::__private::TestResult(result).passed()
            }) {
                ::core::result::Result::Ok(result) => result,
                ::core::result::Result::Err(error) => #without_browser("{}", error),
            }
        }
    })
}

fn client_parameter(function: &ItemFn) -> Result<PatType> {
    let signature = &function.sig;
    if let Some(other) = function.attrs.iter().find(|attribute| is_test(attribute)) {
        let message = "`#[healing_locator::test]` already makes this a test; remove this attribute, \
                       or use plain `#[healing_locator]` with it and make the `Client` yourself";
        return Err(Error::new_spanned(other, message));
    }
    if signature.asyncness.is_none() {
        return Err(Error::new_spanned(signature.fn_token, "a `#[healing_locator::test]` must be an `async fn`"));
    }
    if !signature.generics.params.is_empty() {
        return Err(Error::new_spanned(&signature.generics, "a test cannot be generic"));
    }
    let message = "a `#[healing_locator::test]` takes one parameter, the browser: `c: Client` or `driver: WebDriver`";
    let mut parameters = signature.inputs.iter();
    match (parameters.next(), parameters.next()) {
        (Some(FnArg::Typed(client)), None) => Ok(client.clone()),
        (_, Some(extra)) | (Some(extra), None) => Err(Error::new_spanned(extra, message)),
        (None, None) => Err(Error::new(signature.paren_token.span.join(), message)),
    }
}

/// Makes a test's body name its lookups and log its verdict.
pub fn name_and_judge(attributes: &[Attribute], signature: &Signature, body: &mut Block) {
    let info = test_info(attributes, signature);
    // Below `#[tokio::test]` the body is already `let body = async { .. };` and the code that runs it.
    if let Some(Stmt::Local(Local { init: Some(init), .. })) =
        body.stmts.iter_mut().find(|first| !matches!(first, Stmt::Item(_)))
    {
        if let Expr::Async(inner) = &mut *init.expr {
            let own = &inner.block;
            inner.block = syn::parse_quote!({ ::healing_locator::__private::claim_runtime(); #own });
        }
    }
    let output = nameable_output(signature).unwrap_or_else(|| quote!(_));
    let run = if signature.asyncness.is_some() {
        quote!(::healing_locator::__private::with_output::<#output, _>(async move #body).await)
    } else {
        quote!((move || -> #output #body)())
    };
    *body = syn::parse_quote_spanned! {Span::mixed_site()=> {
        use ::healing_locator::__private::UnknownResult as _;
        let scope = ::healing_locator::__private::TestScope::enter(#info);
        let result = #run;
        scope.leave(::healing_locator::__private::TestResult(&result).passed());
        result
    }};
}

/// The return type, unless it is an `impl Trait`, which only a signature may hold.
fn nameable_output(signature: &Signature) -> Option<TokenStream> {
    match &signature.output {
        ReturnType::Default => Some(quote!(())),
        ReturnType::Type(_, kind) => (!matches!(**kind, Type::ImplTrait(_))).then(|| kind.to_token_stream()),
    }
}

fn should_panic(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("should_panic"))
}

fn test_info(attributes: &[Attribute], signature: &Signature) -> TokenStream {
    let (package, function, should_panic) = (package(), signature.ident.unraw().to_string(), should_panic(attributes));
    quote!(::healing_locator::__private::TestInfo {
        package: #package,
        module: ::core::module_path!(),
        function: #function,
        should_panic: #should_panic,
    })
}
