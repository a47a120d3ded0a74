//! `cargo heal eval`: runs the model prompts against saved cases.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use healing_locator::__tool::{
    config::Config,
    log::ModelAnswer,
    model::{Consultation, ModelConfig, PROMPT_VERSION, consult_through},
    store::Store,
};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::connect::HttpConnector;
use indicatif::ProgressBar;

use crate::{
    eval::{
        cases::Labelled,
        scores::{FILE, Grade, Saved, Score},
    },
    exit::Exit,
    workspace::Workspace,
};

const EXAMPLES: &str = "\
Examples:
  cargo heal eval --save   grade the configured models and keep the result
  cargo heal eval          grade them again, and fail if one does worse";
/// The row of what the runtime would do with several models.
const TOGETHER: &str = "(in agreement)";

/// Grades the models of heal.toml on starter cases and on your reviewed heals
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Keep this result in heal-eval.json, for later runs to be compared with
    #[arg(long)]
    save: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let workspace = Workspace::current()?;
    let config = Config::load(workspace.current_package().map_or(&workspace.root, |package| &package.dir))?;
    let Some(file) = config.file.as_ref().filter(|_| !config.llm.is_empty()) else {
        bail!("no model is configured: add an [[llm]] table with `provider`, `url` and `model` to heal.toml");
    };
    let path = file.with_file_name(FILE);
    let mut saved = Saved::read(&path)?;
    let mut cases = Labelled::starters()?;
    let starters = cases.len();
    for package in &workspace.packages {
        for review in Store::at(&package.dir).reviews() {
            cases.extend(Labelled::of_review(review?));
        }
    }

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let consultations = runtime.block_on(ask_all(&config.llm, &cases))?;
    let mut out = io::stdout().lock();
    writeln!(out, "Prompt {PROMPT_VERSION}, {starters} starter cases and {} reviewed", cases.len() - starters)?;
    let scores = grade(&config.llm, &cases, &consultations, &mut out)?;
    print_table(&scores, &mut out)?;

    if args.save {
        saved.models.extend(scores);
        saved.write(&path)?;
        writeln!(out, "\nSaved in {}", path.display())?;
        return Ok(Exit::Success);
    }
    let mut exit = Exit::Success;
    writeln!(out)?;
    for (model, score) in &scores {
        match saved.models.get(model).map(|saved| score.shortfall(saved)) {
            None => writeln!(out, "{model} has no saved result; `cargo heal eval --save` keeps this one")?,
            Some(None) => writeln!(out, "{model} does no worse than its saved result")?,
            Some(Some(shortfall)) => {
                exit = Exit::Unhealthy;
                writeln!(out, "{model} does worse than its saved result: {shortfall}")?;
            }
        }
    }
    Ok(exit)
}

/// Stops when a model has been out of reach several times running: that is no result to grade.
async fn ask_all(models: &[ModelConfig], cases: &[Labelled]) -> Result<Vec<Consultation>> {
    const MOST_SILENCES: usize = 3;
    let tls = if models.iter().any(|model| model.url.starts_with("https:")) {
        #[allow(deprecated, reason = "the provider that succeeds it adds a long C build to `cargo install`")]
        let provider = rustls::crypto::ring::default_provider();
        let builder = HttpsConnectorBuilder::new().with_provider_and_native_roots(provider);
        Some(builder.context("cannot read the system's certificates")?.https_or_http().enable_http1().build())
    } else {
        None
    };
    let progress = ProgressBar::new(cases.len() as u64);
    let mut consultations: Vec<Consultation> = Vec::new();
    for Labelled { case, .. } in cases {
        consultations.push(match &tls {
            Some(connector) => consult_through(connector.clone(), models, case).await,
            None => consult_through(HttpConnector::new(), models, case).await,
        });
        progress.inc(1);
        let Some(latest) = consultations.last_chunk::<MOST_SILENCES>() else { continue };
        let silent = |answer: &ModelAnswer| answer.failed && answer.output_tokens.is_none();
        if let Some(at) = (0..models.len()).find(|&at| latest.iter().all(|one| silent(&one.answers[at]))) {
            progress.finish_and_clear();
            bail!("{} does not answer: {}", models[at].model, latest[0].answers[at].reason.escape_debug());
        }
    }
    progress.finish_and_clear();
    Ok(consultations)
}

/// Each model's score, in the order of the configuration. What is not right is printed.
fn grade(
    models: &[ModelConfig],
    cases: &[Labelled],
    consultations: &[Consultation],
    out: &mut impl Write,
) -> Result<Vec<(String, Score)>> {
    let empty = || Score { prompt_version: PROMPT_VERSION.into(), ..Score::default() };
    let mut scores: Vec<(String, Score)> = Vec::new();
    for (at, config) in models.iter().enumerate() {
        let repeated = models[..at].iter().any(|other| other.model == config.model);
        let model = if repeated { format!("{} #{}", config.model, at + 1) } else { config.model.clone() };
        let mut score = empty();
        for (case, consultation) in cases.iter().zip(consultations) {
            let answer = &consultation.answers[at];
            let grade = case.grade(answer.candidate, answer.failed);
            if grade != Grade::Right {
                let word = if grade == Grade::Wrong { "wrong" } else { "declined" };
                writeln!(out, "{word:>10}  {model}, {}: {:?}", case.name, answer.reason)?;
            }
            score.cases.insert(case.name.clone(), grade);
        }
        scores.push((model, score));
    }
    if models.len() > 1 {
        let grades = cases.iter().zip(consultations).map(|(case, Consultation { choice, answers })| {
            (case.name.clone(), case.grade(choice.map(|at| at + 1), answers.iter().any(|answer| answer.failed)))
        });
        scores.push((TOGETHER.into(), Score { cases: grades.collect(), ..empty() }));
    }
    Ok(scores)
}

fn print_table(scores: &[(String, Score)], out: &mut impl Write) -> Result<()> {
    let width = scores.iter().map(|(model, _)| model.chars().count()).fold("model".len(), usize::max);
    writeln!(out, "\n{:width$}  right  wrong  declined", "model")?;
    for (model, score) in scores {
        let [right, wrong, declined] = [Grade::Right, Grade::Wrong, Grade::Declined].map(|grade| score.count(grade));
        writeln!(out, "{model:width$}  {right:>5}  {wrong:>5}  {declined:>8}")?;
    }
    Ok(())
}
