//! A clickable element that only wraps another is its *wrapper*. To a user they are one control, so
//! the inner one is the unit, and the wrapper lends it a name and attributes.

use super::{kind::Kind, survey::NodeInfo, tree::Tree};
use crate::screen::{Node, NodeId, Rect};

/// How many levels above a control its wrapper may be.
pub const LEVELS: usize = 4;
/// Boxes whose sides differ by this many pixels differ only in padding.
const PADDING: i32 = 16;

/// Whether two boxes, one inside the other, are nearly the same.
pub fn fills(a: Rect, b: Rect) -> bool {
    let is_near = |a: i32, b: i32| {
        let (short, long) = (i64::from(a.min(b)), i64::from(a.max(b)));
        short * 5 >= long * 4 || (long - short <= i64::from(PADDING) && short * 2 >= long)
    };
    is_near(a.width, b.width) && is_near(a.height, b.height)
}

/// The control that a clickable node wraps, where it holds no other and has no words outside it.
pub fn wrapped_control(nodes: &[Node], infos: &[NodeInfo], id: NodeId) -> Option<NodeId> {
    let (mut inner, mut control) = (id, None);
    while inner < infos[id].end() {
        let info = &infos[inner];
        if inner != id && info.shown && info.kind.is_control() {
            if control.is_some() || info.kind != Kind::Press || inner - id > 2 * LEVELS {
                return None;
            }
            (control, inner) = (Some(inner), info.end());
        } else if info.shows_own_text() || (control.is_none() && inner - id > 2 * LEVELS) {
            return None;
        } else {
            inner = if info.shown { inner + 1 } else { info.end() };
        }
    }
    control.filter(|&control| infos[id].only_pointer || fills(nodes[id].rect, nodes[control].rect))
}

/// Whether one node wraps the other so closely that they are one thing to a user.
pub fn are_one(tree: &Tree<'_>, a: NodeId, b: NodeId) -> bool {
    let are_alike = tree.infos[a].content == tree.infos[b].content
        || tree.infos[a].kind.is_control()
        || tree.infos[b].kind.is_control()
        || tree.whole(a) == tree.whole(b);
    let (outer, inner) = (a.min(b), a.max(b));
    let is_filled = are_alike && fills(tree.nodes[a].rect, tree.nodes[b].rect);
    a == b
        || (tree.are_kin(a, b)
            && (is_filled || ((tree.is_unit(outer) || tree.is_unit(inner)) && tree.has_only_words_of(outer, inner))))
}
