//! Fits the weights of the engine's signals, and measures them. See docs/matching.md.

#[path = "../../tests/tests/matching/cases/mod.rs"]
mod cases;
mod descent;
mod figures;
mod pages;
mod questions;

use std::{collections::BTreeSet, env, fs, path::Path};

use healing_locator_engine::matching::{SIGNALS, WEIGHTS, Weights};

use crate::{figures::Figures, questions::Question};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: healing-locator-fit COMMAND FOLDER, where fit/export.py filled FOLDER
  mistakes   list the mistakes and figures of the present weights
  weights    fit the weights and write them into the engine's source
  held-out   print the figures with each application left out of its own fit";

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let command: fn(&[Question]) -> Result<()> = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["mistakes", _] => |questions| list_mistakes(questions, WEIGHTS),
        ["weights", _] => write_weights,
        ["held-out", _] => hold_out,
        _ => {
            eprintln!("{USAGE}");
            std::process::exit(2);
        }
    };
    command(&questions::load(Path::new(&arguments[1]))?)
}

fn list_mistakes(questions: &[Question], weights: Weights) -> Result<()> {
    let mut figures = Figures::listing_mistakes();
    questions.iter().for_each(|question| figures.add(question, weights));
    figures.print();
    Ok(())
}

fn write_weights(questions: &[Question]) -> Result<()> {
    let weights = descent::fit(&descent::examples(questions), None);
    let lines: String =
        weights.iter().zip(SIGNALS).map(|(weight, signal)| format!("    {weight:.2}, // {}\n", signal.name)).collect();
    let head = "//! Written by the fitting program: see docs/matching.md.\n\n#[rustfmt::skip]\n#[allow(clippy::approx_constant)]";
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../engine/src/matching/weights.rs");
    fs::write(file, format!("{head}\npub(super) const FITTED: super::Weights = [\n{lines}];\n"))?;
    list_mistakes(questions, weights)
}

fn hold_out(questions: &[Question]) -> Result<()> {
    let (examples, mut figures) = (descent::examples(questions), Figures::default());
    let applications: BTreeSet<_> = questions.iter().map(Question::application).collect();
    for application in applications.into_iter().filter(|&application| application != questions::OWN) {
        eprintln!("leaving out {application}");
        let weights = descent::fit(&examples, Some(application));
        questions.iter().filter(|q| q.application() == application).for_each(|question| figures.add(question, weights));
    }
    figures.print();
    Ok(())
}
