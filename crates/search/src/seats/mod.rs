//! Seats that play by themselves.
//!
//! A [`Lineup`] is a choice of bots that fits a game, and [`Players`] play matches with one. A
//! [`Searcher`] finds single moves, for a match that something else runs.

mod alpha_beta;
mod bot;
mod budget;
mod guest;
mod guided;
mod halt;
mod lineup;
mod mcts;
mod players;
mod searcher;
mod trained;

pub use bot::{Bot, MAX_DEPTH};
pub use budget::Budget;
pub use guest::{GUEST_COST, Guest};
pub use halt::Halt;
pub use lineup::Lineup;
pub use mcts::Effort;
pub use players::{Players, bot_rng};
pub use searcher::{Guessing, Searcher};
pub use trained::{Brain, FILE_ENDING, Level, Trained};
