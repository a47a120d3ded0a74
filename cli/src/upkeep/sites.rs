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
    run::{Run, TestId},
    source::{Coverage, Source},
    workspace::Workspace,
};

/// One locator of one site.
#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub position: Position,
    /// Where the locator is written, if that can be traced.
    pub literal: Option<Position>,
    pub function: String,
    pub method: String,
    /// `None` for one that is built, and has no baseline to show a value.
    pub locator: Option<Locator>,
    /// `recorded`, `missing`, `damaged`, or `unneeded` for a lookup that never heals.
    pub baseline: &'static str,
    /// What the last run saw: `found`, `absent`, `healed`, `declined` or `not reached`.
    pub last_run: &'static str,
    /// For a check for absence, whether its locator finds something on any recorded screen.
    pub has_witness: Option<bool>,
    /// Why it never heals.
    pub why_not: Option<String>,
    pub fragile: Option<String>,
    pub sturdier: Option<Locator>,
}

impl Row {
    /// What to point a reader at.
    pub fn place(&self) -> &Position {
        self.literal.as_ref().unwrap_or(&self.position)
    }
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
    let mut recorded: HashMap<String, Vec<(&Store, Occurrence, TestId)>> = HashMap::new();
    for (store, package) in stores.iter().zip(workspace.healing_packages()) {
        for file in store.tests().into_iter().flatten() {
            let test = TestId { package: package.name.clone(), binary: file.test.binary, name: file.test.name };
            for occurrence in file.occurrences {
                recorded.entry(occurrence.lookup.function.clone()).or_default().push((store, occurrence, test.clone()));
            }
        }
    }
    // The last that fits a row speaks for it.
    let mut seen = Vec::new();
    for (lookups, status) in [(&run.checks, "absent"), (&run.hits, "found")] {
        seen.extend(lookups.iter().map(|hit| (&hit.site, &hit.lookup, &hit.test, status)));
    }
    for status in ["healed", "declined"] {
        let misses = run.misses.iter().filter(|miss| miss.status() == status);
        seen.extend(misses.map(|miss| (&miss.attempt.site.position, &miss.attempt.lookup, &miss.test, status)));
    }
    let tracer = Tracer::new(workspace, source, run);
    let sites = sites(workspace, source, run, &tracer)?;
    let literals: BTreeSet<_> = sites
        .values()
        .flat_map(|site| {
            site.functions
                .iter()
                .flat_map(|function| site.values.literals.iter().map(move |(literal, _)| (function, literal)))
        })
        .collect();
    let functions: BTreeSet<_> = sites.values().flat_map(|site| &site.functions).collect();
    let moved: Vec<_> =
        recorded.iter().filter(|(function, _)| !functions.contains(function)).flat_map(|(_, all)| all).collect();

    let mut rows = Vec::new();
    for (position, site) in &sites {
        let own: Vec<_> = site.functions.iter().filter_map(|function| recorded.get(function)).flatten().collect();
        let is_built = |one: &Occurrence| !literals.contains(&(&one.lookup.function, &one.lookup.locator));
        let built = own.iter().filter(|(_, one, _)| site.values.is_open && is_built(one)).map(|(_, one, test)| {
            let locator = &one.lookup.locator;
            (Some(locator), site.logged.as_ref().and_then(|logged| tracer.written_at(logged, locator, test)))
        });
        let written = site.values.literals.iter().map(|(locator, at)| (Some(locator), Some(at.clone())));
        let mut values: BTreeSet<_> = written.chain(built).collect();
        values.extend(values.is_empty().then_some((None, None)));
        for (locator, literal) in values {
            let own_of = own.iter().chain(&moved).filter(|(_, one, _)| Some(&one.lookup.locator) == locator);
            let mut baselines = own_of
                .clone()
                .filter_map(|(store, one, _)| Some((store.baseline(one.found.as_ref()?), one.lookup.list)));
            let is_its = |test: &TestId| {
                let node = site.values.nodes.iter().find(|(at, _)| Some(at) == literal.as_ref());
                node.is_none_or(|(_, node)| source.is_open_to(*node, &test.name))
            };
            let is_check = |one: &Occurrence| one.missed && one.found.is_none() && !one.uncaptured;
            let check = own_of.clone().find(|(_, one, test)| is_check(one) && is_its(test));
            let last_run = seen.iter().rfind(|(at, lookup, test, _)| {
                (Some(*at), Some(&lookup.locator)) == (site.logged.as_ref(), locator) && is_its(test)
            });
            let has_witness = check.map(|(store, one, _)| store.witnesses(&one.lookup, Vec::new()).next().is_some());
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
                literal,
                function: site.functions[0].clone(),
                method: site.method.clone(),
                locator: locator.cloned(),
                baseline: match stored {
                    Some((Ok(_), _)) => "recorded",
                    Some((Err(_), _)) => "damaged",
                    None if own_of.clone().any(|(_, one, _)| !one.absent.is_empty()) => "recorded",
                    None if site.heals => "missing",
                    None => "unneeded",
                },
                last_run: last_run.map_or("not reached", |(.., status)| status),
                has_witness,
                why_not: site.why_not.clone(),
                fragile: fragile.map(|fragility| fragility.to_string()),
                sturdier,
            });
        }
    }
    rows.sort_by(|a, b| a.place().cmp(b.place()));
    Ok(rows)
}

fn sites(workspace: &Workspace, source: &Source, run: &Run, tracer: &Tracer) -> Result<BTreeMap<Position, Site>> {
    let mut registered: HashMap<Position, &SiteInfo> = HashMap::new();
    for site in run.sites.values() {
        let is_still_there =
            source.file(&site.position.file).is_some_and(|file| file.has_word(&site.position, &site.method));
        let position = tracer.position_now(&site.position).or_else(|| is_still_there.then(|| site.position.clone()));
        registered.extend(position.map(|position| (position, site)));
    }
    let ran: BTreeSet<_> = run
        .hits
        .iter()
        .chain(&run.checks)
        .map(|hit| &hit.site)
        .chain(run.misses.iter().map(|m| &m.attempt.site.position))
        .collect();
    let is_lookup = |site: &SiteInfo| site.evident || ran.contains(&site.position);

    let mut sites = BTreeMap::new();
    for package in workspace.healing_packages() {
        let blanker = blanker(package)?;
        for (node, lookup) in source.graph.lookups().filter(|(_, lookup)| lookup.package == package.name) {
            let position = source.position(&source.graph.node(node).place);
            let (values, known) = (Values::of(source, node, &blanker), registered.remove(&position));
            let unseen = match lookup.coverage {
                Coverage::OutOfReach(why) => Some(why),
                _ => None,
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
            literals: site.literal.iter().map(|literal| (literal.clone(), position.clone())).collect(),
            is_open: site.literal.is_none(),
            is_evident: true,
            nodes: Vec::new(),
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
