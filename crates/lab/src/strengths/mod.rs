//! Which experiments to make, and what they show of cards, pairs and strategies.
//!
//! Nothing here plays: a [`Farm`] does. Work is counted in decisions, so a seed gives the same result
//! wherever that is.

mod bench;
mod catalogue;
mod measure;
mod pairs;
mod peers;
mod strategies;

pub use bench::{Bench, Farm, Setting};
pub use measure::{Measure, Scope, Strength};
pub use pairs::Pair;
pub use peers::{Standing, Verdict};
pub use strategies::{Strategies, Strategy};
