//! Puts the end of an attempt in the run log, on standard error and in the message of the miss.

use std::fs;

use healing_locator_engine::{digest, screen::Screen};

use super::{Attempt, Lookup, Standing, capture::scope_node, may_heal::may_heal};
use crate::{
    files::unique_name,
    log::{self, CaptureFile, Outcome, Record, Screenshot, printable},
    page::{Capture, Picture},
    tracker::Given,
};

/// Saves the screenshot, and the old and the new screen, in the run's folder.
pub(super) fn attach_files(lookup: &Lookup<'_>, attempt: &mut Attempt) {
    match attempt.standing {
        Standing::Heal(_) | Standing::Suggest(..) => {}
        Standing::Decline(_) if !is_unremarkable(lookup, attempt) => attempt.nodes.clear(),
        _ => return,
    }
    let Attempt { capture: Some(capture), picture, nodes, basis, evidence, .. } = attempt else { return };
    evidence.screenshot = picture.take().and_then(|picture| attach_picture(lookup, picture, capture));
    evidence.capture = attach_screen(lookup, &capture.screen, nodes, scope_node(capture.scope));
    evidence.baseline = basis.as_ref().and_then(|(_, old)| attach_screen(lookup, &old.screen, &old.nodes, old.scope));
}

/// Says how the attempt ended. For a heal, it returns what the log knows that by.
pub(super) fn tell(lookup: &Lookup<'_>, attempt: &Attempt) -> Option<Given> {
    let (old, best) = (&lookup.id().locator, attempt.evidence.candidates.first());
    let describe = |best: &log::Contender| format!("{} (confidence {:.2})", best.element, best.confidence);
    match &attempt.standing {
        Standing::Open | Standing::Ordinary | Standing::RealIsBack | Standing::Proven => {}
        Standing::Expected(why) => {
            if lookup.site.waits {
                print_on_failure(lookup, why);
            }
            lookup.call.explain(&printable(why));
        }
        Standing::Heal(finding) => {
            let confidence = best.map_or(0.0, |best| best.confidence);
            let grounds = if attempt.evidence.accepted {
                "accepted by a reviewer".into()
            } else {
                format!("confidence {confidence:.2}")
            };
            announce(lookup, &format!("healed {old} -> {} ({grounds})", finding.locator));
            let attempt = log(lookup, attempt, Outcome::Healed { locator: finding.locator.clone() });
            return Some(Given { attempt, lookup: lookup.id().clone() });
        }
        Standing::Suggest(locator, why) => {
            let message =
                format!("suggests {locator} for {}, but did not heal: {why}", best.map(describe).unwrap_or_default());
            miss_stands(lookup, attempt, Outcome::Suggested { locator: locator.clone(), why: why.clone() }, &message);
        }
        Standing::Decline(decline) => {
            let outcome = Outcome::Declined(decline.clone());
            let best = best.filter(|best| best.has_merit() || outcome.is_about_first_candidate());
            let cure = if best.is_some_and(|best| best.locator.is_some()) && decline.reason.is_doubt() {
                ". Decide with `cargo heal fix`"
            } else {
                ""
            };
            let best = best.map(|best| format!(". Best candidate: {}", describe(best))).unwrap_or_default();
            miss_stands(lookup, attempt, outcome, &format!("declined: {decline}{best}{cure}"));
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
    lookup.call.explain(&printable(why));
}

fn announce(lookup: &Lookup<'_>, what: &str) {
    lookup.process.log.say(&in_place(lookup, what));
}

/// The runner shows this only if the test fails, where it reads better than the error's `Debug` form.
fn print_on_failure(lookup: &Lookup<'_>, why: &str) {
    eprintln!("healing-locator: {}", printable(&in_place(lookup, &format!("{}: {why}", lookup.id().locator))));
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

pub(super) fn attach_picture(lookup: &Lookup<'_>, picture: Picture, capture: &Capture) -> Option<Screenshot> {
    let file = attach(lookup, format!("{}.png", unique_name()), &picture.into_png()?)?;
    Some(Screenshot { file, view: capture.view })
}

/// A screen is named by its content, since a test that polls meets the same one many times.
pub(super) fn attach_screen(
    lookup: &Lookup<'_>,
    screen: &Screen,
    nodes: &[usize],
    scope: Option<usize>,
) -> Option<CaptureFile> {
    let text = screen.to_text();
    let file = attach(lookup, format!("{}.screen", digest(&text)), text.as_bytes())?;
    Some(CaptureFile { file, nodes: nodes.into(), scope })
}

/// Saves a file in the run's folder and returns its name. The attempt stands without it.
fn attach(lookup: &Lookup<'_>, name: String, contents: &[u8]) -> Option<String> {
    let path = lookup.process.log.dir.join(&name);
    (path.exists() || fs::write(path, contents).is_ok()).then_some(name)
}
