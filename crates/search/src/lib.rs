//! Bots and solvers, written against the `Game` contract alone.
//!
//! Internal: only the `ruleplay` crate is a stable API.

pub mod duel;
pub mod puzzle;
pub mod referee;
pub mod seats;
