//! A screen has two names, its title and its heading, and each is compared whole. What they say has only moved.
//!
//! Excuses: "Shop - Orders" is now "Orders | Shop"; "User profile" is now "Profile", and the title still says the rest.
//! Never: "Users" is now "Deleted users"; "Step 1 | Shop" is now "Step 2 | Shop".

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    index::{Index, Kind, MOST_PARTS, screen_heading},
    screen::NodeId,
    words::{Phrase, Word},
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let is_heading = case.old.tree.infos[case.target].kind == Kind::Heading;
    excuses(match difference.what {
        What::ScreenTitle => keeps_its_title(case),
        What::ScreenHeading { old, new } => only_asides_differ(case, old, new) || is_said_by_title(case, old, new),
        What::Text if is_heading => {
            let names_screen =
                screen_heading(case.old) == Some(case.target) && screen_heading(case.new) == Some(case.successor);
            only_asides_differ(case, case.target, case.successor)
                || (names_screen && is_said_by_title(case, case.target, case.successor))
        }
        _ => false,
    })
}

/// The parts of a title may change places, its last ones may go, and the product's name may have another version.
fn keeps_its_title(case: &Case<'_>) -> bool {
    let (before, now) = (segments(&case.old.tree.screen.info.title), segments(&case.new.tree.screen.info.title));
    let is_same = |was: &str, is: &str| {
        case.edit(was, is).is_harmless()
            || (letters(was) == letters(is) && (names_the_product(case.old, was) || names_the_product(case.new, is)))
    };
    let kept = before.iter().take_while(|was| now.iter().any(|is| is_same(was, is))).count();
    kept > 0 && kept == now.len() && now.iter().all(|is| before.iter().any(|was| is_same(was, is)))
}

fn segments(title: &str) -> Vec<&str> {
    let parts = title.split(['|', '·', '—', '–']).flat_map(|part| part.split(" - "));
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// The product's name is on a link. Steps and pages are on none, or on several with other numbers.
fn names_the_product(index: &Index<'_>, name: &str) -> bool {
    let (tree, name) = (&index.tree, letters(name));
    let links = tree.units.iter().filter(|&&unit| tree.nodes[unit].role == "link");
    // Its logo may add to its name.
    let is_named =
        |&&link: &&NodeId| letters(&tree.label(link)) == name || letters(&tree.screen.text_within(link, 60)) == name;
    let mut numbers: Vec<_> =
        links.filter(is_named).map(|&link| tree.label(link).replace(|c: char| !c.is_ascii_digit(), "")).collect();
    numbers.dedup();
    !name.is_empty() && numbers.len() == 1
}

/// A heading's name, and apart from it the counts, record numbers and versions that stand in elements of their own.
fn parts<'a>(index: &Index<'a>, heading: NodeId) -> (String, Vec<&'a str>) {
    let tree = &index.tree;
    let shown = tree.screen.subtree(heading).take(MOST_PARTS).filter(|&part| tree.infos[part].shows_own_text());
    let is_aside = |text: &str| {
        let has_version =
            text.as_bytes().windows(3).any(|it| it[0].is_ascii_digit() && it[1] == b'.' && it[2].is_ascii_digit());
        has_version || text.trim_start_matches('#').starts_with(|c: char| c.is_ascii_digit())
    };
    let (mut name, mut asides) = (String::new(), Vec::new());
    for text in shown.map(|part| tree.nodes[part].text.as_str()) {
        if !name.is_empty() && is_aside(text) { asides.push(text) } else { name.extend([text, " "]) }
    }
    (name, asides)
}

fn only_asides_differ(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    let ((was, before), (is, now)) = (parts(case.old, old), parts(case.new, new));
    !was.is_empty() && case.edit(&was, &is).is_harmless() && !are_swapped(&before, &now)
}

/// Asides may come or go. One that gave way to another names another step or record.
fn are_swapped(before: &[&str], now: &[&str]) -> bool {
    before.iter().any(|aside| !now.contains(aside)) && now.iter().any(|aside| !before.contains(aside))
}

/// Under the same title, the new heading says nothing that the old screen's names did not.
fn is_said_by_title(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    let ((was, before), (is, now)) = (parts(case.old, old), parts(case.new, new));
    let (was, is) = (case.phrase(&was), case.phrase(&is));
    let title = case.phrase(&case.old.tree.screen.info.title);
    let is_within = |part: &Phrase, wholes: &[&Phrase]| {
        part.words.iter().all(|word: &Word| word.is_filler || wholes.iter().any(|whole| whole.has(word.sense)))
    };
    let was_a_heading = || case.old.tree.headings.iter().any(|&it| case.old.words_of(Some(it)).wording == is.wording);
    let is_still_said = is_within(&was, &[&is, &title]);
    keeps_its_title(case)
        && !is.is_empty()
        && !are_swapped(&before, &now)
        && if is_within(&is, &[&was]) {
            is.words.len() < was.words.len() && (is_still_said || was.is_greeting())
        } else {
            is_within(&is, &[&title]) || (is_still_said && was_a_heading())
        }
}
