//! It shows the same picture, and no words on it have given way to others.
//!
//! Excuses: an icon of another set with the same name; an icon gains or loses a tooltip; a menu's opener is called otherwise.
//! Never: the tooltip "Push" is now "Force push".

use super::{Case, Difference, Ruling, What, excuses};
use crate::{index::Facts, screen::Node, words::Edit};

pub(super) fn judge(case: &Case<'_>, difference: &Difference<'_>) -> Option<Ruling> {
    let (old, new) = if let What::Icon { old, new } = difference.what { (old, new) } else { difference.control()? };
    let (a, b) = (case.old.facts(old), case.new.facts(new));
    // What opens a menu is named for what it looks like, not for a job.
    let opens = |node: &Node| node.attr("aria-haspopup").or(node.attr("aria-expanded")).is_some();
    let is_opener = !a.shows_text
        && !b.shows_text
        && opens(&case.old.tree.nodes[old])
        && opens(&case.new.tree.nodes[new])
        && difference.edit <= Some(Edit::Replaced);
    excuses(is_same_icon(a, b) && (!a.is_named() || !b.is_named() || is_opener))
}

fn is_same_icon(a: &Facts, b: &Facts) -> bool {
    let names = a.icon.overlap(&b.icon);
    (names.shared > 0.0 && !names.swapped && !a.icon.is_opposite(&b.icon))
        || (a.shapes != 0 && a.shapes == b.shapes)
        || (a.drawing != 0 && a.drawing == b.drawing && !names.swapped)
}
