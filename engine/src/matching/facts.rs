//! What one element says and does. It is worked out only for elements that are compared.

use super::{
    column,
    kind::Kind,
    view::{NONE, View},
};
use crate::{
    generated::is_generated,
    meaning::{Phrase, Source, Vocabulary},
    screen::{Flags, NodeId, Platform, TEST_ID_ATTRS},
    table::{hash, mix},
};

/// The most parts of a unit that are read.
pub(super) const MOST_PARTS: usize = 24;
const TEXT_LIMIT: usize = 120;
/// Class prefixes of icon sets whose names lack the word "icon".
const ICON_SETS: [&str; 8] = ["fa-", "bi-", "mdi-", "ion-", "ti-", "pi-", "ri-", "lucide-"];

#[derive(Clone, Debug, Default)]
pub(super) struct Facts {
    /// Its name, text, tooltip and placeholder, each wording once.
    pub labels: Vec<Phrase>,
    /// Whether its only label is a text that stands beside it.
    pub is_captioned: bool,
    /// Whether its words are on the screen, not only in a tooltip.
    pub shows_text: bool,
    /// The names of its icons.
    pub icon: Phrase,
    /// A hash of the glyphs, paths or files that draw its icons.
    pub drawing: u64,
    /// The words of its id, classes, link and data.
    pub hints: Phrase,
    /// Its id and test id, unless a tool made them.
    pub ids: [u64; 2],
    pub classes: Vec<u64>,
    /// The words of its `data-` values.
    pub data: Phrase,
    /// The first options of a list to choose from.
    pub options: Option<Box<Phrase>>,
    /// Where it leads.
    pub link: Phrase,
    /// Whether the link only points within the page.
    pub is_local_link: bool,
    /// What a form sends for it.
    pub field: u64,
    /// The same without its digits, where the name has any.
    pub field_series: u64,
    /// Its `type`, where that says something.
    pub variety: u64,
    /// The header of its column.
    pub header: Option<NodeId>,
}

#[derive(Default)]
struct Texts {
    icon: String,
    hints: String,
    data: String,
}

fn append(to: &mut String, text: &str) {
    to.push_str(text);
    to.push(' ');
}

impl Facts {
    pub fn of(view: &View<'_>, id: NodeId, vocabulary: &Vocabulary) -> Self {
        let (node, spot) = (&view.nodes[id], &view.spots[id]);
        let (mut facts, mut texts) = (Self::default(), Texts::default());
        let (shown, badges) = shown_text(view, id);
        let own_text = if matches!(spot.kind, Kind::Text) { node.text.as_str() } else { "" };
        let mut labels = vec![without_badges(&node.name, &badges), own_text, &shown];
        facts.shows_text = shown.chars().any(char::is_alphabetic)
            || (node.tag == "input" && spot.kind == Kind::Press)
            || (spot.kind.is_input() && !node.name.is_empty())
            || view.screen.info.platform != Platform::Web;
        for shell in view.shells(id).map(|shell| &view.nodes[shell]) {
            labels.push(without_badges(&shell.name, &badges));
            shell.attrs.iter().for_each(|(key, value)| facts.read_attr(key, value, &mut texts, vocabulary));
        }
        if spot.kind.is_control() && labels.iter().all(|label| label.is_empty()) {
            labels.extend(view.name_lender(id).map(|lender| view.nodes[lender].name.as_str()));
        }
        // A card is called by its first text.
        if let (Kind::Press, [_, first, _, _, ..]) = (spot.kind, view.units_in(id)) {
            labels.push(&view.nodes[*first].text);
        }
        let parts = if spot.unit == NONE { id + 1 } else { spot.end.min(id + MOST_PARTS) };
        for part in (id..parts).filter(|&part| part == id || view.spots[part].unit == spot.unit) {
            let is_in_sight = view.spots[part].shown == spot.shown;
            for (key, value) in &view.nodes[part].attrs {
                match key.as_bytes() {
                    b"title" | b"placeholder" | b"aria-placeholder" | b"alt" | b"hint" => {
                        labels.extend(is_in_sight.then_some(value.as_str()))
                    }
                    _ if part == id => facts.read_attr(key, value, &mut texts, vocabulary),
                    _ => {}
                }
                facts.read_picture(key, value, &mut texts);
            }
        }
        for (at, label) in labels.iter().enumerate() {
            if !labels[..at].iter().any(|earlier| earlier.trim_end() == label.trim_end()) {
                facts.add_label(label, &mut texts, vocabulary);
            }
        }
        facts.icon = vocabulary.phrase(&texts.icon, Source::Picture);
        if matches!(spot.kind, Kind::Press) && !facts.icon.is_empty() {
            // Beside an icon, a bare number counts something. It does not name the control.
            facts.labels.retain(|label| label.letters != 0);
        }
        if matches!(spot.kind, Kind::Choice) {
            let options = view.screen.text_within(id, TEXT_LIMIT);
            append(&mut texts.hints, &options);
            facts.options = Some(Box::new(vocabulary.phrase(&options, Source::Label)));
        }
        if facts.labels.is_empty()
            && let Some(caption) = caption(view, id)
        {
            let text = &view.nodes[caption].text;
            facts.add_label(if text.is_empty() { &view.nodes[caption].name } else { text }, &mut texts, vocabulary);
            facts.is_captioned = !facts.labels.is_empty();
        }
        facts.header = column::header(view, id);
        facts.data = vocabulary.phrase(&texts.data, Source::Code);
        facts.hints = vocabulary.phrase(&(texts.data + &texts.hints), Source::Code);
        facts
    }

    fn add_label(&mut self, text: &str, texts: &mut Texts, vocabulary: &Vocabulary) {
        if text.is_empty() {
            return;
        }
        let label = vocabulary.phrase(text, Source::Label);
        if label.is_glyph || text.eq_ignore_ascii_case("x") {
            append(&mut texts.icon, text);
            return;
        }
        let says_something = label.words.iter().any(|word| !word.is_filler || self.labels.is_empty());
        if says_something && !self.labels.iter().any(|known| known.wording == label.wording) {
            self.labels.push(label);
        }
    }

    fn read_attr(&mut self, key: &str, value: &str, texts: &mut Texts, vocabulary: &Vocabulary) {
        let mut identify = |slot: usize| {
            if !is_generated(value) {
                self.ids[slot] = hash(value);
                append(&mut texts.hints, value);
            }
        };
        match key.as_bytes() {
            b"id" | b"resource-id" => identify(0),
            _ if TEST_ID_ATTRS.contains(&key) => identify(1),
            b"class" => {
                self.classes.extend(value.split(' ').map(hash));
                append(&mut texts.hints, value);
            }
            b"href" | b"formaction" if !matches!(value, "" | "#" | "#!") && !value.starts_with("javascript:") => {
                let path = value.split('?').next().filter(|path| !path.is_empty()).unwrap_or(value);
                self.link = vocabulary.phrase(path, Source::Code);
                self.link.wording = hash(value.trim_end_matches('/')) | 1;
                self.is_local_link = value.starts_with('#') && !value.contains('/');
                append(&mut texts.hints, path);
            }
            b"name" | b"value" if !value.is_empty() => {
                self.field ^= mix(key.len() as u64, hash(value));
                if key == "name" && value.bytes().any(|byte| byte.is_ascii_digit()) {
                    self.field_series = hash(&value.replace(|c: char| c.is_ascii_digit(), ""));
                }
                append(&mut texts.hints, value);
            }
            b"type" if !matches!(value, "text" | "button") => {
                self.variety = hash(value);
                if value != "submit" {
                    append(&mut texts.hints, value);
                }
            }
            [b'd', b'a', b't', b'a', b'-', ..] if !matches!(value, "true" | "false") && !is_generated(value) => {
                append(&mut texts.data, value);
            }
            _ => {}
        }
    }

    fn read_picture(&mut self, key: &str, value: &str, texts: &mut Texts) {
        match key.as_bytes() {
            b"~icon" => {
                self.drawing = mix(self.drawing, hash(value));
                if !value.bytes().any(|byte| byte.is_ascii_digit()) {
                    append(&mut texts.icon, value);
                }
            }
            b"src" => {
                let file = value.rsplit('/').next().and_then(|file| file.split(['.', '?']).next()).unwrap_or(value);
                self.drawing = mix(self.drawing, hash(file));
                append(&mut texts.icon, file);
            }
            b"data-icon" => append(&mut texts.icon, value.rsplit(':').next().unwrap_or(value)),
            b"class" => {
                for class in value.split(' ') {
                    let name = match class.split_once("icon-") {
                        Some((_, name)) => Some(name),
                        None => ICON_SETS.iter().find_map(|set| class.strip_prefix(set)),
                    };
                    // After a second hyphen comes a variant, such as a size.
                    if let Some(name) = name.filter(|name| !name.starts_with('-')) {
                        append(&mut texts.icon, name);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether it has a label of its own.
    pub fn is_named(&self) -> bool {
        !self.labels.is_empty() && !self.is_captioned
    }

    /// Whether one of its labels has a word of this sense.
    pub fn says(&self, sense: u64) -> bool {
        self.labels.iter().any(|label| label.has(sense))
    }

    pub fn has_picture(&self) -> bool {
        self.drawing != 0 || !self.icon.is_empty()
    }
}

/// The text that a person sees in a node, and apart from it the counts that hang on it as badges.
fn shown_text<'a>(view: &View<'a>, id: NodeId) -> (String, Vec<&'a str>) {
    let (spot, mut text, mut badges) = (&view.spots[id], String::new(), Vec::new());
    if matches!(spot.kind, Kind::Choice | Kind::Field) {
        return (text, badges);
    }
    let whole = matches!(spot.kind, Kind::Press | Kind::Heading) && spot.unit == id;
    let own_only = whole && spot.end - id > MOST_PARTS && !view.nodes[id].name.is_empty();
    for inner in id..if own_only { id + 1 } else { spot.end.min(id + 20 * MOST_PARTS) } {
        let node = &view.nodes[inner];
        if node.text.is_empty() || (inner != id && spot.shown && node.flags.has(Flags::HIDDEN.with(Flags::UNSEEN))) {
            continue;
        }
        let is_count = node.text.len() <= 4 && node.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'+');
        if whole && inner != id && is_count && !matches!(node.tag.as_str(), "b" | "strong" | "em") {
            badges.push(node.text.as_str());
        } else {
            append(&mut text, &node.text);
        }
        if text.len() >= TEXT_LIMIT {
            break;
        }
    }
    if text.is_empty() {
        text = std::mem::take(&mut badges).join(" ");
    }
    (text, badges)
}

fn without_badges<'a>(mut name: &'a str, badges: &[&str]) -> &'a str {
    for badge in badges {
        name = name.strip_suffix(badge).or(name.strip_prefix(badge)).unwrap_or(name).trim();
    }
    name
}

/// The text that labels an input by standing beside it.
fn caption(view: &View<'_>, id: NodeId) -> Option<NodeId> {
    let spot = &view.spots[id];
    if !spot.kind.is_input() || !view.is_unit(id) {
        return None;
    }
    let rank = if spot.kind == Kind::Toggle { view.ranks(id).end } else { spot.rank.checked_sub(1)? };
    // Text that wraps an input may stand on either side of it.
    let wrapper =
        Some(spot.parent).filter(|&parent| parent != NONE && view.is_unit(parent) && view.ranks(parent).len() == 2);
    let text = wrapper.or(view.units.get(rank).copied())?;
    let meeting = view.meeting(id, text);
    let close = view.units_in(meeting).len() <= 3 || meeting == spot.parent;
    (close && view.spots[text].kind == Kind::Text && view.label(text).len() <= 60).then_some(text)
}
