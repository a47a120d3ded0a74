//! Stores a capture: whole, or as its differences from a screen that is stored already. Either way it
//! reads back exactly, so what other tests recorded cannot change a verdict.

use super::{
    Baseline, Recorded, Store, StoreError, diff,
    screen_id::ScreenId,
    screens::{LONGEST_CHAIN, Stored, diff_file},
};

/// How many stored screens of each kind are tried as the base.
const MOST_TRIED: usize = 3;
/// A diff this short is not worth bettering.
const SHORT: usize = 200;
/// A screen up to this many bytes is easier to read whole.
const SMALL_SCREEN: usize = 500;
/// Only a larger one is worth writing as a diff from another page, which must then be kept for it.
const LARGE_SCREEN: usize = 4_000;
/// What one more diff in a chain costs, as bytes.
const LINK_COST: usize = 40;

/// What a recording test remembers of the screens, so that its next capture needs few of them read.
#[derive(Debug, Default)]
pub(super) struct Shelf {
    /// The stored screens in order, as they were last listed.
    ids: Vec<String>,
    last: Option<Stored>,
}

impl Shelf {
    fn starting<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let from = self.ids.partition_point(|id| id.as_str() < prefix);
        self.ids[from..].iter().map(String::as_str).take_while(move |id| id.starts_with(prefix))
    }

    fn note(&mut self, stored: Stored) {
        if let Err(at) = self.ids.binary_search(&stored.id) {
            self.ids.insert(at, stored.id.clone());
        }
        self.last = Some(stored);
    }
}

/// The shortest way found so far to write a capture as a diff.
struct Choice {
    changes: String,
    /// The base first.
    bases: Vec<String>,
}

impl Choice {
    fn cost(&self) -> usize {
        self.changes.len() + LINK_COST * self.bases.len()
    }
}

impl Store {
    /// `former` is the screen that the capture replaces. The caller holds the lock.
    pub(super) fn place(
        &self,
        capture: &Baseline,
        former: Option<&str>,
        shelf: &mut Shelf,
    ) -> Result<Recorded, StoreError> {
        let mut screen = capture.screen.clone();
        screen.forget_former();
        let text = screen.to_text();
        if let Some(last) = shelf.last.as_ref().filter(|last| last.text == text && self.screen_path(&last.id).exists())
        {
            return Ok(Recorded::of(capture, last.id.clone()));
        }
        let prefixes = ScreenId::prefixes(&screen);
        let whole = ScreenId::of_whole(&prefixes[1], &text);

        // Other tests store screens too. The folder is listed again only where that may save much.
        let mut choice = None;
        for is_listed_anew in [false, true] {
            if is_listed_anew {
                shelf.ids = self.screen_ids();
            }
            let same = shelf.starting(&whole).find_map(|id| self.stored(id).ok());
            if let Some(stored) = same.filter(|stored| stored.text == text) {
                let recorded = Recorded::of(capture, stored.id.clone());
                shelf.note(stored);
                return Ok(recorded);
            }
            choice = self.shortest_diff(&text, &candidates(shelf, former, &prefixes, text.len()), shelf, choice);
            if !shelf.ids.is_empty() && choice.as_ref().is_some_and(|choice| choice.cost() < SHORT.max(text.len() / 10))
            {
                break;
            }
        }
        let (id, bases) = match choice {
            Some(Choice { changes, bases }) => {
                let file = diff_file(&bases[0], &changes);
                let id = ScreenId(&whole).as_diff(ScreenId(&bases[0]), &file);
                self.write(&self.screen_path(&id), &file)?;
                (id, bases)
            }
            None => {
                self.write(&self.screen_path(&whole), &text)?;
                (whole, Vec::new())
            }
        };
        shelf.note(Stored { id: id.clone(), text, bases });
        Ok(Recorded::of(capture, id))
    }

    fn shortest_diff(&self, text: &str, ids: &[String], shelf: &Shelf, mut best: Option<Choice>) -> Option<Choice> {
        for id in ids.iter().filter(|_| text.len() > SMALL_SCREEN) {
            let limit = best.as_ref().map_or(text.len() * 2 / 3, Choice::cost);
            if best.is_some() && limit < SHORT {
                break;
            }
            let last = shelf.last.as_ref().filter(|last| last.id == *id && self.screen_path(id).exists());
            let read = if last.is_none() { self.stored(id).ok() } else { None };
            let Some(base) = last.or(read.as_ref()) else { continue };
            if base.bases.len() >= LONGEST_CHAIN || blanking_of(&base.text) != blanking_of(text) {
                continue;
            }
            let bases: Vec<_> = [id].into_iter().chain(&base.bases).cloned().collect();
            if let Some(changes) = diff::between(&base.text, text, limit.saturating_sub(LINK_COST * bases.len())) {
                best = Some(Choice { changes, bases });
            }
        }
        best
    }
}

/// The screens that may make a good base, the most promising first.
fn candidates(shelf: &Shelf, former: Option<&str>, [page, shape]: &[String; 2], size: usize) -> Vec<String> {
    let wholes = |prefix| shelf.starting(prefix).filter(|id| !ScreenId(id).is_diff()).take(MOST_TRIED);
    let last =
        shelf.last.iter().flat_map(|last| last.bases.first().into_iter().chain([&last.id]).chain(last.bases.last()));
    let mut ids = Vec::new();
    for id in (former.into_iter().chain(wholes(shape)).chain(last.map(String::as_str)))
        .chain(shelf.starting(shape).take(MOST_TRIED))
        .chain(wholes(page))
        .chain(wholes(""))
    {
        if (size > LARGE_SCREEN || id.starts_with(page)) && !ids.iter().any(|known| known == id) {
            ids.push(id.to_owned());
        }
    }
    ids
}

/// The lines that say under which rules a screen was blanked. A base outlives its own tests, so one that
/// was blanked under other rules would keep what they let through.
fn blanking_of(text: &str) -> Vec<&str> {
    let heading = text.lines().take_while(|line| !line.starts_with(|c: char| c.is_ascii_digit()));
    heading.filter(|line| line.starts_with("capture\t") || line.starts_with("blanking\t")).collect()
}
