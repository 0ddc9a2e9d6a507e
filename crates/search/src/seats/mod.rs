//! Seats that play by themselves.
//!
//! A [`Lineup`] is a choice of bots that fits a game, and a [`Table`] plays with one. A [`Thinker`]
//! finds single moves, for a game that something else runs.

mod alpha_beta;
mod bot;
mod halt;
mod lineup;
mod mcts;
mod table;
mod thinker;

pub use bot::{Bot, Budget, MAX_DEPTH};
pub use halt::Halt;
pub use lineup::Lineup;
pub use mcts::Effort;
pub use table::{Table, thoughts};
pub use thinker::Thinker;
