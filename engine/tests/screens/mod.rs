//! Made-up screens for the matcher's tests and benchmarks.

use healing_locator_engine::screen::{Node, NodeId, Rect, Screen, ScreenBuilder, ScreenInfo};

const SYLLABLES: [&str; 12] = ["ba", "ko", "mi", "ru", "ten", "sol", "vi", "pra", "lu", "gor", "fa", "zim"];

/// A pronounceable word that is different for every number.
pub fn word(mut number: usize) -> String {
    let mut word = String::from("q");
    while number > 0 {
        word += SYLLABLES[number % SYLLABLES.len()];
        number /= SYLLABLES.len();
    }
    word + "t"
}

/// Builds a page from top to bottom.
#[derive(Default)]
pub struct Page {
    builder: ScreenBuilder,
    /// How many children the open node at each depth has.
    children: Vec<u32>,
    count: i32,
}

impl Page {
    pub fn add(&mut self, depth: usize, tag: &str, text: &str, attrs: &[(&str, &str)]) -> NodeId {
        self.children.resize(depth + 1, 0);
        self.children[depth] += 1;
        self.count += 1;
        let roles = [
            ("button", "button"),
            ("a", "link"),
            ("h1", "heading"),
            ("h2", "heading"),
            ("input", "textbox"),
            ("tr", "row"),
            ("td", "cell"),
        ];
        let role = roles.iter().find(|(known, _)| *known == tag).map_or("", |(_, role)| role);
        let node = Node {
            position: self.children[depth],
            tag: tag.into(),
            role: role.into(),
            name: if matches!(tag, "button" | "a" | "h1" | "h2" | "input") { text.into() } else { String::new() },
            text: if tag == "input" { String::new() } else { text.into() },
            attrs: attrs.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
            rect: Rect { x: depth as i32 * 20, y: self.count * 24, width: 200, height: 20 },
            ..Node::default()
        };
        self.builder.push(depth, node).unwrap()
    }

    pub fn finish(self) -> Screen {
        self.builder.finish(ScreenInfo::default()).unwrap()
    }
}

/// About `nodes` nodes in sections of links, forms, buttons and tables, as `seed` picks them.
pub fn application(nodes: usize, seed: usize) -> Screen {
    let mut page = Page::default();
    page.add(0, "body", "", &[]);
    for section in seed.. {
        if page.add(1, "section", "", &[("class", "panel wide")]) + 12 > nodes && section > seed {
            break;
        }
        page.add(2, "h2", &word(section * 16), &[]);
        let kind = (section * 7 + seed / 4) % 4;
        page.add(2, ["nav", "form", "div", "table"][kind], "", &[("id", &word(section))]);
        for item in 1..=3 + section % 2 {
            let (id, label) = (word(section * 16 + item), format!("{} {}", word(section * 16 + item), word(item)));
            page.add(3, if kind == 3 { "tr" } else { "div" }, "", &[("class", "item")]);
            match kind {
                0 => page.add(4, "a", &label, &[("href", &format!("/{id}")), ("class", "link")]),
                1 => {
                    page.add(4, "label", &label, &[("for", &id)]);
                    page.add(4, "input", &label, &[("id", &id), ("name", &id)])
                }
                2 => page.add(4, "button", &label, &[("id", &id), ("class", "btn primary")]),
                _ => {
                    page.add(4, "td", &label, &[]);
                    page.add(4, "td", "", &[]);
                    page.add(5, "button", "Edit", &[("class", "edit")])
                }
            };
        }
    }
    page.finish()
}

/// A table with a row for each key, and in each row a button that says `label`.
pub fn table(keys: impl Iterator<Item = usize>, label: &str) -> Screen {
    let mut page = Page::default();
    page.add(0, "table", "", &[]);
    for key in keys {
        page.add(1, "tr", "", &[]);
        page.add(2, "td", &format!("Order {key}"), &[]);
        page.add(2, "td", "Open", &[]);
        page.add(2, "td", "", &[]);
        page.add(3, "button", label, &[("class", "edit")]);
    }
    page.finish()
}

/// The button of a table's row, counted from 0.
pub fn button_of_row(row: usize) -> NodeId {
    row * 5 + 5
}
