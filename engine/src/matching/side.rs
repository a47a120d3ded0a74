//! One of the two screens, with what has been learned about its elements.

use super::{
    facts::Facts,
    memo::Memo,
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
/// How many units away a fellow may be.
const NEAR: usize = 6;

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
    facts: Memo<Box<Facts>>,
    rows: Memo<Option<Box<Row>>>,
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
            facts: Memo::new(count),
            rows: Memo::new(count),
            index: Table::with_capacity(0),
            postings: Vec::new(),
            view,
        }
    }

    pub fn facts(&self, id: NodeId) -> &Facts {
        self.facts.get(id, || Box::new(Facts::of(&self.view, id, self.vocabulary)))
    }

    pub fn row(&self, id: NodeId) -> Option<&Row> {
        self.rows.get(id, || Row::of(self, id).map(Box::new)).as_deref()
    }

    /// The units nearest to one that have its tag path, and its nearest twins.
    pub fn fellows(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let (view, spot) = (&self.view, &self.view.spots[id]);
        let near = &view.units[spot.rank.saturating_sub(NEAR)..(spot.rank + 1 + NEAR).min(view.units.len())];
        let all = near.iter().copied().chain([spot.twins.0, spot.twins.1]);
        all.filter(move |&other| other != NONE && other != id && view.spots[other].path == spot.path)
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
        self.index = Table::with_capacity(4 * units.len());
        let mut keys = Vec::new();
        for &unit in units {
            self.keys(unit, &mut keys);
            for &key in &keys {
                let list = self.index.entry(key);
                list.0 += 1;
                if list.0 <= MOST_SHARERS {
                    self.postings.push((unit, list.1));
                    list.1 = self.postings.len() as u32;
                }
            }
        }
    }

    /// How many of the indexed units have this key.
    pub fn sharers(&self, key: u64) -> u32 {
        self.index.get(key).0
    }

    /// Fills `keys` with what a node can be looked up by.
    pub fn keys(&self, id: NodeId, keys: &mut Vec<u64>) {
        let facts = self.facts(id);
        keys.clear();
        keys.extend([facts.ids[0], facts.ids[1], facts.field, facts.link.wording, facts.drawing]);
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
