//! Walks a function once, noting each lookup and what is done with every value on the way.

use std::mem::take;

use syn::{
    visit::{self, Visit},
    Block, Expr, ExprLet, ExprMatch, ExprMethodCall, Item, Local, Macro, Pat, PatIdent, Signature, Stmt,
};

use crate::{
    arguments::{macro_name, MacroArguments},
    calls::{bare, called_path, spelled_locator, template, unborrowed},
    chain::Chain,
    holders::Holders,
    usage::{block_fails, fails, Step, Usage, Variable, VariableId},
};

/// What the surrounding code says about one lookup.
pub struct Surveyed {
    pub usage: Usage,
    /// For each locator in its own expression, the `format!` string that it is built from.
    pub templates: Vec<Option<String>>,
}

pub struct Survey {
    /// In the order in which their calls end, which is also the order in which they are rewritten.
    pub lookups: Vec<Surveyed>,
    /// The names of all the function's variables.
    pub locals: Vec<String>,
}

/// A lookup whose result has not been followed yet.
struct Met {
    lookup: &'static crate::calls::Lookup,
    steps: Vec<Step>,
    templates: Vec<Option<String>>,
}

struct Walker<'a> {
    holders: &'a Holders,
    variables: Vec<Variable>,
    in_scope: Vec<VariableId>,
    /// What is done to the expression that is visited next.
    steps: Vec<Step>,
    lookups: Vec<Met>,
}

pub fn survey(signature: &Signature, body: &Block, holders: &Holders) -> Survey {
    let mut walker =
        Walker { holders, variables: Vec::new(), in_scope: Vec::new(), steps: Vec::new(), lookups: Vec::new() };
    walker.visit_signature(signature);
    walker.visit_block(body);
    let Walker { variables, lookups, .. } = walker;
    let surveyed = |Met { lookup, steps, templates }| {
        let layers = if lookup.name == "first_opt" { 2 } else { 1 };
        Surveyed { usage: Usage::of(&steps, &variables, layers, lookup.method == "FindAll"), templates }
    };
    let lookups = lookups.into_iter().map(surveyed).collect();
    Survey { lookups, locals: variables.into_iter().map(|variable| variable.name).collect() }
}

fn then(first: Step, rest: &[Step]) -> Vec<Step> {
    std::iter::once(first).chain(rest.iter().cloned()).collect()
}

/// `Ok(inner)` gives `("Ok", inner)`.
fn variant(pattern: &Pat) -> Option<(String, &Pat)> {
    match pattern {
        Pat::TupleStruct(tuple) => Some((tuple.path.segments.last()?.ident.to_string(), tuple.elems.first()?)),
        Pat::Guard(guarded) => variant(&guarded.pat),
        _ => None,
    }
}

/// Whether the pattern matches only where the element was found.
fn is_success(pattern: &Pat) -> bool {
    variant(pattern).is_some_and(|(name, inner)| {
        (name == "Ok" || name == "Some") && (variant(inner).is_none() || is_success(inner))
    })
}

impl Walker<'_> {
    fn value(&mut self, expr: &Expr, steps: Vec<Step>) {
        self.steps = steps;
        self.visit_expr(expr);
    }

    fn variable(&self, expr: &Expr) -> Option<VariableId> {
        let Expr::Path(path) = expr else { return None };
        let name = path.path.get_ident()?;
        self.in_scope.iter().rev().copied().find(|&id| *name == self.variables[id].name)
    }

    /// Declares a pattern's variables, not yet in scope. Returns them, and what matching does to the value.
    fn declare(&mut self, pattern: &Pat) -> (Vec<VariableId>, Vec<Step>) {
        let first = self.in_scope.len();
        self.visit_pat(pattern);
        let declared = self.in_scope.split_off(first);
        let (mut steps, mut inner) = (Vec::new(), pattern);
        loop {
            match (inner, variant(inner)) {
                (Pat::Type(typed), _) => inner = &typed.pat,
                (_, Some((name, payload))) if name == "Ok" || name == "Some" => {
                    steps.push(Step::Unwrap);
                    inner = payload;
                }
                (Pat::Ident(_), _) => break steps.extend(declared.first().copied().map(Step::Bind)),
                (Pat::Wild(_), _) if steps.is_empty() => break steps.push(Step::Test),
                _ => break,
            }
        }
        (declared, steps)
    }

    fn block(&mut self, block: &Block, steps: &[Step]) {
        let outer = self.in_scope.len();
        for (index, statement) in block.stmts.iter().enumerate() {
            match statement {
                Stmt::Expr(last, None) if index + 1 == block.stmts.len() => self.value(last, steps.to_vec()),
                other => self.visit_stmt(other),
            }
        }
        self.in_scope.truncate(outer);
    }

    fn call(&mut self, call: &ExprMethodCall, steps: &[Step]) {
        let name = call.method.to_string();
        let unwraps =
            matches!(name.as_str(), "unwrap" | "expect") || (name == "unwrap_or_else" && call.args.iter().any(fails));
        self.value(&call.receiver, then(if unwraps { Step::Unwrap } else { Step::Method(name) }, steps));
        call.args.iter().for_each(|argument| self.visit_expr(argument));
    }

    /// Notes the expression if it is a lookup.
    fn meet(&mut self, expr: &Expr, steps: Vec<Step>) {
        let Some((chain, lookup)) = Chain::ending_in_lookup(expr, self.holders) else { return };
        let template_of = |argument: &Expr| {
            let value = unborrowed(spelled_locator(argument).map_or(argument, |(_, value)| value));
            template(value).or_else(|| self.variables[self.variable(value)?].template.clone())
        };
        let templates = chain.locators().iter().map(|named| template_of(named.argument.as_ref()?)).collect();
        self.lookups.push(Met { lookup, steps, templates });
    }

    /// `if let` and `while let`. `on_match` and `otherwise` say whether each branch fails.
    fn condition(&mut self, condition: &ExprLet, on_match: bool, otherwise: bool) {
        let (declared, steps) = self.declare(&condition.pat);
        let passes_on = if is_success(&condition.pat) { otherwise } else { on_match };
        self.value(&condition.expr, if passes_on { steps } else { then(Step::Test, &steps) });
        self.in_scope.extend(declared);
    }

    fn branches(&mut self, choice: &ExprMatch, steps: &[Step]) {
        let arms: Vec<_> = choice.arms.iter().map(|arm| (arm, self.declare_without_guard(&arm.pat))).collect();
        let goes_on = arms.iter().any(|(arm, _)| !is_success(&arm.pat) && !fails(&arm.body));
        let found =
            arms.iter().find(|(arm, _)| is_success(&arm.pat)).map(|(_, (_, steps))| steps.clone()).unwrap_or_default();
        self.value(&choice.expr, if goes_on { then(Step::Test, &found) } else { found });
        for (arm, (declared, _)) in arms {
            let outer = self.in_scope.len();
            self.in_scope.extend(declared);
            if let Pat::Guard(guarded) = &arm.pat {
                self.visit_expr(&guarded.guard);
            }
            self.value(&arm.body, steps.to_vec());
            self.in_scope.truncate(outer);
        }
    }

    fn declare_without_guard(&mut self, pattern: &Pat) -> (Vec<VariableId>, Vec<Step>) {
        self.declare(if let Pat::Guard(guarded) = pattern { &guarded.pat } else { pattern })
    }
}

impl Visit<'_> for Walker<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let steps = take(&mut self.steps);
        let outer = self.in_scope.len();
        match expr {
            Expr::Await(inner) => self.value(&inner.base, then(Step::Await, &steps)),
            Expr::Try(inner) => self.value(&inner.expr, then(Step::Unwrap, &steps)),
            Expr::Paren(inner) => self.value(&inner.expr, steps),
            Expr::Group(inner) => self.value(&inner.expr, steps),
            Expr::Reference(inner) => self.value(&inner.expr, steps),
            Expr::Block(inner) => self.block(&inner.block, &steps),
            Expr::Async(inner) => self.block(&inner.block, &steps),
            Expr::MethodCall(call) => {
                self.call(call, &steps);
                self.meet(expr, steps);
            }
            Expr::Match(choice) => self.branches(choice, &steps),
            Expr::Call(call) => match called_path(call) {
                Some((_, name)) if name == "timeout" => {
                    call.args.iter().for_each(|argument| self.value(argument, then(Step::Wrap, &steps)));
                }
                Some((Some(owner), _)) if owner == "SelectElement" => {
                    call.args.iter().for_each(|argument| self.value(argument, vec![Step::Method("select_by".into())]));
                }
                _ => {
                    visit::visit_expr_call(self, call);
                    self.meet(expr, steps);
                }
            },
            Expr::Assign(assignment) => {
                self.visit_expr(&assignment.left);
                let bind = self.variable(&assignment.left).map(Step::Bind);
                let discard = matches!(*assignment.left, Expr::Infer(_)).then_some(Step::Test);
                self.value(&assignment.right, bind.or(discard).into_iter().collect());
            }
            Expr::If(choice) => {
                let otherwise = choice.else_branch.as_ref().map(|(_, otherwise)| &**otherwise);
                match bare(&choice.cond) {
                    Expr::Let(test) => {
                        self.condition(test, block_fails(&choice.then_branch), otherwise.is_some_and(fails))
                    }
                    other => self.visit_expr(other),
                }
                self.block(&choice.then_branch, &steps);
                self.in_scope.truncate(outer);
                otherwise.into_iter().for_each(|otherwise| self.value(otherwise, steps.clone()));
            }
            // Its variables stay in scope for the rest of the enclosing `if` or `while`.
            Expr::Let(test) => return self.condition(test, false, false),
            Expr::Binary(_) => return visit::visit_expr(self, expr),
            Expr::Path(_) => {
                if let Some(id) = self.variable(expr) {
                    self.variables[id].uses.push(steps);
                }
            }
            other => visit::visit_expr(self, other),
        }
        self.in_scope.truncate(outer);
    }

    fn visit_block(&mut self, block: &Block) {
        self.block(block, &[]);
    }

    fn visit_local(&mut self, local: &Local) {
        let (declared, steps) = self.declare(&local.pat);
        if let Some(init) = &local.init {
            let otherwise = init.diverge.as_ref().map(|(_, otherwise)| &**otherwise);
            let goes_on = otherwise.is_some_and(|otherwise| !is_success(&local.pat) || !fails(otherwise));
            self.value(&init.expr, if goes_on { then(Step::Test, &steps) } else { steps });
            otherwise.into_iter().for_each(|otherwise| self.visit_expr(otherwise));
            if let [id] = declared[..] {
                self.variables[id].template =
                    template(spelled_locator(&init.expr).map_or(&init.expr, |(_, value)| value));
            }
        }
        self.in_scope.extend(declared);
    }

    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        self.in_scope.push(self.variables.len());
        self.variables.push(Variable { name: pattern.ident.to_string(), ..Variable::default() });
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_macro(&mut self, call: &Macro) {
        let step = match macro_name(call).as_str() {
            "assert_ok" => Some(Step::Unwrap),
            "join" | "try_join" => Some(Step::Await),
            name => (name.ends_with("matches") || name == "assert_err").then_some(Step::Test),
        };
        for argument in MacroArguments::of(call).iter().flat_map(MacroArguments::expressions) {
            self.value(argument, step.iter().cloned().collect());
        }
    }

    /// An inner item is a function of its own.
    fn visit_item(&mut self, _: &Item) {}
}
