//! `#[healing_locator::test]`, and the attribute on tests that open their own browser.

use std::{env, fs, time::Duration};

use fantoccini::{Client, Locator};
use healing_locator::{__tool::log::Record, healing_locator};
use healing_locator_tests::{Stage, in_both_browsers};

use crate::{Outcome, browser, pay_page};

in_both_browsers!(no_process_outlives_its_test, a_missing_driver_or_browser_names_the_cure);

/// The processes that were started with this stage's environment.
fn survivors(stage: &Stage) -> Vec<String> {
    let mark = format!("CARGO_MANIFEST_DIR={}\0", stage.dir().display());
    let has_mark = |entry: &fs::DirEntry| {
        fs::read(entry.path().join("environ")).is_ok_and(|all| String::from_utf8_lossy(&all).contains(&mark))
    };
    let name = |entry: fs::DirEntry| fs::read_to_string(entry.path().join("comm")).unwrap_or_default();
    fs::read_dir("/proc").unwrap().flatten().filter(has_mark).map(name).collect()
}

fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    (0..1200).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        holds()
    })
}

fn no_process_outlives_its_test(stage: Stage) {
    let stage = stage.unshared();
    let temporary = tempfile::tempdir().unwrap();
    let is_clean = || survivors(&stage).is_empty() && fs::read_dir(temporary.path()).unwrap().count() == 0;
    let command = |ending: &str| {
        let mut command = stage.command(&["ends_as_told"]);
        command.env("ENDING", ending).env("TMPDIR", temporary.path());
        command
    };
    // Firefox is slow to start. It meets one ending of each kind: the test's own, and one from outside.
    let skipped = |in_firefox: usize| if stage.browser == "firefox" { in_firefox } else { 0 };
    for (ending, passed) in [("pass", true), ("error", false), ("panic", false)].into_iter().skip(skipped(2)) {
        let run = stage.finish(&mut command(ending));
        assert!(
            run.records.contains(&Record::Verdict { test: "harness::ends_as_told".into(), passed }),
            "{}",
            run.output()
        );
        assert!(
            run.code == Some(if passed { 0 } else { 101 }) && eventually(is_clean),
            "{ending}: {:?}",
            survivors(&stage)
        );
    }
    // Ctrl-C, and a runner's time-out.
    for signal in ["INT", "KILL"].into_iter().skip(skipped(1)) {
        let ready = stage.dir().join(signal);
        let mut child = command(ready.to_str().unwrap()).stdout(std::process::Stdio::null()).spawn().unwrap();
        assert!(eventually(|| ready.exists()) && survivors(&stage).len() > 2);
        // A shell that runs in the background hands down an ignored INT; TERM ends a process in the same way.
        let kill = format!("kill -s {signal} {0}; kill -s TERM {0}", child.id());
        std::process::Command::new("sh").args(["-c", &kill]).output().unwrap();
        child.wait().unwrap();
        assert!(eventually(is_clean), "{signal}: {:?}", survivors(&stage));
    }
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn ends_as_told(c: &Client) -> Outcome {
    match env::var("ENDING").unwrap().as_str() {
        "pass" => Ok(()),
        "error" => c.goto("no url").await.and(Err(fantoccini::error::CmdError::WaitTimeout)),
        "panic" => panic!("as told"),
        ready => {
            fs::write(ready, "")?;
            std::future::pending().await
        }
    }
}

#[test]
fn should_panic_works_but_not_for_a_missing_browser() {
    let stage = Stage::new("chrome").unshared();
    stage.run("panics_as_expected").succeeds();
    let run = stage.run_with("panics_as_expected", &[("PATH", "")]);
    run.fails().says("no chromedriver is on PATH");
}

#[healing_locator::test]
#[should_panic]
#[ignore = "a subject"]
async fn panics_as_expected(c: Client) {
    assert_eq!(c.get_window_size().await.unwrap(), (0, 0));
}

fn a_missing_driver_or_browser_names_the_cure(stage: Stage) {
    let stage = stage.unshared();
    let (options, driver, cure) = match stage.browser {
        "chrome" => ("goog:chromeOptions", "chromedriver", "apt-get install -y chromium chromium-driver"),
        _ => ("moz:firefoxOptions", "geckodriver", "apt-get install -y firefox-esr"),
    };
    stage.run_with("pays", &[("PATH", "")]).fails().says(&format!("no {driver} is on PATH")).says(cure);
    stage.configure(&format!("[capabilities.'{options}']\nbinary = '/bin/false'"));
    stage.run("pays").fails().says("of another version than its driver").says(cure);
}

#[test]
fn the_window_has_the_configured_size() {
    let stage = Stage::new("chrome").unshared();
    stage.configure("window = [900, 700]").run("has_a_small_window").succeeds();
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn has_a_small_window(c: Client) {
    assert_eq!(c.get_window_size().await.unwrap(), (900, 700));
}

#[test]
fn tests_with_their_own_client_are_named_and_judged() {
    let stage = Stage::new("chrome");
    let subjects = ["above_tokio", "below_tokio", "only_its_page_object", "in_a_spawned_task"];
    let run = stage.show(&pay_page("pay")).finish(&mut stage.command(&subjects));
    let successes = run.passes_untouched().records.iter().filter(|record| matches!(record, Record::Found { .. }));
    assert_eq!(successes.count(), subjects.len());
    let run = stage.show(&pay_page("checkout")).finish(&mut stage.command(&subjects));
    for subject in subjects {
        let test = format!("harness::{subject}");
        assert!(run.succeeds().attempts().iter().any(|attempt| attempt.test == test), "{test}");
        let judged = run.records.contains(&Record::Verdict { test, passed: true });
        assert_eq!(judged, subject != "only_its_page_object", "{subject}");
    }

    stage.configure("profile = 3").show(&pay_page("pay")).run("above_tokio").passes_untouched().says("healing is off");
}

#[healing_locator]
#[tokio::test]
#[ignore = "a subject"]
async fn above_tokio() -> Outcome {
    browser().await.client().find(Locator::Id("pay")).await?;
    Ok(())
}

#[tokio::test]
#[healing_locator]
#[ignore = "a subject"]
async fn below_tokio() {
    assert!(browser().await.client().find(Locator::Id("pay")).await.unwrap().is_enabled().await.unwrap());
}

struct Basket(Client);

#[healing_locator]
impl Basket {
    async fn pay(&self) -> Outcome {
        self.0.find(Locator::Id("pay")).await?.click().await
    }
}

#[tokio::test]
#[ignore = "a subject"]
async fn only_its_page_object() -> Outcome {
    Basket(browser().await.client().clone()).pay().await
}

#[tokio::test(flavor = "multi_thread")]
#[healing_locator]
#[ignore = "a subject"]
async fn in_a_spawned_task() -> Outcome {
    let browser = browser().await;
    let basket = Basket(browser.client().clone());
    tokio::spawn(async move { basket.pay().await }).await.unwrap()
}
