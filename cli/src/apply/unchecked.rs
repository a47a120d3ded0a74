//! The note that `apply --auto` and `harden` keep of their patches until the tests have passed, in case they are killed.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use healing_locator::__tool::{read_text, write_atomically};
use serde::{Deserialize, Serialize};
use similar::{DiffTag, TextDiff};

use crate::{
    patch::{self, Rewrite},
    run::{self, Run, TestId},
    source::SourceFile,
    terminal::printable,
    workspace::Workspace,
};

const NOTE: &str = "unchecked-patches.json";
const LOCK: &str = "unchecked-patches.lock";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Note {
    version: u32,
    /// The last run when the files were patched.
    run: Option<PathBuf>,
    /// The tests that were to check the patches.
    tests: BTreeSet<TestId>,
    files: Vec<Patched>,
}

#[derive(Serialize, Deserialize)]
struct Patched {
    /// From the workspace's root.
    path: String,
    before: String,
    after: String,
}

/// While this lives, no other command takes the patches for those of a killed one.
pub struct Unchecked {
    note: PathBuf,
    _lock: File,
}

impl Unchecked {
    /// Call it before the files are written.
    pub fn note(workspace: &Workspace, rewrites: &[Rewrite], tests: BTreeSet<TestId>) -> Result<Self> {
        let unchecked = Self::lock(&workspace.heal_dir())?;
        let patched = |one: &Rewrite| Patched {
            path: one.file.path.clone(),
            before: one.file.text.clone(),
            after: one.text.clone(),
        };
        let run = run::last_run(&workspace.heal_dir());
        let note = Note { version: VERSION, run, tests, files: rewrites.iter().map(patched).collect() };
        write_atomically(&unchecked.note, &serde_json::to_vec(&note)?)
            .with_context(|| format!("nothing was patched: cannot write {}", unchecked.note.display()))?;
        Ok(unchecked)
    }

    /// The patches have been checked, or taken back.
    pub fn close(self) -> Result<()> {
        fs::remove_file(&self.note).with_context(|| format!("cannot delete {}", self.note.display()))
    }

    fn lock(heal_dir: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(heal_dir).and_then(|()| File::create(heal_dir.join(LOCK)));
        let lock = lock.with_context(|| format!("nothing was patched: cannot write in {}", heal_dir.display()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another `cargo heal apply --auto` or `harden` is checking its patches here; wait for it to end");
        }
        Ok(Self { note: heal_dir.join(NOTE), _lock: lock })
    }
}

/// Takes back what a killed `apply --auto` or `harden` left, unless a later run has checked it.
pub fn settle(workspace: &Workspace) -> Result<()> {
    if !workspace.heal_dir().join(NOTE).exists() {
        return Ok(());
    }
    let unchecked = Unchecked::lock(&workspace.heal_dir())?;
    let by_hand = || {
        let note = unchecked.note.display();
        format!(
            "a killed `apply --auto` or `harden` left patches that no test has checked. Check them by hand, then delete {note}"
        )
    };
    let read = || -> Result<Note> {
        let note: Note = serde_json::from_str(&read_text(&unchecked.note)?)?;
        ensure!(note.version == VERSION, "another release of cargo-heal wrote the note");
        Ok(note)
    };
    let note = read().with_context(by_hand)?;
    let later_run = run::last_run(&workspace.heal_dir()).filter(|last| Some(last) != note.run.as_ref());
    if !later_run.as_ref().is_some_and(|folder| has_checked(workspace, folder, &note.tests)) {
        for path in take_back(workspace, &note.files).with_context(by_hand)? {
            let next = if later_run.is_some() { " Run the tests again to get them back." } else { "" };
            eprintln!(
                "Took back the patches that a killed `apply --auto` or `harden` left unchecked in {}.{next}",
                printable(path)
            );
        }
    }
    unchecked.close()
}

fn has_checked(workspace: &Workspace, folder: &Path, tests: &BTreeSet<TestId>) -> bool {
    Run::read(&[folder.to_owned()], &workspace.root).is_ok_and(|run| {
        tests.is_subset(&run.passed)
            && !run.misses.iter().any(|miss| miss.confirmation.is_some() && tests.contains(&miss.test))
    })
}

/// Returns the paths of the files that it changed.
fn take_back<'a>(workspace: &Workspace, files: &'a [Patched]) -> Result<Vec<&'a str>> {
    let mut restored = Vec::new();
    for patched in files.iter().filter(|patched| is_uncommitted(workspace, &patched.path)) {
        let file =
            SourceFile::read(&workspace.root, &workspace.root.join(&patched.path)).map_err(anyhow::Error::msg)?;
        let text = without_patches(&file.text, patched)
            .with_context(|| format!("the patched lines of {} have been edited since", file.path))?;
        if text != file.text {
            patch::write(&[Rewrite { file: &file, text }])?;
            restored.push(patched.path.as_str());
        }
    }
    Ok(restored)
}

/// Whoever has committed a patch has taken it over.
fn is_uncommitted(workspace: &Workspace, path: &str) -> bool {
    let status =
        workspace.git().args(["--literal-pathspecs", "status", "--porcelain", "--ignored", "--", path]).output();
    workspace.root.join(path).exists() && !status.is_ok_and(|git| git.status.success() && git.stdout.is_empty())
}

/// The file as it is `now`, with its other edits kept. `None` where one of them touches a patched line.
fn without_patches(now: &str, Patched { before, after, .. }: &Patched) -> Option<String> {
    let (undo, edits) = (TextDiff::from_lines(after.as_str(), before), TextDiff::from_lines(after.as_str(), now));
    let mut lines = edits.new_slices().to_vec();
    for patch in undo.ops().iter().rev().filter(|op| op.tag() != DiffTag::Equal) {
        let (patched, original) = (patch.old_range(), &undo.new_slices()[patch.new_range()]);
        let around =
            edits.ops().iter().find(|op| op.old_range().start <= patched.start && patched.end <= op.old_range().end);
        match around.filter(|op| op.tag() == DiffTag::Equal) {
            Some(kept) => {
                let start = kept.new_range().start + patched.start - kept.old_range().start;
                lines.splice(start..start + patched.len(), original.iter().copied());
            }
            None if now.contains(&original.concat()) => {}
            None => return None,
        }
    }
    Some(lines.concat())
}
