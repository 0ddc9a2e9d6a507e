//! Bots and solvers, written against the `Game` contract alone.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod any_match;
pub mod duel;
pub mod multiplayer;
pub mod puzzle;
pub mod seats;

pub use any_match::{AnyMatch, Solution};

/// For a thread that runs rules: an engine may recurse as deep as they nest.
pub const STACK_BYTES: usize = 32 << 20;
