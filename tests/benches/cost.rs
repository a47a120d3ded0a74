//! What healing costs, in plain finds of the same run. Run it in debug, as users run their tests:
//!
//!     cargo bench --profile dev -p healing-locator-tests --bench cost

use std::{
    env,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use fantoccini::{Client, Locator, error::CmdError};
use healing_locator::{
    __tool::{config::Config, harness::Browser, log, page, store},
    healing_locator,
};
use healing_locator_tests::{
    Server, files_below,
    large_page::{BUTTONS, button_id, large_page},
};

const PHASE_VAR: &str = "COST_PHASE";
const PASSING_ROUNDS: usize = 3000;
const HEALS: usize = 30;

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

async fn timed<T>(work: impl Future<Output = T>) -> Duration {
    let start = Instant::now();
    work.await;
    start.elapsed()
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

fn main() {
    let Ok(phase) = env::var(PHASE_VAR) else { return stage() };
    // The runtime names a test after its thread.
    let thread = std::thread::Builder::new().name("cost".into()).spawn(move || {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let (server, config) = (Server::start(), Config::load(Path::new(".")).unwrap());
            server.page("/old", &large_page("orders", "old", 75, 1));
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
    for phase in ["record", "measure"] {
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
    println!("recording one lookup: {:.1} ms", median(times));
}

async fn measure_passing(c: &Client) {
    let (mut without, mut with) = (Vec::new(), Vec::new());
    for round in 0..PASSING_ROUNDS {
        let (number, id) = (round % BUTTONS, button_id("old", round % BUTTONS));
        // Whichever goes second finds the browser warmer. An irregular order also keeps the browser's
        // periodic pauses from falling on one side.
        let ours_first = round.count_ones() % 2 == 0;
        for ours in [ours_first, !ours_first] {
            if ours {
                with.push(timed(healing(c, number, &id)).await)
            } else {
                without.push(timed(plain(c, &id)).await)
            }
        }
    }
    let total = |times: &[Duration]| times.iter().sum::<Duration>().as_secs_f64();
    let sums = total(&with) / total(&without);
    let (with, without) = (median(with), median(without));
    println!("plain find: {without:.2} ms");
    println!("passing lookup: {:.3} plain finds by the medians, {sums:.3} by the sums", with / without);
}

async fn measure_heals(c: &Client, config: &Config) {
    let [mut finds, mut misses, mut whole, mut cached, mut captures, mut screenshots] = [const { Vec::new() }; 6];
    for number in (0..BUTTONS).step_by(BUTTONS / HEALS) {
        let old = button_id("old", number);
        whole.push(timed(healing(c, number, &old)).await);
        cached.push(timed(healing(c, number, &old)).await);
    }
    for number in 0..HEALS {
        for _ in 0..10 {
            finds.push(timed(plain(c, &button_id("new", number))).await);
        }
        misses.push(timed(c.find(Locator::Id("none"))).await);
        captures.push(timed(page::capture(c, config)).await);
        screenshots.push(timed(c.screenshot()).await);
    }
    let find = median(finds);
    println!("elements: {}", page::capture(c, config).await.unwrap().nodes().len());
    for (what, times) in [
        ("whole heal", whole),
        ("cached heal", cached),
        ("  a plain miss", misses),
        ("  a capture", captures),
        ("  a screenshot", screenshots),
    ] {
        let time = median(times);
        println!("{what}: {:.1} plain finds ({time:.1} ms)", time / find);
    }
}
