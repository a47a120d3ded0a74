//! Finds the secrets that run through several text nodes, such as `<b>ACC-</b><b>770003</b>`.

use std::ops::Range;

use serde::Deserialize;

use super::{
    Blanker, Values, tokens,
    values::{Field, is_whole},
};

/// A longer match that runs through several blocks is a greedy pattern's, and no secret.
const LONGEST_OVER_BLOCKS: usize = 100;

/// A text node, or words that an element draws.
#[derive(Debug, Deserialize)]
pub(crate) struct Piece {
    /// The same for the pieces of one element. In a capture it is that element's node.
    pub owner: usize,
    /// Whether a block or line starts with it.
    pub starts: bool,
    pub text: String,
    /// Where a screenshot shows it.
    #[serde(default)]
    pub boxes: Vec<[f64; 4]>,
}

/// One secret: the index of each piece that it runs through, and its part of that piece.
pub(super) type Split = Vec<(usize, Range<usize>)>;

/// Some pieces in a row, as one text.
struct Joined {
    text: String,
    first: usize,
    places: Vec<Range<usize>>,
}

impl Joined {
    fn of(pieces: &[Piece], first: usize, joint: &str) -> Self {
        let mut joined = Self { text: String::new(), first, places: Vec::new() };
        for piece in pieces {
            if !joined.text.ends_with(' ') && !piece.text.starts_with(' ') {
                joined.text.push_str(joint);
            }
            joined.places.push(joined.text.len()..joined.text.len() + piece.text.len());
            joined.text.push_str(&piece.text);
        }
        joined
    }

    /// `None` where the place lies within one piece.
    fn split(&self, place: &Range<usize>) -> Option<Split> {
        let from = self.places.partition_point(|own| own.end <= place.start);
        let touched = self.places.iter().enumerate().skip(from).take_while(|(_, own)| own.start < place.end);
        let part = |own: &Range<usize>| place.start.max(own.start) - own.start..place.end.min(own.end) - own.start;
        Some(Split::from_iter(touched.map(|(at, own)| (self.first + at, part(own))))).filter(|split| split.len() > 1)
    }
}

impl Blanker {
    /// For each piece, whether a screen would lose any of its text.
    pub(crate) fn secret_pieces(&self, pieces: &[Piece], values: &Values) -> Vec<bool> {
        let mut secret = Vec::from_iter(pieces.iter().map(|piece| self.finds_secret_in(&piece.text, values)));
        self.splits(pieces, values).into_iter().flatten().for_each(|(index, _)| secret[index] = true);
        secret
    }

    pub(crate) fn finds_secret_in(&self, text: &str, values: &Values) -> bool {
        let text = text.trim();
        self.text(text) != text || !values.find(text, Field::Words).is_empty()
    }

    pub(super) fn splits(&self, pieces: &[Piece], values: &Values) -> Vec<Split> {
        let (mut splits, mut first) = (Vec::new(), 0);
        for line in pieces.chunk_by(|_, next| !next.starts) {
            if line.len() > 1 {
                let joined = Joined::of(line, first, "");
                splits.extend(self.matches(&joined.text, values).iter().filter_map(|place| joined.split(place)));
                splits.extend(self.split_tokens(&joined, pieces));
            }
            first += line.len();
        }
        if self.patterns.is_empty() && values.is_empty() {
            return splits;
        }
        // Cells and boxes that stand side by side read as one text too, with or without a gap.
        for joint in ["", " "] {
            let joined = Joined::of(pieces, 0, joint);
            let places = self.matches(&joined.text, values).into_iter().filter(|it| it.len() <= LONGEST_OVER_BLOCKS);
            for split in places.filter_map(|place| joined.split(&place)) {
                let is_new = |(index, part): &(usize, Range<usize>)| {
                    let text = &pieces[*index].text;
                    let overlaps = |other: &Range<usize>| other.start < part.end && part.start < other.end;
                    is_whole(text, part)
                        && !self.matches(text, values).iter().any(overlaps)
                        && !splits.iter().flatten().any(|(other, its)| other == index && overlaps(its))
                };
                if split.iter().all(is_new) {
                    splits.push(split);
                }
            }
        }
        splits
    }

    /// Labels that touch can look random together. So a word counts by its look only where one element holds both its ends.
    fn split_tokens(&self, joined: &Joined, pieces: &[Piece]) -> Vec<Split> {
        let (mut splits, mut at) = (Vec::new(), 0);
        for word in joined.text.split(' ') {
            if let Some(split) = joined.split(&(at..at + word.len())).filter(|_| word.len() >= tokens::SHORTEST) {
                let is_one_text = pieces[split[0].0].owner == pieces[split[split.len() - 1].0].owner;
                if is_one_text && self.text(word) != word {
                    splits.push(split);
                } else if let Some(issued) = tokens::issued_in(word) {
                    splits.extend(joined.split(&(at + issued.start..at + issued.end)));
                }
            }
            at += word.len() + 1;
        }
        splits
    }
}
