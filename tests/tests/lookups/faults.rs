//! A fault of ours never fails a lookup that worked, and never hides the error of one that did not.

use std::{fs, path::Path, process::Stdio, time::Duration};

use fantoccini::{Client, Locator};
use healing_locator::__tool::store::Store;
use healing_locator_engine::decision::Reason;
use healing_locator_tests::{Run, Stage};

use crate::{Outcome, open, pay_page};

#[track_caller]
fn warns_once(run: &Run, cause: &str, cure: &str) {
    let warnings: Vec<_> = run.passes_untouched().stderr.lines().filter(|line| line.contains("warning")).collect();
    assert!(matches!(warnings[..], [warning] if warning.contains(cause) && warning.contains(cure)), "{}", run.output());
}

fn rewrite(stage: &Stage, folder: &str, change: impl Fn(&str) -> String) {
    for (path, bytes) in stage.stored().into_iter().filter(|(path, _)| path.starts_with(folder)) {
        fs::write(stage.store_dir().join(path), change(&String::from_utf8(bytes).unwrap())).unwrap();
    }
}

#[test]
fn a_damaged_baseline_costs_one_warning_and_is_kept() {
    type Damage = fn(&str) -> String;
    let truncate: Damage = |text| text[..text.len() / 2].into();
    let conflict: Damage = |text| format!("<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> branch\n");
    let newer: Damage = |text| text.replace("\"version\":1", "\"version\":2").replace("screen 1", "screen 2");
    let stage = Stage::new("chrome");
    let sound = stage.record(&pay_page("pay"), "pays").stored();
    for folder in ["tests", "screens"] {
        for (damage, cause, cure) in [
            (truncate, "truncated", "--refresh"),
            (conflict, "merge conflict", "--refresh"),
            (newer, "newer", "Upgrade"),
        ] {
            rewrite(&stage, folder, damage);
            let damaged = stage.stored();
            warns_once(&stage.show(&pay_page("pay")).run("pays"), cause, cure);
            assert!(stage.stored() == damaged);
            if cause == "truncated" {
                stage
                    .show(&pay_page("checkout"))
                    .run("pays")
                    .declines(Reason::NoBaseline)
                    .says("NoSuchElement")
                    .says(cause);
                stage.show(&pay_page("pay")).run_with("pays", &[("HEAL_RECORD", "all")]).passes_untouched();
                assert!(stage.stored() == sound, "the cure works");
            }
            sound.iter().for_each(|(path, bytes)| fs::write(stage.store_dir().join(path), bytes).unwrap());
        }
    }
}

#[test]
fn baselines_checked_out_with_crlf_read_the_same() {
    let stage = Stage::new("chrome");
    stage.record(&pay_page("pay"), "pays");
    rewrite(&stage, "", |text| text.replace('\n', "\r\n"));
    let stored = stage.stored();
    assert!(stage.run("pays").passes_untouched().warnings().is_empty() && stage.stored() == stored);
    stage.show(&pay_page("checkout")).run("pays").heals_to(&["checkout"]);
}

#[test]
fn a_store_or_log_that_cannot_be_written_costs_one_warning() {
    // Permissions do not stop root, but a file in a folder's place stops anyone.
    let stage = Stage::new("chrome");
    fs::write(stage.store_dir(), "").unwrap();
    warns_once(&stage.show(&pay_page("pay")).run("finds_two"), "cannot be written", "HEAL_RECORD=none");

    let stage = Stage::new("chrome");
    fs::write(stage.dir().join("target"), "").unwrap();
    warns_once(&stage.show(&pay_page("pay")).run("pays"), "run log", "Make it writable");
    stage.show(&pay_page("checkout")).run("pays").succeeds().says("healed");
}

#[cfg(unix)]
#[test]
fn a_full_disk_costs_one_warning_and_leaves_no_half_file() {
    // With a limit on file size, a write stops part of the way, as on a full disk. The browser runs
    // under its own server, outside the limit.
    let (stage, grid) = (Stage::new("chrome"), healing_locator_tests::Grid::start());
    stage.show(&(pay_page("pay") + &"<p>Some filler text</p>".repeat(4000)));
    let subject = stage.command(&["finds_two"]);
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 128; exec \"$0\" \"$@\""])
        .arg(subject.get_program())
        .args(subject.get_args());
    limited
        .envs(subject.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .env("HEAL_WEBDRIVER_URL", &grid.url);
    warns_once(&stage.finish(&mut limited), "cannot be written", "free some space");
    assert!(stage.stored().is_empty());
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn finds_two(c: Client) -> Outcome {
    open(&c).await?;
    c.find(Locator::Id("pay")).await?;
    c.find(Locator::Id("cancel")).await.map(drop)
}

#[test]
fn a_strict_policy_and_fields_with_awkward_names_do_not_stop_a_heal() {
    let page = |id: &str| {
        let names =
            ["id", "children", "firstChild", "nextSibling", "localName", "getAttribute", "matches", "shadowRoot"];
        let fields: String = names.iter().map(|name| format!("<input name={name} aria-label={name}>")).collect();
        format!(
            "<!doctype html><meta http-equiv=Content-Security-Policy content=\"default-src 'none'\"><title>Shop</title>\
             <img name=title alt=''><form>{fields}<button type=button id={id}>Pay now</button><button id=cancel>Cancel</button></form>"
        )
    };
    for browser in ["chrome", "firefox"] {
        let stage = Stage::new(browser);
        stage.server.page("/", &page("pay"));
        assert!(stage.run("finds_two").passes_untouched().warnings().is_empty());
        stage.server.page("/", &page("checkout"));
        stage.run("finds_two").heals_to(&["checkout"]);
    }
}

#[test]
fn overwritten_built_ins_cost_one_warning() {
    let stage = Stage::new("chrome");
    let broken = "<script>Element.prototype.getAttributeNames = () => { throw new Error('gone') }</script>";
    warns_once(
        &stage.show(&(pay_page("pay") + broken)).run("finds_two"),
        "capture script failed",
        "healing_locator(off)",
    );
    stage.record(&pay_page("pay"), "finds_two").show(&(pay_page("checkout") + broken));
    stage.run("finds_two").declines(Reason::Limit).says("NoSuchElement");
}

#[test]
fn an_alert_that_opens_after_the_lookup_is_left_for_the_test() {
    let stage = Stage::new("chrome");
    // Opens the alert at the worst moment: after the find, as the capture starts.
    let trap = "<script>const names = Element.prototype.getAttributeNames; let armed = true;\
        Element.prototype.getAttributeNames = function () { if (armed) { armed = false; alert('Hello') } return names.call(this) }</script>";
    warns_once(
        &stage.show(&(pay_page("pay") + trap)).run("finds_then_reads_an_alert"),
        "alert is open",
        "Accept or dismiss",
    );
}

#[healing_locator::test]
#[ignore = "a subject"]
async fn finds_then_reads_an_alert(c: Client) -> Outcome {
    open(&c).await?;
    c.find(Locator::Id("pay")).await?;
    assert_eq!(c.get_alert_text().await?, "Hello");
    Ok(())
}

#[test]
fn a_page_past_the_limits_is_declined() {
    let stage = Stage::new("chrome");
    let wide = "<div hidden id=more></div><script>more.innerHTML = '<i></i>'.repeat(100001)</script>";
    let deep = "<div hidden id=more></div><script>let at = more; for (let i = 0; i < 1100; i++) at = at.appendChild(document.createElement('i'))</script>";
    warns_once(&stage.show(&(pay_page("pay") + wide)).run("finds_two"), "more than 100000 elements", "smaller page");
    stage.record(&pay_page("pay"), "pays");
    stage.show(&(pay_page("checkout") + wide)).run("pays").declines(Reason::Limit).says("more than 100000 elements");
    stage.show(&(pay_page("checkout") + deep)).run("pays").declines(Reason::Limit).says("more than 1000 levels");
}

const PROCESSES: usize = 16;

/// Each process gets its own test name and its own page, as tests under nextest do.
#[test]
fn sixteen_processes_share_the_store_while_one_is_killed() {
    let stage = Stage::new("chrome");
    let start = |number: usize| {
        let mut command = stage.command(&["works_under_a_given_name"]);
        command.env("NUMBER", number.to_string()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let is_writing = |dir: &Path| {
        fs::read_dir(dir)
            .into_iter()
            .flatten()
            .flatten()
            .any(|entry| entry.path().extension().is_some_and(|e| e == "tmp"))
    };
    let finish = |children: Vec<std::process::Child>, expected: &str| {
        for child in children {
            let output = child.wait_with_output().unwrap();
            let stderr = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success() && stderr.contains(expected) && !stderr.contains("warning"), "{output:?}");
        }
    };

    // The victim goes first and records without end, so it can be caught holding the lock.
    stage.show(&pay_page("pay"));
    let mut victim = start(0);
    let screens = stage.store_dir().join("screens");
    let await_a_write = || {
        let since = std::time::Instant::now();
        while !is_writing(&screens) && since.elapsed() < Duration::from_secs(120) {}
    };
    await_a_write();
    let others = (1..PROCESSES).map(start).collect();
    await_a_write();
    assert!(victim.try_wait().unwrap().is_none());
    victim.kill().unwrap();
    victim.wait().unwrap();
    finish(others, "");

    let store = Store::at(stage.dir());
    assert!(store.check().is_empty());
    let complete =
        store.tests().into_iter().flatten().filter(|test| test.test.name != "number_0" && test.occurrences.len() == 2);
    assert_eq!(complete.count(), PROCESSES - 1);
    stage.show(&pay_page("checkout"));
    finish((1..=PROCESSES).map(start).collect(), "healed");
}

#[test]
#[ignore = "a subject"]
fn works_under_a_given_name() {
    use healing_locator::__tool::{config::Config, harness::Browser};

    #[healing_locator::healing_locator]
    async fn work(c: &Client, endless: bool) -> Outcome {
        open(c).await?;
        c.find(Locator::Id("pay")).await?;
        c.find(Locator::Id("cancel")).await?;
        for round in (0..10_000).take_while(|_| endless) {
            let name: String = format!("{round:04}").bytes().map(|digit| char::from(digit - b'0' + b'k')).collect();
            c.execute(
                "document.body.innerHTML = `<b id=${arguments[0]}></b>` + '<p>Filler</p>'.repeat(2000)",
                vec![name.as_str().into()],
            )
            .await?;
            c.find(Locator::Id(&name)).await?;
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        Ok(())
    }

    let number = std::env::var("NUMBER").unwrap();
    let thread = std::thread::Builder::new().name(format!("number_{number}")).spawn(move || {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let browser = Browser::open(&Config::default()).await.unwrap();
            work(browser.client(), number == "0").await.unwrap();
        });
    });
    thread.unwrap().join().unwrap();
}
