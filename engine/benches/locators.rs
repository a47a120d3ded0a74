//! Writing a locator and ranking without a baseline, beside reading the same screen's text form.
//!
//! Tests run these unoptimised, so also run `cargo bench --profile dev --bench locators`.

use divan::Bencher;
use healing_locator_engine::{
    decide::rank,
    decision::{Profile, Question},
    intent::{Action, Intent},
    locator::{Kind, Locator, Target, Use},
    screen::Screen,
    words::Vocabulary,
};

const SIZES: [usize; 3] = [1_000, 10_000, 90_000];

fn main() {
    divan::main();
}

/// A table whose rows differ only in one text, which is the most work: every anchor is tried.
fn table(nodes: usize) -> String {
    let line = |depth: u8, position: usize, rest: &str| format!("{depth} {position} 0 0 9 9\t\t{rest}\n");
    let rows = (1..nodes / 4).flat_map(|row| {
        [
            line(2, row, "tr\trow\t\t\tclass=order"),
            line(3, 1, &format!("td\tcell\t\tOrder A-{row}")),
            line(3, 2, "td\tcell\t\t\tclass=actions"),
            line(4, 1, "button\tbutton\tEdit\tEdit\tclass=btn edit\ttype=button"),
        ]
    });
    let top = line(0, 1, "html") + &line(1, 1, "table\ttable\t\t\tid=orders");
    format!("healing-locator screen 1\n{top}{}end\n", rows.collect::<String>())
}

#[divan::bench(args = SIZES, sample_count = 10)]
fn read_the_screen(bencher: Bencher, nodes: usize) {
    let text = table(nodes);
    bencher.bench(|| Screen::from_text(&text));
}

#[divan::bench(args = SIZES, sample_count = 10)]
fn write_a_locator(bencher: Bencher, nodes: usize) {
    let screen = Screen::from_text(&table(nodes)).unwrap();
    let (locator, nodes) = (Locator::new(Kind::Css, "#gone"), [screen.nodes().len() - 1]);
    let wanted = Target::within(&screen, None, &nodes);
    bencher.bench(|| Use { locator: &locator, wanted, baseline: None, list: false, action: Action::Click }.repairs());
}

#[divan::bench(args = SIZES, sample_count = 10)]
fn rank_without_a_baseline(bencher: Bencher, nodes: usize) {
    let screen = Screen::from_text(&table(nodes)).unwrap();
    let (broken, intent) = (Locator::new(Kind::Css, "tr[data-order='A-7'] .edit"), Intent::default());
    let terms = Question::new(&intent, Profile::Balanced);
    let vocabulary = Vocabulary::default();
    bencher.bench(|| rank(&screen, &broken, &terms, &vocabulary));
}
