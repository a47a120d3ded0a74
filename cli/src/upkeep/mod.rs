//! The source's sites beside the store's baselines.

pub mod libraries;
mod prune;
mod sites;

use std::collections::BTreeSet;

use healing_locator::__tool::config::{Blanker, Config};
use healing_locator_engine::locator::Locator;
pub use prune::prune;
pub use sites::{Row, rows};

use crate::{
    source::{NodeId, NodeKind, Source},
    workspace::Package,
};

/// The locators that the source can give a lookup.
#[derive(Default)]
struct Values {
    /// Blanked, as the store has them.
    literals: BTreeSet<Locator>,
    /// Whether it can get others, which are built or cannot be followed.
    is_open: bool,
    /// Whether a `Locator` variant is seen on the way, so that it is no other type's method.
    is_evident: bool,
}

impl Values {
    fn of(source: &Source, site: NodeId, blanker: &Blanker) -> Self {
        let origins = source.graph.origins(site, |_| true);
        let mut values = Self { is_open: origins.is_empty(), ..Self::default() };
        for origin in origins {
            let kind = origin.variant.and_then(|variant| source.graph.variant_kind(variant));
            values.is_evident |= kind.is_some();
            match (&source.graph.node(origin.start).kind, kind) {
                (NodeKind::Literal(text), Some(kind)) => {
                    values.literals.extend([blanker.locator(&Locator::new(kind, text))])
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
