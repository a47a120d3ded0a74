//! Hardens locators on an old release, and runs them on the new one with our own evaluator.

use healing_locator_engine::{
    decision::Scope,
    locator::{Hardening, Locator, Target as Wanted, Use, find, fragility, harden},
};

use crate::{
    Result,
    questions::{Pages, Target},
};

pub const SUITE: &str = "hardening";

/// Prints each locator with its fate, and after it the runners-up.
pub fn list(questions: &[Pages]) -> Result<()> {
    let (mut fates, mut lengths) = (Vec::new(), Vec::new());
    for pages in questions.iter().filter(|pages| pages.suite == SUITE) {
        for target in &pages.targets {
            let (Some(node), Some(old)) = (target.node, &target.locator) else { continue };
            let wanted = Wanted { screen: &pages.old, scope: Scope::Document, nodes: &[node] };
            let usage = Use { locator: old, wanted, baseline: Some(wanted), list: false, action: target.action };
            let (written, note) = match fragility(old).map(|_| harden(&[usage])) {
                Some(Hardening::Rewrite(written)) => (written, String::new()),
                left => (vec![old.clone()], format!(" (left: {left:?})")),
            };
            fates.push(fate(&written[0], pages, target));
            lengths.extend(note.is_empty().then(|| written[0].value.chars().count()));
            println!("{} {} {}{note}", fates[fates.len() - 1], pages.source, written[0].value);
            println!("  was {}", old.value);
            written[1..].iter().for_each(|other| println!("  {} {}", fate(other, pages, target), other.value));
        }
    }
    lengths.sort_unstable();
    let count = |wanted| fates.iter().filter(|&&fate| fate == wanted).count();
    let (survive, median) = (100.0 * count("survives") as f64 / fates.len() as f64, lengths.get(lengths.len() / 2));
    println!(
        "of {}, {survive:.1}% survive and {} stray; {} were rewritten, with a median of {median:?} characters",
        fates.len(),
        count("strays"),
        lengths.len()
    );
    Ok(())
}

fn fate(locator: &Locator, pages: &Pages, target: &Target) -> &'static str {
    match find(locator, &pages.new, Scope::Document).unwrap_or_default().first() {
        Some(found) if target.right.contains(&found.node) => "survives",
        Some(_) => "strays",
        None => "breaks",
    }
}
