//! Compiled rules, and what is done with them away from a table.

mod bots;
mod cache;
mod gif;
mod skills;

pub use bots::choose_bot;
pub use cache::{Rulebook, RulesCache, any_match};
pub use gif::{Finished, gif};
pub use skills::Skills;
