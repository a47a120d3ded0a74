//! Which of several nested elements stands for a successor.

use crate::{
    index::{Kind, MOST_PARTS, NONE, fills},
    score::Screens,
    screen::NodeId,
};

/// Of a new unit and what closely wraps it, the one that is to it what the target was to its own.
pub fn counterpart(screens: &Screens<'_>, target: NodeId, new: NodeId) -> NodeId {
    let (was, tree) = (&screens.old.tree.nodes[target], &screens.new.tree);
    if let Some(namesake) = namesake_in_chain(screens, target, new) {
        return namesake;
    }
    let wrapper = tree.infos[new].parent();
    // A heading that kept its words in a span is succeeded by what holds that span.
    if screens.old.tree.infos[target].kind == Kind::Heading
        && was.text.is_empty()
        && (tree.nodes[new].tag == "span" && tree.infos[new].kind == Kind::Text && wrapper != NONE)
        && (tree.nodes[wrapper].tag == "div" && tree.infos[wrapper].content == tree.infos[new].content)
    {
        return wrapper;
    }
    if matches!(tree.infos[new].kind, Kind::Text | Kind::Container)
        && screens.old.tree.infos[target].kind == Kind::Text
        && !was.text.is_empty()
    {
        return text_counterpart(screens, target, new);
    }
    let likeness = |id: NodeId| {
        let is = &tree.nodes[id];
        let is_placed_alike = tree.infos[id].is_wrapper == screens.old.tree.infos[target].is_wrapper;
        (is.tag == was.tag && is.role == was.role, is_placed_alike)
    };
    tree.wrappers(new).fold(new, |best, wrapper| if likeness(wrapper) > likeness(best) { wrapper } else { best })
}

/// The element that holds the words, unless one around it has the target's tag and size.
fn text_counterpart(screens: &Screens<'_>, target: NodeId, new: NodeId) -> NodeId {
    let (was, tree) = (&screens.old.tree.nodes[target], &screens.new.tree);
    let has_words = |&id: &NodeId| tree.infos[id].shows_own_text();
    let Some(holder) =
        tree.screen.subtree(new).take(MOST_PARTS).find(has_words).filter(|&holder| tree.has_only_words_of(new, holder))
    else {
        return new;
    };
    let is_as_it_was = |&id: &NodeId| {
        tree.nodes[id].tag == was.tag && fills(tree.nodes[id].rect, was.rect) && tree.has_only_words_of(id, holder)
    };
    std::iter::once(holder).chain(tree.screen.ancestors(holder).take(2)).find(is_as_it_was).unwrap_or(holder)
}

/// Of nested elements that hold the same units, the one that has the target's id or a class of it, perhaps under a
/// new prefix.
fn namesake_in_chain(screens: &Screens<'_>, target: NodeId, new: NodeId) -> Option<NodeId> {
    let (was, tree) = (&screens.old.tree.nodes[target], &screens.new.tree);
    if !matches!(screens.old.tree.infos[target].kind, Kind::Container | Kind::Text) || tree.ranks(new).is_empty() {
        return None;
    }
    let kept = |id: NodeId| {
        let names = |key| {
            was.attr(key)
                .zip(tree.nodes[id].attr(key))
                .into_iter()
                .flat_map(|(old, now)| old.split(' ').map(move |name| (name, now)))
        };
        let is_kept = |&(name, now): &(&str, &str)| {
            now.split(' ')
                .any(|it| it.strip_suffix(name).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with(['-', '_'])))
        };
        (names("id").filter(is_kept).count(), names("class").filter(is_kept).count())
    };
    let is_in_chain = |&id: &NodeId| tree.ranks(id) == tree.ranks(new) && !tree.infos[id].kind.is_control();
    let chain = tree
        .screen
        .ancestors(new)
        .take_while(is_in_chain)
        .chain(tree.screen.subtree(new).take(MOST_PARTS).filter(is_in_chain));
    chain.take(2 * MOST_PARTS).max_by_key(|&id| kept(id)).filter(|&id| kept(id) > kept(new))
}
