//! Compiled rules, and what is done with them away from a table.

mod bots;
mod gif;
mod preview;
mod shelf;

pub use bots::choose_bot;
pub use gif::gif;
pub use preview::preview;
pub use shelf::{Rulebook, Shelf, any_match};
