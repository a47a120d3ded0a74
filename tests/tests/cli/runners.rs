//! The last run and its verdicts, under each runner.

use std::fs;

use healing_locator_tests::{Run, Scratch, cargo_heal, files_below};

use crate::shop::{Shop, clicking, columns};

/// Only the helper is annotated, so the verdicts have to come from the runner.
const UNMARKED: &str = r##"#[healing_locator] async fn save(c: &Client) -> Done { c.find(Locator::Css("#save")).await?.click().await }
    async fn visit() {
        use healing_locator::__tool::{config::Config, harness::Browser};
        let browser = Browser::open(&Config::load(".".as_ref()).unwrap()).await.unwrap();
        open(browser.client(), "/order").await.unwrap();
        save(browser.client()).await.unwrap();
        browser.close().await;
    }
    fn is_set(name: &str) -> bool { std::env::var(name).is_ok() }
    #[tokio::test] async fn a() { visit().await }
    #[tokio::test] async fn b() {
        visit().await;
        if is_set("ABORT") { std::process::abort() }
        assert!(!is_set("PANIC") || std::env::var("NEXTEST_ATTEMPT").is_ok_and(|attempt| attempt == "2"));
    }"##;

fn results(shop: &Shop) -> Vec<String> {
    columns(shop.entries()[0]["results"].as_array().unwrap(), &["/test", "/count", "/passed", "/confirmation"])
}

#[test]
fn only_the_heal_of_a_test_that_passed_is_confirmed() {
    let shop = Shop::new("cli-verdicts", UNMARKED);
    shop.show("/order", "<button id=save>Save</button>").record();
    shop.show("/order", "<button id=keep>Save</button>");
    let test = |fault: &str, arguments: &[&str]| {
        Run::of(shop.command(cargo_heal()).arg("test").args(arguments).env(fault, "1"))
    };
    let a_confirmed = r#"["a",1,true,"confirmed"]"#;

    test("PANIC", &[]).says("b (failed, unconfirmed), a (passed, confirmed)").exits_with(1);
    assert_eq!(results(&shop), [a_confirmed, r#"["b",1,false,"unconfirmed"]"#]);

    test("ABORT", &["--", "--test-threads=1", "--nocapture"]).says("1 broken locator").exits_with(1);
    assert_eq!(results(&shop), [a_confirmed, r#"["b",1,null,"unconfirmed"]"#]);

    test("PANIC", &["--retries", "1", "--runner", "nextest"]).succeeds().says("FLAKY");
    assert_eq!(results(&shop), [a_confirmed, r#"["b",1,true,"confirmed"]"#]);
}

#[test]
fn a_run_spans_every_package_and_binary() {
    let shop = Shop::new("cli-workspace", &clicking("saves", "/order", "#save"));
    shop.write("Cargo.toml", &(shop.read("Cargo.toml") + "members = ['admin']\n"));
    shop.write("admin/Cargo.toml", &Scratch::manifest("cli-workspace-admin")).write("admin/src/lib.rs", "");
    for file in ["tests/second-shop.rs", "admin/tests/shop.rs"] {
        shop.write_tests(file, &clicking("saves", "/order", "#save"));
    }
    shop.show("/order", "<button id=save>Save</button>").record();
    shop.show("/order", "<button id=keep>Save</button>");
    for runner in [&["test", "--workspace"][..], &["nextest", "run", "--workspace"]] {
        shop.cargo(runner).succeeds();
        assert_eq!(
            columns(&shop.entries(), &["/file", "/results/0/binary", "/count", "/confirmation"]),
            [
                r#"["admin/tests/shop.rs","shop",1,"confirmed"]"#,
                r#"["tests/second-shop.rs","second_shop",1,"confirmed"]"#,
                r#"["tests/shop.rs","shop",1,"confirmed"]"#,
            ]
        );
    }
    Run::of(shop.command(cargo_heal()).args(["apply", "--auto"]).current_dir(shop.dir().join("admin"))).succeeds();
    assert!(
        ["admin/tests/shop.rs", "tests/second-shop.rs", "tests/shop.rs"].iter().all(|f| shop.read(f).contains("#keep"))
    );
    shop.cargo(&["test", "--test", "second-shop"]).succeeds();
    assert!(shop.entries().is_empty());
}

#[test]
fn two_partitions_from_two_checkouts_give_one_report() {
    let tests = UNMARKED.to_owned();
    let shop = Shop::new("cli-shards", &tests);
    shop.show("/order", "<button id=save>Save</button>").record();
    shop.show("/order", "<button id=keep>Save</button>");

    let elsewhere = Shop::new("cli-shards-elsewhere", &tests);
    for (path, bytes) in files_below(shop.dir()).into_iter().filter(|(path, _)| !path.starts_with("target")) {
        elsewhere.write(path.to_str().unwrap(), &String::from_utf8(bytes).unwrap());
    }
    let shards = tempfile::tempdir_in(shop.dir()).unwrap();
    for (checkout, part) in [(&shop, "1"), (&elsewhere, "2")] {
        let arguments = ["test", "--runner", "nextest", "--partition", &format!("count:{part}/2")];
        let grid = healing_locator_tests::Grid::start();
        let environment = [("SHOP", shop.server.url("")), ("HEAL_WEBDRIVER_URL", grid.url.clone())];
        Run::of(checkout.command(cargo_heal()).args(arguments).envs(environment)).succeeds();
        assert!(grid.has_served("FindElement"));
        assert_eq!(checkout.entries()[0]["count"], 1);
        fs::rename(checkout.dir().join("target/heal"), shards.path().join(part)).unwrap();
    }
    let merged = shop.json(&["report", "--merge", shards.path().to_str().unwrap()]);
    let entries = merged["entries"].as_array().unwrap();
    assert_eq!(columns(entries, &["/file", "/tests", "/confirmation"]), [r#"["tests/shop.rs",["a","b"],"confirmed"]"#]);
    shop.heal(&["apply", "--merge", shards.path().to_str().unwrap()]).succeeds();
    assert_eq!(shop.tests(), tests.replace("#save", "#keep"));
}

#[test]
fn a_failed_build_is_no_run_and_old_runs_are_removed() {
    let shop = Shop::new("cli-runs", "#[test] fn passes() {}");
    for _ in 0..11 {
        shop.heal(&["test", "--lib"]).succeeds();
    }
    let runs = || fs::read_dir(shop.dir().join("target/heal/runs")).unwrap().count();
    assert_eq!(runs(), 10);
    shop.write_tests("tests/shop.rs", "#[test] fn fails() { nothing }");
    for runner in ["cargo", "nextest"] {
        shop.heal(&["test", "--runner", runner]).says("cannot find value").never_says("broken locators").exits_with(4);
    }
    assert!(runs() <= 10);
}

#[test]
fn a_run_that_passes_over_a_test_is_not_complete() {
    let scratch = Scratch::new("cli-ignored");
    let is_complete = |arguments: &[&str]| {
        let runs = scratch.dir().join("target/heal/runs");
        let _ = fs::remove_dir_all(&runs);
        scratch.heal(&[&["test"], arguments].concat()).succeeds();
        let verdicts = files_below(&runs).into_iter().find(|(path, _)| path.ends_with("verdicts.json")).unwrap().1;
        serde_json::from_slice::<serde_json::Value>(&verdicts).unwrap()["complete"] == true
    };
    scratch.write("src/lib.rs", "#[test] fn quick() {} #[test] fn slow() {}");
    assert!(is_complete(&["--runner", "nextest"]));
    scratch.write(".config/nextest.toml", "[profile.default]\ndefault-filter = 'not test(slow)'");
    assert!(!is_complete(&["--runner", "nextest"]));

    scratch.write(".config/nextest.toml", "").write("tests/later.rs", "#[test] #[ignore] fn later() {}");
    for runner in ["cargo", "nextest"] {
        assert!(!is_complete(&["--runner", runner]), "{runner}");
        assert!(is_complete(&["--runner", runner, "--", "--include-ignored"]), "{runner}");
    }
}

#[test]
fn the_runners_verdict_settles_a_last_miss() {
    let tests =
        UNMARKED.replace("save(browser.client()).await.unwrap();", "assert!(save(browser.client()).await.is_err());");
    let shop = Shop::new("cli-last-miss", &tests);
    shop.show("/order", "");
    let stored = || {
        let tests = shop.stored().into_iter().filter(|(path, _)| path.starts_with("tests"));
        tests.map(|(_, text)| text).collect::<Vec<_>>()
    };
    Run::of(shop.command(cargo_heal()).arg("test").env("PANIC", "1")).exits_with(1);
    let [passed] = &stored()[..] else { panic!("{:?}", stored()) };
    assert!(passed.contains(r#""test":"a""#) && passed.contains(r#""missed":true"#) && !passed.contains("unjudged"));
}
