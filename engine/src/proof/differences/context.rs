//! The words that the test's source uses for a flow, which tell it from its look-alike.

use std::cell::LazyCell;

use super::{Case, Difference, What};
use crate::{
    index::{Index, NONE, main_heading},
    screen::NodeId,
    words::{Phrase, TextKind, Word},
};

pub(super) fn list<'a>(case: &'a Case<'a>, found: &mut Vec<Difference<'a>>) {
    if !case.is_other_record() {
        found.extend(out_of_context(case).or_else(|| other_flow(case)));
    }
}

/// The screen's title and route, and the names of what holds the node.
fn names_around(index: &Index<'_>, id: NodeId) -> Vec<Phrase> {
    let (screen, vocabulary) = (index.tree.screen, index.vocabulary);
    let names = screen.ancestors(id).map(|ancestor| vocabulary.phrase(&screen.node(ancestor).name, TextKind::Label));
    let page =
        [vocabulary.phrase(&screen.info.title, TextKind::Label), vocabulary.phrase(&screen.info.route, TextKind::Code)];
    names.chain(page).collect()
}

/// The main heading of the node's layer, and the heading that it stands under.
fn headings_above(index: &Index<'_>, id: NodeId) -> impl Iterator<Item = NodeId> {
    let layer = index.tree.infos[id].layer();
    let nearest =
        index.tree.headings.iter().rfind(|&&heading| heading < id && index.tree.infos[heading].layer() == layer);
    main_heading(index, layer).into_iter().chain(nearest.copied())
}

/// All that can bear a word out for a node: the names around it, every heading, and its ancestors' ids.
fn words_around(index: &Index<'_>, id: NodeId) -> Vec<Phrase> {
    let screen = index.tree.screen;
    let ids = screen.ancestors(id).filter_map(|ancestor| screen.node(ancestor).attr("id"));
    let mut said = names_around(index, id);
    said.extend(index.tree.headings.iter().map(|&heading| index.words_of(Some(heading))));
    said.extend(ids.map(|id| index.vocabulary.phrase(id, TextKind::Code)));
    said
}

fn says(phrases: &[Phrase], sense: u64) -> bool {
    phrases.iter().any(|phrase| phrase.has(sense))
}

/// The words of `context` must be in the title, route or headings, or name the node's section.
fn out_of_context<'a>(case: &Case<'_>) -> Option<Difference<'a>> {
    let context = case.claim.question.intent.context.as_deref()?;
    let (said, wanted) = (words_around(case.new, case.successor), case.new.vocabulary.phrase(context, TextKind::Label));
    wanted
        .words
        .iter()
        .any(|word| !word.is_filler && !says(&said, word.sense))
        .then(|| Difference::new(What::Context { source: None }, context, ""))
}

/// A word of the variable's, constant's or function's name, or of `intent`, is a context if the
/// recorded screen bore it out. Any other word may mean anything, and binds nothing.
fn other_flow<'a>(case: &'a Case<'a>) -> Option<Difference<'a>> {
    let (Case { old, new, target, successor, .. }, intent) = (case, case.claim.question.intent);
    let sources: Vec<_> = intent.names.iter().chain(&intent.purpose).collect();
    if sources.is_empty() {
        return None;
    }
    let headings: Vec<_> = headings_above(old, *target).filter(|heading| heading != target).collect();
    let mut was_said = names_around(old, *target);
    was_said.extend(headings.iter().map(|&heading| old.words_of(Some(heading))));
    // Mostly no word binds, and the new screen's headings need not be read.
    let is_said = LazyCell::new(|| {
        let mut said = words_around(new, *successor);
        // A heading may live on as plain text.
        let partners = headings.iter().map(|&heading| old.partners[heading]).filter(|&partner| partner != NONE);
        said.extend(partners.map(|partner| new.words_of(Some(partner))));
        said
    });
    let binds_and_is_lost = |word: &Word| {
        let names_element = old.facts(*target).says(word.sense) || new.facts(*successor).says(word.sense);
        old.vocabulary.is_telling(word)
            && !word.is_filler
            && !word.is_number
            && !names_element
            && says(&was_said, word.sense)
            && !says(&is_said, word.sense)
    };
    let is_lost = |word: &&str| old.vocabulary.phrase(word, TextKind::Code).words.iter().any(binds_and_is_lost);
    sources.into_iter().find_map(|source| {
        let word = source.split(|c: char| !c.is_alphanumeric()).find(is_lost)?;
        Some(Difference::new(What::Context { source: Some(source) }, word, ""))
    })
}
