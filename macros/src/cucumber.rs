//! Makes each scenario of a cucumber run a test, through the runner's hooks.
//!
//! The hooks are written out here, in the user's crate, so the runtime needs no release of cucumber.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::{
    visit_mut::{self, VisitMut},
    Block, Expr, ExprCall, Item,
};

use crate::{
    calls::{bare, called_path},
    site::package,
    versions,
};

const RUNS: [&str; 4] = ["run", "run_and_exit", "filter_run", "filter_run_and_exit"];

/// Adds our hooks to the runner that this function builds and runs, around any of the user's own.
pub fn name_scenarios(body: &mut Block) {
    let mut search = Search::default();
    search.visit_block_mut(body);
    if search.builds && search.runs {
        Hooks.visit_block_mut(body);
    }
}

/// Also spells `World::run(..)` out, as the chain that it stands for.
#[derive(Default)]
struct Search {
    builds: bool,
    runs: bool,
}

impl VisitMut for Search {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Await(awaited) = expr {
            if let Some(chain) = spelled_out(&awaited.base) {
                *awaited.base = chain;
            }
        }
        self.builds |= is_runner(expr);
        self.runs |= matches!(expr, Expr::MethodCall(call) if RUNS.iter().any(|name| call.method == name));
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

fn spelled_out(expr: &Expr) -> Option<Expr> {
    let Expr::Call(call @ ExprCall { func, args, .. }) = expr else { return None };
    let (Some(world), name) = called_path(call)? else { return None };
    let run = match (name.to_string().as_str(), args.len()) {
        ("run", 1) => quote!(run_and_exit),
        ("filter_run", 2) => quote!(filter_run_and_exit),
        _ => return None,
    };
    let looks_like_it =
        world.to_string().contains("World") || args[0].to_token_stream().to_string().to_lowercase().contains("feature");
    if !looks_like_it || !versions::dependencies()?.iter().any(|(name, _)| name == "cucumber") {
        return None;
    }
    let Expr::Path(mut path) = (**func).clone() else { return None };
    path.path.segments.last_mut()?.ident = syn::Ident::new("cucumber", name.span());
    Some(syn::parse_quote!(#path().#run(#args)))
}

/// `World::cucumber()`.
fn is_runner(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(call) if call.args.is_empty() && called_path(call).is_some_and(|(world, name)| world.is_some() && name == "cucumber"))
}

fn starts_with_runner(expr: &Expr) -> bool {
    is_runner(expr) || matches!(expr, Expr::MethodCall(call) if starts_with_runner(&call.receiver))
}

struct Hooks;

impl VisitMut for Hooks {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let (builds, on_runner) = (is_runner(expr), starts_with_runner(expr));
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            _ if builds => {
                let (before, after) = (before(None), after(None));
                *expr = Expr::Verbatim(
                    quote!(::healing_locator::__private::Scenario::watch(#expr).before(#before).after(#after)),
                );
            }
            // A runner has one hook of each kind, so the user's takes the place of ours.
            Expr::MethodCall(call) if call.args.len() == 1 => {
                let takes = |count| {
                    on_runner || matches!(bare(&call.args[0]), Expr::Closure(hook) if hook.inputs.len() == count)
                };
                if call.method == "before" && takes(4) {
                    call.args[0] = Expr::Verbatim(before(Some(&call.args[0])));
                } else if call.method == "after" && takes(5) {
                    call.args[0] = Expr::Verbatim(after(Some(&call.args[0])));
                }
            }
            _ => {}
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

fn before(own: Option<&Expr>) -> TokenStream {
    let package = package();
    let scenario = hygienic!(::healing_locator::__private::Scenario {
        package: #package,
        file: feature.path.as_deref(),
        line: scenario.position.line,
        feature: &feature.name,
        rule: rule.map(|rule| rule.name.as_str()),
        name: &scenario.name,
        examples: scenario.examples.iter().filter_map(|examples| {
            ::core::option::Option::Some((examples.position.line, examples.table.as_ref()?.rows.as_slice()))
        }).collect(),
    });
    hook(own, &hygienic!(feature, rule, scenario, world), &hygienic!(#scenario.begin))
}

fn after(own: Option<&Expr>) -> TokenStream {
    let passed = hygienic!(match ending {
        ::cucumber::event::ScenarioFinished::StepPassed => ::core::option::Option::Some(true),
        ::cucumber::event::ScenarioFinished::StepSkipped => ::core::option::Option::None,
        _ => ::core::option::Option::Some(false),
    });
    hook(
        own,
        &hygienic!(feature, rule, scenario, ending, world),
        &hygienic!(::healing_locator::__private::ScenarioEnd(#passed).after),
    )
}

/// A closure that passes the future of the user's `own` hook through `ours`.
fn hook(own: Option<&Expr>, parameters: &TokenStream, ours: &TokenStream) -> TokenStream {
    match own.map(bare) {
        None => hygienic!(|#parameters| { let _ = (#parameters); #ours(::std::boxed::Box::pin(async {})) }),
        // A closure's types come from the place where it stands, so its body stays there.
        Some(Expr::Closure(closure)) => {
            let (capture, body) = (&closure.capture, &closure.body);
            let bind = closure.inputs.iter().zip(parameters.clone().into_iter().step_by(2));
            let bind = bind.map(|(pattern, parameter)| hygienic!(let #pattern = #parameter;));
            hygienic!(#capture |#parameters| {
                #(#bind)*
                #ours(::healing_locator::__private::Scenario::hook(|| #body))
            })
        }
        Some(other) => hygienic!({ let own = #other; move |#parameters| #ours(own(#parameters)) }),
    }
}
