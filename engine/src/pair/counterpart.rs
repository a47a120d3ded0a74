//! Which of several nested elements stands for a successor.

use crate::{
    index::{Kind, MOST_PARTS, NONE, fills},
    score::Screens,
    screen::NodeId,
};

/// Of a new unit and what closely wraps it, the one that is to it what the target was to its own.
pub fn counterpart(screens: &Screens<'_>, target: NodeId, new: NodeId) -> NodeId {
    let (was, tree) = (&screens.old.tree.nodes[target], &screens.new.tree);
    let wrapper = tree.infos[new].parent;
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
