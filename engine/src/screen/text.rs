//! The text form of a screen, which the capture script sends and the store keeps.
//!
//! It has one tab-separated line for each node, because tests parse it in a debug build, where
//! JSON is several times slower.

use std::fmt::{self, Write};

use super::{Flags, Generation, Node, Platform, Rect, Screen, ScreenBuilder, ScreenInfo, TreeError};

/// The version of the text form that this release writes.
pub const FORMAT_VERSION: u32 = 1;
const MAGIC: &str = "healing-locator screen ";
/// Starts a line that says what the first generation of capture made of the node above it.
const FORMER: &str = "was\t";
const PLATFORMS: [(&str, Platform); 4] =
    [("web", Platform::Web), ("desktop", Platform::Desktop), ("android", Platform::Android), ("ios", Platform::Ios)];

/// Why a text is no screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FormatError {
    /// The first line is not ours.
    NotAScreen,
    /// A later release wrote it, in this version of the format.
    Newer(u32),
    /// The last line is missing.
    Truncated,
    /// This line, counted from 1, cannot be read.
    BadLine(usize),
    /// The nodes form no tree within the limits.
    Tree(TreeError),
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAScreen => write!(f, "it does not start with `{MAGIC}{FORMAT_VERSION}`"),
            Self::Newer(version) => {
                write!(f, "it has format version {version}, and this release reads up to {FORMAT_VERSION}")
            }
            Self::Truncated => f.write_str("it is truncated"),
            Self::BadLine(line) => write!(f, "line {line} is damaged"),
            Self::Tree(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for FormatError {}

impl Screen {
    /// Reads the text form, with or without a byte-order mark and carriage returns.
    pub fn from_text(text: &str) -> Result<Self, FormatError> {
        let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        let version = lines.next().and_then(|(line, _)| line.strip_prefix(MAGIC)?.trim().parse().ok());
        match version.ok_or(FormatError::NotAScreen)? {
            FORMAT_VERSION => {}
            newer => return Err(FormatError::Newer(newer)),
        }
        let mut info = ScreenInfo { generation: Generation::First, ..ScreenInfo::default() };
        let (mut former, mut last) = (Vec::new(), None);
        let mut builder = ScreenBuilder::default();
        for (line, number) in lines {
            if line.as_bytes().first().is_some_and(u8::is_ascii_digit) {
                let (depth, node) = read_node(line).ok_or(FormatError::BadLine(number))?;
                last = Some(builder.push(depth, node).map_err(FormatError::Tree)?);
            } else if let Some(line) = line.strip_prefix(FORMER) {
                former.push(last.zip(read_node(line).map(|(_, node)| node)).ok_or(FormatError::BadLine(number))?);
            } else if line.trim_end() == "end" {
                return Ok(Self { former, ..builder.finish(info).map_err(FormatError::Tree)? });
            } else {
                read_info(line, &mut info).ok_or(FormatError::BadLine(number))?;
            }
        }
        Err(FormatError::Truncated)
    }

    /// Writes the text form.
    pub fn to_text(&self) -> String {
        let info = &self.info;
        let platform = PLATFORMS.iter().find(|(_, platform)| *platform == info.platform).map_or("", |(word, _)| word);
        let viewport = format!("{}x{}", info.viewport.0, info.viewport.1);
        let mut out = format!("{MAGIC}{FORMAT_VERSION}\n");
        if info.generation == Generation::Second {
            out.push_str("capture\t2\n");
        }
        for (key, value) in [
            ("platform", platform),
            ("title", &info.title),
            ("route", &info.route),
            ("browser", &info.browser),
            ("language", &info.language),
            ("viewport", &viewport),
        ] {
            out.push_str(key);
            push_field(&mut out, value);
            end_line(&mut out);
        }
        let mut former = self.former.iter().peekable();
        for (id, node) in self.nodes().iter().enumerate() {
            write_node(&mut out, self.depth(id), node);
            if let Some((_, node)) = former.next_if(|(of, _)| *of == id) {
                out.push_str(FORMER);
                write_node(&mut out, self.depth(id), node);
            }
        }
        out.push_str("end\n");
        out
    }
}

fn read_info(line: &str, info: &mut ScreenInfo) -> Option<()> {
    let (key, value) = line.split_once('\t').unwrap_or((line, ""));
    match key {
        "capture" if value == "2" => info.generation = Generation::Second,
        "platform" => info.platform = PLATFORMS.iter().find(|(word, _)| *word == value)?.1,
        "title" => info.title = value.into(),
        "route" => info.route = value.into(),
        "browser" => info.browser = value.into(),
        "language" => info.language = value.into(),
        "viewport" => {
            let (width, height) = value.split_once('x')?;
            info.viewport = (width.parse().ok()?, height.parse().ok()?);
        }
        _ => return None,
    }
    Some(())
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
        if end == start || end >= length || (bytes[end] != b' ' && bytes[end] != b'\t') {
            return None;
        }
        self.at = end + 1;
        Some(if negative { -value } else { value })
    }
}

fn read_node(line: &str) -> Option<(usize, Node)> {
    let mut fields = Fields { line, at: 0 };
    let depth = usize::try_from(fields.number()?).ok()?;
    let position = u32::try_from(fields.number()?).ok()?;
    let rect = Rect { x: fields.number()?, y: fields.number()?, width: fields.number()?, height: fields.number()? };
    let mut flags = Flags::default();
    for letter in fields.until(b'\t').as_bytes() {
        flags = flags.with(Flags::LETTERS.iter().find(|(known, _)| known == letter)?.1);
    }
    let mut next = || String::from(fields.until(b'\t'));
    let (tag, role, name, text) = (next(), next(), next(), next());
    let mut attrs = Vec::new();
    while fields.at < line.len() {
        attrs.push((String::from(fields.until(b'=')), String::from(fields.until(b'\t'))));
    }
    Some((depth, Node { position, tag, role, name, text, attrs, rect, flags }))
}

fn write_node(out: &mut String, depth: usize, node: &Node) {
    const FARTHEST: i32 = 999_999_999;
    let Rect { x, y, width, height } = node.rect;
    let [x, y, width, height] = [x, y, width, height].map(|n| n.clamp(-FARTHEST, FARTHEST));
    let _ = write!(out, "{depth} {} {x} {y} {width} {height}\t", node.position);
    out.extend(Flags::LETTERS.iter().filter(|(_, flag)| node.flags.has(*flag)).map(|(letter, _)| char::from(*letter)));
    for field in [if node.tag.is_empty() { "*" } else { &node.tag }, &node.role, &node.name, &node.text] {
        push_field(out, field);
    }
    for (key, value) in &node.attrs {
        push_field(out, &format!("{key}={value}"));
    }
    end_line(out);
}

fn push_field(out: &mut String, field: &str) {
    out.push('\t');
    if field.bytes().any(|byte| byte < b' ') {
        out.extend(field.chars().map(|c| if c < ' ' { ' ' } else { c }));
    } else {
        out.push_str(field);
    }
}

fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches('\t').len());
    out.push('\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "healing-locator screen 1\nplatform\tweb\ntitle\tShop\nroute\t/cart\nbrowser\tchrome\n\
        language\nviewport\t1280x900\n0 1 0 0 1280 900\t\thtml\n1 2 0 -8 1280 40\t\tbody\n\
        2 3 8 8 60 20\thd\tbutton\tbutton\tPayé\tPayé\tid=pay\tdata-x=a=b\nend\n";

    #[test]
    fn the_text_form_reads_and_writes_back() {
        let screen = Screen::from_text(TEXT).unwrap();
        let button = screen.node(2);
        assert_eq!((button.name.as_str(), button.attr("data-x")), ("Payé", Some("a=b")));
        assert_eq!(button.flags, Flags::HIDDEN.with(Flags::DISABLED));
        assert_eq!(screen.node(1).rect.y, -8);
        assert_eq!(screen.at_address("/*[1]/*[2]/*[3]"), Some(2));
        assert_eq!(screen.address(2), "/*[1]/*[2]/*[3]");
        assert_eq!(screen.to_text(), TEXT);
    }

    #[test]
    fn a_byte_order_mark_and_carriage_returns_change_nothing() {
        let saved = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
        assert_eq!(Screen::from_text(&saved), Screen::from_text(TEXT));
    }

    #[test]
    fn every_truncation_is_refused() {
        for end in (0..TEXT.len() - 1).filter(|&end| TEXT.is_char_boundary(end)) {
            assert!(Screen::from_text(&TEXT[..end]).is_err(), "cut at {end}");
        }
    }

    #[test]
    fn a_newer_version_is_named() {
        assert_eq!(Screen::from_text(&TEXT.replace("screen 1", "screen 7")), Err(FormatError::Newer(7)));
    }
}
