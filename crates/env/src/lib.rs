//! Any game as an environment: numbered actions, observations, rewards, and batches of games.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod batch;
mod environment;
mod episode;

pub use batch::{Batch, IllegalAction, Rows, Share};
pub use environment::{Environment, MAX_OBSERVATION};
pub use episode::{Episode, Step};
