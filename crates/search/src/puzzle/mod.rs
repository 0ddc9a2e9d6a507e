//! The shortest way to a goal in a game without chance, or proof that there is none. Where there
//! are several players, it moves for them all, as a team.
//!
//! The search is breadth-first and exact: positions are told apart by their whole keys. However
//! many threads share the work, it stores the states that a plain queue would, in the same order.
//! So of several shortest solutions it always gives the first, in the order of `legal_moves`.
//!
//! A game that has a [`Guide`](ruleplay_core::Guide) may get a win that is not proved shortest.

mod batch;
mod breadth_first;
mod guided;
mod kernel;
mod packing;
mod pages;
mod problem;
mod result;
mod search;
mod seen;
mod table;
mod trail;

use ruleplay_core::{Goal, Puzzle, Solve};

use breadth_first::breadth_first;
use problem::no_chance;
pub use result::{Limits, Progress, PuzzleResult, SolveError, Stop, Verdict};

/// Searches for a shortest line of moves to `goal`.
///
/// `watch` is called on this thread, many times a second, and returns whether to go on.
pub fn solve<G: Solve>(
    game: &G,
    goal: &Goal,
    limits: Limits,
    watch: impl FnMut(Progress) -> bool,
) -> Result<PuzzleResult, SolveError> {
    solve_from(game, game.start(&mut no_chance()), goal, limits, watch)
}

/// [`solve`], from a position that play has reached.
pub fn solve_from<G: Solve>(
    game: &G,
    start: G::State,
    goal: &Goal,
    limits: Limits,
    mut watch: impl FnMut(Progress) -> bool,
) -> Result<PuzzleResult, SolveError> {
    match game.as_puzzle().and_then(Puzzle::as_guide) {
        Some(guide) => guided::solve((game, guide), start, goal, limits, true, &mut watch),
        None => breadth_first(game, start, goal, limits, &mut watch),
    }
}

/// [`solve_from`], stopping at the first win.
pub fn solve_any<G: Solve>(
    game: &G,
    start: G::State,
    goal: &Goal,
    limits: Limits,
    mut watch: impl FnMut(Progress) -> bool,
) -> Result<PuzzleResult, SolveError> {
    match game.as_puzzle().and_then(Puzzle::as_guide) {
        Some(guide) => guided::solve((game, guide), start, goal, limits, false, &mut watch),
        None => breadth_first(game, start, goal, limits, &mut watch),
    }
}
