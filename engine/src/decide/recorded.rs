//! A lookup's baseline against the screen that is showing.

use super::{Matching, Members};
use crate::{
    decision::{Candidate, Decision, Decline, Excuse, Profile, Question, Reason, Rename, Scope},
    screen::{NodeId, Screen, ScreenBuilder},
    words::Vocabulary,
};

/// What a lookup found when it last worked.
#[derive(Clone, Copy, Debug)]
pub struct Recorded<'a> {
    /// The screen then.
    pub screen: &'a Screen,
    /// The element, or the members of a list.
    pub nodes: &'a [NodeId],
    /// Whether the lookup is for a list.
    pub is_list: bool,
    /// The element or shadow host that it searched in.
    pub scope: Option<NodeId>,
    /// Whether another test recorded it, and came there by other lookups.
    pub is_unfamiliar: bool,
}

/// The answer about one lookup.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The successor, or the members of a list.
    pub outcome: Result<Vec<NodeId>, Decline>,
    /// As in a [`Decision`](crate::decision::Decision). For a list, its weakest member.
    pub candidates: Vec<Candidate>,
    /// What is unproven, where the verdict is likely. A likely list is in `outcome`, and may only be suggested.
    pub unproven: Option<String>,
    /// Why the differences of the first candidate are harmless.
    pub excuses: Vec<Excuse>,
    /// The terms of the locator that have another name on it.
    pub renames: Vec<Rename>,
    /// Whether the recorded screen is the one that is showing.
    pub is_showing: bool,
    /// How much of the two screens corresponds, from 0 to 1.
    pub likeness: f32,
}

impl Judgement {
    /// An outcome with no candidates, from a screen that is not showing.
    pub fn new(outcome: Result<Vec<NodeId>, Decline>) -> Self {
        let (candidates, excuses, renames) = Default::default();
        Self { outcome, candidates, unproven: None, excuses, renames, is_showing: false, likeness: 0.0 }
    }
}

/// Matches the recorded screen to the new one, and proves the successor.
pub fn judge(recorded: &Recorded<'_>, new: &Screen, question: &Question<'_>, vocabulary: &Vocabulary) -> Judgement {
    let (old, new) = (recorded.screen, &*new.as_known_to(recorded.screen));
    let matching = Matching::new(old, new, vocabulary);
    let is_stranger = recorded.is_unfamiliar && outline(old) != outline(new);
    let (is_showing, likeness) = (matching.same_screen() && !is_stranger, matching.likeness());
    let declined = |detail: &str| Judgement {
        is_showing,
        likeness,
        ..Judgement::new(Err(Decline::new(Reason::OtherScreen, detail)))
    };
    if is_stranger {
        return declined(
            "its only baselines are from other tests, which came by other lookups to another title or route",
        );
    }
    let question = Question {
        recorded_scope: recorded.scope.map_or(Scope::Document, |root| question.scope.at(root)),
        ..*question
    };
    let scopes = recorded.scope.zip(question.scope.root());
    let Some((was, is)) = scopes.filter(|&(was, is)| is_showing && matching.successor(was) != Some(is)) else {
        return Judgement { is_showing, likeness, ..decide(&matching, recorded.nodes, recorded.is_list, &question) };
    };

    // The test itself chose what to search, such as the next row of a table. So the recorded
    // scope is matched with that one, as two small screens.
    let is_inside = recorded.nodes.iter().all(|node| old.subtree(was).contains(node));
    let parts = part_of(old, was).zip(part_of(new, is));
    let Some((old, new)) = parts.filter(|(old, new)| is_inside && old.node(0).role == new.node(0).role) else {
        return declined("it searches another part of the screen than it used to");
    };
    let (scope, targets): (_, Vec<_>) = (question.scope.at(0), recorded.nodes.iter().map(|node| node - was).collect());
    let question = Question { scope, recorded_scope: scope, is_other_record: true, ..question };
    let mut judgement = decide(&Matching::new(&old, &new, vocabulary), &targets, recorded.is_list, &question);
    judgement.outcome.iter_mut().flatten().for_each(|node| *node += is);
    for candidate in &mut judgement.candidates {
        candidate.node += is;
        candidate.owner = candidate.owner.map(|owner| owner + was);
    }
    Judgement { is_showing, likeness, ..judgement }
}

fn decide(matching: &Matching<'_>, targets: &[NodeId], is_list: bool, question: &Question<'_>) -> Judgement {
    match targets {
        [target, ..] if !is_list => {
            let Decision { outcome, candidates, unproven, excuses, renames } = matching.decide(*target, question);
            Judgement { candidates, unproven, excuses, renames, ..Judgement::new(outcome.map(|node| vec![node])) }
        }
        _ => match list(matching, targets, question) {
            Ok(Members { members, unproven, excuses, renames }) => {
                let nodes = members.iter().map(|member| member.node).collect();
                let weakest = members.into_iter().min_by(|a, b| a.confidence.total_cmp(&b.confidence));
                Judgement {
                    candidates: weakest.into_iter().collect(),
                    unproven,
                    excuses,
                    renames,
                    ..Judgement::new(Ok(nodes))
                }
            }
            Err(decline) => Judgement::new(Err(decline)),
        },
    }
}

/// A list that is only likely is returned under every profile, with what is unproven, so that it can be suggested.
fn list(matching: &Matching<'_>, targets: &[NodeId], question: &Question<'_>) -> Result<Members, Decline> {
    let under = |profile| matching.decide_list(targets, &Question { profile, ..*question });
    let strict = if question.profile == Profile::Aggressive { Profile::Balanced } else { question.profile };
    under(strict)
        .or_else(|decline| under(Profile::Aggressive).ok().filter(|list| list.unproven.is_some()).ok_or(decline))
}

/// A subtree as a screen of its own, with its corner at the origin.
fn part_of(screen: &Screen, root: NodeId) -> Option<Screen> {
    let (mut builder, corner) = (ScreenBuilder::default(), screen.node(root).rect);
    for id in screen.subtree(root) {
        let mut node = screen.node(id).clone();
        (node.rect.x, node.rect.y) = (node.rect.x.saturating_sub(corner.x), node.rect.y.saturating_sub(corner.y));
        builder.push(screen.depth(id) - screen.depth(root), node).ok()?;
    }
    builder.finish(screen.info.clone()).ok()
}

/// The title and route without their numbers.
fn outline(screen: &Screen) -> String {
    [&screen.info.title, &screen.info.route].map(|text| text.replace(|c: char| c.is_ascii_digit(), "")).concat()
}
