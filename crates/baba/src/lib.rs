//! Baba: puzzles whose rules lie on the board, as words that can be pushed.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod art;
mod direction;
pub mod keke;
mod level;
pub mod simple;

pub use direction::Direction;
pub use level::Ending;
