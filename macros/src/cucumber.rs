//! Makes each scenario of a cucumber run a test, through the runner's hooks, and lets a rerun choose among them.
//!
//! The hooks are written out here, in the user's crate, so the runtime needs no release of cucumber.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::{
    visit_mut::{self, VisitMut},
    Block, Expr, ExprCall, ExprMethodCall, Ident, Item, Local, Pat,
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
        Filters { has_options: search.has_options, runners: Vec::new() }.visit_block_mut(body);
        Hooks.visit_block_mut(body);
    }
}

/// Also spells `World::run(..)` out, as the chain that it stands for.
#[derive(Default)]
struct Search {
    builds: bool,
    runs: bool,
    /// Whether the function gives its runner options, which it then does not read from the command line.
    has_options: bool,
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
        self.has_options |=
            matches!(expr, Expr::MethodCall(call) if call.method == "with_cli" || call.method == "with_default_cli");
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
    path.path.segments.last_mut()?.ident = Ident::new("cucumber", name.span());
    Some(syn::parse_quote!(#path().#run(#args)))
}

/// `World::cucumber()`.
fn is_runner(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(call) if call.args.is_empty() && called_path(call).is_some_and(|(world, name)| world.is_some() && name == "cucumber"))
}

fn starts_with_runner(expr: &Expr) -> bool {
    is_runner(expr) || matches!(expr, Expr::MethodCall(call) if starts_with_runner(&call.receiver))
}

/// Makes each run a filtered one. What it writes stays an expression, for [`Hooks`] to go through.
struct Filters {
    has_options: bool,
    /// The variables that hold a runner.
    runners: Vec<Ident>,
}

impl Filters {
    fn is_runner(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::MethodCall(call) => self.is_runner(&call.receiver),
            Expr::Path(path) => self.runners.iter().any(|name| path.path.is_ident(name)),
            other => is_runner(other),
        }
    }

    fn add_to(&self, run: &mut ExprMethodCall) {
        let own = if run.args.len() == 2 { run.args[1].to_token_stream() } else { quote!(|_, _, _| true) };
        let (package, scenario, input) = (package(), scenario(), &run.args[0]);
        let filter = Expr::Verbatim(hygienic!(::healing_locator::__private::Scenario::filter::<
            ::cucumber::gherkin::Feature,
            ::cucumber::gherkin::Rule,
            ::cucumber::gherkin::Scenario,
        >(#package, |feature, rule, scenario| #scenario, #own)));
        run.args = [input.clone(), filter].into_iter().collect();
        let name = if run.method.to_string().ends_with("exit") { "filter_run_and_exit" } else { "filter_run" };
        run.method = Ident::new(name, run.method.span());
        if !self.has_options && self.is_runner(&run.receiver) {
            let options = lifted(&hygienic!(::cucumber::cli::Parser::parse_from(arguments)));
            let choice = hygienic!(match ::healing_locator::__private::Scenario::rerun_arguments() {
                ::core::option::Option::Some(arguments) => runner.with_cli(#options),
                ::core::option::Option::None => runner,
            });
            let (receiver, runner) = (&run.receiver, hygienic!(runner));
            run.receiver = syn::parse_quote!((match #receiver { #runner => #choice }));
        }
    }
}

impl VisitMut for Filters {
    fn visit_expr_method_call_mut(&mut self, call: &mut ExprMethodCall) {
        visit_mut::visit_expr_method_call_mut(self, call);
        match (call.method.to_string().as_str(), call.args.len()) {
            ("with_cli", 1) if self.is_runner(&call.receiver) => call.args[0] = Expr::Verbatim(lifted(&call.args[0])),
            // Many other types can `run`.
            ("run", 1) if self.is_runner(&call.receiver) => self.add_to(call),
            ("run_and_exit", 1) | ("filter_run" | "filter_run_and_exit", 2) => self.add_to(call),
            _ => {}
        }
    }

    fn visit_local_mut(&mut self, local: &mut Local) {
        let holds_runner = local.init.as_ref().is_some_and(|init| self.is_runner(&init.expr));
        visit_mut::visit_local_mut(self, local);
        if let Pat::Ident(variable) = &local.pat {
            self.runners.retain(|name| *name != variable.ident);
            self.runners.extend(holds_runner.then(|| variable.ident.clone()));
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

/// The runner's options, which in a rerun leave the choice of scenarios to our filter.
fn lifted(options: &impl ToTokens) -> TokenStream {
    let package = package();
    hygienic!({
        let mut options: ::cucumber::cli::Opts<_, _, _, _> = #options;
        ::healing_locator::__private::Scenario::lift_filters(#package, &mut options.re_filter, &mut options.tags_filter);
        options
    })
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

/// What the runtime is told of the variables `feature`, `rule` and `scenario`.
fn scenario() -> TokenStream {
    let package = package();
    hygienic!(::healing_locator::__private::Scenario {
        package: #package,
        file: feature.path.as_deref(),
        line: scenario.position.line,
        feature: &feature.name,
        rule: rule.map(|rule| rule.name.as_str()),
        name: &scenario.name,
        tags: feature.tags.iter().chain(rule.iter().flat_map(|rule| &rule.tags)).chain(&scenario.tags).collect(),
        examples: scenario.examples.iter().filter_map(|examples| {
            ::core::option::Option::Some((examples.position.line, examples.table.as_ref()?.rows.as_slice()))
        }).collect(),
    })
}

fn before(own: Option<&Expr>) -> TokenStream {
    let scenario = scenario();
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
