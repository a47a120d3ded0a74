//! What becomes of a lookup's result: a check for absence, or an element that is acted on.

use syn::{Block, Expr, Stmt};

use crate::{
    arguments::macro_name,
    calls::{action_of, bare, Action},
};

/// How many variables in a row a value is followed through.
const MOST_HOPS: usize = 8;

/// A variable, by its place among all that a function declares.
pub type VariableId = usize;

/// One thing that is done to a value.
#[derive(Clone)]
pub enum Step {
    Await,
    /// `?`, `unwrap` or `expect`: a miss is passed on.
    Unwrap,
    /// `timeout(..)` puts a second `Result` around it.
    Wrap,
    Method(String),
    /// The code looks at whether it is a miss, and goes on either way.
    Test,
    Bind(VariableId),
}

#[derive(Default)]
pub struct Variable {
    pub name: String,
    /// What is done to it, at each place where it is used.
    pub uses: Vec<Vec<Step>>,
    /// The `format!` string that it was built from.
    pub template: Option<String>,
}

#[derive(Default)]
pub struct Usage {
    pub checks_absence: bool,
    /// Whether it is seen to be a future.
    pub is_awaited: bool,
    /// Whether the element is taken out of everything around it.
    pub is_unwrapped: bool,
    pub action: Action,
    /// The first variable that holds the result.
    pub variable: Option<String>,
}

impl Usage {
    /// `layers` counts the `Result` and `Option` around what the lookup gives.
    pub fn of(steps: &[Step], variables: &[Variable], layers: usize, list: bool) -> Self {
        let mut usage = Self::default();
        usage.follow(steps, variables, layers, MOST_HOPS, list);
        usage
    }

    fn follow(&mut self, steps: &[Step], variables: &[Variable], mut layers: usize, hops: usize, list: bool) {
        for step in steps {
            match step {
                Step::Await => self.is_awaited |= layers > 0,
                Step::Unwrap => {
                    layers = layers.saturating_sub(1);
                    self.is_unwrapped |= layers == 0;
                }
                Step::Wrap => layers += 1,
                Step::Test => self.checks_absence |= layers > 0,
                Step::Bind(id) => {
                    self.variable.get_or_insert_with(|| variables[*id].name.clone());
                    for steps in variables[*id].uses.iter().filter(|_| hops > 0) {
                        self.follow(steps, variables, layers, hops - 1, list);
                    }
                }
                Step::Method(name) if keeps_value(name, layers) => {}
                Step::Method(name) if layers > 0 => {
                    self.checks_absence |= tests_for_miss(name);
                    // After `.ok()` the element may still be unwrapped and used.
                    if name != "ok" {
                        return;
                    }
                }
                Step::Method(name) => {
                    self.action = self.action.max(action_of(name).filter(|_| !list).unwrap_or_default());
                    return;
                }
            }
        }
    }
}

fn keeps_value(method: &str, layers: usize) -> bool {
    let adapts_result = matches!(
        method,
        "map"
            | "map_err"
            | "ok_or"
            | "ok_or_else"
            | "and_then"
            | "inspect"
            | "inspect_err"
            | "context"
            | "with_context"
            | "wrap_err"
            | "wrap_err_with"
    );
    matches!(method, "clone" | "as_ref" | "as_mut") || (layers > 0 && adapts_result)
}

fn tests_for_miss(method: &str) -> bool {
    matches!(
        method,
        "is_ok"
            | "is_some"
            | "is_none"
            | "is_some_and"
            | "is_none_or"
            | "is_err"
            | "is_ok_and"
            | "is_err_and"
            | "ok"
            | "err"
            | "unwrap_err"
            | "expect_err"
            | "or"
            | "or_else"
            | "unwrap_or"
            | "unwrap_or_else"
            | "unwrap_or_default"
            | "map_or"
            | "map_or_else"
            | "iter"
            | "into_iter"
    )
}

/// Whether a branch that handles a miss ends in an error or a panic, and so passes the miss on.
pub fn fails(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Block(inner) => block_fails(&inner.block),
        Expr::Closure(closure) => fails(&closure.body),
        Expr::Return(exit) => exit.expr.as_deref().is_some_and(fails),
        Expr::Try(inner) => fails(&inner.expr),
        Expr::MethodCall(call) => keeps_value(&call.method.to_string(), 1) && fails(&call.receiver),
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(path) if path.path.segments.last().is_some_and(|s| s.ident == "Err"))
        }
        Expr::Macro(call) => is_failing_macro(&call.mac),
        _ => false,
    }
}

pub fn block_fails(block: &Block) -> bool {
    // A branch that may also leave another way, as a bounded retry loop does, goes on.
    let straight =
        block.stmts.iter().all(|statement| !matches!(statement, Stmt::Expr(Expr::If(_) | Expr::Match(_), _)));
    straight
        && match block.stmts.last() {
            Some(Stmt::Expr(last, _)) => fails(last),
            Some(Stmt::Macro(last)) => is_failing_macro(&last.mac),
            _ => false,
        }
}

fn is_failing_macro(call: &syn::Macro) -> bool {
    matches!(macro_name(call).as_str(), "panic" | "unreachable" | "todo" | "unimplemented" | "bail")
}
