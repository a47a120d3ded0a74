//! How the source puts a locator's text together, and how to make it say another.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::{Graph, NodeId};

/// How many ways to split a text at a template's pieces are tried.
const MOST_SPLITS: usize = 32;

/// A text, and what in the source gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wording {
    /// Any of these literals, or if it is `open`, something that is only known at run time.
    Given { text: String, literals: Vec<NodeId>, open: bool },
    /// A template, and what filled its holes.
    Filled { text: String, template: NodeId, holes: Vec<Wording> },
}

/// The new pieces of each literal or template that changes. A literal has one.
pub type Rewording = BTreeMap<NodeId, Vec<String>>;

impl Wording {
    pub fn text(&self) -> &str {
        let (Self::Given { text, .. } | Self::Filled { text, .. }) = self;
        text
    }

    /// Its literals and templates, the outermost first.
    pub fn nodes(&self) -> Vec<NodeId> {
        match self {
            Self::Given { literals, .. } => literals.clone(),
            Self::Filled { template, holes, .. } => {
                [*template].into_iter().chain(holes.iter().flat_map(Self::nodes)).collect()
            }
        }
    }

    /// How many of its parts are only known at run time.
    pub fn unknowns(&self) -> usize {
        match self {
            Self::Given { open, .. } => usize::from(*open),
            Self::Filled { holes, .. } => holes.iter().map(Self::unknowns).sum(),
        }
    }

    /// The same, with a mark in place of each part that is only known at run time.
    pub fn with_unknowns(&self, mark: &str) -> Self {
        let mut marked = self.clone();
        match &mut marked {
            Self::Given { text, open: true, .. } => *text = mark.into(),
            Self::Given { .. } => {}
            Self::Filled { holes, .. } => holes.iter_mut().for_each(|hole| *hole = hole.with_unknowns(mark)),
        }
        marked
    }

    pub fn is_touched_by(&self, rewording: &Rewording) -> bool {
        self.nodes().iter().any(|node| rewording.contains_key(node))
    }

    /// Its text once the source is reworded.
    pub fn after(&self, rewording: &Rewording, graph: &Graph) -> String {
        match self {
            Self::Given { text, literals, .. } => literals
                .iter()
                .find_map(|literal| rewording.get(literal))
                .map_or_else(|| text.clone(), |new| new.concat()),
            Self::Filled { template, holes, .. } => {
                let pieces = rewording.get(template).or(graph.template(*template).map(|template| &template.pieces));
                let holes = holes.iter().map(|hole| hole.after(rewording, graph)).chain([String::new()]);
                pieces.into_iter().flatten().zip(holes).map(|(piece, hole)| format!("{piece}{hole}")).collect()
            }
        }
    }

    /// The ways to make it say `new`. A change of what fills a hole comes before one of the template,
    /// which all its callers share.
    pub fn rewordings(&self, new: &str, graph: &Graph) -> Vec<Rewording> {
        let (template, holes) = match self {
            _ if self.text() == new => return vec![Rewording::new()],
            Self::Given { open: true, .. } => return Vec::new(),
            Self::Given { literals, .. } => {
                return vec![literals.iter().map(|&node| (node, vec![new.into()])).collect()];
            }
            Self::Filled { template, holes, .. } => (*template, holes),
        };
        let Some(pieces) = graph.template(template).map(|template| &template.pieces) else { return Vec::new() };
        let mut splits = splits(pieces, new);
        splits.retain(|values| values.iter().zip(holes).all(|(value, hole)| is_same_sort(hole.text(), value)));
        splits.sort_by_key(|values| values.iter().zip(holes).filter(|(value, hole)| hole.text() != **value).count());
        let refilled = splits.iter().find_map(|values| {
            let each = values.iter().zip(holes).map(|(value, hole)| hole.rewordings(value, graph).into_iter().next());
            each.collect::<Option<Vec<_>>>().map(|all| all.into_iter().flatten().collect::<Rewording>())
        });
        // More words in a hole belong to its one value, and would not fit the next.
        let gains_words = |(value, hole): (&&str, &Wording)| {
            value.split(' ').count() > hole.text().split(' ').count() && !is_selector(value)
        };
        let is_one_values = splits.first().is_some_and(|values| values.iter().zip(holes).any(gains_words));
        let values: Vec<_> = holes.iter().map(Self::text).collect();
        let around = pieces_around(pieces, &values, new).filter(|_| !is_one_values);
        refilled.into_iter().chain(around.map(|pieces| Rewording::from([(template, pieces)]))).collect()
    }
}

/// A hole that held a name or a text cannot take a part of a selector.
fn is_same_sort(old: &str, new: &str) -> bool {
    let signs = |text: &str| text.chars().filter(|c| "[]'\"()>".contains(*c)).collect::<BTreeSet<_>>();
    is_selector(old) || signs(new).is_subset(&signs(old))
}

fn is_selector(text: &str) -> bool {
    text.contains(['#', '[', '>']) || text.starts_with(['.', '/']) || text.contains(" .")
}

/// The values that the holes between `pieces` can have held to give `text`.
pub fn splits<'t>(pieces: &[String], text: &'t str) -> Vec<Vec<&'t str>> {
    let Some((rest, later)) = pieces.split_first().and_then(|(first, later)| Some((text.strip_prefix(first)?, later)))
    else {
        return Vec::new();
    };
    match later {
        [] => Vec::from_iter(rest.is_empty().then(Vec::new)),
        [last] => Vec::from_iter(rest.strip_suffix(last).map(|value| vec![value])),
        [next, .., last] if rest.ends_with(last) => {
            let starts = (0..=rest.len()).filter(|&at| rest.get(at..).is_some_and(|after| after.starts_with(next)));
            let with = |at: usize| {
                splits(later, &rest[at..]).into_iter().map(move |values| [vec![&rest[..at]], values].concat())
            };
            starts.take(MOST_SPLITS).flat_map(with).take(MOST_SPLITS).collect()
        }
        _ => Vec::new(),
    }
}

/// The pieces that give `new` around the same values. Each value is looked for where its old
/// neighbours are most like its new ones, and must not turn up in a piece.
fn pieces_around(old: &[String], values: &[&str], new: &str) -> Option<Vec<String>> {
    let (mut pieces, mut rest) = (Vec::new(), new);
    for (value, around) in values.iter().zip(old.windows(2)) {
        let alike = |a: &mut dyn Iterator<Item = char>, b: &mut dyn Iterator<Item = char>| {
            a.zip(b).take_while(|(a, b)| a == b).count()
        };
        let likeness = |&at: &usize| {
            let (before, after) = (&rest[..at], &rest[at + value.len()..]);
            alike(&mut before.chars().rev(), &mut around[0].chars().rev())
                + alike(&mut after.chars(), &mut around[1].chars())
        };
        let glued = around[0].ends_with(char::is_alphanumeric) || around[1].starts_with(char::is_alphanumeric);
        let at = rest
            .rmatch_indices(value)
            .map(|(at, _)| at)
            .filter(|&at| glued || stands_alone(rest, at, value))
            .max_by_key(likeness)?;
        pieces.push(rest[..at].to_owned());
        rest = &rest[at + value.len()..];
    }
    pieces.push(rest.into());
    let count = |pieces: &[String], value: &str| {
        let within =
            |piece: &String| piece.match_indices(value).filter(|(at, _)| stands_alone(piece, *at, value)).count();
        pieces.iter().map(within).sum::<usize>()
    };
    values.iter().all(|value| value.len() < 3 || count(&pieces, value) <= count(old, value)).then_some(pieces)
}

/// Whether the value at this place of the text is no part of a longer word.
fn stands_alone(text: &str, at: usize, value: &str) -> bool {
    let (before, after) = (&text[..at], &text[at + value.len()..]);
    let joins = |one: Option<char>, other: Option<char>| {
        one.zip(other).is_some_and(|(a, b)| a.is_alphanumeric() && b.is_alphanumeric())
    };
    !joins(before.chars().next_back(), value.chars().next()) && !joins(value.chars().next_back(), after.chars().next())
}
