//! Terms: whether each thing that the locator spells out is kept, or is plumbing that was renamed.

use super::{Case, Verdict, class, identifier, text::shown};
use crate::{
    decision::{Reason, Scope},
    index::{Kind, MOST_PARTS, Tree, has_row_role, is_repeated, surroundings},
    locator::{self, Locator, Operator, Relation, Term, Test},
    order::Order,
    pair::successor,
    screen::{Flags, NodeId, Platform, Screen, TEST_ID_ATTRS},
};

/// The most nodes around a successor that are searched for what the locator says of its neighbours.
const MOST_AROUND: usize = 400;

/// A term, the old node that met it, and the new nodes that may meet it now, the likeliest first.
pub(super) struct Spelled<'a> {
    pub term: &'a Term,
    pub on: NodeId,
    pub heirs: Vec<NodeId>,
}

pub(super) fn check(case: &Case<'_>) -> Verdict {
    let terms = case.claim.terms();
    Verdict::of_all(terms, |term| check_one(case, term)).and(|| unrecorded_state(case, terms))
}

fn check_one(case: &Case<'_>, term: &Term) -> Verdict {
    let on = term.on.or((term.relation == Relation::Element).then_some(case.claim.target));
    let Some(on) = on.filter(|_| !matches!(term.test, Test::Opaque(_))) else {
        return match &term.test {
            Test::Tag(_) | Test::Position | Test::Class { .. } | Test::Id(_) | Test::Pseudo(_) => Verdict::Sure,
            _ if term.optional => Verdict::Sure,
            test => Verdict::Likely(format!("the baseline cannot show whether {} still holds", describe(test))),
        };
    };
    let spelled = Spelled { term, on, heirs: heirs(case, term, on) };
    let holds = |&id: &NodeId| term.test.holds(case.new.tree.screen, id);
    if term.negated {
        let is_broken =
            !term.optional && spelled.heirs.first().and_then(holds) == Some(true) && !matches!(term.test, Test::Tag(_));
        let detail = || format!("the locator rules out {}, which holds now", describe(&term.test));
        return if is_broken { Verdict::refuted(Reason::MeaningChanged, detail()) } else { Verdict::Sure };
    }
    match &term.test {
        Test::Tag(_) | Test::Opaque(_) => Verdict::Sure,
        Test::Position => position(case, &spelled),
        Test::Text { value, .. } => text(case, &spelled, value),
        test if is_state(test, case.old.tree.screen, on) => state(case, &spelled),
        _ if spelled.heirs.iter().any(|id| holds(id) == Some(true)) => Verdict::Sure,
        Test::Id(id) => identifier::check(case, &spelled, "id", id),
        Test::Class { name, .. } => class::check(case, &spelled, name),
        Test::Pseudo(_) => Verdict::Sure,
        Test::Attribute { name, value, .. } => match name.as_str() {
            "aria-label" | "title" | "placeholder" | "alt" | "text" | "label" | "content-desc" | "hint" => {
                text(case, &spelled, value)
            }
            // On iOS a name is the label, unless the application gave an identifier.
            "name" | "value"
                if case.old.tree.screen.info.platform == Platform::Ios
                    && (name == "value" || case.old.tree.label(on).contains(value.as_str())) =>
            {
                text(case, &spelled, value)
            }
            "href" | "src" | "action" | "formaction" => destination(case, &spelled, name, value),
            "type" => field_type(case, &spelled),
            "id" | "name" | "value" | "resource-id" => identifier::check(case, &spelled, name, value),
            key if TEST_ID_ATTRS.contains(&key) => identifier::check(case, &spelled, name, value),
            key if key.starts_with("data-") => identifier::check_data(case, &spelled, name, value),
            _ => Verdict::Sure,
        },
    }
}

/// The nodes that have taken the place of `on`, as seen from the successor.
fn heirs(case: &Case<'_>, term: &Term, on: NodeId) -> Vec<NodeId> {
    let (old, new, id) = (&case.old.tree, &case.new.tree, case.successor);
    let likeness = |&heir: &NodeId| {
        let classes = &case.old.facts(on).classes;
        let shared = case.new.facts(heir).classes.iter().filter(|class| classes.contains(class)).count();
        std::cmp::Reverse((old.infos[on].path == new.infos[heir].path, shared))
    };
    let mut heirs: Vec<_> = match term.relation {
        Relation::Element => {
            let wraps_it = |&above: &NodeId| new.ranks(above).len() <= new.ranks(id).len().max(1) && above != 0;
            return new
                .screen
                .subtree(id)
                .take(MOST_PARTS)
                .chain(new.screen.ancestors(id).take(3).take_while(wraps_it))
                .collect();
        }
        Relation::Ancestor => std::iter::once(id).chain(new.screen.ancestors(id)).collect(),
        Relation::Sibling | Relation::Inside => {
            let size = old.ranks(old.common_ancestor(on, case.target)).len();
            let around = if old.holds(case.target, on) { id } else { surroundings(new, id, size) };
            let is_near = |&heir: &NodeId| {
                new.holds(around, heir) || (around != id && new.ranks(new.common_ancestor(heir, id)).len() < 2 * size)
            };
            let heir = successor(case.claim.screens, on).filter(is_near);
            return heir.into_iter().chain(new.screen.subtree(around).take(MOST_AROUND)).collect();
        }
    };
    heirs.order_by_key(likeness);
    heirs
}

/// Whether a test asks for a state or a field's content, which no rename excuses.
fn is_state(test: &Test, screen: &Screen, on: NodeId) -> bool {
    let node = screen.node(on);
    let Test::Attribute { name, .. } = test else { return matches!(test, Test::Pseudo(_)) };
    match name.as_str() {
        "aria-label" | "aria-labelledby" | "aria-describedby" | "aria-controls" | "aria-owns" | "aria-haspopup"
        | "aria-live" | "aria-modal" => false,
        "checked" | "selected" | "disabled" | "enabled" | "readonly" | "open" | "hidden" | "focused" | "style" => true,
        "value" | "text" => {
            node.flags.has(Flags::EDITABLE)
                || matches!(node.role.as_str(), "textbox" | "switch" | "slider" | "progressbar")
                || (name == "value" && screen.info.platform != Platform::Web && node.role == "checkbox")
        }
        name => name.starts_with("aria-"),
    }
}

fn state(case: &Case<'_>, spelled: &Spelled<'_>) -> Verdict {
    // What the screen does not record stays in the repaired locator, which the live page then has to bear out.
    let answers = || spelled.heirs.iter().map(|&id| spelled.term.test.holds(case.new.tree.screen, id));
    let own = if spelled.term.relation == Relation::Ancestor { usize::MAX } else { 1 };
    if answers().take(own).any(|holds| holds != Some(false))
        || (spelled.term.relation == Relation::Element && answers().any(|holds| holds == Some(true)))
    {
        return Verdict::Sure;
    }
    let detail = format!(
        "the locator asks for {}, which no longer holds for {}",
        describe(&spelled.term.test),
        case.new.portrait(case.successor)
    );
    Verdict::refuted(Reason::MeaningChanged, detail)
}

/// Where all that a screen records still fits the locator, what it does not record is why the lookup failed.
fn unrecorded_state(case: &Case<'_>, terms: &[Term]) -> Verdict {
    let (old, new, question) = (case.old.tree.screen, case.new.tree.screen, case.claim.question);
    let is_unknown =
        |term: &&Term| term.on.is_some_and(|on| is_state(&term.test, old, on) && term.test.holds(old, on).is_none());
    let fits_otherwise = |locator: &Locator| {
        locator::find(locator, new, question.scope)
            .is_some_and(|found| found.iter().any(|it| it.node == case.successor))
    };
    match terms.iter().find(is_unknown) {
        Some(term) if question.locator.is_some_and(fits_otherwise) => {
            let detail = format!(
                "{} is still there, but the locator asks for {}",
                case.new.portrait(case.successor),
                describe(&term.test)
            );
            Verdict::refuted(Reason::MeaningChanged, detail)
        }
        _ => Verdict::Sure,
    }
}

/// A text is data. That of the control itself is its words, apart from the numbers in it.
fn text(case: &Case<'_>, spelled: &Spelled<'_>, wanted: &str) -> Verdict {
    let (old, new, on) = (&case.old.tree, &case.new.tree, spelled.on);
    let is_small = |&&id: &&NodeId| new.ranks(id).len() <= 2 * old.ranks(on).len() + 2;
    let heirs = || spelled.heirs.iter().filter(is_small).copied();
    if heirs().any(|id| spelled.term.test.holds(new.screen, id) == Some(true)) {
        return Verdict::Sure;
    }
    let texts = |id: NodeId| {
        let attrs =
            new.nodes[id].attrs.iter().filter(|(key, _)| matches!(key.as_str(), "title" | "alt" | "placeholder"));
        let own = [&new.nodes[id].text, &new.nodes[id].name].into_iter().chain(attrs.map(|(_, value)| value));
        own.cloned().chain([shown(case.new, id).into_owned()]).filter(|text| !text.is_empty())
    };
    let has_numbers = |text: &str| numbers(wanted).all(|number| numbers(text).any(|other| other == number));
    let (unit, control) = (old.whole(on), old.whole(case.target));
    let is_own = unit == control
        || (old.holds(on, control) && old.ranks(on).len() == 1)
        || old.label(on) == old.nodes[control].name;
    // The unit that said it, where `on` is a row or card that only held it.
    let source = old.screen.subtree(on).take(MOST_AROUND).find(|&id| old.nodes[id].text.contains(wanted)).unwrap_or(on);
    let said = match &spelled.term.test {
        Test::Attribute { name, .. } => old.nodes[on].attr(name).unwrap_or(wanted).into(),
        Test::Text { operator: Operator::Equals, .. } => wanted.into(),
        _ => shown(case.old, source),
    };
    let is_wording = old.infos[old.whole(source)].kind != Kind::Text
        || matches!(old.nodes[source].tag.as_str(), "label" | "legend" | "th" | "dt");
    let is_kept = |text: String| {
        has_numbers(&text)
            && if is_wording { case.edit(&said, &text, &[]).is_harmless() } else { case.is_kept_as_data(&said, &text) }
    };
    let is_kept = if is_own && old.infos[control].kind.is_control() {
        texts(case.successor).any(|text| has_numbers(&text)) || numbers(wanted).next().is_none()
    } else {
        let inside = heirs().take(3).flat_map(|id| new.screen.subtree(id).take(MOST_AROUND));
        heirs().chain(inside).flat_map(texts).any(is_kept)
    };
    if is_kept {
        return Verdict::Sure;
    }
    let now = spelled.heirs.first().map(|&id| shown(case.new, id)).unwrap_or_default();
    let now = if spelled.term.relation == Relation::Element {
        format!("it shows {now:?}")
    } else {
        "that is not there now".into()
    };
    Verdict::refuted(Reason::MeaningChanged, format!("the locator asks for {wanted:?}, and {now}"))
}

pub(super) fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty())
}

/// An address may move under a new prefix, or lose its ending. Anything else leads somewhere else.
fn destination(case: &Case<'_>, spelled: &Spelled<'_>, key: &str, wanted: &str) -> Verdict {
    let path = |address: &'_ str| -> Vec<String> {
        let path = address.split('?').next().unwrap_or_default().trim_end_matches(".html").trim_end_matches(".php");
        path.split(['/', '#']).filter(|segment| !segment.is_empty()).map(str::to_lowercase).collect()
    };
    let was = case.old.tree.nodes[spelled.on].attr(key).unwrap_or(wanted);
    let is = spelled.heirs.iter().find_map(|&id| case.new.tree.nodes[id].attr(key));
    let (before, now) = (path(was), path(is.unwrap_or_default()));
    let is_moved = !now.is_empty() && (now.ends_with(&before) || before.ends_with(&now));
    let detail = is.map_or(format!("it led to {was:?} and has no address now"), |is| {
        format!("it led to {was:?} and leads to {is:?}")
    });
    match () {
        () if before.is_empty() => Verdict::Sure,
        // Its query is not recorded, and is all that can have changed.
        () if is == Some(was) => {
            Verdict::Likely(format!("the locator asks for {wanted:?}, of which only the path is still there"))
        }
        () if is_moved
            && numbers(was).eq(numbers(is.unwrap_or_default())
                .skip(numbers(is.unwrap_or_default()).count().saturating_sub(numbers(was).count()))) =>
        {
            Verdict::Sure
        }
        () if is.is_some()
            && numbers(wanted).any(|number| !is.is_some_and(|is| numbers(is).any(|it| it == number))) =>
        {
            Verdict::refuted(Reason::MeaningChanged, detail)
        }
        () => Verdict::Likely(detail),
    }
}

/// A field's type is plumbing, except that it says whether a password shows.
fn field_type(case: &Case<'_>, spelled: &Spelled<'_>) -> Verdict {
    let (was, is) = (
        case.old.tree.nodes[spelled.on].attr("type"),
        spelled.heirs.first().and_then(|&id| case.new.tree.nodes[id].attr("type")),
    );
    if was != Some("password") && is != Some("password") {
        return Verdict::Sure;
    }
    Verdict::Likely(format!("its type was {:?} and is {:?}", was.unwrap_or("text"), is.unwrap_or("text")))
}

/// The place of a row among the others is what a test of sorting asks for.
fn position(case: &Case<'_>, spelled: &Spelled<'_>) -> Verdict {
    let place = |tree: &Tree<'_>, id: NodeId| {
        let alike = tree.screen.parent(id).into_iter().flat_map(|parent| tree.screen.children(parent));
        alike
            .take_while(|&other| other < id)
            .filter(|&other| tree.infos[other].tag == tree.infos[id].tag && is_item(tree, other))
            .count()
            + 1
    };
    let is_last = |tree: &Tree<'_>, id: NodeId| {
        tree.infos.get(tree.infos[id].end()).is_none_or(|next| next.parent() != tree.infos[id].parent())
    };
    let (old, new, on) = (&case.old.tree, &case.new.tree, spelled.on);
    let heir = std::iter::once(case.successor).chain(new.screen.ancestors(case.successor)).find(|&id| is_item(new, id));
    match heir.filter(|_| is_item(old, on) && old.holds(on, case.target) && !case.is_other_record()) {
        Some(heir) if place(old, on) != place(new, heir) && !(is_last(old, on) && is_last(new, heir)) => {
            Verdict::Likely(format!(
                "the locator counts items, and it was number {} and is number {}",
                place(old, on),
                place(new, heir)
            ))
        }
        _ => Verdict::Sure,
    }
}

fn is_item(tree: &Tree<'_>, id: NodeId) -> bool {
    has_row_role(tree, id)
        || (is_repeated(tree, id) && tree.ranks(id).len() > 1 && tree.nodes[id].attr("class").is_some())
}

/// Without a baseline, only what the locator asks of the element itself can be checked.
pub fn without_baseline(screen: &Screen, scope: Scope, locator: &Locator, candidate: NodeId) -> Verdict {
    let is_control = Kind::of(screen.node(candidate), false, false).0.is_control();
    let is_data = |test: &Test| match test {
        Test::Text { value, .. } => {
            !is_control || screen.node(candidate).role == "option" || numbers(value).next().is_some()
        }
        test => is_state(test, screen, candidate),
    };
    let is_said = |test: &Test| matches!(test, Test::Text { value, .. } if screen.text_within(candidate, 600).eq_ignore_ascii_case(value));
    let terms = locator::terms(locator, Some((screen, scope, candidate)));
    let mut own =
        terms.iter().filter(|term| term.relation == Relation::Element && !term.optional && is_data(&term.test));
    match own
        .find(|term| term.test.holds(screen, candidate) == Some(term.negated) && (term.negated || !is_said(&term.test)))
    {
        Some(term) => Verdict::refuted(
            Reason::MeaningChanged,
            format!("it does not fit {}, which the locator asks for", describe(&term.test)),
        ),
        None => Verdict::Likely("there is no baseline to compare it with".into()),
    }
}

fn describe(test: &Test) -> String {
    match test {
        Test::Attribute { name, operator: Operator::Exists, .. } => format!("the attribute {name:?}"),
        Test::Attribute { name, value, .. } => format!("{}={value:?}", name.escape_debug()),
        Test::Text { value, .. } => format!("the text {value:?}"),
        Test::Pseudo(name) => format!("the state {:?}", format!(":{name}")),
        Test::Class { name, .. } => format!("the class {name:?}"),
        Test::Id(id) => format!("the id {id:?}"),
        Test::Tag(spelled) | Test::Opaque(spelled) => format!("{spelled:?}"),
        Test::Position => "a position".into(),
    }
}
