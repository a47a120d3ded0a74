//! The kinds of evidence about a pair of elements.

use super::weights::FITTED;

macro_rules! signals {
    ($($variant:ident $name:literal $prior:literal $about:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Signal {
            $(#[doc = $about] $variant),*
        }

        /// Every signal, in the order of [`Weights`].
        pub const SIGNALS: &[SignalKind] = &[$(SignalKind { name: $name, prior: $prior, about: $about }),*];
    };
}

/// One kind of evidence.
#[derive(Clone, Copy, Debug)]
pub struct SignalKind {
    /// Its name in reports.
    pub name: &'static str,
    /// The weight that it has before any fit. A fit keeps its sign.
    pub prior: f32,
    /// When it is present.
    pub about: &'static str,
}

signals! {
    Base "base" -7.0 "Always: any two elements are unlikely to be one."
    Name "name" 4.0 "Their labels share words or synonyms."
    NamePart "name contained" 2.0 "One label is within the other."
    SameName "same name" 1.0 "A label is spelled the same."
    OnlyName "only one so named" 1.0 "Their labels agree, and neither has a twin."
    OtherName "other name" -4.5 "Both are named controls or headings, with no word in common."
    Conflict "conflict" -5.0 "Their words are opposites or have other numbers, or only one is destructive."
    OtherText "other text" -1.0 "Two texts have no word in common."
    Unnamed "both unnamed" 0.7 "Both are inputs of one kind with no label."
    Hint "name hinted" 2.0 "The label or icon of one is in the icon, id, class or link of the other."
    Icon "icon" 4.0 "Their icons have the same drawing or name."
    OtherIcon "other icon" -2.0 "Both have named icons, and no name in common."
    Id "id" 2.5 "They have the same id or test id."
    TestId "test id" 3.0 "They have the same test id, which no peer has."
    Class "class" 1.5 "They share classes."
    Data "data" 1.0 "Their `data-` values share words."
    Link "link" 3.0 "They lead to the same place."
    OtherLink "other link" -1.5 "They lead to different places."
    Renamed "renamed in place" 1.5 "Their names differ, but they fill the same gap, with the same link, field or icon."
    Field "field" 3.0 "A form sends them under the same name."
    OtherField "other field" -1.5 "A form sends them under different names, or their `type` differs."
    Submits "submits" 4.0 "Each is the only submit button of a form, and the forms correspond."
    Options "options" 2.0 "They are lists with the same options."
    OtherOptions "other options" -2.5 "They are lists with no option in common."
    Type "type" 1.0 "They have the same role and tag."
    OtherType "other type" -3.0 "They are different kinds of element."
    Unchanged "unchanged" 2.0 "They look the same, have the same tags around them, and share a neighbour."
    Sight "visibility" -2.0 "One can be seen and the other cannot."
    Layer "other layer" -3.0 "One is in a dialog and the other is not."
    Children "children" 6.0 "What was inside one is inside the other."
    OtherChildren "other children" -3.0 "What is inside them does not correspond."
    Parent "parent" 2.5 "What shared a parent with one shares a parent with the other."
    Strangers "among newcomers" -2.0 "The new element has left the old one's company and stands among new elements."
    Closed "gap closed" -1.5 "The old element's neighbours have closed ranks, on a screen with many new elements."
    OtherPeers "unlike its peers" -2.0 "Elements built like the old one have become something else, on a screen with many new elements."
    Holder "former parent" -4.0 "The new element is where an ancestor of the old one was, and holds nothing of it."
    Neighbours "neighbours" 2.0 "The elements before and after them correspond."
    Sibling "sibling position" 0.2 "They have the same place among their siblings."
    Geometry "geometry" 1.5 "They are in the same place, on the screen or beside a neighbour."
    Size "size" 1.0 "They have the same size."
    Row "row" 2.5 "Their rows or cards hold the same data."
    OtherRow "other row" -3.0 "The data of the old row or card is not around the new element."
    Cell "cell" 2.5 "They are values in the same row and column of a table."
    OtherColumn "other column" -3.0 "They are values under different headers."
    Labelled "label" 1.5 "They are values that stand after corresponding labels."
}

/// How many signals there are.
pub const SIGNAL_COUNT: usize = SIGNALS.len();

/// What each signal adds to the log-odds of a pair when it is fully present.
pub type Weights = [f32; SIGNAL_COUNT];

/// The weights that the engine uses.
pub const WEIGHTS: Weights = FITTED;

/// How strongly each signal is present in a pair, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    pub scores: [f32; SIGNAL_COUNT],
    pub mismatch: Option<Mismatch>,
}

/// A finding that two elements are different things, whatever they have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Kind,
    /// The new element is in another row.
    Row,
    Column,
    /// The new element is a part of another unit's successor.
    Unit,
}

impl Evidence {
    pub const BLANK: Self = Self { scores: [0.0; SIGNAL_COUNT], mismatch: None };

    #[inline(always)]
    pub fn set(&mut self, sign: Signal, score: f32) {
        self.scores[sign as usize] = score;
    }

    #[inline(always)]
    pub fn flag(&mut self, sign: Signal, present: bool) {
        self.scores[sign as usize] = if present { 1.0 } else { 0.0 };
    }

    #[inline(always)]
    pub fn get(&self, sign: Signal) -> f32 {
        self.scores[sign as usize]
    }

    /// The log-odds of the pair, if no other element competed and there were no mismatch.
    pub fn total(&self, weights: &Weights) -> f32 {
        // Four sums, so that no addition waits for the one before it.
        let (mut sums, mut scores, mut weights) = ([0.0; 4], &self.scores[..], &weights[..]);
        while let ([a, b, c, d, more_scores @ ..], [w, x, y, z, more_weights @ ..]) = (scores, weights) {
            sums = [sums[0] + *a * *w, sums[1] + *b * *x, sums[2] + *c * *y, sums[3] + *d * *z];
            (scores, weights) = (more_scores, more_weights);
        }
        while let ([score, more_scores @ ..], [weight, more_weights @ ..]) = (scores, weights) {
            sums[0] += *score * *weight;
            (scores, weights) = (more_scores, more_weights);
        }
        sums[0] + sums[1] + sums[2] + sums[3]
    }
}
