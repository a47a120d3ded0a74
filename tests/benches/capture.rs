//! Where the time of a capture goes, on a page of 1,000 elements:
//!
//!     cargo bench --profile dev -p healing-locator-tests --bench capture

use std::{collections::BTreeMap, path::Path, time::Duration};

use fantoccini::Locator;
use healing_locator::__tool::{config::Config, harness::Browser, page};
use healing_locator_engine::screen::{MAX_DEPTH, MAX_NODES, Screen};
use healing_locator_tests::{
    Server,
    large_page::{button_id, large_page},
    timing::{median, timed},
};
use serde_json::json;

const ROUNDS: usize = 60;
const FUNCTIONS: &str = concat!(
    include_str!("../../runtime/src/page/dom.js"),
    include_str!("../../runtime/src/page/describe.js"),
    include_str!("../../runtime/src/page/icon.js"),
    include_str!("../../runtime/src/page/state.js"),
    include_str!("../../runtime/src/page/secrets.js"),
    include_str!("../../runtime/src/page/capture.js"),
);

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let (server, config) = (Server::start(), Config::load(Path::new(".")).unwrap());
    let browser = Browser::open(&config).await.unwrap();
    let c = browser.client();
    c.goto(&server.page("/", &large_page("orders", "task", 75, 1)).url("/")).await.unwrap();
    let request = json!({ "marked": [], "blank": [], "passwords": [], "maxNodes": MAX_NODES, "maxDepth": MAX_DEPTH });
    let run = async |script: &str| c.execute(script, vec![request.clone()]).await.unwrap();
    let text = run(&format!("{FUNCTIONS} return window.kept = capture(arguments[0]).screen")).await;
    let text = text.as_str().unwrap();
    let idle = format!("{FUNCTIONS} return 0");
    let plain =
        format!("{FUNCTIONS} const start = performance.now(); capture(arguments[0]); return performance.now() - start");
    let clocked = format!("{FUNCTIONS}{} return profile(arguments[0])", include_str!("capture.js"));

    let mut times: BTreeMap<String, Vec<Duration>> = BTreeMap::new();
    let mut note = |part: &str, time| times.entry(part.into()).or_default().push(time);
    let from_milliseconds = |time: f64| Duration::from_secs_f64(time / 1000.0);
    for round in 0..ROUNDS {
        note("find", timed(c.find(Locator::Id(&button_id("task", round)))).await);
        note("whole", timed(page::capture(c, &config)).await);
        note("command", timed(run("return 0")).await);
        note("idle", timed(run(&idle)).await);
        note("reply", timed(run("return window.kept")).await);
        note("script", from_milliseconds(run(&plain).await.as_f64().unwrap()));
        for (part, time) in run(&clocked).await.as_object().unwrap() {
            note(&format!("  {part}"), from_milliseconds(time.as_f64().unwrap()));
        }
        note("parse", timed(async { Screen::from_text(text) }).await);
        let mut screen = Screen::from_text(text).unwrap();
        note("blank", timed(async { config.blanker.screen(&mut screen) }).await);
    }
    browser.close().await;

    let of = |part: &str| median(&times[part]);
    let print = |what: &str, time: f64| println!("{what:32}{time:6.1} ms {:5.1} plain finds", time / of("find"));
    print("a whole capture", of("whole"));
    print("an empty script", of("command"));
    print("sending and compiling ours", of("idle") - of("command"));
    print("running it", of("script"));
    // The clocks slow the script down, so each part gets its share of the time without them.
    let parts: Vec<_> = times.keys().filter(|part| part.starts_with(' ')).collect();
    let slowed: f64 = parts.iter().map(|part| of(part)).sum();
    parts.iter().for_each(|part| print(part, of(part) / slowed * of("script")));
    print(&format!("returning {} kB", text.len() / 1000), of("reply") - of("command"));
    print("parsing them", of("parse"));
    print("blanking secrets", of("blank"));
}
