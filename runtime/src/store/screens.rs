//! The files under `screens/`, named `<shape>-<content>.screen`.

use std::{fs, path::PathBuf};

use healing_locator_engine::{
    digest,
    screen::{FormatError, Screen},
};

use super::{Baseline, Fault, Recorded, SCREENS, Store, StoreError, files_in, read, shape::Shape, share::share};

const EXTENSION: &str = "screen";
/// How many stored screens of one shape are tried before a capture is stored as a new one.
const MOST_TRIED: usize = 24;

impl Store {
    /// The ids of the stored screens.
    pub fn screen_ids(&self) -> Vec<String> {
        let paths = files_in(&self.dir.join(SCREENS), EXTENSION);
        paths.iter().filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect()
    }

    /// A stored screen, without any test's own data.
    pub fn screen(&self, id: &str) -> Result<Screen, StoreError> {
        let path = self.screen_path(id);
        let text = read(&path)?;
        Screen::from_text(&text).map_err(|error| match error {
            FormatError::Newer(version) => StoreError::new(&path, Fault::Newer(version)),
            other => StoreError::damaged(&path, &text, other),
        })
    }

    /// The screen as the occurrence saw it, and its nodes.
    pub fn baseline(&self, recorded: &Recorded) -> Result<Baseline, StoreError> {
        recorded.restore(self.screen(&recorded.screen)?).ok_or_else(|| {
            StoreError::new(&self.screen_path(&recorded.screen), Fault::Damaged("it lacks a recorded element".into()))
        })
    }

    /// Looks at a screen's first and last line, which is cheap enough for a passing run.
    pub(crate) fn glance_at_screen(&self, id: &str) -> Result<(), StoreError> {
        let bytes = fs::read(self.screen_path(id)).unwrap_or_default();
        let sound = bytes.starts_with(b"healing-locator screen 1\n") && bytes.ends_with(b"\nend\n");
        if sound { Ok(()) } else { self.screen(id).map(drop) }
    }

    /// Stores the capture unless a stored screen can stand in for it. The caller holds the lock.
    pub(super) fn place(&self, capture: &Baseline) -> Result<Recorded, StoreError> {
        let shape = Shape::of(&capture.screen);
        let prefix = format!("{}-", &shape.digest()[..8]);
        let text = capture.screen.to_text();
        let id = format!("{prefix}{}", &digest(&text)[..10]);
        let whole = Recorded { screen: id, nodes: capture.nodes.clone(), scope: capture.scope, ..Recorded::default() };
        if read(&self.screen_path(&whole.screen)).is_ok_and(|stored| stored == text || stored.lines().eq(text.lines()))
        {
            return Ok(whole);
        }
        let same_shape = self.screen_ids().into_iter().filter(|id| id.starts_with(&prefix)).take(MOST_TRIED);
        for id in same_shape {
            if let Some(shared) = self.screen(&id).ok().and_then(|stored| share(capture, &shape, &stored)) {
                return Ok(Recorded { screen: id, ..shared });
            }
        }
        self.write(&self.screen_path(&whole.screen), &text)?;
        Ok(whole)
    }

    pub(super) fn screen_path(&self, id: &str) -> PathBuf {
        // The id comes from a file, and must not lead out of the folder.
        let name: String = id.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect();
        self.dir.join(SCREENS).join(format!("{name}.{EXTENSION}"))
    }
}
