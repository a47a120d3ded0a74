//! Terms: whether a class that is gone was a name, or may have been a state.

use super::{
    Case, Verdict,
    identifier::{echoes, lost_words, says_nothing_for_it},
    terms::Spelled,
};
use crate::{
    generated::is_generated_class,
    index::Tree,
    intent::Action,
    locator::Relation,
    screen::{Node, NodeId},
    words::TextKind,
};

fn classes(node: &Node) -> impl Iterator<Item = &str> {
    node.attr("class").unwrap_or_default().split_whitespace()
}

/// Whether another element with the node's tag path passes `test`.
fn has_peer(tree: &Tree<'_>, id: NodeId, test: impl Fn(&Node) -> bool) -> bool {
    (0..tree.nodes.len())
        .any(|other| other != id && tree.infos[other].path == tree.infos[id].path && test(&tree.nodes[other]))
}

/// The heir that is the same element. An ancestor that a redesign dropped has none.
fn heir(case: &Case<'_>, spelled: &Spelled<'_>) -> Option<NodeId> {
    let (old, new, heir) = (&case.old.tree, &case.new.tree, *spelled.heirs.first()?);
    let shares_class =
        classes(&old.nodes[spelled.on]).any(|class| classes(&new.nodes[heir]).any(|other| other == class));
    let is_as_far_up = old.screen.depth(case.target).checked_sub(old.screen.depth(spelled.on))
        == new.screen.depth(case.successor).checked_sub(new.screen.depth(heir));
    (spelled.term.relation != Relation::Ancestor
        || shares_class
        || (is_as_far_up && old.infos[spelled.on].tag == new.infos[heir].tag))
        .then_some(heir)
}

pub(super) fn check(case: &Case<'_>, spelled: &Spelled<'_>, class: &str) -> Verdict {
    let lost = lost_words(case, spelled, class);
    if lost.is_empty() || is_generated_class(class) {
        return Verdict::Sure;
    }
    echoes(case, &lost, class)
        .and(|| may_be_state(case, spelled, class))
        .and(|| says_nothing_for_it(case, spelled, &lost, class))
}

fn may_be_state(case: &Case<'_>, spelled: &Spelled<'_>, class: &str) -> Verdict {
    let Some(heir) = heir(case, spelled) else { return Verdict::Sure };
    let (old, new) = (&case.old.tree, &case.new.tree);
    let (before, now): (Vec<_>, Vec<_>) =
        (classes(&old.nodes[spelled.on]).collect(), classes(&new.nodes[heir]).collect());
    let gained: Vec<_> = now.iter().copied().filter(|other| !before.contains(other)).collect();
    let kept: Vec<_> = now.iter().copied().filter(|other| before.contains(other)).collect();
    let code = |text: &str| case.old.vocabulary.phrase(text, TextKind::Code);
    let is_sibling = |other: &&str| {
        let (a, b) = (code(class), code(other));
        let stem = class.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
        let swaps_prefix = stem >= 4 && class.len().max(other.len()) - stem <= 4;
        // Siblings open alike, or are as long. A class under a new prefix is neither.
        let is_of_its_family =
            a.words.len() == b.words.len() || a.words.first().map(|it| it.sense) == b.words.first().map(|it| it.sense);
        (is_of_its_family && a.overlap(&b).shared > 0.0 && a.overlap(&b).swapped)
            || a.is_opposite(&b)
            || swaps_prefix
            || has_peer(old, spelled.on, |peer| classes(peer).any(|its| its == *other))
    };
    let is_worn_elsewhere = || has_peer(new, heir, |peer| classes(peer).any(|its| its == class));
    let may_be_state = if case.claim.question.intent.action == Action::Read {
        gained.is_empty() || !kept.is_empty() || gained.iter().any(is_sibling) || is_worn_elsewhere()
    } else {
        // A control that the test uses may be restyled. A class that singled it out among its peers, and is simply
        // gone, said which one to use: `.today`, `.selected`.
        gained.is_empty() && has_peer(old, spelled.on, |peer| classes(peer).eq(kept.iter().copied()))
    };
    if !may_be_state {
        return Verdict::Sure;
    }
    let (before, now) = (before.join(" "), now.join(" "));
    Verdict::Likely(format!("the classes {before:?} became {now:?}, and {class:?} may be a state"))
}

/// An attribute that is only there or not, such as `data-loaded`, is as a class.
pub(super) fn check_flag(case: &Case<'_>, spelled: &Spelled<'_>, key: &str) -> Verdict {
    let is_lost = !lost_words(case, spelled, key.trim_start_matches("data-")).is_empty();
    let was = &case.old.tree.nodes[spelled.on];
    let has_new_attr = |heir: NodeId| {
        case.new.tree.nodes[heir].attrs.iter().any(|(key, _)| key.starts_with("data-") && was.attr(key).is_none())
    };
    if is_lost
        && case.claim.question.intent.action == Action::Read
        && heir(case, spelled).is_some_and(|heir| !has_new_attr(heir))
    {
        return Verdict::Likely(format!("it has lost {key:?}, which may be a state"));
    }
    Verdict::Sure
}
