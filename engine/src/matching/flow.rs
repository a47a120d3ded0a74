//! Tells a flow from its look-alike by the words that the test's source uses for it.

use std::cell::LazyCell;

use super::{Matching, kind::Kind, side::Side, view::NONE};
use crate::{
    decision::{Decline, Reason},
    intent::{Intent, is_untelling},
    meaning::{Phrase, Source},
    screen::NodeId,
};

impl Side<'_> {
    /// The screen's title and route, and the names of what holds the node.
    fn setting(&self, id: NodeId) -> Vec<Phrase> {
        let (screen, vocabulary) = (self.view.screen, self.vocabulary);
        let names = screen.ancestors(id).map(|ancestor| vocabulary.phrase(&screen.node(ancestor).name, Source::Label));
        let page =
            [vocabulary.phrase(&screen.info.title, Source::Label), vocabulary.phrase(&screen.info.route, Source::Code)];
        names.chain(page).collect()
    }

    fn headings(&self) -> impl DoubleEndedIterator<Item = NodeId> {
        self.view.units.iter().copied().filter(|&unit| self.view.spots[unit].kind == Kind::Heading)
    }

    /// The main heading of the node's layer, and the heading that it stands under.
    fn headings_above(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let layer = self.view.spots[id].layer;
        let nearest = self.headings().rfind(|&heading| heading < id && self.view.spots[heading].layer == layer);
        self.main_heading(layer).into_iter().chain(nearest)
    }

    /// All that can bear a word out for a node: its setting, every heading, and its ancestors' ids.
    fn words_around(&self, id: NodeId) -> Vec<Phrase> {
        let screen = self.view.screen;
        let ids = screen.ancestors(id).filter_map(|ancestor| screen.node(ancestor).attr("id"));
        let mut said = self.setting(id);
        said.extend(self.headings().map(|heading| self.words_of(Some(heading))));
        said.extend(ids.map(|id| self.vocabulary.phrase(id, Source::Code)));
        said
    }
}

fn says(phrases: &[Phrase], sense: u64) -> bool {
    phrases.iter().any(|phrase| phrase.has(sense))
}

impl Matching<'_> {
    /// The words of `context` must be in the title, route or headings, or name the node's section.
    pub(super) fn out_of_context(&self, new: NodeId, context: &str) -> Option<Decline> {
        let (said, wanted) = (self.new.words_around(new), self.new.vocabulary.phrase(context, Source::Label));
        wanted.words.iter().any(|word| !word.is_filler && !says(&said, word.sense)).then(|| {
            let is = self.new.portrait(new);
            let detail =
                format!("the title, headings, route and section of {is} do not bear out the context {context:?}");
            Decline::new(Reason::OtherScreen, detail)
        })
    }

    /// A word of the variable's, constant's or function's name, or of `intent`, is a context if the
    /// recorded screen bore it out. Any other word may mean anything, and binds nothing.
    pub(super) fn other_flow(&self, target: NodeId, new: NodeId, intent: &Intent) -> Option<Decline> {
        let sources: Vec<_> = intent.names.iter().chain(&intent.purpose).collect();
        if sources.is_empty() {
            return None;
        }
        let headings: Vec<_> = self.old.headings_above(target).filter(|&heading| heading != target).collect();
        let mut was_said = self.old.setting(target);
        was_said.extend(headings.iter().map(|&heading| self.old.words_of(Some(heading))));
        // Mostly no word binds, and the new screen's headings need not be read.
        let is_said = LazyCell::new(|| {
            let mut said = self.new.words_around(new);
            // A heading may live on as plain text.
            let partners =
                headings.iter().map(|&heading| self.old.partners[heading]).filter(|&partner| partner != NONE);
            said.extend(partners.map(|partner| self.new.words_of(Some(partner))));
            said
        });
        let is_lost = |word: &&str| {
            let phrase = self.old.vocabulary.phrase(word, Source::Code);
            phrase.words.iter().filter(|word| !word.is_filler && !word.is_number).any(|word| {
                let names_element = self.old.facts(target).says(word.sense) || self.new.facts(new).says(word.sense);
                !names_element && says(&was_said, word.sense) && !says(&is_said, word.sense)
            })
        };
        sources.into_iter().find_map(|source| {
            let word = source.split(|c: char| !c.is_alphanumeric()).filter(|word| !is_untelling(word)).find(is_lost)?;
            let is = self.new.portrait(new);
            let detail = format!(
                "the test calls it {source:?}, and the recorded screen bore out {word:?}; \
                 the title, headings, route and section of {is} do not"
            );
            Some(Decline::new(Reason::OtherScreen, detail))
        })
    }
}
