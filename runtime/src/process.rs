//! What all tests of one process share.

use std::{
    env,
    path::{Path, PathBuf},
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
};

use healing_locator_engine::words::Vocabulary;

use crate::{
    cache::Cache,
    config::{Config, ConfigError, Mode, Recording},
    files::now_in_milliseconds,
    log::{self, LOG_VERSION, Log},
    site::{Package, Site},
    store::{Fault, RenameReview, Review, Store, StoreError},
};

pub(crate) struct Process {
    /// With a mistake in the settings, healing is off.
    pub config: Config,
    pub mistake: Option<ConfigError>,
    /// The test binary's crate name.
    pub binary: String,
    pub store: Store,
    pub heal_dir: PathBuf,
    pub cache: Cache,
    pub log: Log,
    /// The names of the binary's tests, if it will say.
    pub tests: OnceLock<Option<Vec<String>>>,
    vocabulary: OnceLock<Vocabulary>,
    rename_reviews: OnceLock<Vec<RenameReview>>,
    reviews: OnceLock<Vec<Result<Review, StoreError>>>,
    store_is_unwritable: AtomicBool,
    attempts: AtomicU32,
}

/// What a process learns from its runner and its executable.
pub(crate) struct Surroundings {
    pub package: String,
    pub binary: String,
    pub heal_dir: PathBuf,
    pub run_dir: PathBuf,
}

impl Process {
    /// The runner's environment names the package under test. `compiled_in` serves when a test
    /// binary is run by hand.
    pub fn get(compiled_in: Package) -> &'static Self {
        static PROCESS: OnceLock<Process> = OnceLock::new();
        PROCESS.get_or_init(|| Self::start(compiled_in))
    }

    fn start(compiled_in: Package) -> Self {
        let package_dir = env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| compiled_in.dir.into(), PathBuf::from);
        let heal_dir = log::own_heal_dir(&package_dir);
        let package = env::var("CARGO_PKG_NAME").unwrap_or_else(|_| compiled_in.name.into());
        let surroundings = Surroundings { run_dir: log::run_dir(&heal_dir), heal_dir, package, binary: binary_name() };
        Self::new(&package_dir, Config::load(&package_dir), surroundings)
    }

    pub fn new(package_dir: &Path, config: Result<Config, ConfigError>, surroundings: Surroundings) -> Self {
        let Surroundings { package, binary, heal_dir, run_dir } = surroundings;
        let (config, mistake) = match config {
            Ok(config) => (config, None),
            Err(mistake) => (Config { mode: Mode::Off, ..Config::default() }, Some(mistake)),
        };
        let header = log::Process {
            version: LOG_VERSION,
            package,
            binary: binary.clone(),
            started: now_in_milliseconds(),
            tries: env::var("NEXTEST_ATTEMPT").ok().and_then(|count| count.parse().ok()).unwrap_or(1),
            tags: env::var(log::TAGS_VAR).ok(),
        };
        let sites = || Site::all().map(|site| site.info(&config.blanker)).collect();
        let log = Log::open(run_dir, header, sites);
        if let Some(mistake) = &mistake {
            log.warn(format!("healing is off until this is corrected: {mistake}"));
        }
        Self {
            store: Store::at(package_dir).blanking_by(config.blanker.clone()),
            config,
            mistake,
            binary,
            cache: Cache::at(&heal_dir),
            heal_dir,
            log,
            tests: OnceLock::new(),
            vocabulary: OnceLock::new(),
            rename_reviews: OnceLock::new(),
            reviews: OnceLock::new(),
            store_is_unwritable: AtomicBool::new(false),
            attempts: AtomicU32::new(0),
        }
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::new(&self.config.synonyms))
    }

    pub fn reviews(&self) -> &[Result<Review, StoreError>] {
        self.reviews.get_or_init(|| self.store.reviews())
    }

    pub fn rename_reviews(&self) -> &[RenameReview] {
        self.rename_reviews.get_or_init(|| {
            let all = self.store.rename_reviews().into_iter();
            all.filter_map(|review| review.map_err(|error| self.log.warn(error)).ok()).collect()
        })
    }

    /// What is recorded. After one failed write, nothing is: each try would cost a capture.
    pub fn recording(&self) -> Recording {
        let possible = self.config.mode != Mode::Off && !self.store_is_unwritable.load(Ordering::Relaxed);
        if possible { self.config.record } else { Recording::None }
    }

    pub fn warn_of_store(&self, error: &StoreError) {
        if matches!(error.fault, Fault::Unwritable(_)) {
            self.store_is_unwritable.store(true, Ordering::Relaxed);
        }
        self.log.warn(error);
    }

    pub fn next_attempt(&self) -> u32 {
        self.attempts.fetch_add(1, Ordering::Relaxed) + 1
    }
}

/// Cargo names a test binary `<crate>-<16 hex digits>`.
fn binary_name() -> String {
    let exe = env::current_exe().unwrap_or_default();
    let stem = exe.file_stem().unwrap_or_default().to_string_lossy();
    let is_hash = |end: &str| end.len() == 16 && end.bytes().all(|byte| byte.is_ascii_hexdigit());
    stem.rsplit_once('-').filter(|(_, end)| is_hash(end)).map_or(&*stem, |(name, _)| name).replace('-', "_")
}
