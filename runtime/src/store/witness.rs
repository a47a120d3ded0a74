//! Finds the recorded screens on which a locator finds something, whichever lookup they were recorded for.

use healing_locator_engine::{
    locator::{self, Locator, Test, TextOf},
    screen::{NodeId, Scope, Screen},
};

use super::{Baseline, LookupId, Recorded, Store};

impl Store {
    /// The witnesses of a lookup, each with its screen's id and read when it is asked for. What the same locator was
    /// recorded to find comes first, then the screens in `nearest`, then all others.
    pub fn witnesses<'a>(
        &'a self,
        lookup: &'a LookupId,
        mut nearest: Vec<String>,
    ) -> impl Iterator<Item = (String, Baseline)> + 'a {
        let occurrences = self.occurrences_of(&lookup.locator.value).into_iter().map(|(_, occurrence)| occurrence);
        let namesakes = occurrences.filter(|one| one.lookup.locator == lookup.locator).filter_map(|one| one.found);
        let (near, far): (Vec<_>, Vec<_>) = namesakes
            .filter(|recorded| recorded.scope.is_some() == lookup.within.is_some())
            .partition(|recorded| nearest.contains(&recorded.screen));
        let on = |screen: String| Recorded { screen, nodes: vec![0], ..Recorded::default() };
        nearest.extend(self.screen_ids());
        let recorded = near.into_iter().chain(far).map(|recorded| (recorded, true));
        let (spelled, mut tried) = (spelled(&lookup.locator), Vec::new());
        recorded.chain(nearest.into_iter().map(move |id| (on(id), false))).filter_map(move |(recorded, is_its)| {
            if tried.contains(&recorded.screen) {
                return None;
            }
            tried.push(recorded.screen.clone());
            let may_hold = |text: String| spelled.iter().all(|word| text.contains(word.as_str()));
            let is_worth_parsing = is_its || self.files_of(&recorded.screen).is_some_and(may_hold);
            let baseline = is_worth_parsing.then(|| self.baseline(&recorded).ok())??;
            Some((recorded.screen, if is_its { baseline } else { search(lookup, baseline.screen)? }))
        })
    }
}

/// Words that a screen must hold for the locator to find anything on it.
fn spelled(locator: &Locator) -> Vec<String> {
    let needed = locator::terms(locator, None).into_iter().filter(|term| !term.negated && !term.optional);
    let is_verbatim = |test: &Test| match test {
        Test::Text { of, folded, .. } => *of == TextOf::Own && !folded,
        Test::Attribute { folded, .. } => !folded,
        other => !matches!(other, Test::Tag(_)),
    };
    let longest_word = |test: Test| {
        let words = test.value()?.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
        words.max_by_key(|word| word.len()).map(String::from)
    };
    needed.map(|term| term.test).filter(is_verbatim).filter_map(longest_word).collect()
}

fn search(lookup: &LookupId, screen: Screen) -> Option<Baseline> {
    let find = |locator, scope| -> Vec<NodeId> {
        let found = locator::find(locator, &screen, scope).unwrap_or_default();
        found.into_iter().filter(|one| one.certain).map(|one| one.node).collect()
    };
    let scopes = match &lookup.within {
        None => vec![Scope::Document],
        Some(within) => {
            let hosts = find(within, Scope::Document).into_iter();
            hosts.flat_map(|host| [Scope::Element(host), Scope::Shadow(host)]).collect()
        }
    };
    let mut results = scopes.into_iter().map(|scope| (scope, find(&lookup.locator, scope)));
    let (scope, nodes) = results.find(|(_, nodes)| !nodes.is_empty())?;
    Some(Baseline { screen, nodes, scope: scope.root() })
}
