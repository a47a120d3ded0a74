//! `cargo heal resolve`: asks the engine about two saved screens.

mod batch;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use clap::{ArgGroup, builder::TypedValueParser};
use fantoccini::Locator;
use healing_locator_engine::{
    decide::Matching,
    decision::{Decision, Profile, Question},
    intent::Intent,
    locator::{self, Kind},
    portrait::Portrait,
    screen::{NodeId, Screen},
    words::Vocabulary,
};

use crate::{exit::Exit, saved_screen::Loader};

const EXAMPLES: &str = "\
Examples:
  cargo heal resolve old.html new.html --css '#pay'
  cargo heal resolve old.json new.json --id Start --profile conservative
  cargo heal resolve --batch < requests.jsonl";

/// Explain what would become of one element between two saved screens
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("target").required(true))]
pub struct Args {
    /// The old screen: a baseline (.screen), a page (.html), a UI Automation tree (.json) or an Appium source (.xml)
    #[arg(required_unless_present = "batch")]
    before: Option<PathBuf>,
    /// The new screen
    #[arg(required_unless_present = "batch")]
    after: Option<PathBuf>,
    /// The element's id, AutomationId or resource-id on the old screen
    #[arg(long, group = "target")]
    id: Option<String>,
    /// A CSS selector that finds the element on the old page
    #[arg(long, group = "target")]
    css: Option<String>,
    /// An XPath that finds the element on the old page
    #[arg(long, group = "target")]
    xpath: Option<String>,
    /// Answer JSON requests from standard input, one a line
    #[arg(long, group = "target", conflicts_with_all = ["before", "after"])]
    batch: bool,
    /// The profile, in place of the configured one
    #[arg(long, value_parser = profile_parser())]
    profile: Option<Profile>,
}

fn profile_parser() -> impl TypedValueParser<Value = Profile> {
    let named = |name: String| Profile::ALL.into_iter().find(|profile| profile.name() == name).unwrap_or_default();
    clap::builder::PossibleValuesParser::new(Profile::ALL.map(Profile::name)).map(named)
}

pub fn run(args: Args) -> Result<Exit> {
    let mut loader = Loader::new()?;
    let profile = args.profile.unwrap_or(loader.config.profile);
    let (Some(before), Some(after)) = (&args.before, &args.after) else {
        batch::run(&mut loader, profile)?;
        return Ok(Exit::Success);
    };
    let (old, target) = match args.css.as_deref().map(Locator::Css).or(args.xpath.as_deref().map(Locator::XPath)) {
        Some(locator) => loader.load_finding(before, locator)?,
        None => {
            let old = loader.load(before)?;
            let target = with_id(&old, args.id.as_deref().unwrap_or_default(), before)?;
            (old, target)
        }
    };
    let new = loader.load(after)?;
    let (vocabulary, intent) = (Vocabulary::new(&loader.config.synonyms), Intent::default());
    let given = [(Kind::Css, &args.css), (Kind::XPath, &args.xpath), (Kind::Id, &args.id)];
    let locator = given.into_iter().find_map(|(kind, value)| Some(locator::Locator::new(kind, value.as_ref()?)));
    let question = Question { locator: locator.as_ref(), ..Question::new(&intent, profile) };
    let decision = Matching::new(&old, &new.as_known_to(&old), &vocabulary).decide(target, &question);
    explain(&mut io::stdout().lock(), (&old, &new), target, &decision, profile)?;
    Ok(Exit::Success)
}

/// The first element with this id, as a browser would find it.
fn with_id(screen: &Screen, id: &str, path: &Path) -> Result<NodeId> {
    let ids = || {
        let nodes = screen.nodes().iter().enumerate();
        nodes.filter_map(|(at, node)| Some((at, node.attr("id").or(node.attr("resource-id")).or(node.attr("name"))?)))
    };
    let in_package = |known: &str| known.rsplit_once(":id/").is_some_and(|(_, name)| name == id);
    let exact = screen.nodes().iter().position(|node| node.attr("id") == Some(id));
    if let Some(at) = exact.or_else(|| ids().find(|&(_, known)| known == id || in_package(known)).map(|(at, _)| at)) {
        return Ok(at);
    }
    let alike = ids().find(|(_, known)| known.to_lowercase().contains(&id.to_lowercase()));
    let cure =
        alike.map_or("Give an id that the old screen has.".into(), |(_, known)| format!("Did you mean {known:?}?"));
    bail!("no element of {} has the id {id:?}\n{cure}", path.display())
}

fn explain(
    out: &mut impl Write,
    (old, new): (&Screen, &Screen),
    target: NodeId,
    decision: &Decision,
    profile: Profile,
) -> io::Result<()> {
    let was = Portrait::of(old, target);
    match &decision.outcome {
        Ok(node) => writeln!(out, "healed: {was} is now {}", Portrait::of(new, *node))?,
        Err(decline) => writeln!(out, "declined: {decline}")?,
    }
    if let (Ok(_), Some(doubt)) = (&decision.outcome, &decision.unproven) {
        writeln!(out, "only likely: {doubt}")?;
    }
    for excuse in &decision.excuses {
        writeln!(out, "harmless: {excuse}")?;
    }
    writeln!(out, "profile: {}", profile.name())?;
    for (place, candidate) in decision.candidates.iter().enumerate() {
        let title = ["best candidate", "runner-up"].get(place).unwrap_or(&"also weighed");
        let (is, address) = (Portrait::of(new, candidate.node), new.address(candidate.node));
        let state = match candidate.owner {
            Some(owner) => format!(", taken by {}", Portrait::of(old, owner)),
            None if candidate.barred => ", ruled out".into(),
            None => String::new(),
        };
        let gap = if place < 2 { "\n" } else { "" };
        writeln!(out, "{gap}{title}: {is} at {address}, confidence {:.3}{state}", candidate.confidence)?;
        if place == 0 {
            writeln!(out, "  {:<20} {:>5} {:>9}", "signal", "score", "log-odds")?;
            for signal in &candidate.signals {
                writeln!(out, "  {:<20} {:>5.2} {:>+9.2}", signal.name, signal.score, signal.effect)?;
            }
        }
    }
    Ok(())
}
