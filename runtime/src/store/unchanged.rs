//! Tells a screen that changed from one that only shows other data, so that a refresh leaves that one alone.

use healing_locator_engine::screen::{Flags, Node, NodeId, Screen, ScreenInfo};

use super::{Baseline, shape::Shape};

/// The most nodes around a lookup's element that can say which element it is.
const SURROUNDINGS: usize = 60;

/// Whether the screens differ only in numbers, in random words, and in rows and plain texts away from the lookup.
pub(super) fn is_unchanged(old: &Baseline, new: &Baseline) -> bool {
    let (before, now) = (Shape::of(&old.screen), Shape::of(&new.screen));
    if !is_same_page(&old.screen.info, &new.screen.info) || before.digest() != now.digest() {
        return false;
    }
    let is_kept = |id: NodeId| {
        before.counterpart(id, &now).is_some_and(|there| is_alike(old.screen.node(id), new.screen.node(there)))
    };
    let (mut texts, mut reworded) = (0, 0);
    for (&here, &there) in before.frame.iter().zip(&now.frame) {
        let (was, is) = (old.screen.node(here), new.screen.node(there));
        let differs = !is_alike(was, is);
        if differs && (is_landmark(was) || is_landmark(is)) {
            return false;
        }
        (texts, reworded) = (texts + usize::from(!was.text.is_empty()), reworded + usize::from(differs));
    }
    let is_found_again = match (&old.nodes[..], &new.nodes[..]) {
        // A list of rows is the same list whatever its length.
        ([was, _, ..], [is, ..]) | ([was], [is, _, ..]) if before.row_of(*was).is_some() => {
            let kind = |screen: &Screen, id| (screen.depth(id), screen.node(id).tag.clone());
            let list = |shape: &Shape<'_>, id| shape.screen.parent(shape.row_of(id)?);
            kind(&old.screen, *was) == kind(&new.screen, *is)
                && list(&before, *was).and_then(|list| before.counterpart(list, &now)) == list(&now, *is)
        }
        (were, are) => {
            were.iter().map(|&id| before.counterpart(id, &now)).eq(are.iter().copied().map(Some))
                && were.first().is_some_and(|&id| surroundings(&before, id).into_iter().all(is_kept))
        }
    };
    is_found_again && old.scope.is_some() == new.scope.is_some() && reworded * 10 <= texts * 6
}

/// Whether two texts differ only in words that hold digits or look random.
pub(crate) fn differ_only_in_data(old: &str, new: &str) -> bool {
    fn lasting(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_alphanumeric() && c != '*').filter(|word| {
            let is_hexadecimal = word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
            !(word.is_empty() || word.contains(char::is_numeric) || is_hexadecimal || matches!(*word, "AM" | "PM"))
        })
    }
    // Signs and emoji are words too, where nothing else is.
    old == new
        || (old.contains(char::is_alphanumeric) && new.contains(char::is_alphanumeric) && lasting(old).eq(lasting(new)))
}

fn is_same_page(old: &ScreenInfo, new: &ScreenInfo) -> bool {
    (old.generation, &old.blanking) == (new.generation, &new.blanking)
        && differ_only_in_data(&old.title, &new.title)
        && differ_only_in_data(&old.route, &new.route)
}

/// A control, a heading, a label or an icon.
fn is_landmark(node: &Node) -> bool {
    !node.name.is_empty()
        || matches!(node.tag.as_str(), "label" | "legend" | "caption" | "dt")
        || node.attr("~icon").is_some()
}

fn is_alike(old: &Node, new: &Node) -> bool {
    // Ids and classes are part of the shape, and what scrolls depends on the data.
    let told =
        |(key, _): &&(String, String)| !matches!(key.as_str(), "id" | "class" | "for" | "aria-controls" | "~scrolls");
    let (was, is) = (old.attrs.iter().filter(told), new.attrs.iter().filter(told));
    let is_kept = |((key, was), (new_key, is)): (&(String, String), &(String, String))| {
        key == new_key && if key == "~icon" { was == is } else { differ_only_in_data(was, is) }
    };
    old.role == "time"
        || (differ_only_in_data(&old.name, &new.name)
            && differ_only_in_data(&old.text, &new.text)
            && old.flags.has(Flags::DISABLED) == new.flags.has(Flags::DISABLED)
            && was.clone().count() == is.clone().count()
            && was.zip(is).all(is_kept))
}

/// The element with its row, its dialog, or the card that tells it from a twin; else with what stands before it.
fn surroundings(shape: &Shape<'_>, target: NodeId) -> Vec<NodeId> {
    let screen = shape.screen;
    let node = screen.node(target);
    let is_twin = |id: NodeId| {
        let other = screen.node(id);
        id != target && other.tag == node.tag && other.name == node.name && other.text == node.text
    };
    let card = || {
        let is_apart =
            |&around: &NodeId| screen.subtree(around).len() <= SURROUNDINGS && !screen.subtree(around).any(is_twin);
        screen.subtree(0).any(is_twin).then(|| screen.ancestors(target).take_while(is_apart).last())?
    };
    let layer = || screen.ancestors(target).find(|&id| screen.node(id).flags.has(Flags::LAYER));
    let row = shape.row_of(target);
    let label = || {
        screen.children(screen.parent(target)?).take_while(|&id| id < target).last().filter(|_| node.name.is_empty())
    };
    let around = row.or_else(layer).or_else(card).or_else(label).into_iter().chain([target]);
    around.flat_map(|id| screen.subtree(id).take(SURROUNDINGS)).filter(|&id| shape.row_of(id) == row).collect()
}
