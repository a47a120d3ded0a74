//! The time and memory of one decision, from two screens to the answer, beside a plain scan.

#[path = "../tests/screens/mod.rs"]
mod screens;

use divan::{AllocProfiler, Bencher};
use healing_locator_engine::{
    calibration::{SeededEdit, likely_targets},
    decide::Matching,
    decision::{Profile, Question},
    intent::Intent,
    screen::{NodeId, Screen},
    words::Vocabulary,
};
use screens::{application, button_of_row, table};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const NODES: [usize; 5] = [150, 300, 1_000, 3_000, 30_000];

fn main() {
    // glibc keeps freed memory once it has seen a block this large go. Otherwise chance decides, for each
    // size, whether every round fetches its pages from the kernel anew.
    drop(divan::black_box(vec![0_u8; 30 << 20]));
    divan::main();
}

/// A release that renames every id and class, and rewords and moves the target.
fn release(nodes: usize) -> (Screen, Screen, NodeId) {
    let old = application(nodes, 1);
    let targets = likely_targets(&old);
    let target = targets[targets.len() / 2];
    let (new, _) = SeededEdit::Both.apply(&old, target, 1).unwrap();
    (old, new, target)
}

fn bench_decision(bencher: Bencher, old: &Screen, new: &Screen, target: NodeId, successor: NodeId) {
    let (vocabulary, intent) = (Vocabulary::default(), Intent::default());
    let terms = Question::new(&intent, Profile::Balanced);
    let decide = || Matching::new(old, new, &vocabulary).decide(target, &terms);
    assert_eq!(decide().outcome, Ok(successor));
    bencher.bench(decide);
}

#[divan::bench(args = NODES, max_time = 2)]
fn decision(bencher: Bencher, nodes: usize) {
    let (old, new, target) = release(nodes);
    bench_decision(bencher, &old, &new, target, target);
}

/// The worst case: every label changed, so that nothing is paired in the first pass.
#[divan::bench(args = NODES, max_time = 2)]
fn decision_after_a_redesign(bencher: Bencher, nodes: usize) {
    let (old, mut new, target) = release(nodes);
    for node in new.nodes_mut() {
        (node.name, node.text) = (node.name.to_uppercase(), node.text.to_uppercase());
    }
    bench_decision(bencher, &old, &new, target, target);
}

#[divan::bench(args = [1_000, 10_000], max_time = 2)]
fn decision_in_a_reversed_table(bencher: Bencher, rows: usize) {
    let (old, new) = (table(0..rows, "Edit"), table((0..rows).rev(), "Edit"));
    bench_decision(bencher, &old, &new, button_of_row(rows / 3), button_of_row(rows - 1 - rows / 3));
}

/// The yardstick: scores every new element against the one old element by five signals.
#[divan::bench(args = NODES, max_time = 2)]
fn five_signal_scan(bencher: Bencher, nodes: usize) {
    let (old, new, target) = release(nodes);
    let was = old.node(target);
    let score = |id: NodeId| {
        let node = new.node(id);
        let distance = f64::from(node.rect.x - was.rect.x).hypot(f64::from(node.rect.y - was.rect.y));
        0.20 * f64::from(node.tag == was.tag)
            + 0.20 * f64::from(parent_tag(&new, id) == parent_tag(&old, target))
            + 0.15 / f64::from(1 + node.position.abs_diff(was.position))
            + 0.20 * strsim::normalized_levenshtein(&node.name.to_lowercase(), &was.name.to_lowercase())
            + 0.25 * (1.0 - distance / 500.0).max(0.0)
    };
    bencher.bench(|| (0..new.nodes().len()).map(|id| (id, score(id))).max_by(|a, b| a.1.total_cmp(&b.1)));
}

fn parent_tag(screen: &Screen, id: NodeId) -> Option<&str> {
    Some(&screen.node(screen.parent(id)?).tag)
}
