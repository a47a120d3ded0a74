//! Expresses a capture as a stored screen plus the little data that its lookup depends on.

use healing_locator_engine::screen::{Node, NodeId, Screen};

use super::{Baseline, Datum, Recorded, shape::Shape};

/// With more differing controls and headings than this, it is another screen.
const MOST_DIFFERING_LANDMARKS: usize = 8;
/// So few reworded texts are kept too: on a small page they may be all that tells it from another.
const FEW_TEXTS: usize = 4;
/// The most nodes around a lookup's element whose data it keeps.
const SURROUNDINGS: usize = 60;

/// Where the capture's nodes are on `stored`, a screen of the same shape, if it can stand in.
/// The result's `screen` is left empty.
pub(super) fn share(capture: &Baseline, own: &Shape<'_>, stored: &Screen) -> Option<Recorded> {
    let other = Shape::of(stored);
    if other.frame.len() != own.frame.len() {
        return None;
    }
    let mut pairs = differing_frame(own, &other)?;
    let nodes = if let [target] = capture.nodes[..] {
        let there = own.counterpart(target, &other)?;
        let around = own.row_of(target).unwrap_or_else(|| surroundings(own.screen, target));
        let kept = own.screen.subtree(around).take(SURROUNDINGS).chain([target]);
        match own.row_of(target) {
            Some(_) => pairs.extend(kept.map(|id| (id, id + there - target))),
            None => pairs.extend(
                kept.filter(|&id| own.row_of(id).is_none()).filter_map(|id| Some((id, own.counterpart(id, &other)?))),
            ),
        }
        vec![there]
    } else {
        list_on(capture, own, &other)?
    };
    let scope = match capture.scope {
        Some(scope) => Some(own.counterpart(scope, &other)?),
        None => None,
    };

    pairs.sort_unstable();
    pairs.dedup();
    let datum = |(here, there): (NodeId, NodeId)| {
        let (node, old) = (own.screen.node(here), stored.nodes().get(there)?);
        let attrs = (node.attrs != old.attrs).then(|| node.attrs.clone());
        (attrs.is_some() || !same_words(node, old)).then(|| Datum(there, node.name.clone(), node.text.clone(), attrs))
    };
    let differing = |own: &String, stored: &String| (own != stored).then(|| own.clone());
    Some(Recorded {
        screen: String::new(),
        nodes,
        scope,
        title: differing(&own.screen.info.title, &stored.info.title),
        route: differing(&own.screen.info.route, &stored.info.route),
        data: pairs.into_iter().filter_map(datum).collect(),
    })
}

fn same_words(a: &Node, b: &Node) -> bool {
    a.name == b.name && a.text == b.text
}

/// The frame's nodes whose own wording must be kept, or `None` where too much differs.
fn differing_frame(own: &Shape<'_>, other: &Shape<'_>) -> Option<Vec<(NodeId, NodeId)>> {
    let (mut landmarks, mut reworded, mut texts) = (Vec::new(), Vec::new(), 0);
    for (&here, &there) in own.frame.iter().zip(&other.frame) {
        let (node, old) = (own.screen.node(here), other.screen.node(there));
        texts += usize::from(!node.text.is_empty());
        if same_words(node, old) {
            continue;
        }
        let letters = |node: &Node| node.text.chars().filter(|c| c.is_alphabetic()).collect::<String>();
        if !node.name.is_empty() || node.tag == "label" {
            landmarks.push((here, there));
        } else if letters(node) != letters(old) {
            reworded.push((here, there));
        }
    }
    if reworded.len() <= FEW_TEXTS {
        landmarks.append(&mut reworded);
    }
    (landmarks.len() <= MOST_DIFFERING_LANDMARKS && reworded.len() * 10 <= texts * 6).then_some(landmarks)
}

/// The element itself, or the card around it where it has a twin that only the card's text tells apart.
fn surroundings(screen: &Screen, target: NodeId) -> NodeId {
    let node = screen.node(target);
    let is_twin = |id: &NodeId| *id != target && screen.node(*id).tag == node.tag && same_words(screen.node(*id), node);
    if !(0..screen.nodes().len()).any(|id| is_twin(&id)) {
        return target;
    }
    let apart = |&ancestor: &NodeId| {
        screen.subtree(ancestor).len() <= SURROUNDINGS && !screen.subtree(ancestor).any(|id| is_twin(&id))
    };
    screen.ancestors(target).take_while(apart).last().unwrap_or(target)
}

/// A list that is everything of its kind is the same list whatever its length. Any other list
/// depends on its members' data, which must then be on the stored screen.
fn list_on(capture: &Baseline, own: &Shape<'_>, other: &Shape<'_>) -> Option<Vec<NodeId>> {
    let first = *capture.nodes.first()?;
    let kind = |screen: &Screen, id: NodeId| {
        let node = screen.node(id);
        (screen.depth(id), node.tag.clone(), node.attr("class").map(str::to_owned))
    };
    let wanted = kind(own.screen, first);
    let all_of_kind = |shape: &Shape<'_>, scope: NodeId| -> Vec<NodeId> {
        shape.screen.subtree(scope).skip(1).filter(|&id| kind(shape.screen, id) == wanted).collect()
    };
    let scope = capture.scope.unwrap_or(0);
    if all_of_kind(own, scope) == capture.nodes {
        return Some(all_of_kind(other, own.counterpart(scope, other)?)).filter(|members| !members.is_empty());
    }
    let same = |&id: &NodeId| {
        other.screen.nodes().get(id).is_some_and(|old| {
            let node = own.screen.node(id);
            old.tag == node.tag
                && old.attr("class") == node.attr("class")
                && other.screen.depth(id) == own.screen.depth(id)
        })
    };
    (own.screen.nodes().len() == other.screen.nodes().len() && capture.nodes.iter().all(same))
        .then(|| capture.nodes.clone())
}
