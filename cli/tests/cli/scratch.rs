//! A scratch workspace, and the log that the runtime would write for it.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use healing_locator::__tool::{
    log::{Attempt, Contender, Evidence, LOG_VERSION, Outcome, Position, Process, Record, SiteInfo},
    store::LookupId,
};
use healing_locator_engine::{
    decision::{Decline, Excuse, Profile, Reason, Signal},
    intent::Intent,
    locator::{Kind, Locator},
    portrait::Portrait,
};
use serde_json::Value;
use tempfile::TempDir;

pub const FILE: &str = "tests/shop.rs";
const MANIFEST: &str =
    "[package]\nname = 'shop'\nedition = '2024'\n[workspace]\n[dev-dependencies]\nhealing-locator = '0.1'\n";

pub struct Scratch {
    outer: TempDir,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    /// A package whose `tests/shop.rs` is `source`.
    pub fn new(source: &str) -> Self {
        let scratch = Self { outer: TempDir::new().unwrap() };
        scratch.write("Cargo.toml", MANIFEST);
        scratch.write(".gitignore", "/target\n");
        scratch.write(FILE, source);
        scratch
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.outer.path().join("shop").join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// The `nth` call of `find` in `tests/shop.rs`, from 0.
    pub fn site(&self, nth: usize) -> SiteInfo {
        self.site_in(FILE, nth)
    }

    pub fn site_in(&self, file: &str, nth: usize) -> SiteInfo {
        let text = self.read(file);
        let text = text.trim_start_matches('\u{feff}');
        let before = &text[..=text.match_indices(".find(").nth(nth).unwrap().0];
        let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        let name = before.rsplit("fn ").next().unwrap().split('(').next().unwrap();
        let owner = before.rsplit_once("impl ").map(|(_, rest)| format!("{}::", rest.split(' ').next().unwrap()));
        SiteInfo {
            position: Position { file: file.into(), line: line as u32, column: column as u32 },
            package: "shop".into(),
            function: format!("shop::{}{name}", owner.unwrap_or_default()),
            method: "find".into(),
            literal: None,
            evident: true,
            heals: true,
            optional: false,
            why_not: None,
        }
    }

    /// Makes these records the log of the last run.
    pub fn log(&self, records: impl IntoIterator<Item = Record>) {
        self.log_process("target/heal/runs/run/1.jsonl", process("shop", 1), records);
    }

    pub fn log_process(&self, file: &str, process: Process, records: impl IntoIterator<Item = Record>) {
        let sites = (0..self.read(FILE).matches(".find(").count().min(50)).map(|nth| self.site(nth)).collect();
        let records = [Record::Process(process), Record::Sites { sites }].into_iter().chain(records);
        self.write(file, String::from_iter(records.map(|record| serde_json::to_string(&record).unwrap() + "\n")));
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path("")).env("CARGO_TARGET_DIR", self.path("target")).env_remove("GITHUB_ACTIONS");
        command.env("GIT_CONFIG_GLOBAL", self.path("no-such-file"));
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    pub fn cli(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-heal"));
        command.args(arguments.split(' '));
        command
    }

    pub fn try_heal(&self, arguments: &str) -> Output {
        run(&mut self.cli(arguments), "")
    }

    /// The standard output of a command that must succeed.
    pub fn heal(&self, arguments: &str) -> String {
        succeed(&mut self.cli(arguments), "")
    }

    pub fn git(&self, arguments: &str) -> String {
        succeed(self.command("git").args(arguments.split(' ')), "")
    }

    pub fn entries(&self) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.heal("report --format json")).unwrap();
        report["entries"].as_array().unwrap().clone()
    }
}

pub fn run(command: &mut Command, input: &str) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { code: output.status.code().unwrap(), stdout, stderr }
}

pub fn succeed(command: &mut Command, input: &str) -> String {
    let output = run(command, input);
    assert_eq!(output.code, 0, "{command:?}\n{}{}", output.stdout, output.stderr);
    output.stdout
}

pub fn process(binary: &str, tries: u32) -> Process {
    Process { version: LOG_VERSION, package: "shop".into(), binary: binary.into(), started: 1, tries, tags: None }
}

pub fn css(value: &str) -> Locator {
    Locator::new(Kind::Css, value)
}

pub fn button(id: &str, name: &str) -> Portrait {
    let attrs = [("id".into(), id.into())].into();
    Portrait { tag: "button".into(), role: "button".into(), name: name.into(), attrs, ..Portrait::default() }
}

pub fn contender(element: Portrait, confidence: f32, locator: Option<Locator>) -> Contender {
    let signals = vec![Signal { name: "name".into(), score: 1.0, effect: 2.5 }];
    Contender { element, confidence, signals, taken_by: None, locator, node: None }
}

fn lookup(site: &SiteInfo, locator: Locator) -> LookupId {
    LookupId { function: site.function.clone(), locator, within: None, list: false }
}

pub fn heal(test: &str, site: SiteInfo, old: Locator, new: Locator) -> Attempt {
    let candidates =
        vec![contender(button("new", "Save"), 0.99, Some(new.clone())), contender(button("x", "Undo"), 0.1, None)];
    let excuses = vec![Excuse { difference: r#"id "old" is now "new""#.into(), rule: "same-words".into() }];
    Attempt {
        id: site.position.line,
        test: test.into(),
        lookup: lookup(&site, old),
        site,
        intent: Intent::default(),
        profile: Profile::Balanced,
        outcome: Outcome::Healed { locator: new },
        cached: false,
        evidence: Evidence { old: Some(button("old", "Save")), candidates, excuses, ..Evidence::default() },
    }
}

pub fn decline(test: &str, site: SiteInfo, old: Locator, reason: Reason) -> Attempt {
    let mut attempt = heal(test, site, old.clone(), old);
    attempt.evidence.candidates[0].locator = None;
    Attempt { outcome: Outcome::Declined(Decline::new(reason, "its neighbours are accounted for")), ..attempt }
}

pub fn record(attempt: Attempt) -> Record {
    Record::Attempt(Box::new(attempt))
}

/// A heal from one CSS selector to another.
pub fn healed(test: &str, site: SiteInfo, old: &str, new: &str) -> Record {
    record(heal(test, site, css(old), css(new)))
}

pub fn found(test: &str, site: SiteInfo, value: &str) -> Record {
    Record::Found { test: test.into(), lookup: lookup(&site, css(value)), site: site.position }
}

pub fn verdict(test: &str, passed: bool) -> Record {
    Record::Verdict { test: test.into(), passed }
}

/// A test named `saves` with a line for each statement.
pub fn test_of(statements: &[&str]) -> String {
    format!("#[healing_locator::test]\nasync fn saves(c: Client) {{\n    {}\n}}\n", statements.join("\n    "))
}

/// That test, with one lookup for each selector.
pub fn finding(selectors: &[&str]) -> String {
    let statements: Vec<_> = selectors.iter().map(|text| format!("c.find(Locator::Css({text:?})).await?;")).collect();
    test_of(&Vec::from_iter(statements.iter().map(String::as_str)))
}
