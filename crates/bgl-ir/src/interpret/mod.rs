//! The reference engine. It runs the program as lowered, before any optimising pass.

mod actions;
mod cycle;
mod evaluate;
mod execute;
mod trace;

use ruleplay_core::Rng;

pub use evaluate::{Evaluator, Read, Stop};
pub use execute::Executor;
pub use trace::{TraceEvent, Tracer};

use crate::program::BlockId;
use crate::state::State;

/// What can stand in for the interpreter. It agrees with it move for move, and goes on from its
/// states. It is never given a generator that [is keyed](Rng::is_keyed).
pub trait Engine: Send + Sync {
    /// Runs to the next decision or the end. `from` is where the starting state stands, or where
    /// an arm or the time-out of the pending decision leads.
    fn run(&self, state: &mut State, from: BlockId, chance: &mut Rng);

    /// Plays up to `cap` random moves from a pending decision, and returns their number.
    fn playout(&self, state: &mut State, chance: &mut Rng, choices: &mut Rng, cap: u32) -> u32;
}
