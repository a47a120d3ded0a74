//! One broken locator.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use healing_locator::__tool::{
    log::{Contender, Evidence, Outcome, Position},
    store::Review,
};
use healing_locator_engine::{decision::Decline, locator::Locator, portrait::Portrait};

use crate::{
    patch::{Patch, Tracer},
    run::{Confirmation, Miss, TestId},
};

pub struct Entry {
    /// Never empty. The first is the one that most needs a look, and speaks for the entry.
    pub misses: Vec<Miss>,
    /// The first miss's site, where it stands today.
    pub position: Position,
    /// Where the locator is written, and the length of that token in bytes.
    pub literal: Option<(Position, usize)>,
    /// The other sites that share the locator's literal.
    pub other_sites: Vec<Position>,
    pub patch: Patch,
}

impl Entry {
    pub(super) fn new(mut misses: Vec<Miss>, tracer: &Tracer, reviews: &HashMap<&str, Vec<Review>>) -> Self {
        misses.sort_by_cached_key(|miss| {
            let urgency = match miss.attempt.outcome {
                Outcome::Declined(_) => 0,
                Outcome::Suggested { .. } => 1,
                Outcome::Healed { .. } if miss.objection.is_some() => 2,
                Outcome::Healed { .. } if miss.confirmation == Some(Confirmation::Confirmed) => 3,
                Outcome::Healed { .. } => 4,
            };
            let evidence = &miss.attempt.evidence;
            let is_plain = evidence.old.is_some() && evidence.models.is_empty();
            let thousandths = miss.confidence().map(|confidence| (confidence * 1000.0) as i32);
            (urgency, is_plain, thousandths, miss.attempt.site.position.clone(), miss.test.clone())
        });
        let today = |miss: &Miss| {
            let logged = &miss.attempt.site.position;
            tracer.position_now(logged).unwrap_or_else(|| logged.clone())
        };
        let position = today(&misses[0]);
        let other_sites: BTreeSet<_> = misses.iter().map(today).filter(|other| *other != position).collect();
        let patch = plan(&misses, tracer, reviews);
        let literal = misses.iter().find_map(|miss| tracer.literal_position(miss));
        Self { misses, position, literal, other_sites: other_sites.into_iter().collect(), patch }
    }

    /// The entry as it would be with only these of its misses, and no patch.
    pub fn narrowed_to(&self, misses: Vec<Miss>) -> Self {
        let logged = &misses[0].attempt.site.position;
        let is_same_site = *logged == self.lead().attempt.site.position;
        let position = if is_same_site { &self.position } else { logged }.clone();
        Self { misses, position, literal: self.literal.clone(), other_sites: Vec::new(), patch: Patch::None }
    }

    /// What a report points at: the locator's literal, or failing that the site.
    pub fn place(&self) -> &Position {
        self.literal.as_ref().map_or(&self.position, |(position, _)| position)
    }

    /// The site, where the locator is handed to it from another line.
    pub fn distant_site(&self) -> Option<&Position> {
        Some(&self.position).filter(|site| (&site.file, site.line) != (&self.place().file, self.place().line))
    }

    pub fn lead(&self) -> &Miss {
        &self.misses[0]
    }

    pub fn evidence(&self) -> &Evidence {
        &self.lead().attempt.evidence
    }

    /// Whether every miss healed.
    pub fn is_healed(&self) -> bool {
        self.lead().confirmation.is_some()
    }

    pub fn status(&self) -> &'static str {
        self.lead().status()
    }

    pub fn old_locator(&self) -> &Locator {
        &self.lead().attempt.lookup.locator
    }

    pub fn new_locator(&self) -> Option<&Locator> {
        self.misses.iter().find_map(Miss::new_locator)
    }

    pub fn decline(&self) -> Option<&Decline> {
        self.lead().decline()
    }

    /// One contradiction outweighs any confirmation, and one confirmation any lack of it.
    pub fn confirmation(&self) -> Option<Confirmation> {
        self.misses.iter().filter_map(|miss| miss.confirmation).max()
    }

    pub fn is_contradicted(&self) -> bool {
        self.confirmation() == Some(Confirmation::Contradicted)
    }

    /// The successor, or the candidate that was refused.
    pub fn best(&self) -> Option<&Contender> {
        self.evidence().candidates.first()
    }

    pub fn runner_up(&self) -> Option<&Contender> {
        self.evidence().candidates.get(1)
    }

    pub fn lacks_baseline(&self) -> bool {
        self.misses.iter().any(|miss| miss.attempt.evidence.old.is_none())
    }

    pub fn was_accepted(&self) -> bool {
        self.misses.iter().any(|miss| miss.attempt.evidence.accepted)
    }

    pub fn was_chosen_by_model(&self) -> bool {
        self.misses.iter().any(|miss| miss.new_locator().is_some() && !miss.attempt.evidence.models.is_empty())
    }

    /// Each test's most telling miss, and how many it had.
    pub fn by_test(&self) -> BTreeMap<&TestId, (&Miss, usize)> {
        let mut tests = BTreeMap::new();
        self.misses.iter().for_each(|miss| tests.entry(&miss.test).or_insert((miss, 0)).1 += 1);
        tests
    }
}

fn plan(misses: &[Miss], tracer: &Tracer, reviews: &HashMap<&str, Vec<Review>>) -> Patch {
    let Some((finder, new)) = misses.iter().find_map(|miss| Some((miss, miss.new_locator()?))) else {
        return Patch::None;
    };
    let is_rejected = |miss: &Miss| {
        let nobody = Portrait::default();
        let element = miss.attempt.evidence.candidates.first().map_or(&nobody, |best| &best.element);
        let mut reviews = reviews.get(miss.test.package.as_str()).into_iter().flatten();
        miss.new_locator().is_some_and(|new| reviews.any(|review| review.rejects(&miss.attempt.lookup, new, element)))
    };
    if misses.iter().any(is_rejected) {
        return Patch::Withheld("a reviewer rejected this heal".into());
    }
    if let Some(miss) = misses.iter().find(|miss| miss.confirmation == Some(Confirmation::Contradicted)) {
        let objection = miss.objection.as_deref().unwrap_or_default();
        return Patch::Withheld(format!("the heal was contradicted in {}: {objection}", miss.test.name));
    }
    match misses.iter().find(|miss| miss.new_locator() != Some(new)) {
        None => tracer.plan(misses, new),
        Some(other) => Patch::Manual(format!(
            "the tests disagree: {} found {new}, and {} {}",
            finder.test.name,
            other.test.name,
            other.new_locator().map_or("was declined".into(), |locator| format!("found {locator}"))
        )),
    }
}
