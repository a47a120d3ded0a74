//! Pairs the units that changed, in rounds: the surest first, which then vouch for the doubtful.

use super::{Matching, candidates, signals::Evidence, view::NONE};
use crate::screen::NodeId;

/// For each round, the least score of a pair and its least lead over its rivals on both screens.
const ROUNDS: [(f32, f32); 6] = [(4.0, 3.0), (3.0, 2.0), (2.0, 1.5), (1.0, 1.0), (0.0, 0.4), (-1.0, 0.0)];

/// The best pair of a unit, and the score of its second best.
#[derive(Clone, Copy)]
struct Lead {
    other: NodeId,
    best: f32,
    second: f32,
}

impl Lead {
    const NONE: Self = Self { other: NONE, best: f32::MIN, second: f32::MIN };

    fn offer(&mut self, other: NodeId, score: f32) {
        if score > self.best {
            *self = Self { other, best: score, second: self.best };
        } else if score > self.second {
            self.second = score;
        }
    }
}

/// A unit without a partner yet, and how it resembles the candidates that it has met.
struct Seeker {
    unit: NodeId,
    met: Vec<(NodeId, f32)>,
    lead: Lead,
}

impl Matching<'_> {
    pub(super) fn pair_the_rest(&mut self) {
        let (old_rest, new_rest) = (self.old.unpaired(), self.new.unpaired());
        self.old.index(&old_rest);
        self.new.index(&new_rest);
        let mut seekers: Vec<_> =
            old_rest.iter().map(|&unit| Seeker { unit, met: Vec::new(), lead: Lead::NONE }).collect();
        let mut new_leads = vec![Lead::NONE; self.new.view.units.len()];
        let (mut keys, mut found, mut stale) = (Vec::new(), Vec::new(), true);
        for (round, (floor, margin)) in ROUNDS.into_iter().enumerate() {
            if stale {
                self.old.note_pairs();
                self.new.note_pairs();
                new_rest.iter().for_each(|&unit| new_leads[self.new.view.spots[unit].rank] = Lead::NONE);
                for seeker in &mut seekers {
                    found.clear();
                    if round == 0 {
                        self.old.keys(seeker.unit, &mut keys);
                        self.new.look_up(&keys, 8, &mut found);
                    }
                    candidates::beside_neighbours(&self.old, seeker.unit, &self.new, 1, &mut found);
                    self.weigh(seeker, &found, &mut new_leads);
                }
            }
            let before = seekers.len();
            seekers.retain(|&Seeker { unit, lead, .. }| {
                let back =
                    if lead.other == NONE { Lead::NONE } else { new_leads[self.new.view.spots[lead.other].rank] };
                let sure =
                    back.other == unit && lead.best >= floor && lead.best - lead.second.max(back.second) >= margin;
                if sure {
                    (self.old.partners[unit], self.new.partners[lead.other]) = (lead.other, unit);
                }
                !sure
            });
            stale = seekers.len() < before;
        }
        if stale {
            self.old.note_pairs();
            self.new.note_pairs();
        }
    }

    fn weigh(&self, seeker: &mut Seeker, found: &[NodeId], new_leads: &mut [Lead]) {
        let old = seeker.unit;
        for &new in found {
            let is_possible = self.old.view.spots[old].kind.distance(self.new.view.spots[new].kind).is_some();
            if is_possible
                && self.new.partners[new] == NONE
                && !self.is_out_of_sight(old, new)
                && !seeker.met.iter().any(|met| met.0 == new)
            {
                let mut evidence = self.resemblance(old, new);
                if evidence.bar.is_none() {
                    self.add_row(old, new, &mut evidence);
                }
                seeker.met.push((new, if evidence.bar.is_some() { f32::MIN } else { evidence.total(&self.weights) }));
            }
        }
        seeker.lead = Lead::NONE;
        for &(new, own) in &seeker.met {
            if self.new.partners[new] == NONE && own > HOPELESS {
                let mut evidence = Evidence::BLANK;
                self.add_place(old, new, &mut evidence);
                let score = own + evidence.total(&self.weights);
                seeker.lead.offer(new, score);
                new_leads[self.new.view.spots[new].rank].offer(old, score);
            }
        }
    }
}

/// A resemblance that no place can make up for.
const HOPELESS: f32 = -12.0;
