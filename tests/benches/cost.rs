//! What healing costs, in plain finds of the same run. Run it in debug, as users run their tests:
//!
//!     cargo bench --profile dev -p healing-locator-tests --bench cost
//!
//! With `-- commands` it only counts WebDriver commands.

use std::{
    env,
    hash::{BuildHasher, RandomState},
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use fantoccini::{Client, Locator, error::CmdError};
use healing_locator::{
    __private::{Package, TestInfo, TestScope},
    __tool::{config::Config, harness::Browser, log, page, store},
    healing_locator,
};
use healing_locator_tests::{
    Lender, Server, files_below,
    large_page::{BUTTONS, button_id, large_page},
    timing::{median, timed},
};

const PHASE_VAR: &str = "COST_PHASE";
/// Each makes every lookup twice.
const PASSING_TESTS: usize = 6;
const HEALS: usize = 30;
const ROUNDS: usize = 40;

/// A test records at most 32 values of a built locator, so the 200 lookups need several functions.
macro_rules! finders {
    ($($name:ident)*) => {
        $(
            #[healing_locator]
            async fn $name(c: &Client, id: &str) -> Result<(), CmdError> {
                c.find(Locator::Id(id)).await.map(drop)
            }
        )*

        async fn healing(c: &Client, number: usize, id: &str) {
            let mut first = 0;
            $(
                first += 25;
                if number < first {
                    return $name(c, id).await.unwrap();
                }
            )*
        }
    };
}
finders!(first second third fourth fifth sixth seventh eighth);

async fn plain(c: &Client, id: &str) {
    c.find(Locator::Id(id)).await.unwrap();
}

fn main() {
    let Ok(phase) = env::var(PHASE_VAR) else { return stage() };
    // The runtime names a test after its thread.
    let thread = std::thread::Builder::new().name("cost".into()).spawn(move || {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let (server, config) = (Server::start(), Config::load(Path::new(".")).unwrap());
            server.page("/old", &large_page("orders", "old", 75, 1));
            if let Some(is_recorded) = phase.strip_prefix("count").map(str::is_empty) {
                return count_commands(&server, config, is_recorded).await;
            }
            let browser = Browser::open(&config).await.unwrap();
            let c = browser.client();
            c.goto(&server.url("/old")).await.unwrap();
            if phase == "record" {
                return record(c).await;
            }
            measure_passing(c).await;
            server.page("/old", &large_page("orders", "new", 75, 1));
            c.refresh().await.unwrap();
            measure_heals(c, &config).await;
        });
    });
    thread.unwrap().join().unwrap();
}

fn stage() {
    let dir = tempfile::tempdir().unwrap();
    let phases = [["record", "measure"], ["count, recording", "count"]];
    let only_counts = env::args().any(|argument| argument == "commands");
    for phase in phases[usize::from(only_counts)..].concat() {
        let mut child = Command::new(env::current_exe().unwrap());
        child
            .env(PHASE_VAR, phase)
            .env("CARGO_MANIFEST_DIR", dir.path())
            .env(log::RUN_DIR_VAR, dir.path().join(log::RUNS).join(phase));
        let output = child.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        print!("{}", String::from_utf8_lossy(&output.stdout));
    }
    for (path, bytes) in files_below(&dir.path().join(store::FOLDER)) {
        println!("stored: {} bytes in {}", bytes.len(), path.display());
    }
}

async fn record(c: &Client) {
    let mut times = Vec::new();
    for number in 0..BUTTONS {
        times.push(timed(healing(c, number, &button_id("old", number))).await);
    }
    // The second sweep is a further round of a loop, but for its first lookup.
    healing(c, 0, &button_id("old", 0)).await;
    let mut finds = Vec::new();
    for number in 0..BUTTONS {
        finds.push(timed(plain(c, &button_id("old", number))).await);
    }
    let time = median(&times);
    println!("recording one lookup: {:.1} plain finds ({time:.1} ms)", time / median(&finds));
}

/// The times of the same lookups: plain, plain again as a control, and ours.
#[derive(Default)]
struct Sides([Vec<Duration>; 3]);

impl Sides {
    /// Whichever goes first finds the browser colder, and its pauses come in a rhythm. So the order is irregular.
    async fn sweep(&mut self, c: &Client) {
        const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let shuffle = RandomState::new();
        for number in 0..BUTTONS {
            let id = button_id("old", number);
            for side in ORDERS[(shuffle.hash_one(number) % 6) as usize] {
                let time = if side == 2 { timed(healing(c, number, &id)).await } else { timed(plain(c, &id)).await };
                self.0[side].push(time);
            }
        }
    }

    fn sum(&self, side: usize) -> f64 {
        self.0[side].iter().sum::<Duration>().as_secs_f64()
    }

    fn print(&self, what: &str) {
        println!("{what}, where a plain find takes {:.2} ms:", median(&self.0[0]));
        for (side, name) in [(1, "control"), (2, "ours")] {
            // The machine's speed drifts by more than we add, so each time is set against its neighbour's.
            let pairs = self.0[side].iter().zip(&self.0[0]);
            let mut ratios: Vec<_> = pairs.map(|(time, plain)| time.div_duration_f64(*plain)).collect();
            ratios.sort_by(f64::total_cmp);
            let pauses = ratios.iter().filter(|&&ratio| ratio > 2.0).count();
            let (middle, sums) = (ratios[ratios.len() / 2], self.sum(side) / self.sum(0));
            println!("  {name}: {middle:.3} in the median pair, {sums:.3} by the sums, with {pauses} pauses");
        }
    }
}

async fn measure_passing(c: &Client) {
    let (mut first, mut again, mut starts) = (Sides::default(), Sides::default(), Duration::ZERO);
    let package = Package { name: env!("CARGO_PKG_NAME"), dir: env!("CARGO_MANIFEST_DIR") };
    for _ in 0..PASSING_TESTS {
        // What the attribute puts around a test. It reads the test's baselines.
        let started = Instant::now();
        let scope = TestScope::enter(TestInfo { package, module: "cost", function: "cost", should_panic: false });
        starts += started.elapsed();
        first.sweep(c).await;
        again.sweep(c).await;
        starts += timed(async { scope.leave(Some(true)) }).await;
    }
    first.print("a passing lookup, the first time in its test");
    again.print("a passing lookup, again");
    let whole = |side| first.sum(side) + again.sum(side);
    println!(
        "whole tests, with {:.1} ms each to start and end: control {:.3}, ours {:.3} by the sums",
        starts.as_secs_f64() * 1000.0 / PASSING_TESTS as f64,
        whole(1) / whole(0),
        (whole(2) + starts.as_secs_f64()) / whole(0)
    );
}

async fn measure_heals(c: &Client, config: &Config) {
    let [mut finds, mut misses, mut whole, mut cached, mut captures, mut screenshots] = [const { Vec::new() }; 6];
    for number in (0..BUTTONS).step_by(BUTTONS / HEALS) {
        let old = button_id("old", number);
        whole.push(timed(healing(c, number, &old)).await);
        cached.push(timed(healing(c, number, &old)).await);
        for _ in 0..10 {
            finds.push(timed(plain(c, &button_id("new", number))).await);
        }
    }
    for _ in 0..HEALS {
        misses.push(timed(c.find(Locator::Id("none"))).await);
        captures.push(timed(page::capture(c, config)).await);
        screenshots.push(timed(page::screenshot(c, true)).await);
    }
    c.execute("document.body.appendChild(document.createElement('input')).value = 'typed'", vec![]).await.unwrap();
    c.execute("document.body.lastChild.style = 'position: fixed; top: 0; right: 0'", vec![]).await.unwrap();
    let mut covered = Vec::new();
    for number in (1..BUTTONS).step_by(BUTTONS / HEALS) {
        covered.push(timed(healing(c, number, &button_id("old", number))).await);
    }
    let find = median(&finds);
    println!("elements: {}", page::capture(c, config).await.unwrap().nodes().len());
    for (what, times) in [
        ("whole heal", whole),
        ("whole heal, with a field to cover", covered),
        ("cached heal", cached),
        ("  a plain miss", misses),
        ("  a capture", captures),
        ("  a screenshot", screenshots),
    ] {
        let time = median(&times);
        println!("{what}: {:.1} plain finds ({time:.1} ms)", time / find);
    }
}

#[healing_locator]
async fn is_there(c: &Client, id: &str) -> bool {
    c.find(Locator::Id(id)).await.is_ok()
}

/// Counts what reaches the driver for lookups that pass, check for absence and poll.
async fn count_commands(server: &Server, config: Config, is_recorded: bool) {
    let lender = Lender::start("chrome");
    let browser = Browser::open(&Config { webdriver_url: Some(lender.url()), ..config }).await.unwrap();
    let (c, package) = (browser.client(), Package { name: env!("CARGO_PKG_NAME"), dir: env!("CARGO_MANIFEST_DIR") });
    let scope = TestScope::enter(TestInfo { package, module: "cost", function: "cost", should_panic: false });
    c.goto(&server.url("/old")).await.unwrap();
    let mut finds = Vec::new();
    for _ in 0..ROUNDS {
        finds.push(timed(plain(c, &button_id("old", 0))).await);
    }
    let measure = async |what: &str, id: &str, rounds: usize| {
        lender.take_commands();
        let mut times = Vec::new();
        for _ in 0..rounds {
            times.push(timed(is_there(c, id)).await);
        }
        let extra = lender.take_commands().len() - rounds;
        let mean = times.iter().sum::<Duration>().as_secs_f64() * 1000.0 / rounds as f64;
        if is_recorded {
            let [first, middle, mean] = [median(&times[..1]), median(&times), mean].map(|time| time / median(&finds));
            println!("{what}, {rounds} times: {extra} extra commands");
            println!("  in plain finds: {first:.1} at first, {middle:.1} in the median, {mean:.1} in the mean");
        }
        extra
    };
    let extra = measure("a lookup that finds its element", &button_id("old", 0), ROUNDS).await;
    assert!(extra == 0 || !is_recorded, "a passing lookup sent a command of its own");
    measure("a check for absence", "alert", 1).await;
    measure("polling for what never comes", "spinner", ROUNDS).await;
    if is_recorded {
        server.page("/old", &large_page("orders", "new", 75, 1));
        c.refresh().await.unwrap();
    }
    measure("polling a renamed element", &button_id("old", 1), ROUNDS).await;
    scope.leave(Some(true));
    browser.close().await;
}
