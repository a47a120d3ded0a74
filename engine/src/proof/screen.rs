//! Setting: whether the screen still has its name. Matching has already turned down one that is plainly another.

use super::{Case, Verdict};
use crate::{
    generated::is_random_word,
    index::{Index, NONE, is_in_site_frame, screen_heading},
    score::Paired,
    screen::{NodeId, Platform},
    words::TextKind,
};

pub(super) fn check(case: &Case<'_>) -> Verdict {
    let (old, new) = (&case.old.tree, &case.new.tree);
    // The site's menus are the same on every screen, and a dialog has a name of its own.
    if case.is_other_record() || old.is_in_layer(case.target) || is_in_site_frame(old, case.target) {
        return Verdict::Sure;
    }
    let is_same = |was: &str, is: &str| case.edit(was, is, &[]).is_harmless() || only_has_other_ids(case, was, is);
    let (before, now) = (&old.screen.info, &new.screen.info);
    let is_retitled = !before.title.is_empty() && !now.title.is_empty() && !is_same(&before.title, &now.title);
    let has_moved = !before.route.is_empty() && !is_same(&before.route, &now.route);
    let headings = screen_heading(case.old)
        .zip(screen_heading(case.new))
        .filter(|&(was, _)| before.platform == Platform::Web && !old.holds(was, case.target));
    let detail = match headings.map(|(was, is)| (was, is, old.label(was), new.label(is))) {
        Some((was, is, was_said, is_said)) => {
            let greets = case.old.words_of(Some(was)).is_greeting() && case.new.words_of(Some(is)).is_greeting();
            // A heading may become plain text, or plain text the heading.
            let lives_on = |screen: &Paired<'_>, other: &Paired<'_>, heading: NodeId| {
                let partner =
                    Some(screen.partners[heading]).filter(|&it| it != NONE && !other.tree.infos[it].kind.is_control());
                partner.is_some_and(|it| is_same(&screen.tree.label(heading), &other.tree.label(it)))
            };
            if !(is_same(&was_said, &is_said)
                || greets
                || lives_on(case.old, case.new, was)
                || lives_on(case.new, case.old, is))
            {
                format!("the screen's heading was {was_said:?} and is {is_said:?}")
            } else if is_retitled && has_moved {
                format!("the screen's title was {:?} and is {:?}", before.title, now.title)
            } else {
                return Verdict::Sure;
            }
        }
        None if is_retitled => format!("the screen's title was {:?} and is {:?}", before.title, now.title),
        None => return Verdict::Sure,
    };
    // A redesign rewords the screen's names, so one of them that only gained or lost words is enough.
    let phrase = |text: &str| case.old.vocabulary.phrase(text, TextKind::Label);
    let is_related =
        |was: &str, is: &str| Some(phrase(was).overlap(&phrase(is))).is_some_and(|it| it.shared >= 1.0 && !it.swapped);
    // Many sites have one title for every screen. It speaks for this one only where it says what a heading does.
    let is_in_both_titles = |heading: &str| {
        let titles = [phrase(&before.title), phrase(&now.title)];
        phrase(heading)
            .words
            .iter()
            .find(|word| !word.is_filler)
            .is_some_and(|word| titles.iter().all(|title| title.has(word.sense)))
    };
    let keeps_a_name = || match headings.map(|(was, is)| (old.label(was), new.label(is))) {
        Some((was, is)) => {
            is_related(&was, &is)
                || (is_related(&before.title, &now.title) && (is_in_both_titles(&was) || is_in_both_titles(&is)))
        }
        None => is_related(&before.title, &now.title),
    };
    if case.is_redesign() && !has_moved && keeps_a_name() { Verdict::Sure } else { Verdict::Likely(detail) }
}

/// Whether two texts differ only in the numbers of records, which a test may make anew on each run. A short number
/// counts steps or things, unless the route has it too.
pub(super) fn only_has_other_ids(case: &Case<'_>, old: &str, new: &str) -> bool {
    let is_id = |word: &str, route: &str| {
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        let is_year = word.len() == 4 && (word.starts_with("19") || word.starts_with("20"));
        (is_number && !word.is_empty() && words(route).any(|segment| segment == word))
            || (!is_year && ((is_number && word.len() >= 3) || is_random_word(word)))
    };
    let bare = |index: &Index<'_>, text: &str| {
        let rest: Vec<_> =
            words(text).map(|word| if is_id(word, &index.tree.screen.info.route) { "0" } else { word }).collect();
        index.vocabulary.phrase(&rest.join(" "), TextKind::Label).wording
    };
    old.contains(|c: char| c.is_ascii_digit()) && bare(case.old, old) == bare(case.new, new)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}
