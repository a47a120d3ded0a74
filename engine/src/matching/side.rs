//! One of the two screens, with what has been learned about its elements.

use std::sync::OnceLock;

use super::{
    facts::Facts,
    row::Row,
    view::{NONE, View},
};
use crate::{
    meaning::Vocabulary,
    screen::{NodeId, Screen},
    table::Table,
};

/// A key that more units share than this does not help to find one.
const MOST_SHARERS: u32 = 24;

pub(super) struct Side<'a> {
    pub view: View<'a>,
    pub vocabulary: &'a Vocabulary,
    /// For each unit, its partner on the other screen, or `NONE`.
    pub partners: Box<[NodeId]>,
    /// For each rank, the last paired unit before it and the first from it on, or `NONE`.
    pub paired_around: Box<[(NodeId, NodeId)]>,
    pub unpaired_count: usize,
    /// Whether a dialog is open.
    pub has_layer: bool,
    facts: Box<[OnceLock<Box<Facts>>]>,
    rows: Box<[OnceLock<Option<Box<Row>>>]>,
    /// For each key, how many units have it and where their list starts in `postings`, from 1.
    index: Table<(u32, u32)>,
    postings: Vec<(NodeId, u32)>,
}

impl<'a> Side<'a> {
    pub fn new(screen: &'a Screen, vocabulary: &'a Vocabulary) -> Self {
        let view = View::new(screen);
        let count = view.nodes.len();
        Self {
            vocabulary,
            partners: vec![NONE; count].into(),
            paired_around: vec![(NONE, NONE); view.units.len() + 1].into(),
            unpaired_count: view.units.len(),
            has_layer: view.units.iter().any(|&unit| view.is_in_layer(unit)),
            facts: vec![OnceLock::new(); count].into(),
            rows: vec![OnceLock::new(); count].into(),
            index: Table::with_capacity(0),
            postings: Vec::new(),
            view,
        }
    }

    pub fn facts(&self, id: NodeId) -> &Facts {
        self.facts[id].get_or_init(|| Box::new(Facts::of(&self.view, id, self.vocabulary)))
    }

    pub fn row(&self, id: NodeId) -> Option<&Row> {
        self.rows[id].get_or_init(|| Row::of(self, id).map(Box::new)).as_deref()
    }

    pub fn unpaired(&self) -> Vec<NodeId> {
        self.view.units.iter().copied().filter(|&unit| self.partners[unit] == NONE).collect()
    }

    /// Brings `paired_around` up to date with `partners`.
    pub fn note_pairs(&mut self) {
        let (units, count) = (&self.view.units, self.view.units.len());
        let (mut before, mut after, mut rank) = (NONE, NONE, 0);
        self.unpaired_count = 0;
        while rank < count {
            let (early, late) = (units[rank], units[count - 1 - rank]);
            self.unpaired_count += (self.partners[early] == NONE) as usize;
            before = if self.partners[early] == NONE { before } else { early };
            after = if self.partners[late] == NONE { after } else { late };
            self.paired_around[rank + 1].0 = before;
            self.paired_around[count - 1 - rank].1 = after;
            rank += 1;
        }
    }

    /// The nearest paired units before and after a node, outside it.
    #[inline(always)]
    pub fn neighbours(&self, id: NodeId) -> (NodeId, NodeId) {
        let ranks = self.view.ranks(id);
        (self.paired_around[ranks.start].0, self.paired_around[ranks.end].1)
    }

    /// Makes these units findable by their words and marks.
    pub fn index(&mut self, units: &[NodeId]) {
        for &unit in units {
            for key in self.keys(unit) {
                let list = self.index.entry(key);
                list.0 += 1;
                if list.0 <= MOST_SHARERS {
                    self.postings.push((unit, list.1));
                    list.1 = self.postings.len() as u32;
                }
            }
        }
    }

    /// What a node can be looked up by.
    pub fn keys(&self, id: NodeId) -> Vec<u64> {
        let facts = self.facts(id);
        let mut keys = vec![facts.ids[0], facts.ids[1], facts.field, facts.link.wording, facts.drawing];
        for phrase in facts.labels.iter().chain([&facts.icon, &facts.data]) {
            keys.push(phrase.wording);
            keys.extend(phrase.words.iter().filter(|word| !word.is_filler).take(8).map(|word| word.sense));
        }
        if !facts.is_named() || self.view.spots[id].kind.is_input() {
            keys.extend(facts.hints.words.iter().filter(|word| !word.is_filler).take(8).map(|word| word.sense));
            keys.push((self.view.spots[id].kind as u64 + 1) << 20);
        }
        keys.retain(|&key| key != 0);
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Adds to `found` the `most` indexed units that share the rarest of `keys`.
    pub fn look_up(&self, keys: &[u64], most: usize, found: &mut Vec<NodeId>) {
        let mut hits: Vec<(NodeId, u32)> = Vec::new();
        for &key in keys {
            let (count, mut next) = self.index.get(key);
            while next != 0 && count <= MOST_SHARERS {
                let (unit, rest) = self.postings[next as usize - 1];
                match hits.iter_mut().find(|hit| hit.0 == unit) {
                    Some(hit) => hit.1 += 1000 / (count + 1),
                    None => hits.push((unit, 1000 / (count + 1))),
                }
                next = rest;
            }
        }
        let best = hits.iter().map(|hit| hit.1).max().unwrap_or(0);
        hits.retain(|hit| hit.1 * 5 >= best);
        if hits.len() > most {
            hits.sort_unstable_by_key(|&(unit, weight)| (u32::MAX - weight, unit));
        }
        found.extend(hits.iter().take(most).map(|hit| hit.0));
    }
}
