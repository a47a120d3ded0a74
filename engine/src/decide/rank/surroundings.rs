//! Which clues hold around each node of a screen.

use super::sought::Clue;
use crate::{
    meaning::has_row_role,
    screen::{Flags, NodeId, Screen},
    words::{TextKind, Vocabulary},
};

/// The most clues that are followed: one for each bit.
pub(super) const MOST_CLUES: usize = 64;

/// For each node, a bit for each clue that is borne out by the screen's title or route, the node's
/// or an ancestor's name or attributes, a heading above it, its row, or the text just before it.
pub(super) fn borne_out(screen: &Screen, clues: &[Clue], vocabulary: &Vocabulary) -> Vec<u64> {
    let nodes = screen.nodes();
    let bits = |text: &str| {
        if text.is_empty() || clues.is_empty() {
            return 0;
        }
        let phrase = vocabulary.phrase(text, TextKind::Code);
        let holding = clues.iter().zip(0..MOST_CLUES).filter(|(clue, _)| clue.senses.iter().all(|&s| phrase.has(s)));
        holding.fold(0, |all, (_, bit)| all | 1 << bit)
    };
    let own: Vec<u64> = nodes.iter().map(|node| if node.is_shown() { bits(&node.text) } else { 0 }).collect();
    let mut within = own.clone();
    for id in (0..nodes.len()).rev() {
        if let Some(parent) = screen.parent(id) {
            within[parent] |= within[id];
        }
    }

    // A neighbour's text may stand in for a label or a row, but not complete the element's own name.
    let binding = clues.iter().zip(0..MOST_CLUES).fold(0, |all, (clue, bit)| all | u64::from(clue.binding) << bit);
    let page = bits(&screen.info.title) | bits(&screen.info.route);
    let mut inherited: Vec<Around> = Vec::with_capacity(nodes.len());
    let mut borne = Vec::with_capacity(nodes.len());
    let (mut top_heading, mut heading, mut before) = (0, 0, 0);
    for (id, node) in nodes.iter().enumerate() {
        let mut around = screen.parent(id).map_or(Around { named: page, row: None }, |parent| inherited[parent]);
        let attrs = node.attrs.iter().filter(|(key, _)| key != "href" && key != "src").map(|(_, value)| bits(value));
        around.named |= attrs.fold(0, |all, more| all | more);
        match node.role.as_str() {
            _ if has_row_role(node) => around.row = Some(id),
            "heading" if node.is_shown() && node.tag == "h1" => top_heading = within[id],
            "heading" if node.is_shown() => heading = within[id],
            "group" | "region" | "form" | "navigation" | "tabpanel" => around.named |= bits(&node.name),
            _ if node.flags.has(Flags::LAYER.with(Flags::EDITABLE)) => around.named |= bits(&node.name),
            _ => {}
        }
        borne.push(around.named | top_heading | heading | around.row.map_or(before, |row| within[row]));
        inherited.push(around);
        if node.is_shown() && !node.text.is_empty() {
            before = own[id] & binding;
        }
    }
    borne
}

#[derive(Clone, Copy)]
struct Around {
    named: u64,
    row: Option<NodeId>,
}
