//! Finds the variables that hold a wait, a query or a `SelectElement`.

use std::collections::HashMap;

use syn::{
    visit::{self, Visit},
    Block, Expr, Ident, Item, Local, Macro, Pat, PatIdent, Signature,
};

use crate::{
    arguments::MacroArguments,
    chain::{Chain, Kind, Origin},
};

/// The variable of a plain `let name = ..;`, which cannot be given another value.
pub fn holder_name(local: &Local) -> Option<&Ident> {
    let pattern = if let Pat::Type(typed) = &local.pat { &typed.pat } else { &local.pat };
    let Pat::Ident(PatIdent { ident, by_ref: None, mutability: None, subpat: None, .. }) = pattern else { return None };
    local.init.as_ref().filter(|init| init.diverge.is_none()).map(|_| ident)
}

/// The variables of a function that hold an open chain. A name counts only if nothing else goes by it.
#[derive(Default)]
pub struct Holders(HashMap<String, Kind>);

#[derive(Default)]
struct HolderSearch {
    holders: Holders,
    /// The names that a chain starts from.
    used: Vec<String>,
    /// The names that are also bound in another way.
    mixed: Vec<String>,
}

impl Holders {
    pub fn of(signature: &Signature, body: &Block) -> Self {
        let mut mixed = Vec::new();
        // A variable that is built from a name which does not count does not count either.
        loop {
            let mut search = HolderSearch { mixed: mixed.clone(), ..HolderSearch::default() };
            search.visit_signature(signature);
            search.visit_block(body);
            if search.holders.0.keys().all(|name| !search.mixed.contains(name)) {
                search.holders.0.retain(|name, _| search.used.contains(name));
                return search.holders;
            }
            mixed = search.mixed;
        }
    }

    pub fn kind_of(&self, name: &Ident) -> Option<Kind> {
        self.0.get(&name.to_string()).copied()
    }

    pub fn has(&self, name: &Ident) -> bool {
        self.kind_of(name).is_some()
    }
}

impl HolderSearch {
    fn note_use(&mut self, chain: &Chain<'_>) {
        if let Origin::Holder(name) = chain.origin {
            self.used.push(name.to_string());
        }
    }
}

impl Visit<'_> for HolderSearch {
    fn visit_local(&mut self, local: &Local) {
        let open = |init: &'_ syn::LocalInit| Chain::open(&init.expr, &self.holders).map(|chain| chain.kind);
        let name = holder_name(local).map(Ident::to_string).filter(|name| !self.mixed.contains(name));
        let (Some(name), Some(kind), Some(init)) = (name, local.init.as_ref().and_then(open), &local.init) else {
            return visit::visit_local(self, local);
        };
        if let Some(chain) = Chain::open(&init.expr, &self.holders) {
            self.note_use(&chain);
        }
        self.visit_expr(&init.expr);
        if self.holders.0.insert(name.clone(), kind).is_some_and(|other| other != kind) {
            self.mixed.push(name);
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        if let Some((chain, _)) = Chain::ending_in_lookup(expr, &self.holders) {
            self.note_use(&chain);
        }
        visit::visit_expr(self, expr);
    }

    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        self.mixed.push(pattern.ident.to_string());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_macro(&mut self, call: &Macro) {
        MacroArguments::of(call).iter().flat_map(MacroArguments::expressions).for_each(|expr| self.visit_expr(expr));
    }

    fn visit_item(&mut self, _: &Item) {}
}
