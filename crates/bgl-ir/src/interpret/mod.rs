//! The reference engine. It runs the program as lowered, before any optimising pass.

mod actions;
mod aggregate;
mod count;
mod cycle;
mod evaluate;
mod execute;
mod trace;

use ruleplay_core::{Coverage, Rng};

pub use count::Counter;
pub use evaluate::{Evaluator, Read, Stop};
pub use execute::Executor;
pub use trace::{TraceEvent, Tracer};

use crate::program::BlockId;
use crate::state::State;

/// What a run of the rules does besides playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Bare,
    /// It counts as a [`Counter`] does.
    Counted,
    /// It tells a [`Tracer`] of all that players may see, and leaves chance to it.
    Watched,
}

/// What can stand in for the interpreter. It agrees with it move for move, and goes on from its
/// states. Unless it is watched, its generators [are plain](Rng::is_plain).
pub trait Engine: Send + Sync {
    /// Runs to the next decision or the end. `from` is where the starting state stands, or where
    /// an arm or the time-out of the pending decision leads.
    fn run(&self, state: &mut State, from: BlockId, chance: &mut Rng);

    /// Plays up to `cap` random moves from a pending decision, and returns their number.
    fn playout(&self, state: &mut State, chance: &mut Rng, choices: &mut Rng, cap: u32) -> u32;

    /// Runs from a block, and then plays up to `cap` random moves. The move that led to the block
    /// is the caller's to count. `None` if it cannot count.
    fn run_counted(
        &self,
        start: (&mut State, BlockId),
        chance_and_choices: (&mut Rng, &mut Rng),
        cap: u32,
        coverage: &mut Coverage,
    ) -> Option<u32>;

    /// [`Engine::run`], watched. `None` if it cannot be.
    fn run_watched(
        &self,
        start: (&mut State, BlockId),
        chance: &mut Rng,
        tracer: &mut dyn Tracer,
    ) -> Option<()>;
}
