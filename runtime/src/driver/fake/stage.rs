//! Runs tests on the fake driver, each as if in a new process of one package.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use healing_locator_engine::decision::Reason;
use serde_json::json;
use tempfile::TempDir;

use super::{Browser, Client, Outcome, Page};
use crate::{
    config::Config,
    files::{entries, entries_where, unique_name},
    log::{self, Attempt, Record},
    process::{Process, Surroundings},
    store::Store,
    tracker::TestScope,
};

/// A package's folder with its store and cache, its settings, and the page that its tests start on.
pub(crate) struct Stage {
    pub config: Config,
    /// The names of the package's tests, where a test needs them known.
    pub tests: Option<Vec<String>>,
    dir: TempDir,
    page: RefCell<String>,
    runs: Cell<u32>,
}

/// What one test did.
#[derive(Debug)]
pub(crate) struct Run {
    pub result: Outcome,
    pub records: Vec<Record>,
    /// The folder of its log and screenshots.
    pub dir: PathBuf,
    pub commands: Vec<&'static str>,
    /// The text of each element that it clicked.
    pub clicked: Vec<String>,
}

impl Stage {
    pub fn new() -> Self {
        Self {
            config: Config::default(),
            tests: None,
            dir: TempDir::new().unwrap(),
            page: RefCell::default(),
            runs: Cell::new(0),
        }
    }

    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    pub fn store(&self) -> Store {
        Store::at(self.dir())
    }

    pub fn heal_dir(&self) -> PathBuf {
        log::heal_dir(&self.dir().join("target"))
    }

    /// The files of the store, as text.
    pub fn stored(&self) -> BTreeMap<PathBuf, String> {
        files_below(self.store().dir())
            .into_iter()
            .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
            .collect()
    }

    pub fn cache_is_empty(&self) -> bool {
        files_below(&self.heal_dir().join("cache")).is_empty()
    }

    /// See [`Page::of`] for what the HTML may hold.
    pub fn show(&self, html: &str) -> &Self {
        self.page.replace(html.into());
        self
    }

    /// Runs the test on `html`, where it must pass as it is.
    #[track_caller]
    pub fn record(&self, html: &str, test: impl AsyncFnOnce(&Client) -> Outcome) -> &Self {
        self.show(html).run(test).passes_untouched();
        self
    }

    pub fn run(&self, test: impl AsyncFnOnce(&Client) -> Outcome) -> Run {
        self.run_as("test", test)
    }

    pub fn run_as(&self, name: &str, test: impl AsyncFnOnce(&Client) -> Outcome) -> Run {
        let heal_dir = self.heal_dir();
        let run_dir = heal_dir.join(log::RUNS).join(self.runs.replace(self.runs.get() + 1).to_string());
        let surroundings =
            Surroundings { package: "shop".into(), binary: "shop".into(), heal_dir, run_dir: run_dir.clone() };
        let process = Box::leak(Box::new(Process::new(self.dir(), Ok(self.config.clone()), surroundings)));
        process.tests.get_or_init(|| self.tests.clone());
        let browser = Browser {
            page: Page::of(&self.page.borrow()),
            commands: Vec::new(),
            clicked: Vec::new(),
            refusal: None,
            renderings: Vec::new(),
        };
        let capabilities = json!({ "browserName": "fake" });
        let client = Client { id: unique_name(), capabilities, browser: Arc::new(Mutex::new(browser)) };

        let scope = TestScope::named(process, name.into(), false);
        let result =
            tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(test(&client));
        scope.leave(Some(result.is_ok()));

        let files = entries_where(&run_dir, |name| name.ends_with(b".jsonl"));
        let lines: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        let records = lines.lines().map(|line| serde_json::from_str(line).unwrap());
        let records = records.filter(|record| !matches!(record, Record::Sites { .. })).collect();
        let browser = client.browser();
        Run { result, records, dir: run_dir, commands: browser.commands.clone(), clicked: browser.clicked.clone() }
    }
}

fn files_below(dir: &Path) -> Vec<PathBuf> {
    entries(dir).into_iter().flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

impl Run {
    pub fn warnings(&self) -> Vec<&str> {
        self.records
            .iter()
            .filter_map(|record| if let Record::Warning { message } = record { Some(&**message) } else { None })
            .collect()
    }

    pub fn attempts(&self) -> Vec<&Attempt> {
        self.records
            .iter()
            .filter_map(|record| if let Record::Attempt(one) = record { Some(&**one) } else { None })
            .collect()
    }

    /// It passed, and no heal was tried.
    #[track_caller]
    pub fn passes_untouched(&self) -> &Self {
        self.heals_to(&[])
    }

    /// It passed, and its attempts healed to just these locator values.
    #[track_caller]
    pub fn heals_to(&self, values: &[&str]) -> &Self {
        let value = |attempt: &Attempt| match &attempt.outcome {
            log::Outcome::Healed { locator } => locator.value.clone(),
            other => format!("{other:?}"),
        };
        assert_eq!(self.attempts().into_iter().map(value).collect::<Vec<_>>(), values);
        assert_eq!(self.result, Ok(()));
        self
    }

    /// It failed, and its last attempt was declined for this reason.
    #[track_caller]
    pub fn declines(&self, reason: Reason) -> &Self {
        let outcome = self.attempts().last().map(|attempt| &attempt.outcome);
        assert!(matches!(outcome, Some(log::Outcome::Declined(decline)) if decline.reason == reason), "{outcome:?}");
        assert!(self.result.is_err());
        self
    }

    /// It failed with an error that holds this text.
    #[track_caller]
    pub fn fails_with(&self, text: &str) -> &Self {
        assert!(self.result.as_ref().is_err_and(|error| format!("{error:?}").contains(text)), "{:?}", self.result);
        self
    }
}
