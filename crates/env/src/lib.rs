//! Any game as an environment: numbered actions, observations, rewards, and batches of games.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod batch;
mod environment;
mod recall;
mod rewards;
mod rows;
mod spec;

pub use batch::{Autoreset, Batch, IllegalAction, Run, Share, Slot, Stepped};
pub use environment::Environment;
pub use rewards::Rewards;
pub use rows::Rows;
pub use spec::{MAX_OBSERVATION, Spec};
