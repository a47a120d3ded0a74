//! Pairs the units that changed, in rounds: the surest first, which then vouch for the doubtful.

use super::candidates;
use crate::{
    index::NONE,
    score::{Evidence, Screens, add_place, add_row, is_out_of_sight, resemblance},
    screen::NodeId,
};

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
    met: Vec<(u32, f32)>,
    lead: Lead,
}

pub fn pair_the_rest(screens: &mut Screens<'_>) {
    let (old_rest, new_rest) = (screens.old.unpaired(), screens.new.unpaired());
    screens.old.make_findable(&old_rest);
    screens.new.make_findable(&new_rest);
    let mut seekers: Vec<_> = old_rest.iter().map(|&unit| Seeker { unit, met: Vec::new(), lead: Lead::NONE }).collect();
    let mut new_leads = vec![Lead::NONE; screens.new.tree.units.len()];
    let (mut keys, mut found, mut stale) = (Vec::new(), Vec::new(), true);
    for (round, (floor, margin)) in ROUNDS.into_iter().enumerate() {
        if stale {
            screens.old.note_pairs();
            screens.new.note_pairs();
            new_rest.iter().for_each(|&unit| new_leads[screens.new.tree.infos[unit].rank()] = Lead::NONE);
            for seeker in &mut seekers {
                found.clear();
                if round == 0 {
                    screens.old.keys(seeker.unit, &mut keys);
                    screens.new.look_up(&keys, 8, &mut found);
                }
                candidates::beside_neighbours(&screens.old, seeker.unit, &screens.new, 1, &mut found);
                weigh(screens, seeker, &found, &mut new_leads);
            }
        }
        let before = seekers.len();
        seekers.retain(|&Seeker { unit, lead, .. }| {
            let back =
                if lead.other == NONE { Lead::NONE } else { new_leads[screens.new.tree.infos[lead.other].rank()] };
            let sure = back.other == unit && lead.best >= floor && lead.best - lead.second.max(back.second) >= margin;
            if sure {
                (screens.old.partners[unit], screens.new.partners[lead.other]) = (lead.other, unit);
            }
            !sure
        });
        stale = seekers.len() < before;
    }
    if stale {
        screens.old.note_pairs();
        screens.new.note_pairs();
    }
}

fn weigh(screens: &Screens<'_>, seeker: &mut Seeker, found: &[NodeId], new_leads: &mut [Lead]) {
    let old = seeker.unit;
    for &new in found {
        let is_possible = screens.old.tree.infos[old].kind.distance(screens.new.tree.infos[new].kind).is_some();
        if is_possible
            && screens.new.partners[new] == NONE
            && !is_out_of_sight(screens, old, new)
            && !seeker.met.iter().any(|met| met.0 as NodeId == new)
        {
            let mut evidence = resemblance(screens, old, new);
            if evidence.mismatch.is_none() {
                add_row(screens, old, new, &mut evidence);
            }
            seeker.met.push((
                new as u32,
                if evidence.mismatch.is_some() { f32::MIN } else { evidence.total(&screens.weights) },
            ));
        }
    }
    seeker.lead = Lead::NONE;
    for &(new, own) in &seeker.met {
        let new = new as NodeId;
        if screens.new.partners[new] == NONE && own > HOPELESS {
            let mut evidence = Evidence::BLANK;
            add_place(screens, old, new, &mut evidence);
            let score = own + evidence.total(&screens.weights);
            seeker.lead.offer(new, score);
            new_leads[screens.new.tree.infos[new].rank()].offer(old, score);
        }
    }
}

/// A resemblance that no place can make up for.
const HOPELESS: f32 = -12.0;
