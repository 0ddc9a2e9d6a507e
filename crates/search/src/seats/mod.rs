//! Seats that play by themselves.
//!
//! A [`Lineup`] is a choice of bots that fits a game, and [`Players`] play matches with one. A
//! [`Searcher`] finds single moves, for a match that something else runs.

mod alpha_beta;
mod bot;
mod halt;
mod lineup;
mod mcts;
mod players;
mod searcher;

pub use bot::{Bot, Budget, MAX_DEPTH};
pub use halt::Halt;
pub use lineup::Lineup;
pub use mcts::Effort;
pub use players::{Players, bot_rng};
pub use searcher::{Guessing, Searcher};
