//! Matches an old screen to a new one as a whole, so that an element's neighbour, being the
//! successor of its own old self, cannot be taken for it. docs/matching.md explains the method.

mod anchors;
mod candidates;
mod column;
mod contest;
mod decide;
mod evidence;
mod facts;
mod flow;
mod identity;
mod kind;
mod labels;
mod list;
mod memo;
mod nature;
mod pairing;
mod place;
mod resemblance;
mod row;
mod row_key;
mod rules;
mod same_row;
mod shell;
mod side;
mod signals;
mod survey;
mod twins;
mod view;
mod weights;

use std::sync::OnceLock;

pub use contest::{Claim, log_one_plus, weigh};
use side::Side;
pub use signals::{SIGNAL_COUNT, SIGNALS, SignalKind, WEIGHTS, Weights};

use crate::{
    meaning::Vocabulary,
    screen::{NodeId, Screen},
};

/// The correspondence between two screens.
pub struct Matching<'a> {
    old: Side<'a>,
    new: Side<'a>,
    weights: Weights,
    other_screen: OnceLock<Option<String>>,
}

/// A candidate as the fitting program needs it.
#[derive(Clone, Debug)]
pub struct Contender {
    /// The node of the new screen.
    pub node: NodeId,
    /// The strength of each of the [`SIGNALS`].
    pub scores: [f32; SIGNAL_COUNT],
    /// The other old elements that it might be the successor of.
    pub claims: Vec<Claim>,
}

impl<'a> Matching<'a> {
    /// Pairs the elements of two screens.
    pub fn new(old: &'a Screen, new: &'a Screen, vocabulary: &'a Vocabulary) -> Self {
        Self::with_weights(old, new, vocabulary, WEIGHTS)
    }

    /// The same with other weights, for the fitting program.
    pub fn with_weights(old: &'a Screen, new: &'a Screen, vocabulary: &'a Vocabulary, weights: Weights) -> Self {
        let (old, new) = (Side::new(old, vocabulary), Side::new(new, vocabulary));
        let mut matching = Self { old, new, weights, other_screen: OnceLock::new() };
        matching.anchor();
        matching.pair_the_rest();
        matching
    }

    /// The node that an old one is paired with, before any rule or profile is applied.
    pub fn successor(&self, old: NodeId) -> Option<NodeId> {
        self.old.partners.get(old)?;
        let core = self.old.view.core(old);
        if self.old.view.is_unit(core) {
            let partner = self.old.partners[core];
            return (partner != view::NONE).then(|| self.counterpart(old, partner));
        }
        let entrants = self.contest(old, &|_| true);
        let best = entrants.first()?;
        let same = entrants.iter().filter(|other| contest::are_one(&self.new.view, best.node, other.node));
        (same.map(|other| other.probability).sum::<f32>() > 0.5).then_some(best.node)
    }

    /// The candidates for an old node that nothing bars, for the fitting program.
    pub fn contenders(&self, old: NodeId) -> Vec<Contender> {
        let core = self.old.view.core(old);
        let entrants = self.contest(core, &|_| true).into_iter();
        let open =
            entrants.filter(|entrant| entrant.evidence.bar.is_none() && self.item_changed(core, entrant).is_none());
        open.map(|entrant| Contender {
            node: self.counterpart(old, entrant.node),
            scores: entrant.evidence.scores,
            claims: entrant.claims,
        })
        .collect()
    }
}
