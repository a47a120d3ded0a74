//! Setting: whether another name has taken the place of one that the element stood under.

use super::{Case, Verdict, evidence, screen::only_has_other_ids};
use crate::{
    decision::Reason,
    index::{Index, Kind, NONE, Name, NameKind, has_row_role, screen_heading, surroundings},
    score::Paired,
    screen::NodeId,
    words::{Edit, TextKind},
};

pub(super) fn check(case: &Case<'_>) -> Verdict {
    if case.is_other_record() {
        return Verdict::Sure;
    }
    let (before, now) = (&case.claim.setting, &case.new_setting);
    // A section's name may become the screen's, and the reverse.
    let names_screen = |index: &Index<'_>, name: &Name<'_>| {
        screen_heading(index).is_some_and(|it| is_kept(case, name, &index.tree.label(it)))
    };
    let lost = before
        .iter()
        .filter(|name| !now.iter().any(|other| is_kept(case, name, &other.text)) && !names_screen(case.new, name));
    let gained: Vec<_> = now
        .iter()
        .filter(|name| !before.iter().any(|other| is_kept(case, other, &name.text)) && !names_screen(case.old, name))
        .collect();
    layer(case).and(|| {
        Verdict::of_all(lost, |name| {
            let usurper = gained.iter().find(|other| takes_place_of(case, name, other));
            match usurper {
                _ if is_named_by_other_part(case, name) => Verdict::Sure,
                // A link with an address of its own is the same link under any header.
                _ if name.kind == NameKind::Column
                    && evidence::keeps_own_destination(case, case.target, case.successor) =>
                {
                    Verdict::Sure
                }

                Some(other) if name.kind != NameKind::Row => replaced(case, name, other),
                // Its own address says which record a link belongs to.
                _ if evidence::keeps_own_destination(case, case.target, case.successor) => Verdict::Sure,
                _ if name.kind == NameKind::Row => row(case, name, usurper.copied()),
                _ => dropped(case, name),
            }
        })
    })
}

fn is_kept(case: &Case<'_>, name: &Name<'_>, text: &str) -> bool {
    match name.kind {
        NameKind::Row | NameKind::Caption => case.is_kept_as_data(&name.text, text),
        NameKind::Dialog | NameKind::Message if only_has_other_ids(case, &name.text, text) => true,
        NameKind::Card if is_count(case, &name.text, text) => true,
        _ => case.edit(&name.text, text, &[]).is_harmless(),
    }
}

/// Whether a text counts something and now has another count, as "3 items" or "Total: 12" does.
fn is_count(case: &Case<'_>, old: &str, new: &str) -> bool {
    let phrase = |text| case.old.vocabulary.phrase(text, TextKind::Label);
    let (a, b) = (phrase(old), phrase(new));
    a.letters == b.letters && (a.letters == 0 || a.words[0].is_number || old.contains(": ")) && !old.contains('#')
}

/// Whether a plain text in `holder` says `text`. A name may turn into one, and one into a name.
fn says(case: &Case<'_>, index: &Index<'_>, holder: NodeId, text: &str) -> bool {
    let mut units = index.tree.units_in(holder).iter().take(60);
    units.any(|&unit| index.tree.infos[unit].kind == Kind::Text && case.is_kept_as_data(text, &index.tree.label(unit)))
}

/// Whether its own words or address tell it from everything else on both screens.
fn is_the_only_one(case: &Case<'_>) -> bool {
    let has_twin = case.old.tree.has_twin(case.target) || case.new.tree.has_twin(case.successor);
    case.old.facts(case.target).is_named()
        && (!has_twin || evidence::keeps_own_destination(case, case.target, case.successor))
}

/// Whether a heading has kept another part that tells it from the headings like it.
fn is_named_by_other_part(case: &Case<'_>, lost: &Name<'_>) -> bool {
    let tree = &case.old.tree;
    let tells = |part: &Name<'_>| {
        let mut alike = (0..tree.nodes.len())
            .filter(|&other| other != part.node && tree.infos[other].path == tree.infos[part.node].path)
            .peekable();
        alike.peek().is_some() && alike.all(|other| tree.nodes[other].text != part.text)
    };
    let mut parts =
        case.claim.setting.iter().filter(|part| part.kind == NameKind::Section && part.holder == lost.holder);
    let is_in_one_heading =
        |part: &Name<'_>| tree.infos[tree.whole(tree.common_ancestor(part.node, lost.node))].kind == Kind::Heading;
    let is_link = tree.infos[tree.whole(lost.node)].kind.is_control();
    is_link
        && parts.any(|part| {
            is_in_one_heading(part)
                && part.text.contains(' ')
                && case.new_setting.iter().any(|it| it.text == part.text)
                && tells(part)
        })
}

fn is_built_alike(case: &Case<'_>, old: &Name<'_>, new: &Name<'_>) -> bool {
    case.old.tree.infos[old.node].path == case.new.tree.infos[new.node].path
}

/// Whether a name says which record or value is showing, so that no redesign rewords it.
fn is_data(place: NameKind) -> bool {
    matches!(place, NameKind::Row | NameKind::Column | NameKind::Caption | NameKind::Tab)
}

fn takes_place_of(case: &Case<'_>, old: &Name<'_>, new: &Name<'_>) -> bool {
    let is_of_its_kind = match (old.kind, new.kind) {
        // Only its place makes a name of a plain text, so only one in the same place can replace it.
        (NameKind::Card | NameKind::Message, _) | (_, NameKind::Card | NameKind::Message) => {
            is_built_alike(case, old, new)
        }
        (
            NameKind::Section | NameKind::Tab | NameKind::Dialog,
            NameKind::Section | NameKind::Tab | NameKind::Dialog,
        ) => {
            let sizes = (case.old.tree.ranks(old.holder).len(), case.new.tree.ranks(new.holder).len());
            is_built_alike(case, old, new) || sizes.0.max(sizes.1) <= 3 * sizes.0.min(sizes.1)
        }
        (was, is) => was == is,
    };

    is_of_its_kind
        && (is_data(old.kind)
            || !(says(case, case.new, new.holder, &old.text) || says(case, case.old, old.holder, &new.text)))
}

/// Whether the element that says a name is on the other screen too, unchanged.
fn lives_on(screen: &Paired<'_>, other: &Paired<'_>, name: &Name<'_>) -> bool {
    let partner = screen.partners[name.node];
    partner != NONE && other.tree.label(partner) == name.text
}

fn replaced(case: &Case<'_>, old: &Name<'_>, new: &Name<'_>) -> Verdict {
    let detail = format!("its {} was {:?} and is {:?}", old.kind.noun(), old.text, new.text);
    let reason =
        if matches!(old.kind, NameKind::Column | NameKind::Card) { Reason::Removed } else { Reason::OtherScreen };
    let is_another = lives_on(case.old, case.new, old) || lives_on(case.new, case.old, new);
    // A redesign rewords its names. The same markup with another name in it shows another thing.
    match case.edit(&old.text, &new.text, &[]) {
        Edit::Extended if !is_another && case.is_redesign() => Verdict::Sure,
        Edit::Extended if !is_another => Verdict::Likely(detail),
        // The only control with these words may have moved to a section that was there before.
        _ if is_another && old.kind == NameKind::Section && is_the_only_one(case) => Verdict::Likely(detail),
        _ if is_another || (is_built_alike(case, old, new) && (is_data(old.kind) || !case.is_redesign())) => {
            Verdict::refuted(reason, detail)
        }
        _ => Verdict::Likely(detail),
    }
}

/// A redesign may drop a container. One that is still there, without the element, was not dropped.
fn dropped(case: &Case<'_>, name: &Name<'_>) -> Verdict {
    let has = |place| case.new_setting.iter().any(|it| it.kind == place);
    let (was, is) = (&case.old.tree.infos[case.target], &case.new.tree.infos[case.successor]);
    let is_unmoved =
        was.path == is.path && case.old.tree.nodes[case.target].rect.x == case.new.tree.nodes[case.successor].rect.x;
    let is_told_otherwise = if name.kind == NameKind::Column {
        is_unmoved
    } else {
        has(NameKind::Row) || (is_unmoved && case.old.partners[name.node] == NONE)
    };
    let still_holds = || {
        let partner = case.old.partners[name.node];
        partner != NONE
            && case.new.tree.ranks(case.new.tree.common_ancestor(case.successor, partner)).len()
                <= 2 * case.old.tree.ranks(name.holder).len()
    };
    match name.kind {
        NameKind::Caption if !has(NameKind::Caption) => {
            Verdict::Likely(format!("it stood under {:?}, and does not now", name.text))
        }
        NameKind::Section | NameKind::Tab | NameKind::Column
            if case.old.tree.has_twin(case.target) && !is_told_otherwise && !still_holds() =>
        {
            Verdict::Likely(format!("its {} was {:?}, and nothing shows that it still is", name.kind.noun(), name.text))
        }
        _ => Verdict::Sure,
    }
}

/// A row keeps its key, wherever in it that stands now.
fn row(case: &Case<'_>, key: &Name<'_>, other_key: Option<&Name<'_>>) -> Verdict {
    let (old, new) = (&case.old.tree, &case.new.tree);
    let around = new.units_in(surroundings(new, case.successor, old.ranks(key.holder).len()));
    let is_flat = case.old.row(old.whole(case.target)).is_some_and(|row| row.is_flat);
    let edits = around.iter().take(80).filter(|_| !is_flat || other_key.is_none()).map(|&unit| new.label(unit));
    if edits.into_iter().any(|text| {
        case.is_kept_as_data(&key.text, &text) || (text.contains(&*key.text) && new.nodes[case.successor].name == text)
    }) {
        return Verdict::Sure;
    }
    let is_own = is_the_only_one(case);
    let is_marked =
        std::iter::once(case.target).chain(old.screen.ancestors(case.target)).any(|it| has_row_role(old, it));
    match other_key {
        // What follows a text that is the row's first is only its value.
        _ if key.node > case.target && is_own && old.infos[case.target].kind != Kind::Toggle => Verdict::Sure,
        Some(other) if is_count(case, &key.text, &other.text) && key.node > case.target => Verdict::Sure,
        Some(other) => {
            let detail = format!("its row was {:?} and is {:?}", key.text, other.text);
            match case.edit(&key.text, &other.text, &[]) {
                Edit::Extended if case.is_redesign() => Verdict::Sure,
                edit if edit <= Edit::Extended || is_own || !is_built_alike(case, key, other) => {
                    Verdict::Likely(detail)
                }
                _ => Verdict::refuted(Reason::Removed, detail),
            }
        }
        None if is_own && !is_marked => Verdict::Sure,
        None => Verdict::Likely(format!("its row was {:?}, and nothing shows that it still is", key.text)),
    }
}

/// An element stays in a dialog, or on the page, unless all that was around it has moved too.
fn layer(case: &Case<'_>) -> Verdict {
    let detail = match (case.old.tree.infos[case.target].layer(), case.new.tree.infos[case.successor].layer()) {
        (NONE, NONE) => return Verdict::Sure,
        (was, NONE) if !moved_whole(case.old, was, case.new) => "it was in a dialog, and the candidate is on the page",
        (NONE, is) if !moved_whole(case.new, is, case.old) => "it was on the page, and the candidate is in a dialog",
        _ => return Verdict::Sure,
    };
    Verdict::refuted(Reason::OtherScreen, detail.into())
}

/// Whether much of a dialog is on the other screen's page, as when only its markup changed.
fn moved_whole(screen: &Paired<'_>, layer: NodeId, other: &Paired<'_>) -> bool {
    let units = screen.tree.units_in(layer);
    let on_page = |&&unit: &&NodeId| screen.partners[unit] != NONE && !other.tree.is_in_layer(screen.partners[unit]);
    let moved = units.iter().filter(on_page).count();
    moved >= 3 && moved * 3 >= units.len()
}
