//! Where a test that holds for a reader, or fails for one, may come out otherwise in a browser.
//!
//! A screen tidies texts and attributes, and flags each node whose page has them in another form.

use super::{Operator, Test, TextOf};
use crate::screen::{Flags, NodeId, Platform, Screen};

/// What a browser makes of the test. `None` where the screen does not say.
pub(super) fn holds(test: &Test, screen: &Screen, id: NodeId) -> Option<bool> {
    let as_read = test.holds(screen, id)?;
    let is_in_doubt = screen.info.platform == Platform::Web
        && match test {
            Test::Text { operator, value, of, folded, is_literal } => {
                let text = Text { screen, id, operator: *operator, wanted: value, of: *of, is_literal: *is_literal };
                if as_read { text.may_fail(*folded) } else { text.may_hold() }
            }
            // In XPath every string holds the empty one, and in CSS none does.
            Test::Attribute { operator, value, .. }
                if value.is_empty() && !matches!(operator, Operator::Exists | Operator::Equals) =>
            {
                true
            }
            Test::Attribute { name, operator, value, .. } => {
                let flag = match name.as_str() {
                    "class" => Flags::RESPACED_CLASS,
                    "href" | "src" | "action" | "formaction" => Flags::SHORTENED_ADDRESS,
                    _ => Flags::RESPACED_ATTRIBUTE,
                };
                let is_anywhere = matches!(operator, Operator::Exists | Operator::Word | Operator::Contains);
                let node = screen.node(id);
                node.flags.has(flag)
                    && node.attr(name).is_some()
                    && match flag {
                        Flags::SHORTENED_ADDRESS if as_read => !is_anywhere && *operator != Operator::EndsWith,
                        Flags::SHORTENED_ADDRESS => value.starts_with("http") || value.contains("//"),
                        _ => value.contains(' ') || (as_read && !is_anywhere),
                    }
            }
            _ => false,
        };
    (!is_in_doubt).then_some(as_read)
}

struct Text<'a> {
    screen: &'a Screen,
    id: NodeId,
    operator: Operator,
    wanted: &'a str,
    of: TextOf,
    is_literal: bool,
}

impl Text<'_> {
    fn nodes(&self) -> impl Iterator<Item = NodeId> + Clone {
        let nodes = if self.of == TextOf::Own { self.id..self.id + 1 } else { self.screen.subtree(self.id) };
        nodes.filter(|&id| self.of != TextOf::Shown || self.screen.node(id).is_shown())
    }

    fn has(&self, flags: Flags) -> bool {
        self.nodes().any(|id| self.screen.node(id).flags.has(flags))
    }

    fn may_fail(&self, folded: bool) -> bool {
        let (wanted, is_piece) = (self.wanted, self.operator == Operator::Contains);
        if self.operator == Operator::Exists {
            return self.of == TextOf::Own && !self.is_literal && self.has(Flags::SPLIT_TEXT);
        }
        let is_tidy = wanted.split(' ').all(|word| !word.is_empty() && !word.contains(char::is_whitespace));
        let mut doubts = match self.of {
            // A function of `text()` sees only the first text node, and a comparison sees each by itself.
            TextOf::Own => Flags::SPLIT_TEXT,
            TextOf::Whole if is_piece => Flags::default(),
            TextOf::Whole => Flags::OMITS_TEXT,
            TextOf::Shown => Flags::RECASED_TEXT.with(Flags::UNSEEN).with(Flags::OMITS_TEXT),
        };
        if !is_piece || wanted.contains(' ') {
            doubts = doubts.with(Flags::ODD_TEXT);
        }
        if self.is_literal && !is_piece {
            doubts = doubts.with(Flags::PADDED_TEXT);
        }
        if wanted.is_empty() {
            return self.has(doubts) || (self.of == TextOf::Own && self.is_literal && !is_piece);
        }
        !is_tidy || self.has(doubts) || !self.is_in_one_piece(folded)
    }

    /// A screen does not say whether a space parts two pieces of a text.
    fn is_in_one_piece(&self, folded: bool) -> bool {
        let fold = |text: &str| if folded { text.to_lowercase() } else { text.to_owned() };
        let (wanted, screen) = (fold(self.wanted), self.screen);
        let mut pieces = self.nodes().filter(|&id| !screen.node(id).text.is_empty());
        let has_it = |id: NodeId| fold(&screen.node(id).text).contains(&wanted);
        match self.operator {
            Operator::Contains | Operator::Word => pieces.any(has_it),
            _ => {
                let is_first = |id: NodeId| self.of == TextOf::Own || !self.has_inner_text(id);
                pieces.next().is_some_and(|id| has_it(id) && is_first(id))
            }
        }
    }

    fn has_inner_text(&self, id: NodeId) -> bool {
        self.screen.subtree(id).skip(1).any(|inner| !self.screen.node(inner).text.is_empty())
    }

    fn may_hold(&self) -> bool {
        let words = |text: &str| String::from_iter(text.chars().filter(|c| c.is_alphanumeric())).to_lowercase();
        let recorded = || words(&String::from_iter(self.nodes().map(|id| self.screen.node(id).text.as_str())));
        let omits_text = self.of != TextOf::Own && self.has(Flags::OMITS_TEXT);
        match self.operator {
            Operator::Exists => {
                omits_text || self.has(Flags::ODD_TEXT) || (self.is_literal && self.has(Flags::PADDED_TEXT))
            }
            Operator::Equals if omits_text => words(self.wanted).contains(&recorded()),
            _ if omits_text => true,
            // A driver may leave out what nobody sees.
            _ if self.of == TextOf::Shown && self.has(Flags::UNSEEN) => recorded().contains(&words(self.wanted)),
            // Its own text may be in several nodes, of which one is enough, or lose a space where an element stands.
            _ => {
                let doubts =
                    if self.of == TextOf::Own { Flags::SPLIT_TEXT.with(Flags::ODD_TEXT) } else { Flags::ODD_TEXT };
                self.has(doubts) && {
                    let (recorded, wanted) = (recorded(), words(self.wanted));
                    if self.operator == Operator::Equals && self.of != TextOf::Own {
                        recorded == wanted
                    } else {
                        recorded.contains(&wanted)
                    }
                }
            }
        }
    }
}
