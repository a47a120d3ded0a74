//! Use: whether the successor can take what the test does with it.

use super::{Case, Verdict};
use crate::{decision::Reason, index::Kind, intent::Action, screen::Flags};

pub(super) fn check(case: &Case<'_>) -> Verdict {
    let (tree, id) = (&case.new.tree, case.successor);
    let node = &tree.nodes[id];
    let is_disabled = tree.wrappers(id).chain([id]).any(|id| tree.nodes[id].flags.has(Flags::DISABLED));
    // Keys can be sent to any element, and a form can set any field.
    let took_text = case.old.tree.nodes[case.target].flags.has(Flags::EDITABLE);
    let state = match case.claim.question.intent.action {
        Action::Type if !took_text => return Verdict::Sure,
        Action::Click | Action::Type | Action::Select if is_disabled => "is disabled",
        Action::Type if !node.flags.has(Flags::EDITABLE) && node.tag != "select" => "takes no text",
        Action::Select if tree.infos[id].kind != Kind::Choice => "is not a list to choose from",
        _ => return Verdict::Sure,
    };
    Verdict::refuted(Reason::NotActionable, format!("{} {state}", case.new.portrait(id)))
}
