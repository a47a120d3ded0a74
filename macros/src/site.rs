//! Writes the `static` that describes one lookup to the runtime.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned, ToTokens};
use syn::{Expr, ExprMethodCall, Member};

use crate::{
    calls::{bare, spelled_locator, string_literal, unborrowed, wait_chain, Action},
    options::Options,
    survey::Surveyed,
};

pub struct Site<'a> {
    pub call: &'a ExprMethodCall,
    /// The variant of the runtime's `Method`.
    pub method: &'a str,
    pub function: &'a str,
    pub options: &'a Options,
    pub surveyed: Surveyed,
}

pub fn package() -> TokenStream {
    quote!(::healing_locator::__private::Package {
        name: ::core::env!("CARGO_PKG_NAME"),
        dir: ::core::env!("CARGO_MANIFEST_DIR"),
    })
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
}

impl Site<'_> {
    /// Declares `__HEALING_SITE` and enters it in the binary's inventory.
    pub fn declare(self) -> TokenStream {
        let Self { call, method, function, options, .. } = self;
        let private = quote!(::healing_locator::__private);
        let spelled = spelled_locator(&call.args[0]);
        let literal = optional(spelled.and_then(|(kind, value)| {
            let (kind, value) = (kind.to_string(), string_literal(value)?.value());
            Some(quote!((#kind, #value)))
        }));
        let evident = spelled.is_some() || !matches!(method, "Find" | "FindAll" | "Form" | "Set");
        let forever = wait_chain(&call.receiver).is_some_and(|(_, forever)| forever);
        let heals = !options.off && !forever && (options.retry || !self.surveyed.usage.checks_absence);
        let action = self.action();
        let names = self.names();
        let profile = optional(options.profile.as_ref().map(|profile| {
            let name = profile.value();
            let variant = format_ident!("{}{}", name[..1].to_uppercase(), name[1..]);
            quote!(#private::Profile::#variant)
        }));
        let (context, intent) = (optional(options.context.as_ref()), optional(options.intent.as_ref()));
        let (name, waits) = (call.method.to_string(), method == "ForElement");
        let method = if waits { "Find" } else { method };
        let (template, method) = (optional(self.surveyed.template.as_ref()), format_ident!("{method}"));
        let (package, retry, lists) = (package(), options.retry, options.lists);
        let qualified =
            options.owner.as_ref().map_or(function.to_owned(), |owner| format!("{}::{function}", owner.value()));
        // With the method's span, these give the lookup's own place in the source.
        let place = quote_spanned!(call.method.span()=> file: ::core::file!(), line: ::core::line!(), column: ::core::column!());
        quote! {
            static __HEALING_SITE: #private::Site = #private::Site {
                package: #package, module: ::core::module_path!(), function: #qualified, #place,
                method: #private::Method::#method, name: #name, waits: #waits, why_not: ::core::option::Option::None, literal: #literal, template: #template,
                evident: #evident, heals: #heals, action: #private::Action::#action, names: &[#(#names),*],
                profile: #profile, context: #context, intent: #intent, retry: #retry, lists: #lists,
            };
            #private::submit!(#private::Registered(&__HEALING_SITE));
        }
    }

    fn action(&self) -> TokenStream {
        let action = match self.method {
            "Set" => Action::Type,
            "Submit" | "Select" => Action::Click,
            "Form" => Action::Read,
            _ => self.surveyed.usage.action,
        };
        match action {
            Action::Read => quote!(Read),
            Action::Click => quote!(Click),
            Action::Select => quote!(Select),
            Action::Type => quote!(Type),
        }
    }

    /// The names of the result's variable, of the locator's constant, variable or field, and of the function.
    fn names(&self) -> Vec<String> {
        let argument = bare(&self.call.args[0]);
        let holder = match unborrowed(spelled_locator(argument).map_or(argument, |(_, value)| value)) {
            Expr::Path(path) => path.path.segments.last().map(|segment| segment.ident.to_string()),
            Expr::Field(syn::ExprField { member: Member::Named(field), .. }) => Some(field.to_string()),
            _ => None,
        };
        [self.surveyed.usage.variable.clone(), holder, Some(self.function.to_owned())].into_iter().flatten().collect()
    }
}
