//! Puts the end of an attempt in the run log, on standard error and in the message of the miss.

use std::fs;

use super::{Attempt, Lookup, Standing, capture::scope_node, may_heal::may_heal};
use crate::{
    files::unique_name,
    log::{self, CaptureFile, Outcome, Record, Screenshot},
    tracker::Given,
};

/// Saves the screenshot and the screen in the run's folder.
pub(super) fn attach_files(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    let has_successor = match attempt.standing {
        Standing::Heal(_) | Standing::Suggest(..) => !attempt.nodes.is_empty(),
        Standing::Decline(_) if !is_unremarkable(lookup, attempt) => false,
        _ => return,
    };
    let Attempt { capture: Some(capture), png, nodes, evidence, .. } = attempt else { return };
    evidence.screenshot =
        png.as_ref().and_then(|png| attach(lookup, "png", png)).map(|file| Screenshot { file, view: capture.view });
    if has_successor {
        let file = attach(lookup, "screen", capture.screen.to_text().as_bytes());
        evidence.capture =
            file.map(|file| CaptureFile { file, nodes: nodes.clone(), scope: scope_node(capture.scope) });
    }
}

/// Says how the attempt ended. For a heal, it returns what the log knows that by.
pub(super) fn tell(lookup: &Lookup<'_>, attempt: &Attempt) -> Option<Given> {
    let (old, best) = (&lookup.id().locator, attempt.evidence.candidates.first());
    let described = best.map(|best| format!("{} (confidence {:.2})", best.element, best.confidence));
    match &attempt.standing {
        Standing::Open | Standing::Ordinary | Standing::RealIsBack | Standing::Proven => {}
        Standing::Expected(why) => {
            if lookup.site.waits {
                print_on_failure(lookup, why);
            }
            lookup.call.explain(why);
        }
        Standing::Heal(finding) => {
            let confidence = best.map_or(0.0, |best| best.confidence);
            announce(lookup, &format!("healed {old} -> {} (confidence {confidence:.2})", finding.locator));
            let attempt = log(lookup, attempt, Outcome::Healed { locator: finding.locator.clone() });
            return Some(Given { attempt, lookup: lookup.id().clone() });
        }
        Standing::Suggest(locator, why) => {
            let message = format!("suggests {locator} for {}, but did not heal: {why}", described.unwrap_or_default());
            miss_stands(lookup, attempt, Outcome::Suggested { locator: locator.clone(), why: why.clone() }, &message);
        }
        Standing::Decline(decline) => {
            let best = described.map(|best| format!(". Best candidate: {best}")).unwrap_or_default();
            miss_stands(lookup, attempt, Outcome::Declined(decline.clone()), &format!("declined: {decline}{best}"));
        }
    }
    None
}

/// An empty list is an ordinary result. It is worth an entry only with a suggestion.
fn is_unremarkable(lookup: &Lookup<'_>, attempt: &Attempt) -> bool {
    lookup.id().list && !may_heal(lookup) && attempt.decline().is_some()
}

fn miss_stands(lookup: &Lookup<'_>, attempt: &Attempt, outcome: Outcome, why: &str) {
    let repeated = {
        let mut state = lookup.test.state();
        state.unchecked_heal = None;
        state.ledger.tallies[lookup.turn.key].last_decline.replace(why.into()).is_some_and(|last| last == why)
    };
    if !repeated && !is_unremarkable(lookup, attempt) {
        // A time-out and an empty list cannot carry a message.
        if lookup.site.waits || lookup.id().list {
            announce(lookup, &format!("{}: {why}", lookup.id().locator));
        } else {
            print_on_failure(lookup, why);
        }
        log(lookup, attempt, outcome);
    }
    lookup.call.explain(why);
}

fn announce(lookup: &Lookup<'_>, what: &str) {
    lookup.process.log.say(&in_place(lookup, what));
}

/// The runner shows this only if the test fails, where it reads better than the error's `Debug` form.
fn print_on_failure(lookup: &Lookup<'_>, why: &str) {
    eprintln!("healing-locator: {}", in_place(lookup, &format!("{}: {why}", lookup.id().locator)));
}

fn in_place(lookup: &Lookup<'_>, what: &str) -> String {
    let position = lookup.site.position();
    format!("{}:{}: in {}, {what}", position.file, position.line, lookup.test.id.name)
}

fn log(lookup: &Lookup<'_>, attempt: &Attempt, outcome: Outcome) -> u32 {
    let id = lookup.process.next_attempt();
    lookup.process.log.write(&Record::Attempt(Box::new(log::Attempt {
        id,
        test: lookup.test.id.name.clone(),
        site: lookup.site.info(&lookup.process.config.blanker),
        lookup: lookup.id().clone(),
        intent: attempt.intent.clone(),
        profile: lookup.profile(),
        outcome,
        cached: attempt.cached.is_some(),
        evidence: attempt.evidence.clone(),
    })));
    id
}

/// Saves a file in the run's folder and returns its name. The attempt stands without it.
fn attach(lookup: &Lookup<'_>, extension: &str, contents: &[u8]) -> Option<String> {
    let name = format!("{}.{extension}", unique_name());
    fs::write(lookup.process.log.dir.join(&name), contents).ok().map(|()| name)
}
