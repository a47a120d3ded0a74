//! One node as a line of tab-separated fields, in each version of the text form.
//!
//! In version 2 a line says where its node is from the one before it. So an edit of a page changes few lines, and the
//! rows of a table read alike.

use std::fmt::Write;

use super::{Flags, Node, Rect};

const FARTHEST: i32 = 400_000_000;
/// Among the flags: its own text is its name, and is not written again.
const TEXT_IS_NAME: u8 = b't';
/// The key under which [`Node::omits`] stands among the attributes.
const OMITS: &str = "~omits";
/// Stands for the box of a node that has none.
const NO_BOX: &str = "-";

/// What a line of version 2 counts from: the sibling before its node, or else the parent.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    position: u32,
    x: i32,
    y: i32,
}

/// The origin of the next node at each depth.
#[derive(Default)]
pub(super) struct Origins(Vec<Origin>);

impl Origins {
    pub fn at(&self, depth: usize) -> Origin {
        if depth < self.0.len() { self.0[depth] } else { Origin::default() }
    }

    /// Moves on past a node. `depth` must be one that a tree can have here.
    pub fn pass(&mut self, depth: usize, node: &Node) {
        let Origin { mut x, mut y, .. } = self.at(depth);
        if has_box(node) {
            (x, y) = (within_reach(node.rect.x), within_reach(node.rect.y));
        }
        self.0.truncate(depth);
        self.0.push(Origin { position: node.position, x, y });
        self.0.push(Origin { position: 0, x, y });
    }
}

fn has_box(Node { rect, .. }: &Node) -> bool {
    rect.x != 0 || rect.y != 0 || rect.width != 0 || rect.height != 0
}

fn within_reach(number: i32) -> i32 {
    if number > FARTHEST { FARTHEST } else { number.max(-FARTHEST) }
}

/// Splits a line at tabs. In a debug build this plain loop is several times faster than `split`.
struct Fields<'a> {
    line: &'a str,
    at: usize,
}

impl<'a> Fields<'a> {
    /// The text up to the next `separator`; empty past the end, as editors trim trailing tabs.
    fn until(&mut self, separator: u8) -> &'a str {
        let (bytes, start) = (self.line.as_bytes(), self.at);
        let length = bytes.len();
        if start >= length {
            return "";
        }
        let mut end = start;
        while end < length && bytes[end] != separator {
            end += 1;
        }
        self.at = end + 1;
        self.line.split_at(end).0.split_at(start).1
    }

    fn number(&mut self) -> Option<i32> {
        let bytes = self.line.as_bytes();
        let length = bytes.len();
        let negative = self.at < length && bytes[self.at] == b'-';
        let start = self.at + negative as usize;
        let (mut end, mut value) = (start, 0);
        while end < length && end < start + 9 && bytes[end] >= b'0' && bytes[end] <= b'9' {
            value = value * 10 + (bytes[end] - b'0') as i32;
            end += 1;
        }
        if end == start || (end < length && bytes[end] != b' ' && bytes[end] != b'\t') {
            return None;
        }
        self.at = end + 1;
        Some(if negative { -value } else { value })
    }

    fn rect(&mut self) -> Option<Rect> {
        Some(Rect { x: self.number()?, y: self.number()?, width: self.number()?, height: self.number()? })
    }

    /// The tag, role, name, text and attributes, which end the line.
    fn words(&mut self) -> Node {
        let mut next = || String::from(self.until(b'\t'));
        let (tag, role, name, text) = (next(), next(), next(), next());
        let (mut attrs, mut omits) = (Vec::new(), String::new());
        while self.at < self.line.len() {
            match (self.until(b'='), String::from(self.until(b'\t'))) {
                (OMITS, value) => omits = value,
                (key, value) => attrs.push((String::from(key), value)),
            }
        }
        Node { tag, role, name, text, attrs, omits, position: 0, rect: Rect::default(), flags: Flags::default() }
    }
}

fn flag(letter: u8) -> Option<Flags> {
    Some(Flags::LETTERS.iter().find(|(known, _)| *known == letter)?.1)
}

/// `depth position x y width height ⇥ flags ⇥ tag ⇥ role ⇥ name ⇥ text ⇥ key=value …`
pub(super) fn read_first(line: &str) -> Option<(usize, Node)> {
    let mut fields = Fields { line, at: 0 };
    let depth = usize::try_from(fields.number()?).ok()?;
    let (position, rect) = (u32::try_from(fields.number()?).ok()?, fields.rect()?);
    let mut flags = Flags::default();
    for letter in fields.until(b'\t').as_bytes() {
        flags = flags.with(flag(*letter)?);
    }
    let mut node = fields.words();
    (node.position, node.rect, node.flags) = (position, rect, flags);
    Some((depth, node))
}

/// `depth tag ⇥ role ⇥ name ⇥ text ⇥ key=value … ⇥ dx dy width height flags @position`
pub(super) fn read(line: &str, origin_at: impl Fn(usize) -> Origin) -> Option<(usize, Node)> {
    let (words, layout) = line.rsplit_once('\t')?;
    let mut fields = Fields { line: words, at: 0 };
    let depth = usize::try_from(fields.number()?).ok()?;
    let (mut node, origin) = (fields.words(), origin_at(depth));

    let mut fields = Fields { line: layout, at: 0 };
    if let Some(rect) = fields.rect() {
        node.rect = Rect { x: origin.x + rect.x, y: origin.y + rect.y, ..rect };
    } else if fields.until(b' ') != NO_BOX {
        return None;
    }
    for letter in fields.until(b'@').as_bytes() {
        match *letter {
            TEXT_IS_NAME => node.text = node.name.clone(),
            b' ' => {}
            letter => node.flags = node.flags.with(flag(letter)?),
        }
    }
    node.position = match fields.until(b'\t') {
        "" => origin.position.checked_add(1)?,
        position => position.parse().ok()?,
    };
    Some((depth, node))
}

pub(super) fn write(out: &mut String, depth: usize, node: &Node, origin: Origin) {
    let text_is_name = !node.text.is_empty() && node.text == node.name;
    let _ = write!(out, "{depth} ");
    push_text(out, if node.tag.is_empty() { "*" } else { &node.tag });
    for field in [node.role.as_str(), &node.name, if text_is_name { "" } else { &node.text }] {
        out.push('\t');
        push_text(out, field);
    }
    for (key, value) in &node.attrs {
        out.push('\t');
        push_text(out, key);
        out.push('=');
        push_text(out, value);
    }
    if !node.omits.is_empty() {
        out.extend(["\t", OMITS, "="]);
        push_text(out, &node.omits);
    }
    while out.as_bytes().last() == Some(&b'\t') {
        out.pop();
    }
    out.push('\t');
    if has_box(node) {
        let Rect { x, y, width, height } = node.rect;
        let (dx, dy) = (within_reach(x) - origin.x, within_reach(y) - origin.y);
        let _ = write!(out, "{dx} {dy} {} {}", within_reach(width), within_reach(height));
    } else {
        out.push_str(NO_BOX);
    }
    if node.flags != Flags::default() || text_is_name {
        out.push(' ');
        let letters = Flags::LETTERS.iter().filter(|(_, flag)| node.flags.has(*flag)).map(|(letter, _)| *letter);
        out.extend(letters.chain(text_is_name.then_some(TEXT_IS_NAME)).map(char::from));
    }
    if origin.position.checked_add(1) != Some(node.position) {
        let _ = write!(out, " @{}", node.position);
    }
    out.push('\n');
}

pub(super) fn push_text(out: &mut String, text: &str) {
    let mut rest = text.as_bytes();
    while let [b' '..=u8::MAX, tail @ ..] = rest {
        rest = tail;
    }
    if rest.is_empty() {
        out.push_str(text);
    } else {
        out.extend(text.chars().map(|c| if c < ' ' { ' ' } else { c }));
    }
}
