//! The names of what an element stands in. Matching has already turned down a screen that is plainly another.

use super::{Case, Difference, What};
use crate::{
    index::{Index, Kind, Name, NameKind, is_in_site_frame, screen_heading},
    proof::case::lives_on,
    screen::{NodeId, Platform},
    words::Edit,
};

pub(super) fn of_container<'a>(case: &'a Case<'a>, found: &mut Vec<Difference<'a>>) {
    // The test itself has left the recorded setting.
    if case.is_other_record() {
        return;
    }
    let was_in_dialog = case.old.tree.is_in_layer(case.target);
    if was_in_dialog != case.new.tree.is_in_layer(case.successor) {
        found.push(Difference::new(What::Layer { was_in_dialog }, "", ""));
    }
    let (before, now) = (&case.claim.setting, &case.new_setting);
    // A section's name may become the screen's, and the reverse.
    let names_screen = |index: &Index<'_>, name: &Name<'_>| {
        screen_heading(index).is_some_and(|it| edit(case, name, &index.tree.label(it)).is_harmless())
    };
    let is_new = |name: &&Name<'_>| {
        !before.iter().any(|old| edit(case, old, &name.text).is_harmless()) && !names_screen(case.old, name)
    };
    for lost in before.iter().filter(|name| now.iter().all(|other| other.text != name.text)) {
        let reworded = now.iter().find(|name| edit(case, lost, &name.text).is_harmless());
        if reworded.is_none() && names_screen(case.new, lost) {
            continue;
        }
        let heir = reworded.or_else(|| now.iter().filter(is_new).find(|name| takes_place_of(case, lost, name)));
        let is = heir.map_or("", |heir| &heir.text);
        let difference = Difference::new(What::Name { lost, heir }, &*lost.text, is);
        found.push(Difference { edit: heir.map(|_| edit(case, lost, is)), ..difference });
    }
    let tree = &case.new.tree;
    for gained in now.iter().filter(|name| name.kind == NameKind::Section && name.text.contains(char::is_alphabetic)) {
        let is_in_its_heading = |kept: &&Name<'_>| {
            kept.node != gained.node
                && tree.infos[tree.whole(tree.common_ancestor(kept.node, gained.node))].kind == Kind::Heading
                && before.iter().any(|old| old.text == kept.text)
        };
        if let Some(kept) = now.iter().find(is_in_its_heading)
            && is_new(&gained)
            && tree.control_around(gained.node).is_none()
            && !tree.infos[tree.whole(gained.node)].kind.is_control()
        {
            found.push(Difference::new(What::Qualifier, &*kept.text, &*gained.text));
        }
    }
}

fn edit(case: &Case<'_>, name: &Name<'_>, text: &str) -> Edit {
    match name.kind {
        NameKind::Row | NameKind::Caption => case.data_edit(&name.text, text),
        _ => case.edit(&name.text, text),
    }
}

fn takes_place_of(case: &Case<'_>, old: &Name<'_>, new: &Name<'_>) -> bool {
    let is_built_alike = case.old.tree.infos[old.node].path == case.new.tree.infos[new.node].path;
    let is_related = || edit(case, old, &new.text) <= Edit::Extended;
    let sizes = (case.old.tree.ranks(old.holder).len(), case.new.tree.ranks(new.holder).len());
    let names_as_much = sizes.0.max(sizes.1) <= 3 * sizes.0.min(sizes.1);
    let is_of_its_kind = match (old.kind, new.kind) {
        (NameKind::Message, NameKind::Message) => true,
        (NameKind::Message, _) | (_, NameKind::Message) => is_built_alike || is_related(),
        (was, is) if was.is_data() && was != NameKind::Tab => was == is || is_related(),
        (_, NameKind::Column | NameKind::Caption) => is_related(),
        // Only its place makes a name of a plain text. In other markup, one must have gone as the other came.
        (NameKind::Card, _) | (_, NameKind::Card) => {
            let is_title = |name: &Name<'_>| name.node != name.holder && !case.phrase(&name.text).is_amount();
            let has_gone_as_it_came = || !lives_on(case.old, case.new, old) && !lives_on(case.new, case.old, new);
            is_built_alike || is_related() || (names_as_much && is_title(old) && is_title(new) && has_gone_as_it_came())
        }
        _ => is_built_alike || names_as_much || is_related(),
    };
    is_of_its_kind
        && (old.kind.is_data()
            || !(says(case, case.new, new.holder, &old.text) || says(case, case.old, old.holder, &new.text)))
}

/// Whether a plain text in `holder` says `text`. A name may turn into one, and one into a name.
fn says(case: &Case<'_>, index: &Index<'_>, holder: NodeId, text: &str) -> bool {
    let mut units = index.tree.units_in(holder).iter().take(60);
    units.any(|&unit| {
        index.tree.infos[unit].kind == Kind::Text && case.data_edit(text, &index.tree.label(unit)) == Edit::Kept
    })
}

pub(super) fn of_screen(case: &Case<'_>, found: &mut Vec<Difference<'_>>) {
    let (old, new) = (&case.old.tree, &case.new.tree);
    // The site's menus are the same on every screen, and a dialog has a name of its own.
    if case.is_other_record()
        || old.is_in_layer(case.target)
        || is_in_site_frame(old, case.target)
        || is_in_site_frame(new, case.successor)
    {
        return;
    }
    let (before, now) = (&old.screen.info, &new.screen.info);
    let headings = screen_heading(case.old)
        .zip(screen_heading(case.new))
        .filter(|&(was, _)| before.platform == Platform::Web && !old.holds(was, case.target));
    let mut compare = |what, was: &str, is: &str| {
        if was != is && !was.is_empty() && !is.is_empty() {
            found.push(Difference::new(what, was, is).by(case.edit(was, is)));
        }
    };
    if let Some((was, is)) = headings {
        compare(What::ScreenHeading { old: was, new: is }, &old.label(was), &new.label(is));
    }
    // Under the same heading, only a title and a route that both changed speak of another screen.
    let without_ids = |route: &str| route.replace(|c: char| c.is_ascii_digit(), "");
    let has_moved =
        || !before.route.is_empty() && !case.edit(&without_ids(&before.route), &without_ids(&now.route)).is_harmless();
    if headings.is_none() || has_moved() {
        compare(What::ScreenTitle, &before.title, &now.title);
    }
}
