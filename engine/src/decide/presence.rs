//! Whether something that a test checks to be absent is on the screen under another name.

use super::{Judgement, Matching, Recorded, judge};
use crate::{
    decision::{Question, Rename},
    locator::{self, Locator, Target, Test, Use},
    screen::{Node, NodeId, Screen},
    words::Vocabulary,
};

/// How many of a witness's elements are looked for.
const MOST_TRIED: usize = 3;

/// A check for absence, on the screen that is showing.
#[derive(Clone, Copy, Debug)]
pub struct Check<'a> {
    /// What it asks, with its locator.
    pub question: &'a Question<'a>,
    /// The screen that is showing.
    pub screen: &'a Screen,
    /// The screens on which it found nothing when it was recorded. Their nodes say nothing.
    pub absences: &'a [Target<'a>],
    /// The project's synonyms.
    pub vocabulary: &'a Vocabulary,
}

/// The thing that must be absent.
#[derive(Clone, Debug, PartialEq)]
pub struct Presence {
    /// The element of the witness that it succeeds.
    pub was: NodeId,
    /// What the check must look for now.
    pub locator: Locator,
    /// Its outcome is the element.
    pub judgement: Judgement,
}

impl Check<'_> {
    /// A sure successor of what the locator found on the witness's screen, which was not there already.
    pub fn presence(&self, witness: &Recorded<'_>) -> Option<Presence> {
        let old = self.question.locator?;
        // The locator works, and the check's own filters have refused what it finds.
        if !found(old, self.screen, self.question).is_empty() {
            return None;
        }
        witness.nodes.iter().take(MOST_TRIED).find_map(|was| {
            let one = Recorded { nodes: std::slice::from_ref(was), is_list: false, ..*witness };
            // What an administrator sees on one screen, a guest must not see on another.
            let anywhere = Question { is_other_record: true, ..*self.question };
            self.successor(old, &one, self.question).or_else(|| self.successor(old, &one, &anywhere))
        })
    }

    fn successor(&self, old: &Locator, witness: &Recorded<'_>, question: &Question<'_>) -> Option<Presence> {
        let mut judgement = judge(witness, self.screen, question, self.vocabulary);
        let nodes = judgement.outcome.clone().ok()?;
        let usage = Use {
            locator: old,
            wanted: Target { screen: self.screen, scope: question.scope, nodes: &nodes },
            baseline: Some(Target::within(witness.screen, witness.scope, witness.nodes)),
            list: false,
            action: question.intent.action,
        };
        let is_no_count = |Rename { old, new, .. }: &Rename| !without_digits(old).eq(without_digits(new));
        let locator = match usage.renamed() {
            Some((locator, renames)) if !question.is_other_record || renames.iter().all(is_no_count) => {
                judgement.renames = renames;
                locator
            }
            // Away from its own screen, only a new name sets it apart from its like.
            _ if question.is_other_record => return None,
            _ => usage.repairs().into_iter().find(|repair| usage.is_served_by(repair))?,
        };
        let is_old = Check { question, ..*self }.was_there_already(witness, nodes[0], Some(&locator));
        (!is_old).then(|| Presence { was: witness.nodes[0], locator, judgement })
    }

    /// Whether `node`, which passes for the successor of `recorded`, stood on a screen where the lookup found nothing.
    /// `new` is the locator that would find it.
    pub fn was_there_already(&self, recorded: &Recorded<'_>, node: NodeId, new: Option<&Locator>) -> bool {
        self.absences.iter().any(|absence| {
            let question = Question { scope: absence.scope, ..*self.question };
            let own = question.locator.map(|old| found(old, absence.screen, &question)).unwrap_or_default();
            let is_twin =
                |id: &NodeId| !own.contains(id) && names(absence.screen.node(*id)) == names(self.screen.node(node));
            if new.is_some_and(|new| found(new, absence.screen, &question).iter().any(is_twin)) {
                return true;
            }
            // It may have been renamed since.
            let look_alikes = judge(recorded, absence.screen, &question, self.vocabulary).outcome.unwrap_or_default();
            look_alikes.iter().any(|id| !own.contains(id)) && {
                let known = self.screen.as_known_to(absence.screen);
                let matching = Matching::new(absence.screen, &known, self.vocabulary);
                look_alikes.iter().any(|&id| !own.contains(&id) && matching.successor(id) == Some(node))
            }
        })
    }
}

fn found(locator: &Locator, screen: &Screen, question: &Question<'_>) -> Vec<NodeId> {
    let found = locator::find(locator, screen, question.scope).unwrap_or_default();
    found.into_iter().filter(|one| one.certain).map(|one| one.node).collect()
}

fn names(node: &Node) -> (&str, Option<&str>, Option<&str>) {
    (&node.tag, node.attr("id"), node.attr("class"))
}

fn without_digits(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_ascii_digit())
}

/// Whether the screen has an element of a kind that `earlier` has not, in the respects that the locator asks about.
/// If it has none, whatever could pass for a successor was there already. This takes no matching.
pub fn has_news(locator: &Locator, screen: &Screen, earlier: &Screen) -> bool {
    let tests: Vec<_> = locator::terms(locator, None).into_iter().map(|term| term.test).collect();
    let asks_text = tests.iter().any(|test| matches!(test, Test::Text { .. } | Test::Opaque(_)));
    let asked =
        tests.iter().filter_map(|test| if let Test::Attribute { name, .. } = test { Some(&**name) } else { None });
    let keys: Vec<_> = ["id", "class"].into_iter().chain(asked).collect();
    let kinds = |screen: &Screen| {
        let mut kinds: Vec<u64> = Vec::with_capacity(screen.nodes().len());
        for (id, node) in screen.nodes().iter().enumerate() {
            let mut hash = screen.parent(id).map_or(0, |parent| kinds[parent]);
            let words = [&*node.name, &*node.text].into_iter().filter(|_| asks_text);
            for part in keys.iter().filter_map(|key| node.attr(key)).chain([&*node.tag]).chain(words) {
                for piece in part.split(|c: char| c.is_ascii_digit()).filter(|piece| !piece.is_empty()) {
                    hash = xxhash_rust::xxh64::xxh64(piece.as_bytes(), hash);
                }
            }
            kinds.push(hash);
        }
        kinds
    };
    let mut known = kinds(earlier);
    known.sort_unstable();
    kinds(screen).iter().any(|kind| known.binary_search(kind).is_err())
}
