//! Runs a breadth-first search within its limits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use ruleplay_core::{Goal, Sharing, Solve, Status};
use web_time::Instant;

use super::result::{Limits, Progress, PuzzleResult, SolveError, Stop, Verdict};
use super::search::Search;
use crate::threads::{pulse, run_in_pool};

pub(super) fn breadth_first<G: Solve>(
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
    let tell = |now| {
        *shared_progress() = now;
        pulse();
    };
    let verdict = run_in_pool(limits.threads, || search.run(tell), tick)?;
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
