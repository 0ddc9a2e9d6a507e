//! Bots and solvers, written against the `Game` contract alone.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod any_match;
pub mod duel;
pub mod equilibrium;
mod forfeits;
pub mod multiplayer;
mod preview;
mod pulse;
pub mod puzzle;
pub mod seats;
pub mod threads;

pub use any_match::{AnyMatch, Solution};
pub use forfeits::{Forfeit, Forfeits, Ruling};
pub use preview::preview;
