//! The address names the same thing.
//!
//! Excuses: `/plan.html` is now `/v2/plan/`; `/beds/17/dig` is now `/beds/93/dig`, on the page of another bed.
//! Never: `/draft/delete` is now `/account/delete`; `/plan` is now `#`.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    generated::is_random_word,
    index::{Index, NameKind},
    meaning::is_row,
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let What::Address { wanted } = difference.what else { return None };
    let (was, is) = (&difference.was, &difference.is);
    // A blanked address is not known.
    if was.contains("***") || is.contains("***") {
        return excuses(true);
    }
    // A place in the page is an id, and is renamed with it.
    if let Some(id) = was.strip_prefix('#').filter(|id| !id.contains('/') && wanted.is_none()) {
        let has_it = |index: &Index<'_>| index.tree.nodes.iter().any(|node| node.attr("id") == Some(id));
        let is_related = case.code(id).overlap(&case.code(is)).shared >= 1.0;
        return excuses(is.is_empty() || is_related || (has_it(case.old) && !has_it(case.new)));
    }
    // It has been given the name that the link has.
    let (path, label) = (case.code(is.trim_end_matches(".html")), case.old.facts(case.old.tree.whole(case.target)));
    if wanted.is_none()
        && !path.is_empty()
        && !case.code(was).has_number()
        && path.words.iter().all(|word| label.says(word.sense))
        && segments(was, false).len() == 1
    {
        return excuses(true);
    }
    // A record's number may differ where something else shows which record it is: the screen's route, or its row.
    let (old, new) = (case.old.tree.screen, case.new.tree.screen);
    let is_in_row = || old.lineage(case.target).into_iter().any(|it| is_row(old, it));
    let hides_records =
        wanted.is_none() && (old.info.route != new.info.route || is_in_row() || case.stood_in(NameKind::Card));
    let (before, now) = (segments(was, hides_records), segments(is, hides_records));
    let (short, long) = if before.len() <= now.len() { (&before, &now) } else { (&now, &before) };
    let (prefix, rest) = long.split_at(long.len() - short.len());
    if !short.iter().zip(rest).all(|(one, other)| case.edit(one, other).is_harmless()) {
        return None;
    }
    // A language or a version may come and go. Another prefix must be the whole site's.
    let is_everywhere = |segment: &String| {
        let screen = if long == &now { case.new } else { case.old };
        let links = screen.tree.nodes.iter().filter_map(|node| node.attr("href"));
        links.filter(|link| segments(link, true).contains(segment)).count() >= 3
    };
    excuses(
        !is.is_empty()
            && was != is
            && (!short.is_empty() || prefix.is_empty())
            && prefix.iter().all(|it| it.len() <= 3 || is_everywhere(it)),
    )
}

fn segments(address: &str, hides_records: bool) -> Vec<String> {
    let path = address.split('?').next().unwrap_or_default().trim_end_matches(".html").trim_end_matches(".php");
    let is_record = |segment: &str| {
        segment.bytes().all(|byte| byte.is_ascii_digit()) || segment.split(['-', '.']).any(is_random_word)
    };
    let segments = path.split(['/', '#']).filter(|segment| !matches!(*segment, "" | "." | ".." | "!"));
    segments
        .map(|segment| if hides_records && is_record(segment) { "0".into() } else { segment.to_lowercase() })
        .collect()
}
