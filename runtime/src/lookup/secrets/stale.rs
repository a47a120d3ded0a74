//! Follows what a selector under `[blank]` used to find to its successor.
//!
//! A heal needs proof, but here doubt is enough: a text that is blanked by mistake costs a warning.

use std::{collections::HashSet, sync::Arc};

use healing_locator_engine::{
    decide::Matching,
    decision::Scope,
    locator::{Kind, Locator, find},
    screen::{Flags, Node, NodeId, Screen},
    words::Vocabulary,
};

use super::selectors;
use crate::config::{Blanker, StandIn};

/// How many of the texts before and after an element are asked for their successors, to find its place.
const MOST_NEIGHBOURS: usize = 8;

/// The stored screen that a capture is held against.
pub(super) struct Earlier<'a> {
    pub screen: &'a Screen,
    /// Whether it was recorded at this very place in the test. Another may show the page in another state.
    pub is_own: bool,
    pub others: &'a [Arc<Screen>],
}

#[derive(Default)]
pub(super) struct Followed {
    pub stand_ins: Vec<StandIn>,
    /// The selectors that find nothing any more, and whose elements left no trace.
    pub lost: Vec<String>,
}

struct Search<'a> {
    earlier: &'a Earlier<'a>,
    new: &'a Screen,
    matching: Matching<'a>,
    blanker: &'a Blanker,
    /// The texts, classes and ids that stood outside blanked elements.
    public: HashSet<String>,
    /// The exposed nodes that have a class or id which is new.
    renamed: Vec<NodeId>,
}

pub(super) fn follow(earlier: &Earlier<'_>, new: &Screen, blanker: &Blanker, vocabulary: &Vocabulary) -> Followed {
    let (old, mut followed) = (earlier.screen, Followed::default());
    let (were, are) = (marked(old, blanker), marked(new, blanker));
    let count = |screen: &Screen, marked: &[(NodeId, &str)], like: &Node, selector: &str| {
        let is_like = |node: &Node| node.tag == like.tag && node.attr("class") == like.attr("class");
        marked.iter().filter(|(id, its)| *its == selector && is_like(screen.node(*id))).count()
    };
    let mut kinds = HashSet::new();
    let is_intact = were.iter().all(|&(id, selector)| {
        let node = old.node(id);
        !kinds.insert((selector, &node.tag, node.attr("class")))
            || count(new, &are, node, selector) >= count(old, &were, node, selector)
    });
    if is_intact {
        return followed;
    }

    let known = new.as_known_to(old);
    let screens = earlier.others.iter().map(|other| &**other).chain([old]);
    let public = screens.flat_map(|screen| {
        let open = (0..screen.nodes().len()).filter(|&id| !is_blanked(screen, id, blanker)).map(|id| screen.node(id));
        open.flat_map(|node| selectors::names(node).into_iter().chain([node.text.clone()]))
    });
    let matching = Matching::new(old, &known, vocabulary);
    let mut search = Search { earlier, new, matching, blanker, public: public.collect(), renamed: Vec::new() };
    let is_renamed = |&id: &NodeId| search.new_names(id).next().is_some() && search.is_exposed(id);
    search.renamed = new.subtree(0).filter(is_renamed).collect();
    // What a stand-in finds needs none of its own.
    let mut reached = HashSet::new();
    for &(was, stale) in &were {
        let finds_nothing = are.iter().all(|(_, selector)| *selector != stale);
        for id in search.successors(was, stale, finds_nothing) {
            if !new.lineage(id).iter().any(|up| reached.contains(up)) {
                let (stand_in, found) = search.stand_in(id, stale);
                reached.extend(found);
                followed.stand_ins.push(stand_in);
            }
        }
    }
    let is_showing = earlier.is_own && search.matching.same_screen();
    for &(_, stale) in were.iter().filter(|(was, _)| is_showing && !search.is_still_blanked(*was)) {
        let traces = are.iter().map(|(_, selector)| *selector).chain(followed.stand_ins.iter().map(|one| &*one.stale));
        if !traces.chain(followed.lost.iter().map(String::as_str)).any(|selector| selector == stale) {
            followed.lost.push(stale.into());
        }
    }
    followed
}

impl Search<'_> {
    /// The nodes that may now show what `was` did, and are not blanked.
    fn successors(&self, was: NodeId, stale: &str, finds_nothing: bool) -> Vec<NodeId> {
        let Earlier { screen: old, is_own, .. } = self.earlier;
        let is_alike = |&id: &NodeId| looks_alike(old.node(was), self.new.node(id));
        let is_namesake = |id: &NodeId| self.new_names(*id).any(|name| is_namesake(stale, &name));
        let paired = self.matching.successor(was).filter(|&id| self.is_exposed(id));
        // Such elements come and go with the data and the page's state, so here the look must speak for it too.
        if !finds_nothing || !is_own {
            let renamed = self.renamed.iter().copied().filter(|id| is_namesake(id) && (*is_own || is_alike(id)));
            let others = self.renamed.iter().copied().filter(|_| *is_own).chain(paired);
            return renamed.chain(others.filter(is_alike)).collect();
        }
        let named: Vec<_> = self.renamed.iter().copied().filter(is_namesake).chain(paired).collect();
        if !named.is_empty() || self.is_still_blanked(was) || !self.matching.same_screen() {
            return named;
        }
        let is_text = |&id: &NodeId| {
            let node = self.new.node(id);
            !node.text.is_empty() && (node.name.is_empty() || node.role == old.node(was).role) && self.is_exposed(id)
        };
        let in_place: Vec<_> = self.place_of(was).filter(is_text).collect();
        if in_place.is_empty() { self.new.subtree(0).filter(is_alike).filter(is_text).collect() } else { in_place }
    }

    /// As it is once the user has added a selector for it.
    fn is_still_blanked(&self, was: NodeId) -> bool {
        self.matching.successor(was).is_some_and(|id| is_blanked(self.new, id, self.blanker))
    }

    fn is_exposed(&self, id: NodeId) -> bool {
        !is_blanked(self.new, id, self.blanker) && self.holds_news(id)
    }

    /// The nodes between the successors of the texts before and after it.
    fn place_of(&self, was: NodeId) -> std::ops::Range<NodeId> {
        let old = self.earlier.screen;
        let nearest = |ids: &mut dyn Iterator<Item = NodeId>| {
            let is_landmark = |&id: &NodeId| {
                let node = old.node(id);
                (!node.text.is_empty() || !node.name.is_empty()) && !is_blanked(old, id, self.blanker)
            };
            ids.filter(is_landmark).take(MOST_NEIGHBOURS).find_map(|id| self.matching.successor(id))
        };
        let before = nearest(&mut (0..was).rev()).unwrap_or(0);
        let after = nearest(&mut (old.subtree(was).end..old.nodes().len())).unwrap_or(self.new.nodes().len());
        // A wrapper that is dropped leaves its text in the element before it.
        before..after
    }

    /// Whether it is a field, or holds a text that no stored screen has.
    fn holds_news(&self, id: NodeId) -> bool {
        self.new.nodes()[self.new.subtree(id)].iter().any(|node| {
            node.flags.has(Flags::EDITABLE)
                || (node.text.contains(char::is_alphanumeric) && !self.public.contains(&node.text))
                || Blanker::has_blanked(&node.text)
                || (node.role == "img" && self.new.subtree(id).len() == 1)
        })
    }

    fn new_names(&self, id: NodeId) -> impl Iterator<Item = String> {
        selectors::names(self.new.node(id)).into_iter().filter(|name| !self.public.contains(name))
    }

    /// The widest selector for the node that takes no public text with it, and what that finds.
    fn stand_in(&self, id: NodeId, stale: &str) -> (StandIn, Vec<NodeId>) {
        let (namesakes, others): (Vec<_>, Vec<_>) = self.new_names(id).partition(|name| is_namesake(stale, name));
        let reach = |selector: &str| {
            let found = find(&Locator::new(Kind::Css, selector), self.new, Scope::Document)?;
            Some(Vec::from_iter(found.into_iter().map(|one| one.node).chain([id])))
        };
        let is_private = |&other: &NodeId| self.holds_news(other) || is_blanked(self.new, other, self.blanker);
        let private_reach = |selector: &str| reach(selector).filter(|found| found.iter().all(is_private));
        let by_name = namesakes.into_iter().find_map(|name| Some((reach(&name)?, name)));
        let by_name = by_name.or_else(|| others.into_iter().find_map(|name| Some((private_reach(&name)?, name))));
        let is_name = by_name.is_some();
        let (found, selector) = by_name.unwrap_or_else(|| {
            let in_any_row = selectors::path(self.new, id, true);
            match private_reach(&in_any_row) {
                Some(found) => (found, in_any_row),
                None => (vec![id], selectors::path(self.new, id, false)),
            }
        });
        (StandIn { selector, stale: stale.into(), is_name }, found)
    }
}

fn marked<'a>(screen: &Screen, blanker: &'a Blanker) -> Vec<(NodeId, &'a str)> {
    screen.nodes().iter().enumerate().filter_map(|(id, node)| Some((id, blanker.selector_marking(node)?))).collect()
}

fn is_blanked(screen: &Screen, id: NodeId, blanker: &Blanker) -> bool {
    screen.ancestors(id).chain([id]).any(|up| blanker.selector_marking(screen.node(up)).is_some())
}

/// Whether a name has all the words of the selector's last class, id or value: `.bankIban` has those of `dd.iban`.
fn is_namesake(selector: &str, name: &str) -> bool {
    let letters = |text: &str| {
        let last = text.rsplit(['.', '#', '=', '[', ' ']).next().unwrap_or(text);
        String::from_iter(last.chars().filter(|c| c.is_alphanumeric())).to_lowercase()
    };
    let old = letters(selector);
    old.len() >= 3 && letters(name).contains(&old)
}

/// The same tag in a box of about the same size.
fn looks_alike(old: &Node, new: &Node) -> bool {
    let is_near = |a: i32, b: i32| a.abs_diff(b) <= a.unsigned_abs() / 4;
    old.tag == new.tag && is_near(old.rect.width, new.rect.width) && is_near(old.rect.height, new.rect.height)
}
