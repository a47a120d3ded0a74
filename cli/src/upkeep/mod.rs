//! The source's sites beside the store's baselines.

mod checks;
pub mod libraries;
mod prune;
mod sites;

use std::collections::BTreeSet;

pub use checks::check_left_behind;
use healing_locator::__tool::{
    config::{Blanker, Config},
    log::Position,
    spelling,
};
use healing_locator_engine::locator::Locator;
pub use prune::prune;
pub use sites::{Row, rows, unannotated};

use crate::{
    source::{NodeId, NodeKind, Source},
    workspace::Package,
};

/// The locators that the source can give a lookup.
#[derive(Default)]
struct Values {
    /// Blanked, as the store has them, and each with where it is written.
    literals: BTreeSet<(Locator, Position)>,
    /// The node of each literal.
    nodes: Vec<(Position, NodeId)>,
    /// Whether it can get others, which are built or cannot be followed.
    is_open: bool,
    /// Whether a constructor of locators is seen on the way, so that it is no other type's method.
    is_evident: bool,
}

impl Values {
    fn of(source: &Source, site: NodeId, blanker: &Blanker) -> Self {
        let origins = source.graph.origins(site, |_| true);
        let mut values = Self { is_open: origins.is_empty(), ..Self::default() };
        for origin in origins {
            let name = origin.variant.and_then(|variant| source.graph.spelling(variant));
            values.is_evident |= name.is_some_and(|name| name.starts_with(char::is_uppercase));
            match (&source.graph.node(origin.start).kind, name) {
                (NodeKind::Literal(text), Some(name)) if let Some(locator) = spelling::locator(name, text) => {
                    let at = source.position(&source.graph.node(origin.start).place);
                    values.literals.insert((blanker.locator(&locator), at.clone()));
                    values.nodes.push((at, origin.start));
                }
                _ => values.is_open = true,
            }
        }
        values
    }
}

fn blanker(package: &Package) -> anyhow::Result<Blanker> {
    Ok(Config::load(&package.dir)?.blanker)
}
