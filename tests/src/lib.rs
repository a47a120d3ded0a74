//! Support for tests that use real browsers and real scratch crates.

mod grid;
pub mod large_page;
mod lender;
mod run;
mod scratch;
mod stage;
pub mod timing;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

pub use grid::Grid;
pub use healing_locator_fixtures::Server;
pub use lender::Lender;
pub use run::Run;
pub use scratch::{Scratch, cargo_heal};
pub use stage::{Stage, html, url};

/// The checkout's root.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is in the workspace")
}

/// Every file below `dir`, by its path from there.
pub fn files_below(dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![dir.to_owned()]);
    while let Some(folder) = pending.pop() {
        for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                pending.push(path);
            } else {
                files.insert(path.strip_prefix(dir).unwrap().to_owned(), fs::read(&path).unwrap());
            }
        }
    }
    files
}

/// Keeps the settings of whoever runs the tests away from a child process.
fn isolate(command: &mut std::process::Command) {
    for (name, _) in std::env::vars_os() {
        let name = name.to_string_lossy();
        if name.starts_with("HEAL_") || name.starts_with("NEXTEST") || name.starts_with("GITHUB_") {
            command.env_remove(&*name);
        }
    }
    command.env("CARGO_TERM_COLOR", "never").env("RUST_BACKTRACE", "0").stdin(std::process::Stdio::null());
}
