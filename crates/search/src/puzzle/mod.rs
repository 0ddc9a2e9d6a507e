//! The shortest way to a goal in a game without chance, or proof that there is none. Where there
//! are several players, it moves for them all, as a team.
//!
//! The search is breadth-first and exact: positions are told apart by their whole keys. However
//! many threads share the work, it stores the states that a plain queue would, in the same order.
//! So of several shortest solutions it always gives the first, in the order of `legal_moves`.
//!
//! A game that has a [`Guide`](ruleplay_core::Guide) may get a win that is not proved shortest.

mod batch;
mod guided;
mod kernel;
mod packing;
mod pages;
mod search;
mod seen;
mod table;
mod trail;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use ruleplay_core::{Goal, Move, Puzzle, Rng, Sharing, Solve, Status};

use crate::threads::run_in_pool;
use search::Search;

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub threads: usize,
    /// In bytes, for all that grows with the search.
    pub memory: usize,
    pub time: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleResult {
    pub verdict: Verdict,
    /// Whether it is solved, and no shorter line reaches the goal.
    pub is_optimal: bool,
    /// Where the search stood when it ended.
    pub progress: Progress,
    /// The first line of play that ended in a fault. The search goes on around faults.
    pub fault: Option<Vec<Move>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Solved(Vec<Move>),
    /// No position that play can reach meets the goal.
    Exhausted,
    /// The game gave this reason why no search is needed.
    RuledOut(String),
    Unknown(Stop),
}

impl Verdict {
    /// A documented code.
    pub fn status(&self) -> &'static str {
        match self {
            Verdict::Solved(_) => "solved",
            Verdict::Exhausted | Verdict::RuledOut(_) => "unsolvable",
            Verdict::Unknown(_) => "unknown",
        }
    }
}

/// What ended a search early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Time,
    Memory,
    Interrupted,
}

impl Stop {
    pub fn as_str(self) -> &'static str {
        match self {
            Stop::Time => "time",
            Stop::Memory => "memory",
            Stop::Interrupted => "interrupted",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// While there is no solution: no line of this many moves, or fewer, reaches the goal.
    pub depth: u64,
    /// The positions stored: the start, and those after it in which play goes on.
    pub states: u64,
    /// The most bytes held so far.
    pub memory: usize,
    /// The length of the win that is being shortened, if there is one.
    pub best: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error("it has {0} players, who cannot win together")]
    SeveralPlayers(usize),
    #[error("it rolls dice or shuffles, so no one line of moves is sure to work")]
    Chance,
    #[error("the system would not start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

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

fn breadth_first<G: Solve>(
    game: &G,
    start: G::State,
    goal: &Goal,
    limits: Limits,
    watch: &mut dyn FnMut(Progress) -> bool,
) -> Result<PuzzleResult, SolveError> {
    let began = Instant::now();
    if game.facts().players != 1 && game.sharing() == Sharing::Never {
        return Err(SolveError::SeveralPlayers(game.facts().players));
    }
    if game.facts().chance {
        return Err(SolveError::Chance);
    }
    if let Some(verdict) = verdict_at_start(game, goal, &start) {
        let fault = (game.status(&start) == Status::Fault).then(Vec::new);
        let progress = Progress { states: 1, ..Progress::default() };
        let is_optimal = matches!(verdict, Verdict::Solved(_));
        return Ok(PuzzleResult { verdict, is_optimal, progress, fault });
    }

    let (halt, progress) = (AtomicBool::new(false), Mutex::new(Progress::default()));
    let shared_progress = || progress.lock().unwrap_or_else(PoisonError::into_inner);
    let mut search = Search::new(game, goal, start, limits.memory, &halt);
    let mut stop = Stop::Interrupted;
    let tick = || {
        if !halt.load(Ordering::Relaxed) {
            let now = *shared_progress();
            if limits.time.is_some_and(|time| began.elapsed() >= time) {
                stop = Stop::Time;
            }
            halt.store(stop == Stop::Time || !watch(now), Ordering::Relaxed);
        }
    };
    let verdict = run_in_pool(limits.threads, || search.run(|now| *shared_progress() = now), tick)?;
    let verdict = verdict.unwrap_or(Verdict::Unknown(stop));
    let is_optimal = matches!(verdict, Verdict::Solved(_));
    Ok(PuzzleResult {
        verdict,
        is_optimal,
        progress: search.progress(),
        fault: search.into_fault(),
    })
}

fn verdict_at_start<G: Solve>(game: &G, goal: &Goal, start: &G::State) -> Option<Verdict> {
    if goal.is_reached(game, start) {
        return Some(Verdict::Solved(Vec::new()));
    }
    let is_over = !matches!(game.status(start), Status::Playing(_));
    let obstacle = game.as_puzzle().and_then(|puzzle| puzzle.rules_out(goal));
    obstacle.map(Verdict::RuledOut).or(is_over.then_some(Verdict::Exhausted))
}

/// The generator for a game that never draws from it.
#[inline]
fn no_chance() -> Rng {
    Rng::chance(0)
}
