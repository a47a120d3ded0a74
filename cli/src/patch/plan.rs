//! Decides whether a suggestion has a safe edit.

use std::collections::{BTreeSet, HashSet};

use healing_locator::__tool::log::SiteInfo;
use healing_locator_engine::locator::Locator;

use super::{Edit, Patch, Tracer, literal::restyle};
use crate::{
    run::Miss,
    source::{Lookup, NodeId, NodeKind},
};

/// What the runtime puts in place of a secret.
pub(super) const BLANK: &str = "***";

impl Tracer<'_> {
    /// The patch that gives `new` to all these misses of one locator.
    pub fn plan(&self, misses: &[Miss], new: &Locator) -> Patch {
        match self.edits(misses, new) {
            Ok(edits) if edits.is_empty() => Patch::Applied,
            Ok(edits) => Patch::Ready(edits),
            Err(reason) => Patch::Manual(reason),
        }
    }

    fn edits(&self, misses: &[Miss], new: &Locator) -> Result<Vec<Edit>, String> {
        if new.value.contains(BLANK) {
            return Err("part of the new locator looked secret, and was blanked in the log".into());
        }
        let mut literals = BTreeSet::new();
        for miss in misses {
            literals.extend(self.literal_to_patch(miss, new)?);
        }
        let mut edits = Vec::new();
        for &literal in &literals {
            self.check_other_uses(literal, misses)?;
            edits.extend(self.variant_edits(literal, &literals, new)?);
            let place = &self.source.graph.node(literal).place;
            edits.push(
                self.edit(literal, restyle(&self.source.files[place.file].text[place.bytes.clone()], &new.value)),
            );
        }
        if let Some(edit) = edits.iter().find(|edit| self.source.files[edit.file].writable_at.is_none()) {
            return Err(format!("{} lies outside the workspace", self.source.files[edit.file].path));
        }
        edits.sort_by_key(|edit| (edit.file, edit.bytes.start));
        edits.dedup();
        Ok(edits)
    }

    /// `None` where the source has `new` already.
    fn literal_to_patch(&self, miss: &Miss, new: &Locator) -> Result<Option<NodeId>, String> {
        let (position, old) = (&miss.attempt.site.position, &miss.attempt.lookup.locator);
        let Some(&site) = self.nodes.get(position) else {
            return Err(match self.source.file(&position.file) {
                Some(_) => "the function's lookups have changed since the run; run the tests again".into(),
                None => format!("{} is no readable source file of this workspace", position.file),
            });
        };
        let suspects = self.suspects(site, old, &miss.test);
        // A literal with the old value may be what another patch of this run has just written.
        let is_gone = || suspects.literals.is_empty() || self.run.misses.iter().any(|m| m.new_locator() == Some(old));
        if !self.suspects(site, new, &miss.test).literals.is_empty() && is_gone() {
            return Ok(None);
        }
        let at = |node| self.source.whereabouts(node);
        let is_built = |node| matches!(self.source.graph.node(node).kind, NodeKind::Built(_));
        match (&Vec::from_iter(suspects.literals)[..], &suspects.others[..]) {
            (&[literal], []) => Ok(Some(literal)),
            ([], []) => Err(format!("the source no longer gives this lookup {old}; run the tests again")),
            ([], &[other, ..]) if is_built(other) => Err(format!("the locator is built at run time, at {}", at(other))),
            ([], &[other, ..]) => Err(format!("the locator cannot be followed to a literal beyond {}", at(other))),
            (&[one], &[other, ..]) | (&[one, other, ..], _) => {
                Err(format!("the locator may come from {} or from {}", at(one), at(other)))
            }
        }
    }

    /// Refuses a literal that anything but these misses may rely on.
    fn check_other_uses(&self, literal: NodeId, misses: &[Miss]) -> Result<(), String> {
        let graph = &self.source.graph;
        let downstream = graph.downstream(literal);
        let constant = downstream.iter().find_map(|&node| match &graph.node(node).kind {
            NodeKind::Constant(name) => Some(name),
            _ => None,
        });
        let subject = constant.map_or("the locator".into(), |name| format!("the shared constant `{name}`"));
        let old = &misses[0].attempt.lookup.locator;
        let own_sites: HashSet<_> = misses.iter().filter_map(|m| self.nodes.get(&m.attempt.site.position)).collect();

        for hit in self.hits.get(old).into_iter().flatten() {
            if constant.is_some() && !self.nodes.contains_key(&hit.site) {
                let (file, line) = (&hit.site.file, hit.site.line);
                return Err(format!("{subject} may be what worked at {file}:{line}, which the source no longer shows"));
            }
            let Some(&site) = self.nodes.get(&hit.site).filter(|site| downstream.contains(site)) else { continue };
            if self.suspects(site, old, &hit.test).literals.contains(&literal) {
                let (at, test) = (self.source.whereabouts(site), &hit.test.name);
                return Err(format!(
                    "conflict: {subject} still works at {at}, in {test}; give each use a locator of its own"
                ));
            }
        }
        for miss in self.run.misses.iter().filter(|miss| miss.attempt.lookup.locator.value == old.value) {
            let site = self.nodes.get(&miss.attempt.site.position).filter(|site| !own_sites.contains(site));
            let Some(&site) = site.filter(|site| downstream.contains(site)) else { continue };
            if self.suspects(site, &miss.attempt.lookup.locator, &miss.test).literals.contains(&literal) {
                return Err(format!(
                    "conflict: {subject} may be what also missed at {}",
                    self.source.whereabouts(site)
                ));
            }
        }
        for &node in downstream.iter().filter(|node| !own_sites.contains(node)) {
            let at = || self.source.whereabouts(node);
            match &graph.node(node).kind {
                NodeKind::OtherUse => return Err(format!("{subject} is also used at {}, outside a lookup", at())),
                NodeKind::Lookup(lookup) if lookup.checks_absence => {}
                NodeKind::Lookup(lookup) if !lookup.annotated || self.is_unwatched(node, lookup) => {
                    return Err(format!("{subject} may still work at {}, where lookups are not watched", at()));
                }
                NodeKind::Lookup(lookup) => {
                    // Within one page object or function, a field or variable means one element.
                    let is_sibling =
                        |miss: &Miss| lookup.functions.iter().any(|f| same_owner(f, &miss.attempt.site.function));
                    let is_settled = self.run.complete || self.reached.contains(&node);
                    if !(is_settled || (constant.is_none() && misses.iter().any(is_sibling))) {
                        return Err(format!(
                            "{subject} may still work at {}, which this run did not reach; run every test with `cargo heal test`",
                            at()
                        ));
                    }
                }
                _ => {}
            }
        }
        match self.source.faults.first().filter(|_| constant.is_some()) {
            Some(fault) => Err(format!("the other uses of {subject} are unknown, since {fault}")),
            None => Ok(()),
        }
    }

    /// Whether the binary's inventory shows that a lookup can work without leaving a record.
    fn is_unwatched(&self, node: NodeId, lookup: &Lookup) -> bool {
        let mut siblings = self.run.sites.values().filter(|site| lookup.functions.contains(&site.function)).peekable();
        let is_watched = |site: &SiteInfo| self.nodes.get(&site.position) == Some(&node);
        siblings.peek().is_some() && !siblings.any(is_watched)
    }

    /// Renames each variant that wraps the literal, unless it also wraps text that stays.
    fn variant_edits(&self, literal: NodeId, patched: &BTreeSet<NodeId>, new: &Locator) -> Result<Vec<Edit>, String> {
        let graph = &self.source.graph;
        let mut edits = Vec::new();
        for node in graph.downstream(literal) {
            let NodeKind::Variant { kind, prefix } = graph.node(node).kind else { continue };
            if kind == new.kind {
                continue;
            }
            let wraps_nothing_else = graph.origins(node, |_| true).iter().all(|origin| patched.contains(&origin.start));
            let Some(prefix) = prefix.filter(|_| wraps_nothing_else) else {
                let (at, old, new) = (self.source.whereabouts(node), kind.variant(), new.kind.variant());
                return Err(format!(
                    "the new locator needs `Locator::{new}`, but the `{old}` at {at} serves others too"
                ));
            };
            edits.push(self.edit(node, format!("{prefix}{}", new.kind.variant())));
        }
        Ok(edits)
    }

    fn edit(&self, node: NodeId, replacement: String) -> Edit {
        let place = &self.source.graph.node(node).place;
        Edit { file: place.file, bytes: place.bytes.clone(), line: place.line, column: place.column, replacement }
    }
}

/// Whether two function paths are one, or methods of one type.
fn same_owner(one: &str, other: &str) -> bool {
    fn owner(function: &str) -> Option<&str> {
        let (path, _) = function.rsplit_once("::")?;
        path.rsplit("::").next()?.starts_with(char::is_uppercase).then_some(path)
    }
    one == other || owner(one).is_some_and(|path| Some(path) == owner(other))
}
