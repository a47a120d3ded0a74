//! The names of stored screens. A name says what its file must hold, so two branches never give one name to two texts.

use healing_locator_engine::{digest, screen::Screen};

use super::shape::Shape;

const LONGEST_PAGE: usize = 24;
const CONTENT: usize = 10;
/// How much of its base's content digest a diff's name repeats.
const BASE: usize = 6;
const FILE: usize = 4;

/// `<page>-<shape>-<content>` for a whole screen, and that with `_<base><file>` for a diff. The first
/// format had no page.
#[derive(Clone, Copy)]
pub(super) struct ScreenId<'a>(pub &'a str);

impl<'a> ScreenId<'a> {
    /// The start of every name for this screen's page, and for its page and shape.
    pub fn prefixes(screen: &Screen) -> [String; 2] {
        let words = |text: &str| {
            let is_plain = |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
            let mut page = text.split(|c: char| !c.is_alphanumeric()).filter(is_plain).collect::<Vec<_>>().join("-");
            page.truncate(LONGEST_PAGE);
            Some(page.trim_end_matches('-').to_ascii_lowercase()).filter(|page| !page.is_empty())
        };
        let page = words(&screen.info.route).or_else(|| words(&screen.info.title)).unwrap_or_else(|| "screen".into());
        [format!("{page}-"), format!("{page}-{}-", &Shape::of(screen).digest()[..4])]
    }

    /// The name of `text` as a whole screen.
    pub fn of_whole(prefix: &str, text: &str) -> String {
        format!("{prefix}{}", &digest(text)[..CONTENT])
    }

    /// The name of this screen as `file`, a diff from `base`.
    pub fn as_diff(self, base: ScreenId<'_>, file: &str) -> String {
        format!("{}_{}{}", self.0, base.as_base(), &digest(file)[..FILE])
    }

    pub fn is_diff(self) -> bool {
        self.0.contains('_')
    }

    pub fn file_name(self) -> String {
        // The id comes from a file, and must not lead out of the folder.
        let name: String = self.0.chars().filter(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_')).collect();
        format!("{name}.{}", if self.is_diff() { "diff" } else { "screen" })
    }

    /// Whether it is the name of this screen text.
    pub fn names_screen(self, text: &str) -> bool {
        digest(text)[..CONTENT] == *self.content()
    }

    /// Whether it is the name of a file with this text.
    pub fn names_file(self, text: &str) -> bool {
        if self.is_diff() { self.0.ends_with(&digest(text)[..FILE]) } else { self.names_screen(text) }
    }

    /// What the names of the diffs from it have as their [`base`](Self::base).
    pub fn as_base(self) -> &'a str {
        self.content().get(..BASE).unwrap_or_default()
    }

    pub fn base(self) -> Option<&'a str> {
        self.0.split_once('_')?.1.get(..BASE)
    }

    fn content(self) -> &'a str {
        self.0.split('_').next().and_then(|whole| whole.rsplit('-').next()).unwrap_or_default()
    }
}
