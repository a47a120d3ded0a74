//! What a suite's many tests come to in one report, in each browser.

use healing_locator_tests::{Run, cargo_heal};

use crate::shop::{Shop, columns};

const TESTS: usize = 10;
/// This many of them spell their lookups out and find twenty times. On the fake driver forty do.
const THOROUGH: usize = 2;

/// The tests run one after another in one browser. Only the first has a wait that is short enough to sit out.
const SHARED: &str = r##"use std::{sync::{LazyLock, atomic::{AtomicU64, Ordering}}, time::{Duration, Instant}};
    static BROWSER: LazyLock<Client> = LazyLock::new(|| {
        use healing_locator::__tool::{config::Config, harness::Browser};
        let runtime = Box::leak(Box::new(tokio::runtime::Runtime::new().unwrap()));
        let open = runtime.spawn(async { Browser::open(&Config::load(".".as_ref()).unwrap()).await.unwrap() });
        let browser = std::thread::scope(|scope| scope.spawn(|| runtime.block_on(open).unwrap()).join().unwrap());
        Box::leak(Box::new(browser)).client().clone()
    });
    static SECONDS: AtomicU64 = AtomicU64::new(1);
    const PAY: Locator = Locator::Css("#pay");
    #[healing_locator] async fn pay(c: &Client, finds: usize) -> Done { BODY }
    #[healing_locator] #[tokio::test] async fn verdict_a() -> Done { pay(&BROWSER, 0).await }
    #[healing_locator] #[tokio::test] async fn verdict_b() {
        pay(&BROWSER, 0).await.unwrap();
        assert!(std::env::var("PANIC").is_err());
    }
"##;

const BODY: &str = r#"
    open(c, "/order").await?;
    let (patience, start) = (Duration::from_secs(SECONDS.swap(60, Ordering::Relaxed)), Instant::now());
    c.wait().at_most(patience).for_element(PAY).await?;
    assert!(patience.as_secs() == 1 || start.elapsed() < patience, "the time-out was paid again");
    for _ in 0..finds { c.find(PAY).await?; }
    Ok(())"#;

fn a_broken_constant_costs_one_time_out_one_entry_and_one_edit(browser: &str) {
    let test = |n: usize| {
        let body = if n < THOROUGH { "let (c, finds) = (&*BROWSER, 20); BODY" } else { "pay(&BROWSER, 1).await" };
        format!("#[healing_locator] #[tokio::test] async fn pays_{n}() -> Done {{ {body} }}\n")
    };
    let tests = (SHARED.to_owned() + &String::from_iter((0..TESTS).map(test))).replace("BODY", BODY);
    let shop = Shop::in_browser(browser, &format!("cli-suite-{browser}"), &tests);
    let run = |filter: &str, variable: &str| {
        Run::of(shop.command(cargo_heal()).args(["test", "--", "--test-threads=1", filter]).env(variable, "1"))
    };
    shop.show("/order", "<button id=pay>Pay</button>");
    run("_", "CALM").succeeds().says("No broken locators");

    shop.show("/order", "<button id=checkout>Pay</button>");
    run("verdict_", "PANIC").exits_with(1);
    assert_eq!(
        columns(shop.entries()[0]["results"].as_array().unwrap(), &["/test", "/passed", "/confirmation"]),
        [r#"["verdict_a",true,"confirmed"]"#, r#"["verdict_b",false,"unconfirmed"]"#]
    );

    std::fs::remove_dir_all(shop.dir().join("target/heal/cache")).unwrap();
    run("pays_", "CALM")
        .succeeds()
        .says("1 broken locator")
        .says(&format!("{} times in {TESTS} tests", THOROUGH * 21 + (TESTS - THOROUGH) * 2));
    shop.heal(&["apply"]).succeeds();
    assert_eq!(shop.tests(), tests.replace("#pay", "#checkout"));
}

#[test]
fn in_chrome() {
    a_broken_constant_costs_one_time_out_one_entry_and_one_edit("chrome");
}

#[test]
fn in_firefox() {
    a_broken_constant_costs_one_time_out_one_entry_and_one_edit("firefox");
}
