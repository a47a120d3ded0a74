//! The questions of one run, shared by all its processes: each is asked once, and only so many.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{
    Case, Consultation, ModelConfig, consult,
    dialect::{Dialect, server_key},
};
use crate::{files::write_atomically, log::ModelAnswer};

const POLL: Duration = Duration::from_millis(50);

/// What came of a question.
#[derive(Serialize, Deserialize)]
pub(crate) struct Answered {
    /// What the chosen candidate is known by, on this screen and on others.
    pub chosen: Option<String>,
    pub answers: Vec<ModelAnswer>,
}

/// One question, which no other test can ask while this is held. A killed process lets go of it.
pub(crate) struct Question {
    file: PathBuf,
    _lock: File,
    /// Whether another test held it first.
    pub waited: bool,
}

impl Question {
    /// Waits for any other test that is asking the question with this key.
    pub async fn hold(run_dir: &Path, key: &str) -> io::Result<Self> {
        let file = run_dir.join("questions").join(key);
        fs::create_dir_all(run_dir.join("questions"))?;
        let lock = File::options().create(true).append(true).open(file.with_extension("lock"))?;
        let mut waited = false;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { file, _lock: lock, waited }),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL).await,
                Err(TryLockError::Error(error)) => return Err(error),
            }
            waited = true;
        }
    }

    pub fn answered(&self) -> Option<Answered> {
        serde_json::from_slice(&fs::read(&self.file).ok()?).ok()
    }

    /// Takes one of the run's calls, if any is left.
    pub fn take_call(&self, most: usize) -> io::Result<bool> {
        for call in 0..most {
            match File::create_new(self.file.with_file_name(format!("call-{call}"))) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                taken => return taken.map(|_| true),
            }
        }
        Ok(false)
    }

    /// Asks the models, without repeating a request that another process of the run had refused.
    pub async fn consult(&self, models: &[ModelConfig], case: &Case) -> Consultation {
        let file = |model| self.file.with_file_name(format!("dialect-{}", server_key(model)));
        let mut before = Vec::new();
        for model in models {
            if let Some(kept) = fs::read(file(model)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
                Dialect::learn(kept, model);
            }
            before.push(Dialect::of(model));
        }
        let consultation = consult(models, case).await;
        for (model, _) in models.iter().zip(before).filter(|(model, before)| Dialect::of(model) != *before) {
            // Losing it costs only a refused request.
            let _ = write_atomically(&file(model), &serde_json::to_vec(&Dialect::of(model)).unwrap_or_default());
        }
        consultation
    }

    pub fn keep(&self, answered: &Answered) -> io::Result<()> {
        write_atomically(&self.file, &serde_json::to_vec(answered)?)
    }
}
