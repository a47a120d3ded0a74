//! Calls: lookups, `Locator` variants, conversions that keep a text, and the user's own functions.

use std::mem;

use healing_locator_engine::locator::Kind;
use syn::{Expr, ExprCall, ExprMethodCall, Ident, Path, ext::IdentExt, visit::Visit};

use super::{
    Lookup, NodeId, NodeKind,
    expressions::last_token,
    items::Reader,
    link::{Call, Name},
};

/// fantoccini's lookups and how many arguments each takes. The locator is the first.
const LOOKUPS: [(&str, usize); 7] =
    [("find", 1), ("find_all", 1), ("form", 1), ("for_element", 1), ("select_by", 1), ("set", 2), ("submit_with", 1)];

/// Methods whose result is the text, or the texts, of their receiver.
const CONVERSIONS: [&str; 10] =
    ["as_ref", "as_str", "clone", "cloned", "copied", "into", "into_iter", "iter", "to_owned", "to_string"];

/// Whether fantoccini has a lookup with this name and this many arguments.
pub fn is_lookup(method: &Ident, arguments: usize) -> bool {
    LOOKUPS.iter().any(|&(name, count)| method == name && count == arguments)
}

impl Reader {
    pub fn call(&mut self, call: &ExprCall) -> NodeId {
        let Expr::Path(callee) = &*call.func else {
            self.visit_expr_call(call);
            return self.add(NodeKind::Unknown, call.paren_token.span.open());
        };
        let (path, token) = (&callee.path, last_token(&callee.path));
        if let Some(argument) = call.args.first().filter(|_| call.args.len() == 1) {
            if let Some(variant) = self.variant(path) {
                let node = self.add(variant, token);
                self.flow_into(argument, node);
                return node;
            }
            if path.segments.iter().map(|step| &step.ident).eq(["String", "from"]) {
                return self.value(argument);
            }
        }
        let closure = self.local(path).and_then(|local| local.closure);
        let callee = closure.map_or_else(|| self.name_of(path), Name::Closure);
        let arguments = call.args.iter().map(|argument| self.value(argument)).collect();
        let result = self.add(NodeKind::Carrier, token);
        self.note_call(callee, arguments, result, None)
    }

    pub fn method_call(&mut self, call: &ExprMethodCall) -> NodeId {
        let name = call.method.unraw().to_string();
        let receiver = self.value(&call.receiver);
        if call.args.is_empty() && CONVERSIONS.contains(&name.as_str()) {
            return receiver;
        }
        if name == "is_err" {
            self.mark_absence_check(receiver);
        }
        let makes_message = matches!(name.as_str(), "expect" | "context" | "with_context") || self.here.in_message;
        let in_message = mem::replace(&mut self.here.in_message, makes_message);
        let arguments = std::iter::once(receiver).chain(call.args.iter().map(|argument| self.value(argument)));
        let arguments = arguments.collect();
        let is_no_locator = matches!(call.args.first(), Some(Expr::Closure(_) | Expr::Lit(_) | Expr::Reference(_)));
        let lookup = (is_lookup(&call.method, call.args.len()) && !is_no_locator).then(|| self.lookup(&call.method));
        let result = self.add(NodeKind::Carrier, call.method.span());
        self.note_call(Name::Member { name, owner: self.owner_of(&call.receiver) }, arguments, result, lookup);
        self.here.in_message = in_message;
        result
    }

    pub fn lookup(&mut self, method: &Ident) -> NodeId {
        let lookup = Lookup {
            package: self.here.package.clone(),
            functions: vec![self.here.function.clone()],
            method: method.to_string(),
            annotated: self.here.annotated,
            checks_absence: false,
        };
        self.add(NodeKind::Lookup(lookup), method.span())
    }

    fn note_call(&mut self, callee: Name, arguments: Vec<NodeId>, result: NodeId, lookup: Option<NodeId>) -> NodeId {
        let (scope, is_message) = (self.here.scope, self.here.in_message);
        self.links.calls.push(Call { callee, arguments, scope, result, is_message, lookup });
        result
    }

    fn mark_absence_check(&mut self, result: NodeId) {
        let lookup = self.links.calls.last().filter(|call| call.result == result).and_then(|call| call.lookup);
        if let Some(NodeKind::Lookup(lookup)) = lookup.map(|lookup| self.source.graph.kind_mut(lookup)) {
            lookup.checks_absence = true;
        }
    }

    fn variant(&self, path: &Path) -> Option<NodeKind> {
        let written = path.segments.last()?.ident.to_string();
        let is_bare = path.segments.len() == 1;
        let name = if is_bare { self.names.real_name(self.here.scope, &written) } else { &written };
        let kind =
            [Kind::Css, Kind::Id, Kind::LinkText, Kind::XPath].into_iter().find(|kind| kind.variant() == name)?;
        let is_in_scope = !is_bare || self.names.has_glob_of(self.here.scope, "Locator");
        // An enum of the user's own may lack the other variants.
        let owner = path.segments.iter().nth_back(1).map(|step| step.ident.to_string());
        let is_fantoccinis = owner.is_none_or(|owner| self.names.real_name(self.here.scope, &owner) == "Locator");
        let prefix = is_fantoccinis.then_some(if is_in_scope { "" } else { "fantoccini::Locator::" });
        Some(NodeKind::Variant { kind, prefix })
    }
}
