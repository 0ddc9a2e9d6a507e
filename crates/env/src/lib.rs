//! Any game as an environment: numbered actions, observations, rewards, and batches of games.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod batch;
mod environment;
mod spec;

pub use batch::{Batch, IllegalAction, Rows, Share};
pub use environment::Environment;
pub use spec::{MAX_OBSERVATION, Spec};
