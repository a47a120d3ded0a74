//! `cargo heal locators`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::{
    exit::Exit,
    run::{self, Run},
    source::Source,
    terminal::{self, counted, printable},
    upkeep::{self, Row},
    workspace::Workspace,
};

const NO_WITNESS: &str = "^ a check for absence that has matched nothing on any recorded screen: \
    it would pass if its element were renamed";

/// Lists every annotated lookup with the state of its baseline, and marks the fragile ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo heal locators
  cargo heal locators --format json
  cargo heal locators --prune")]
pub struct Args {
    /// First drop the baselines that no lookup in the source can use
    #[arg(long)]
    prune: bool,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// The Cargo.toml of the workspace [default: the one around the current folder]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: Args) -> Result<Exit> {
    let workspace = Workspace::of_manifest(args.manifest_path.as_deref())?;
    let source = Source::read(&workspace);
    if args.prune {
        let pruned = upkeep::prune(&workspace, &source)?;
        eprintln!("Pruned {} and {}.", counted(pruned.occurrences, "baseline"), counted(pruned.screens, "screen"));
    }
    let unreadable = workspace.healing_packages().into_iter().flat_map(|package| package.store().tests());
    for fault in source.faults.iter().cloned().chain(unreadable.filter_map(|file| Some(file.err()?.to_string()))) {
        eprintln!("warning: {}", printable(&fault));
    }
    let run = Run::read(run::last_run(&workspace.heal_dir()).as_slice(), &workspace.root)?;
    let rows = upkeep::rows(&workspace, &source, &run)?;
    terminal::print(&match args.format {
        Format::Text => match upkeep::unannotated(&source) {
            0 => table(&rows),
            count => {
                table(&rows)
                    + &format!("{} in code without the attribute cannot heal.\n", counted(count, "other lookup"))
            }
        },
        Format::Json => terminal::json_text(&json!({ "version": 1, "locators": rows })),
    })?;
    Ok(Exit::Success)
}

fn table(rows: &[Row]) -> String {
    if rows.is_empty() {
        return "No lookups are annotated. Put #[healing_locator] on the functions that hold them.\n".into();
    }
    let site = |row: &Row| printable(&format!("{}:{}", row.place().file, row.place().line));
    let width = rows.iter().map(|row| site(row).chars().count()).max().unwrap_or_default();
    let line = |site: &str, baseline, last_run, rest: &str| {
        format!("{site:width$}  {baseline:8}  {last_run:11}  {}\n", printable(rest))
    };
    let mut text = line("site", "baseline", "last run", "locator");
    for row in rows {
        let locator = row.locator.as_ref().map_or("(built at run time)".into(), ToString::to_string);
        text += &line(&site(row), row.baseline, row.last_run, &locator);
        if let Some(why) = &row.why_not {
            text += &line("", "", "", &format!("^ does not heal: {why}"));
        }
        if row.has_witness == Some(false) {
            text += &line("", "", "", NO_WITNESS);
        }
        if let Some(fragile) = &row.fragile {
            let sturdier = row.sturdier.as_ref().map(|sturdier| format!("; sturdier: {sturdier}"));
            text += &line("", "", "", &format!("^ fragile: {fragile}{}", sturdier.unwrap_or_default()));
        }
    }
    let count = |holds: fn(&Row) -> bool| rows.iter().filter(|row| holds(row)).count();
    let (bare, fragile) =
        (count(|row| matches!(row.baseline, "missing" | "damaged")), count(|row| row.fragile.is_some()));
    text + &format!("\n{}: {bare} without a baseline, {fragile} fragile.\n", counted(rows.len(), "locator"))
}
