//! Appends this process's records to its file.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    slice,
    sync::{Mutex, PoisonError},
};

use super::{Process, Record, SiteInfo, printable};
use crate::files::unique_name;

/// This process's part of the run log. A log that cannot be written costs one warning.
pub(crate) struct Log {
    /// The run's folder.
    pub dir: PathBuf,
    file: Mutex<Option<File>>,
    said: Mutex<HashSet<String>>,
}

impl Log {
    /// Starts the file. The first process of each binary also lists the binary's `sites`.
    pub fn open(dir: PathBuf, process: Process, sites: impl FnOnce() -> Vec<SiteInfo>) -> Self {
        let file =
            fs::create_dir_all(&dir).and_then(|()| File::create_new(dir.join(format!("{}.jsonl", unique_name()))));
        let log = Self { dir, file: Mutex::default(), said: Mutex::default() };
        match file {
            Ok(file) => *log.file.lock().unwrap_or_else(PoisonError::into_inner) = Some(file),
            Err(error) => log.complain(&error),
        }
        let exe = std::env::current_exe().unwrap_or_default();
        let claim = log.dir.join(format!("{}.listed", healing_locator_engine::digest(&exe.to_string_lossy())));
        log.write(&Record::Process(process));
        if File::create_new(claim).is_ok() {
            log.write(&Record::Sites { sites: sites() });
        }
        log
    }

    pub fn write(&self, record: &Record) {
        self.write_all(slice::from_ref(record));
    }

    pub fn write_all(&self, records: &[Record]) {
        let line = |record| serde_json::to_string(record).map(|json| json + "\n").ok();
        let lines: String = records.iter().filter_map(line).collect();
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Err(error)) = file.as_mut().map(|file| file.write_all(lines.as_bytes())) {
            *file = None;
            self.complain(&error);
        }
    }

    /// Prints and logs a warning, once in this process.
    pub fn warn(&self, message: impl ToString) {
        let message = message.to_string();
        if self.say(&format!("warning: {message}")) {
            self.write(&Record::Warning { message });
        }
    }

    /// Prints a line unless this process has printed it before, and says whether it did.
    pub fn say(&self, line: &str) -> bool {
        let new = self.said.lock().unwrap_or_else(PoisonError::into_inner).insert(line.to_owned());
        if new {
            // Unlike `eprintln!`, this is not captured by the test runner, so it shows when the test passes.
            let _ = io::stderr().write_all(format!("healing-locator: {}\n", printable(line)).as_bytes());
        }
        new
    }

    fn complain(&self, error: &io::Error) {
        self.say(&format!(
            "warning: the run log in {} cannot be written ({error}), so the report will lack these tests. \
             Make it writable and free some space",
            self.dir.display()
        ));
    }
}
