//! The baselines and review decisions in a package's `heal-baselines` folder.

mod identity;
mod review;

pub use identity::LookupId;
pub use review::Review;
