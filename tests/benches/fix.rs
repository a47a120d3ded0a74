//! The healing pass of `cargo heal fix`, with 20 broken locators behind 8-second waits, as a ratio to a green run:
//!
//!     cargo bench --profile dev -p healing-locator-tests --bench fix
//!
//! Eight tests each open a browser and walk five screens. On every second screen, the button that they wait
//! for has a new id. Green and healing runs take turns, and each healing pass starts with an empty cache.

use std::{fs, time::Instant};

use healing_locator_tests::{Run, Scratch, Server, cargo_heal, html, large_page::word, timing::median};

const TESTS: usize = 8;
const SCREENS: usize = 5;
const ROWS: usize = 25;
const ROUNDS: usize = 3;
const MOST: f64 = 1.3;

fn main() {
    let (mut scratch, server) = (Scratch::new("bench-fix"), Server::start());
    scratch.env("SITE", &server.url("")).env("HEAL_BROWSER", "chrome");
    scratch.write("tests/walks.rs", &String::from_iter((0..TESTS).map(test)));
    let timed = |command: &str, broken: bool| {
        for step in 0..TESTS * SCREENS {
            server.page(&format!("/{}", word(step)), &screen(step, broken && step % 2 == 0));
        }
        let _ = fs::remove_dir_all(scratch.dir().join("target/heal"));
        let (mut heal, start) = (scratch.command(cargo_heal()), Instant::now());
        // With no keys to read, `fix` ends after its healing pass.
        let run = Run::of(heal.args([command, "--test", "walks", "--", "--test-threads=1"]));
        let time = start.elapsed();
        run.says(if broken {
            "20 broken locators: 0 declined, 20 healed (20 confirmed)"
        } else {
            "No broken locators"
        });
        time
    };
    timed("test", false);
    let (green, healing): (Vec<_>, Vec<_>) = (0..ROUNDS).map(|_| (timed("test", false), timed("fix", true))).unzip();
    let (green, healing) = (median(&green), median(&healing));
    let (ratio, each) = (healing / green, (healing - green) / 20.0);
    println!(
        "green {green:.0} ms, healing pass {healing:.0} ms: {ratio:.2} times, {each:.0} ms for each broken locator"
    );
    assert!(ratio <= MOST, "the healing pass may take {MOST} times a green run");
}

fn test(number: usize) -> String {
    let step = |step| {
        format!(
            "c.wait().at_most(std::time::Duration::from_secs(8)).for_element(fantoccini::Locator::Css(\"#go-{0}\")).await?;
             c.find(fantoccini::Locator::Id(\"note\")).await?.send_keys(\"Looked over\").await?;
             c.find(fantoccini::Locator::Css(\"form button\")).await?.click().await?;\n",
            word(step)
        )
    };
    format!(
        "#[healing_locator::test] async fn walk_{number}(c: fantoccini::Client) -> Result<(), fantoccini::error::CmdError> {{
             c.goto(&(std::env::var(\"SITE\").unwrap() + \"/{}\")).await?;\n{} Ok(()) }}\n",
        word(number * SCREENS),
        String::from_iter((number * SCREENS..(number + 1) * SCREENS).map(step))
    )
}

fn screen(step: usize, is_renamed: bool) -> String {
    let (name, next) = (word(step), word(step + 1));
    let row = |row| format!("<tr><td><a href=/{0}>{0}</a><td>Open<td><button>Edit</button>", word(100 + row));
    let id = if is_renamed { format!("{name}-onward") } else { format!("go-{name}") };
    let body = format!(
        "<nav><a href=/>Home</a> <a href=/help>Help</a></nav><main><h1>Orders of {name}</h1>\
         <form action=/{next}><label>Note <input id=note></label> <button id={id}>Continue</button></form>\
         <table><tr><th>Customer<th>State<th>Actions{}</table></main>",
        String::from_iter((0..ROWS).map(row))
    );
    html(&format!("Orders of {name}"), &body)
}
