//! Many processes at one store.
#![cfg(target_os = "linux")]

use healing_locator::__tool::store::Store;
use healing_locator_tests::{Lender, Run, files_below};

use crate::shop::Shop;

const PROCESSES: usize = 16;
/// The size at which the victim's write is cut off. Its large screen is longer, and all else shorter.
const LIMIT: usize = 65_536;

/// After the release each test heals `#pay` and records screens of its own. Test 0 limits the size of its
/// files, so the kernel kills it in the middle of writing a screen, while it holds the store's lock.
const WORK: &str = r##"use std::{env, fs, path::Path, process, time::Duration};
    async fn until(holds: impl Fn() -> bool) {
        let wait = async { while !holds() { tokio::time::sleep(Duration::from_millis(50)).await } };
        tokio::time::timeout(Duration::from_secs(600), wait).await.unwrap();
    }
    #[healing_locator] async fn record(c: &Client, id: &str, lines: usize) -> Done {
        let show = "document.body.innerHTML = `<b id=${arguments[0]}>New</b>` + '<p>Filler</p>'.repeat(arguments[1])";
        c.execute(show, vec![id.into(), lines.into()]).await?;
        c.find(Locator::Id(id)).await.map(drop)
    }
    #[healing_locator] async fn work(c: &Client, number: u8) -> Done {
        let (meeting, name) = (env::var("MEETING").unwrap(), char::from(b'g' + number));
        open(c, "/order").await?;
        fs::write(format!("{meeting}/{number}"), process::id().to_string())?;
        until(|| fs::read_dir(&meeting).unwrap().count() == 16).await;
        c.find(Locator::Css("#pay")).await?;
        if env::var("RELEASED").is_err() { return Ok(()) }
        record(c, &format!("before-{name}"), 1).await?;
        if number == 0 {
            let pid = format!("--pid={}", process::id());
            assert!(process::Command::new("prlimit").args([&pid, "--fsize=LIMIT", "--core=0"]).status()?.success());
            return record(c, "large", 4000).await;
        }
        let victim = format!("/proc/{}", fs::read_to_string(format!("{meeting}/0"))?);
        until(|| !Path::new(&victim).exists()).await;
        record(c, &format!("after-{name}"), 1).await
    }
"##;

#[test]
fn sixteen_processes_record_and_heal_while_one_is_killed_in_mid_write() {
    let test =
        |n| format!("#[healing_locator::test] async fn works_{n}(c: Client) -> Done {{ work(&c, {n}).await }}\n");
    let tests = WORK.replace("LIMIT", &LIMIT.to_string()) + &String::from_iter((0..PROCESSES).map(test));
    let (shop, tabs) = (Shop::new("cli-parallel", &tests), Lender::of_tabs());
    let nextest = |variable: &str| {
        let (meeting, mut cargo) = (tempfile::tempdir().unwrap(), shop.command(env!("CARGO")));
        cargo.args(["nextest", "run", "--no-fail-fast", "--success-output=final", &format!("-j{PROCESSES}")]);
        Run::of(cargo.env("HEAL_WEBDRIVER_URL", tabs.url()).env("MEETING", meeting.path()).env(variable, "1"))
    };
    shop.show("/order", "<button id=pay>Pay</button>");
    nextest("FIRST").succeeds().never_says("healing-locator:");
    let store = Store::at(shop.dir());
    assert_eq!((store.tests().len(), store.screen_ids().len()), (PROCESSES, 1));

    shop.show("/order", "<button id=checkout>Pay</button>");
    let run = nextest("RELEASED");
    run.fails().says("15 passed").says("1 failed").never_says("healing-locator: warning");
    assert!(["SIGXFSZ", "SIG 25"].iter().any(|signal| run.stderr.contains(signal)), "{}", run.output());

    assert!(store.check().is_empty());
    let counts: Vec<_> = store.tests().into_iter().map(|test| test.unwrap().occurrences.len()).collect();
    assert_eq!(counts, [&[2][..], &[3; PROCESSES - 1]].concat());
    assert!(files_below(store.dir()).values().all(|file| file.len() < LIMIT), "the half file is cleared away");
    let [entry] = &shop.entries()[..] else { panic!("{:?}", shop.entries()) };
    assert!(entry["status"] == "healed" && entry["tests"].as_array().unwrap().len() == PROCESSES, "{entry}");
}
