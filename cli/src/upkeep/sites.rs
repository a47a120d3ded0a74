//! Every site, from the source and from what the test binaries registered.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use healing_locator::__tool::{
    config::Blanker,
    log::{Position, SiteInfo},
    store::{Baseline, Occurrence, Store},
};
use healing_locator_engine::{
    intent::Action,
    locator::{self, Hardening, Locator, Target, Use, harden},
};
use serde::Serialize;

use super::{Values, blanker};
use crate::{
    patch::Tracer,
    run::Run,
    source::{Coverage, Source},
    workspace::Workspace,
};

/// One locator of one site.
#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub position: Position,
    pub function: String,
    pub method: String,
    /// `None` for one that is built, and has no baseline to show a value.
    pub locator: Option<Locator>,
    /// `recorded`, `missing`, `damaged`, or `unneeded` for a lookup that never heals.
    pub baseline: &'static str,
    /// What the last run saw: `found`, `healed`, `declined` or `not reached`.
    pub last_run: &'static str,
    /// Why it never heals, or only gets suggestions.
    pub why_not: Option<String>,
    pub fragile: Option<String>,
    pub sturdier: Option<Locator>,
}

struct Site {
    /// As the run's log has it.
    logged: Option<Position>,
    functions: Vec<String>,
    method: String,
    values: Values,
    heals: bool,
    why_not: Option<String>,
}

pub fn rows(workspace: &Workspace, source: &Source, run: &Run) -> Result<Vec<Row>> {
    let stores: Vec<_> = workspace.healing_packages().iter().map(|package| package.store()).collect();
    let mut recorded: HashMap<String, Vec<(&Store, Occurrence)>> = HashMap::new();
    for store in &stores {
        for occurrence in store.tests().into_iter().flatten().flat_map(|file| file.occurrences) {
            recorded.entry(occurrence.lookup.function.clone()).or_default().push((store, occurrence));
        }
    }
    let mut seen = HashMap::new();
    seen.extend(run.hits.iter().map(|hit| ((&hit.site, &hit.lookup.locator), "found")));
    for status in ["healed", "declined"] {
        let misses = run.misses.iter().filter(|miss| miss.status() == status).map(|miss| &miss.attempt);
        seen.extend(misses.map(|attempt| ((&attempt.site.position, &attempt.lookup.locator), status)));
    }
    let sites = sites(workspace, source, run)?;
    let literals: BTreeSet<_> = sites
        .values()
        .flat_map(|site| {
            site.functions
                .iter()
                .flat_map(|function| site.values.literals.iter().map(move |literal| (function, literal)))
        })
        .collect();
    let functions: BTreeSet<_> = sites.values().flat_map(|site| &site.functions).collect();
    let moved: Vec<_> =
        recorded.iter().filter(|(function, _)| !functions.contains(function)).flat_map(|(_, all)| all).collect();

    let mut rows = Vec::new();
    for (position, site) in &sites {
        let own: Vec<_> = site.functions.iter().filter_map(|function| recorded.get(function)).flatten().collect();
        let lookups = own.iter().map(|(_, occurrence)| &occurrence.lookup).filter(|_| site.values.is_open);
        let built = lookups.filter(|lookup| !literals.contains(&(&lookup.function, &lookup.locator)));
        let values: BTreeSet<_> = site.values.literals.iter().chain(built.map(|lookup| &lookup.locator)).collect();
        for locator in values.iter().map(|&value| Some(value)).chain(values.is_empty().then_some(None)) {
            let candidates = own.iter().chain(&moved).filter(|(_, one)| Some(&one.lookup.locator) == locator);
            let mut baselines =
                candidates.filter_map(|(store, one)| Some((store.baseline(one.found.as_ref()?), one.lookup.list)));
            let stored = baselines.clone().next();
            let fragile = locator.and_then(locator::fragility);
            let sturdier = locator.filter(|_| fragile.is_some()).and_then(|old| {
                sturdier(
                    old,
                    &Vec::from_iter(baselines.by_ref().filter_map(|(baseline, list)| Some((baseline.ok()?, list)))),
                )
            });
            rows.push(Row {
                position: position.clone(),
                function: site.functions[0].clone(),
                method: site.method.clone(),
                locator: locator.cloned(),
                baseline: match stored {
                    Some((Ok(_), _)) => "recorded",
                    Some((Err(_), _)) => "damaged",
                    None if site.heals => "missing",
                    None => "unneeded",
                },
                last_run: site
                    .logged
                    .as_ref()
                    .zip(locator)
                    .and_then(|key| seen.get(&key).copied())
                    .unwrap_or("not reached"),
                why_not: site.why_not.clone(),
                fragile: fragile.map(|fragility| fragility.to_string()),
                sturdier,
            });
        }
    }
    Ok(rows)
}

fn sites(workspace: &Workspace, source: &Source, run: &Run) -> Result<BTreeMap<Position, Site>> {
    let tracer = Tracer::new(workspace, source, run);
    let mut registered: HashMap<Position, &SiteInfo> = HashMap::new();
    for site in run.sites.values() {
        let is_still_there =
            source.file(&site.position.file).is_some_and(|file| file.has_word(&site.position, &site.method));
        let position = tracer.position_now(&site.position).or_else(|| is_still_there.then(|| site.position.clone()));
        registered.extend(position.map(|position| (position, site)));
    }
    let ran: BTreeSet<_> =
        run.hits.iter().map(|hit| &hit.site).chain(run.misses.iter().map(|m| &m.attempt.site.position)).collect();
    let is_lookup = |site: &SiteInfo| site.evident || ran.contains(&site.position);

    let mut sites = BTreeMap::new();
    for package in workspace.healing_packages() {
        let blanker = blanker(package)?;
        for (node, lookup) in source.graph.lookups().filter(|(_, lookup)| lookup.package == package.name) {
            let position = source.position(&source.graph.node(node).place);
            let (values, known) = (Values::of(source, node, &blanker), registered.remove(&position));
            let unseen = match lookup.coverage {
                Coverage::OutOfReach(why) => Some(why),
                _ => lookup.checks_absence.then_some("it is a check for absence"),
            };
            let is_covered = matches!(lookup.coverage, Coverage::Annotated | Coverage::OutOfReach(_));
            if (is_covered && values.is_evident) || known.is_some_and(is_lookup) {
                let functions =
                    known.map(|site| &site.function).into_iter().chain(&lookup.functions).cloned().collect();
                let heals = known.map_or(unseen.is_none(), |site| site.heals);
                let why_not = known.map_or(unseen.map(String::from), |site| site.why_not.clone());
                let logged = known.map(|site| site.position.clone());
                sites.insert(
                    position,
                    Site { logged, functions, method: lookup.method.clone(), values, heals, why_not },
                );
            }
        }
    }
    // Those that only the compiler saw, such as the lookups that a `macro_rules!` writes.
    for (position, site) in registered.into_iter().filter(|(_, site)| is_lookup(site)) {
        let values = Values {
            literals: site.literal.iter().cloned().collect(),
            is_open: site.literal.is_none(),
            is_evident: true,
        };
        let (logged, functions) = (Some(site.position.clone()), vec![site.function.clone()]);
        sites.insert(
            position,
            Site {
                logged,
                functions,
                method: site.method.clone(),
                values,
                heals: site.heals,
                why_not: site.why_not.clone(),
            },
        );
    }
    Ok(sites)
}

/// What `harden` would write for a fragile locator.
fn sturdier(old: &Locator, baselines: &[(Baseline, bool)]) -> Option<Locator> {
    let uses = baselines.iter().map(|(baseline, list)| {
        let wanted = Target::within(&baseline.screen, baseline.scope, &baseline.nodes);
        Use { locator: old, wanted, baseline: Some(wanted), list: *list, action: Action::Read }
    });
    let uses: Vec<_> = uses.collect();
    let Hardening::Rewrite(written) = harden(&uses) else { return None };
    written.into_iter().next()
}

/// How many lookups stand in code that has no attribute.
pub fn unannotated(source: &Source) -> usize {
    let lookups = source.graph.lookups().filter(|(_, lookup)| lookup.coverage == Coverage::Unannotated);
    lookups.filter(|(site, _)| Values::of(source, *site, &Blanker::default()).is_evident).count()
}
