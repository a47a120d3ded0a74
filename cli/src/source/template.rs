//! The text of a `format!`, as fixed pieces around holes.

use super::NodeId;

/// One `{..}` of a template.
pub struct Hole {
    /// With its braces.
    pub written: String,
    /// What fills it.
    pub node: NodeId,
}

/// There is one piece more than there are holes.
#[derive(Default)]
pub struct Template {
    pub pieces: Vec<String>,
    pub holes: Vec<Hole>,
}

impl Template {
    /// Its text with other pieces around the same holes.
    pub fn with_pieces(&self, pieces: &[String]) -> String {
        let holes = self.holes.iter().map(|hole| hole.written.as_str()).chain([""]);
        pieces.iter().zip(holes).map(|(piece, hole)| piece.replace('{', "{{").replace('}', "}}") + hole).collect()
    }
}

/// The pieces of a format string, and what stands between the braces of each hole.
pub(super) fn split(mut text: &str) -> Option<(Vec<String>, Vec<&str>)> {
    let (mut pieces, mut holes) = (vec![String::new()], Vec::new());
    while let Some(at) = text.find(['{', '}']) {
        let (brace, rest) = text[at..].split_at(1);
        pieces.last_mut()?.push_str(&text[..at]);
        if let Some(after) = rest.strip_prefix(brace) {
            pieces.last_mut()?.push_str(brace);
            text = after;
        } else {
            let hole;
            (hole, text) = rest.split_once('}').filter(|_| brace == "{")?;
            holes.push(hole);
            pieces.push(String::new());
        }
    }
    pieces.last_mut()?.push_str(text);
    Some((pieces, holes))
}
