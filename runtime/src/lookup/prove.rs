//! Asks the engine about the screen that is showing.

use healing_locator_engine::{
    decision::{Candidate, Decision, Decline, Reason, Scope, Terms},
    intent::{self, Action, Intent},
    matching::Matching,
    screen::{Flags, NodeId, Screen, ScreenBuilder},
};

use super::{
    Attempt, Lookup, Standing,
    baselines::{self, Source},
    capture::scope_node,
};
use crate::{page::Capture, store::Baseline};

/// Screens that fit this nearly as well as the best must lead to the same element.
const NEARLY_AS_ALIKE: f32 = 0.05;

/// The engine's answer, and what it was based on.
struct Judgement {
    /// The successor, or the members of a list.
    outcome: Result<Vec<NodeId>, Decline>,
    candidates: Vec<Candidate>,
    basis: Option<(Source, Baseline)>,
    intent: Intent,
}

struct Comparison {
    judgement: Judgement,
    showing: bool,
    /// Whether it was recorded in the same browser, viewport and language.
    like: bool,
    likeness: f32,
}

impl Judgement {
    fn of(decision: Decision, intent: Intent) -> Self {
        Self { outcome: decision.outcome.map(|node| vec![node]), candidates: decision.candidates, basis: None, intent }
    }

    fn declined(decline: Decline, intent: Intent) -> Self {
        Self { outcome: Err(decline), candidates: Vec::new(), basis: None, intent }
    }
}

/// Finds the successor, or declines.
pub(super) fn prove(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    let Some(capture) = &attempt.capture else { return };
    let Judgement { outcome, candidates, basis, intent } = judge(lookup, &attempt.sources, capture);
    (attempt.candidates, attempt.basis, attempt.intent) = (candidates, basis, intent);
    match outcome {
        Ok(nodes) => (attempt.nodes, attempt.standing) = (nodes, Standing::Proven),
        Err(decline) => attempt.standing = Standing::Decline(decline),
    }
}

/// Decides from the baseline whose screen is showing.
fn judge(lookup: &Lookup<'_>, sources: &[Source], capture: &Capture) -> Judgement {
    let (mut comparisons, mut fault) = (Vec::new(), None);
    for source in sources {
        match lookup.process.store.baseline(&source.recorded) {
            Ok(baseline) => {
                let comparison = compare(lookup, source, baseline, capture);
                if source.exact && comparison.showing {
                    return comparison.judgement;
                }
                // The same locator on an unrelated screen says nothing about this lookup.
                comparisons.extend(Some(comparison).filter(|comparison| comparison.showing || !source.borrowed));
            }
            Err(error) => {
                lookup.process.log.warn(&error);
                fault = Some(error.to_string());
            }
        }
    }
    comparisons.sort_by(|a, b| (b.showing, b.like).cmp(&(a.showing, a.like)).then(b.likeness.total_cmp(&a.likeness)));
    if let Some(fault) = fault.or_else(|| lookup.test.state().ledger.fault.as_ref().map(|(fault, _)| fault.clone())) {
        return Judgement::declined(Decline::new(Reason::NoBaseline, fault), lookup.site.intent());
    }
    if comparisons.is_empty() {
        return judge_without_baseline(lookup, capture);
    }
    let mut best = comparisons.remove(0);
    let disagrees = |other: &Comparison| {
        other.showing
            && other.likeness >= best.likeness - NEARLY_AS_ALIKE
            && other.judgement.outcome != best.judgement.outcome
    };
    if best.judgement.outcome.is_ok() && comparisons.iter().any(disagrees) {
        let detail = "the locator has found different elements on this screen at different times";
        best.judgement.outcome = Err(Decline::new(Reason::Ambiguous, detail));
    }
    best.judgement
}

fn judge_without_baseline(lookup: &Lookup<'_>, capture: &Capture) -> Judgement {
    let intent = lookup.site.intent();
    let no_baseline = Decline::new(Reason::NoBaseline, baselines::why_none(lookup));
    if lookup.id().list {
        return Judgement::declined(no_baseline, intent);
    }
    let terms = Terms { scope: capture.scope, intent: &intent, profile: lookup.profile() };
    let decision = intent::rank(&capture.screen, &lookup.id().locator, &terms, lookup.process.vocabulary());
    let outcome = match decision.outcome {
        // Where models are configured, they must bear out even the one element that fits.
        Ok(_) if cfg!(feature = "llm") && !lookup.process.config.llm.is_empty() => Err(no_baseline),
        Ok(node) => Ok(node),
        Err(unfit) => Err(Decline::new(Reason::NoBaseline, format!("{}; {}", no_baseline.detail, unfit.detail))),
    };
    Judgement::of(Decision { outcome, ..decision }, intent)
}

fn compare(lookup: &Lookup<'_>, source: &Source, baseline: Baseline, capture: &Capture) -> Comparison {
    let (old, new) = (&baseline.screen, &capture.screen);
    let mut intent = lookup.site.intent();
    // Keys can be sent to any element, and a form can set any field.
    if intent.action == Action::Type && !old.node(baseline.nodes[0]).flags.has(Flags::EDITABLE) {
        intent.action = Action::Read;
    }
    let matching = Matching::new(old, new, lookup.process.vocabulary());
    let stranger = source.unfamiliar && outline(old) != outline(new);
    let showing = matching.same_screen() && !stranger;
    let scopes = baseline.scope.zip(scope_node(capture.scope));
    let judgement = match scopes.filter(|&(was, is)| showing && matching.successor(was) != Some(is)) {
        _ if stranger => {
            let detail =
                "its only baselines are from other tests, which came by other lookups to another title or route";
            Judgement::declined(Decline::new(Reason::OtherScreen, detail), intent)
        }
        Some((was, is)) => decide_in_other_scope(lookup, &baseline, was, capture, is, intent),
        None => decide(lookup, &matching, &baseline.nodes, capture.scope, intent),
    };
    let setting = |screen: &Screen| (screen.info.browser.clone(), screen.info.viewport, screen.info.language.clone());
    let (like, likeness) = (setting(old) == setting(new), matching.likeness());
    drop(matching);
    Comparison {
        judgement: Judgement { basis: Some((source.clone(), baseline)), ..judgement },
        showing,
        like,
        likeness,
    }
}

fn decide(lookup: &Lookup<'_>, matching: &Matching<'_>, targets: &[NodeId], scope: Scope, intent: Intent) -> Judgement {
    let terms = Terms { scope, intent: &intent, profile: lookup.profile() };
    if !lookup.id().list {
        return Judgement::of(matching.decide(targets[0], &terms), intent);
    }
    match matching.decide_list(targets, &terms) {
        Ok(members) => {
            let outcome = Ok(members.iter().map(|member| member.node).collect());
            let weakest = members.into_iter().min_by(|a, b| a.confidence.total_cmp(&b.confidence));
            Judgement { outcome, candidates: weakest.into_iter().collect(), basis: None, intent }
        }
        Err(decline) => Judgement::declined(decline, intent),
    }
}

/// The test itself chose what to search, such as the next row of a table. So the recorded
/// scope is matched with that one, as two small screens.
fn decide_in_other_scope(
    lookup: &Lookup<'_>,
    baseline: &Baseline,
    was: NodeId,
    capture: &Capture,
    is: NodeId,
    intent: Intent,
) -> Judgement {
    let inside = baseline.nodes.iter().all(|node| baseline.screen.subtree(was).contains(node));
    let parts = part_of(&baseline.screen, was).zip(part_of(&capture.screen, is));
    let Some((old, new)) = parts.filter(|(old, new)| inside && old.node(0).role == new.node(0).role) else {
        return Judgement::declined(
            Decline::new(Reason::OtherScreen, "it searches another part of the screen than it used to"),
            intent,
        );
    };
    let targets: Vec<_> = baseline.nodes.iter().map(|node| node - was).collect();
    let scope = if matches!(capture.scope, Scope::Shadow(_)) { Scope::Shadow(0) } else { Scope::Element(0) };
    let mut judgement =
        decide(lookup, &Matching::new(&old, &new, lookup.process.vocabulary()), &targets, scope, intent);
    judgement.outcome.iter_mut().flatten().for_each(|node| *node += is);
    for candidate in &mut judgement.candidates {
        candidate.node += is;
        candidate.owner = candidate.owner.map(|owner| owner + was);
    }
    judgement
}

/// A subtree as a screen of its own, with its corner at the origin.
fn part_of(screen: &Screen, root: NodeId) -> Option<Screen> {
    let (mut builder, corner) = (ScreenBuilder::default(), screen.node(root).rect);
    for id in screen.subtree(root) {
        let mut node = screen.node(id).clone();
        (node.rect.x, node.rect.y) = (node.rect.x - corner.x, node.rect.y - corner.y);
        builder.push(screen.depth(id) - screen.depth(root), node).ok()?;
    }
    builder.finish(screen.info.clone()).ok()
}

/// The title and route without their numbers.
fn outline(screen: &Screen) -> String {
    [without_digits(&screen.info.title), without_digits(&screen.info.route)].concat()
}

pub(super) fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}
