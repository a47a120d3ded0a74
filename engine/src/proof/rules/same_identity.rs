//! It kept an address, a form name or a test id that nothing else has on either screen.
//!
//! That shows which element it is, and not what it means.
//!
//! Excuses: the only link to `/orders` said "Purchases" and says "History".
//! Never: a word that the locator spells, an opposite, a number, or no words at all.

use super::{Case, Difference, Ruling, What, excuses};
use crate::{
    generated::is_generated,
    index::{Index, Kind, NameKind},
    meaning::telling_words,
    screen::{Node, NodeId, TEST_ID_ATTRS},
    words::{Conflict, Edit, Phrase, Word},
};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    excuses(match difference.what {
        What::Label { old, new } => is_rewording(case, difference) && is_identified(case, old, new),
        What::Text => is_rewording(case, difference) && is_identified(case, case.target, case.successor),
        What::Icon { old, new } | What::Options { old, new } => is_identified(case, old, new),
        What::Content { .. } => is_identified(case, case.target, case.successor),
        // Its own address says which record a link belongs to.
        What::Name { lost, heir } if heir.is_none() || matches!(lost.kind, NameKind::Row | NameKind::Column) => {
            !is_spelled(case, difference) && keeps_own_address(case, case.target, case.successor)
        }
        _ => false,
    })
}

fn is_rewording(case: &Case<'_>, difference: &Difference<'_>) -> bool {
    let (was, is) = (&difference.was, &difference.is);
    let shows_something = !case.phrase(is).is_empty() || case.new.facts(case.successor).has_picture();
    let is_command = matches!(difference.what, What::Label { .. });
    shows_something
        && (!has_code(is) || has_code(was))
        && difference.edit != Some(Edit::Contradicted(Conflict::Opposite))
        && !(is_command && has_other_measure(was, is))
        && !is_spelled(case, difference)
}

/// Whether words are joined as in a key, such as `common.save`.
fn has_code(text: &str) -> bool {
    text.as_bytes()
        .windows(3)
        .any(|it| it[0].is_ascii_alphabetic() && matches!(it[1], b'.' | b'_') && it[2].is_ascii_alphabetic())
}

/// Whether it has gained an amount, or a unit in brackets has given way to another.
fn has_other_measure(was: &str, is: &str) -> bool {
    let is_measure = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let unit = |text: &'_ str| {
        Some(text.trim_end().strip_suffix(')')?.rsplit_once('(')?.1.to_owned()).filter(|it| !it.contains('+'))
    };
    is.split(' ').filter(is_measure).any(|measure| !was.split(' ').any(|word| word == measure))
        || unit(was).zip(unit(is)).is_some_and(|(before, now)| before != now)
}

/// Whether the locator spells a word that was lost, in a text or in a name.
fn is_spelled(case: &Case<'_>, difference: &Difference<'_>) -> bool {
    let (was, is) = (case.phrase(&difference.was), case.phrase(&difference.is));
    let spelled: Vec<Phrase> =
        case.claim.terms().iter().filter_map(|term| term.test.value()).map(|it| case.code(it)).collect();
    let is_lost = |word: &&Word| !word.is_filler && case.old.vocabulary.is_telling(word) && !is.has(word.sense);
    was.words.iter().filter(is_lost).any(|word| spelled.iter().any(|term| term.has(word.sense)))
}

pub(super) fn is_identified(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    // A counted name stands for a position, and one like `value` for any field.
    let is_meaningful = |name: &str| {
        !is_generated(name)
            && !name.contains(|c: char| c.is_ascii_digit() || c == '*')
            && !telling_words(name).is_empty()
    };
    let keeps = |keys: &[&str]| {
        case.old.tree.nodes[old].attr(keys[0]).is_some_and(is_meaningful) && is_its_own(case, old, new, keys)
    };
    let by_name = match case.old.tree.infos[old].kind {
        Kind::Toggle => keeps(&["name", "value"]),
        kind => kind.is_input() && keeps(&["name"]),
    };
    by_name || keeps_own_address(case, old, new) || TEST_ID_ATTRS.iter().any(|key| keeps(&[key]))
}

pub(super) fn keeps_own_address(case: &Case<'_>, old: NodeId, new: NodeId) -> bool {
    let is_known = case.old.tree.nodes[old].attr("href").is_some_and(|href| !href.contains("***"));
    is_known && case.old.facts(old).link.wording != 0 && is_its_own(case, old, new, &["href"])
}

/// Whether its own words or address tell it from everything else on both screens.
pub(super) fn is_the_only_one(case: &Case<'_>) -> bool {
    let has_twin = case.old.tree.has_twin(case.target) || case.new.tree.has_twin(case.successor);
    case.old.facts(case.target).is_named() && (!has_twin || keeps_own_address(case, case.target, case.successor))
}

fn is_its_own(case: &Case<'_>, old: NodeId, new: NodeId, keys: &[&str]) -> bool {
    let has_them = |node: &Node| keys.iter().all(|key| node.attr(key) == case.old.tree.nodes[old].attr(key));
    let count = |index: &Index<'_>| index.tree.nodes.iter().filter(|node| node.is_shown() && has_them(node)).count();
    has_them(&case.new.tree.nodes[new]) && count(case.old) <= 1 && count(case.new) <= 1
}
