//! Reads renames from a pair of locators, and carries them into another.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Locator, Test, terms};
use crate::screen::Screen;

/// A name in the markup that a release has changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rename {
    /// `class`, `id` or an attribute's name.
    pub kind: String,
    /// What the locator spells.
    pub old: String,
    /// What the successor has in its place.
    pub new: String,
}

impl fmt::Display for Rename {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}` is now `{}`", self.kind, self.old, self.new)
    }
}

/// The kind and value of the name that a test spells.
fn name(test: &Test) -> Option<(&str, &str)> {
    match test {
        Test::Id(id) => Some(("id", id)),
        Test::Class { name, .. } => Some(("class", name)),
        Test::Attribute { name, value, .. } if !value.is_empty() => Some((name, value)),
        _ => None,
    }
}

fn tests(locator: &Locator) -> Vec<Test> {
    terms(locator, None).into_iter().map(|term| term.test).collect()
}

/// The names that `new` spells in the place of others of `old`. `None` if the two differ in anything else.
fn swapped_names(old: &Locator, new: &Locator) -> Option<Vec<Rename>> {
    let (were, are) = (tests(old), tests(new));
    let mut renames = Vec::new();
    for (was, is) in were.iter().zip(&are).filter(|(was, is)| was != is) {
        let ((kind, old), (_, new)) = name(was).zip(name(is)).filter(|(was, is)| was.0 == is.0 && was.1 != is.1)?;
        let rename = Rename { kind: kind.into(), old: old.into(), new: new.into() };
        if !renames.contains(&rename) {
            renames.push(rename);
        }
    }
    (were.len() == are.len()).then_some(renames)
}

/// The renames that make `new` of `old`. Each old name must have left the screen, and each new one be new to it:
/// a class that the element always had is just another way to find it.
pub fn renames_between(old: &Locator, before: &Screen, new: &Locator, now: &Screen) -> Vec<Rename> {
    let mut renames = swapped_names(old, new).unwrap_or_default();
    renames.retain(|Rename { kind, old, new }| !has_name(now, kind, old) && !has_name(before, kind, new));
    renames
}

/// Whether any element of the screen has this class, or this value of an attribute.
pub fn has_name(screen: &Screen, kind: &str, name: &str) -> bool {
    let is_it = |value: &str| value == name || (kind == "class" && value.split_whitespace().any(|one| one == name));
    screen.nodes().iter().any(|node| node.attr(kind).is_some_and(is_it))
}

/// Whether the locator spells the old name.
pub fn spells(locator: &Locator, rename: &Rename) -> bool {
    locator.value.contains(&rename.old)
        && tests(locator).iter().any(|test| name(test) == Some((&rename.kind, &rename.old)))
}

/// The locator with the new names, and those of `renames` that it took. `None` if it spells none of the old.
pub fn renamed(locator: &Locator, renames: &[Rename]) -> Option<(Locator, Vec<Rename>)> {
    let mut edits = Vec::new();
    for rename in renames.iter().filter(|rename| spells(locator, rename)) {
        // A name that went two ways says nothing of this use.
        if renames.iter().any(|other| (&other.kind, &other.old) == (&rename.kind, &rename.old) && other != rename) {
            continue;
        }
        for (at, _) in locator.value.match_indices(&rename.old) {
            let mut tried = locator.clone();
            tried.value.replace_range(at..at + rename.old.len(), &rename.new);
            // The same letters may be part of another name or a text, and the new name may not be writable here.
            if swapped_names(locator, &tried).is_some_and(|swapped| swapped == [rename.clone()])
                && !edits.iter().any(|(other, _)| *other == at)
            {
                edits.insert(edits.partition_point(|(other, _)| *other > at), (at, rename));
            }
        }
    }
    let mut new = locator.clone();
    for (at, rename) in edits {
        new.value.replace_range(at..at + rename.old.len(), &rename.new);
    }
    let taken = swapped_names(locator, &new).filter(|taken| !taken.is_empty())?;
    Some((new, taken))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::locator::Kind;

    #[test]
    fn a_rename_is_carried_into_its_own_terms_only() {
        let rename = |kind: &str, old: &str, new: &str| Rename { kind: kind.into(), old: old.into(), new: new.into() };
        let known = [
            rename("class", "row", "line"),
            rename("id", "pay", "buy"),
            rename("class", "tab", "a"),
            rename("class", "tab", "b"),
            rename("class", "wide", "w'] , *[x='"),
        ];
        for (kind, old, new) in [
            (Kind::Css, "tr.row > .arrow, #row .row:not(.row-2)", Some("tr.line > .arrow, #row .line:not(.row-2)")),
            (Kind::Css, ".row #pay .pay", Some(".line #buy .pay")),
            (Kind::XPath, "//a[@class='big row'][text()='row']", Some("//a[@class='big line'][text()='row']")),
            (Kind::Id, "pay", Some("buy")),
            (Kind::LinkText, "pay", None),
            (Kind::Css, ".tab", None),
            (Kind::Css, "[class='wide']", None),
        ] {
            let carried = renamed(&Locator::new(kind, old), &known).map(|(locator, _)| locator.value);
            assert_eq!(carried.as_deref(), new, "{old}");
        }
    }
}
