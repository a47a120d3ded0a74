//! What an element does, whatever it says.

use super::{Case, Difference, What};
use crate::{
    index::{Kind, Tree},
    intent::Action,
    meaning::is_menu,
    screen::{Flags, Node, NodeId, Platform},
};

/// How many levels above a text the control may be that it belongs to.
const LEVELS: usize = 5;

pub(super) fn list(case: &Case<'_>, found: &mut Vec<Difference<'_>>) {
    let (old, new) = (&case.old.tree, &case.new.tree);
    let controls = (control_of(old, case.target), control_of(new, case.successor));
    let is_declared = |tree: &Tree<'_>, id: NodeId| !tree.infos[id].only_pointer;
    let is_web = old.screen.info.platform == Platform::Web;
    match controls {
        // The pointing hand comes and goes with a change of style. It matters only to a click.
        (Some(was), None)
            if is_web && (case.action() == Action::Click || (is_declared(old, was) && case.is_control())) =>
        {
            found.push(Difference::new(What::Kind { became_control: false }, "a control", "plain text"));
        }
        (None, Some(is))
            if is_web && is_declared(new, is) && new.infos[new.whole(case.successor)].kind.is_control() =>
        {
            found.push(Difference::new(What::Kind { became_control: true }, "plain text", "a control"));
        }
        (Some(was), Some(is)) => {
            if let (Some(before), Some(now)) = (variety(&old.nodes[was]), variety(&new.nodes[is]))
                && before != now
            {
                found.push(Difference::new(What::Kind { became_control: false }, before, now));
            }
            found.extend(of_address(case, was, is));
            found.extend(of_method(form_of(old, was), form_of(new, is)));
        }
        (None, None)
            if old.infos[case.target].kind == Kind::Heading
                && !is_in_menu(old, case.target)
                && is_in_menu(new, case.successor) =>
        {
            found.push(Difference::new(What::Kind { became_control: false }, "a heading", "an entry of a menu"));
        }
        _ => {}
    }
    found.extend(unusable(case).map(|why| Difference::new(What::Unusable, "", why)));
}

fn is_in_menu(tree: &Tree<'_>, id: NodeId) -> bool {
    tree.screen.ancestors(id).any(|above| is_menu(&tree.nodes[above]))
}

/// The control that takes a click on a node: itself, one that it is in, or the only thing in it.
fn control_of(tree: &Tree<'_>, id: NodeId) -> Option<NodeId> {
    let inside =
        tree.units_in(id).iter().copied().take(2).filter(|&unit| unit == id || tree.has_only_words_of(id, unit));
    let near = std::iter::once(id).chain(tree.screen.ancestors(id).take(LEVELS)).chain(inside);
    near.filter(|&it| tree.infos[it].kind.is_control()).min_by_key(|&it| tree.infos[it].only_pointer)
}

/// Controls that look and read alike, and behave differently.
fn variety(node: &Node) -> Option<&'static str> {
    match (node.role.as_str(), node.attr("type")) {
        (_, Some("password")) => Some("a password field"),
        (_, Some("reset")) => Some("a reset button"),
        ("textbox" | "searchbox", _) => Some("a field that shows its text"),
        ("radio", _) => Some("a radio button"),
        ("checkbox" | "switch", _) => Some("a checkbox"),
        ("button" | "link", _) => Some("a command"),
        _ => None,
    }
    .filter(|_| node.tag == "input" || node.tag == "button")
}

/// The form that a button sends, or that sends a field.
fn form_of<'a>(tree: &Tree<'a>, control: NodeId) -> Option<&'a Node> {
    let node = &tree.nodes[control];
    let takes_part = tree.infos[control].kind.is_input() || node.submits();
    tree.screen.ancestors(control).map(|above| &tree.nodes[above]).find(|above| takes_part && above.tag == "form")
}

fn of_address<'a>(case: &Case<'_>, old: NodeId, new: NodeId) -> Option<Difference<'a>> {
    let address = |tree: &Tree<'_>, id: NodeId| {
        let node = &tree.nodes[id];
        let address = node.attr("href").or(node.attr("formaction")).or_else(|| form_of(tree, id)?.attr("action"))?;
        (!address.is_empty() && !matches!(address, "#" | "#!") && !address.starts_with("javascript:"))
            .then(|| address.to_owned())
    };
    let was = address(&case.old.tree, old)?;
    // A button may be wired up by a script. A link without an address is dead.
    let is = address(&case.new.tree, new).or_else(|| (case.new.tree.nodes[new].tag == "a").then(String::new))?;
    (was != is).then(|| Difference::new(What::Address { wanted: None }, was, is))
}

fn of_method<'a>(old: Option<&Node>, new: Option<&Node>) -> Option<Difference<'a>> {
    // A form with neither a method nor an action is sent by a script.
    let method = |form: &Node| form.attr("method").or(form.attr("action").map(|_| "get")).map(str::to_lowercase);
    let (was, is) = (method(old?)?, method(new?)?);
    (was != is).then(|| Difference::new(What::Method, was, is))
}

fn unusable(case: &Case<'_>) -> Option<&'static str> {
    let (tree, id) = (&case.new.tree, case.successor);
    let node = &tree.nodes[id];
    let is_disabled = tree.wrappers(id).chain([id]).any(|id| tree.nodes[id].flags.has(Flags::DISABLED));
    // Keys can be sent to any element, and a form can set any field.
    let took_text = case.old.tree.nodes[case.target].flags.has(Flags::EDITABLE);
    match case.action() {
        Action::Type if !took_text => None,
        Action::Click | Action::Type | Action::Select if is_disabled => Some("is disabled"),
        Action::Type if !node.flags.has(Flags::EDITABLE) && node.tag != "select" => Some("takes no text"),
        Action::Select if tree.infos[id].kind != Kind::Choice => Some("is not a list to choose from"),
        _ => None,
    }
}
