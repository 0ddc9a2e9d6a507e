//! Solves the position of a puzzle, of a team, or of a duel.

use std::time::Duration;

use pyo3::prelude::*;
use ruleplay_core::{FullGame, Goal, Move, SeatResult, Sharing, Status};
use ruleplay_env::Environment;
use ruleplay_search::multiplayer::{self, Found};
use ruleplay_search::puzzle::Limits;
use ruleplay_search::threads::thread_count;
use ruleplay_search::{duel, puzzle};
use serde_json::{Value, json};

use crate::errors::{Error, fault, refusal};
use crate::job;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Question {
    seeks_loss: bool,
    require: Vec<String>,
    forbid: Vec<String>,
    seconds: Option<f64>,
    memory: Option<usize>,
    threads: Option<usize>,
}

/// What was found, and the first line that faulted.
type Answer = (Value, Option<Vec<Move>>);

pub fn run<G: FullGame>(py: Python, env: &Environment<G>, question: Question) -> PyResult<String> {
    let threads = thread_count(question.threads);
    let usual_memory = || ruleplay_cli::usual_memory(threads).try_into().unwrap_or(usize::MAX);
    let limits = Limits {
        threads,
        memory: question.memory.unwrap_or_else(usual_memory),
        time: question.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
    };
    let (answer, faulty) = match env.game().facts().players {
        1 => solve_puzzle(py, env, &question, limits)?,
        _ => solve_for_several(py, env, &question, limits)?,
    };
    // An answer that rests on faulty rules must not pass for a sound one.
    faulty.map_or_else(|| Ok(answer.to_string()), |line| Err(fault(&after(env, &line))))
}

fn solve_puzzle<G: FullGame>(
    py: Python,
    env: &Environment<G>,
    question: &Question,
    limits: Limits,
) -> PyResult<Answer> {
    let game = env.game();
    let result = if question.seeks_loss { SeatResult::Loss } else { SeatResult::Win };
    let goal = Goal::parse(game, result, &question.require, &question.forbid).map_err(refusal)?;
    let found = job::run(py, |halt| {
        puzzle::solve_from(game, env.state().clone(), &goal, limits, |_| !halt.is_raised())
            .map_err(|why| unfit(game, &why))
    })?;
    Ok(line_found(env, found))
}

fn line_found<G: FullGame>(env: &Environment<G>, found: puzzle::PuzzleResult) -> Answer {
    let (moves, stopped) = match &found.verdict {
        puzzle::Verdict::Solved(line) => (Some(env.name_line(line)), None),
        puzzle::Verdict::Unknown(stop) => (None, Some(stop.as_str())),
        _ => (None, None),
    };
    let game = env.game();
    let is_won = moves.is_some() && game.sharing() == Sharing::Always;
    let answer = json!({
        "status": found.verdict.status(),
        "moves": moves,
        "value": is_won.then_some(SeatResult::Win.as_str()),
        "together": game.facts().players > 1,
        "optimal": found.is_optimal,
        "states": found.progress.states,
        "stopped": stopped,
    });
    (answer, found.fault)
}

fn solve_for_several<G: FullGame>(
    py: Python,
    env: &Environment<G>,
    question: &Question,
    limits: Limits,
) -> PyResult<Answer> {
    let game = env.game();
    multiplayer::fits(game).map_err(|why| unfit(game, &why))?;
    if question.seeks_loss || !question.require.is_empty() || !question.forbid.is_empty() {
        return Err(unfit(game, &"`goal`, `require` and `forbid` are for games of one player"));
    } else if !matches!(env.status(), Status::Playing(_)) {
        return Err(unfit(game, &"the game has already ended"));
    }
    let found = job::run(py, |halt| {
        multiplayer::solve(game, env.state(), limits, |_| !halt.is_raised())
            .map_err(|why| unfit(game, &why))
    })?;
    let found = match found {
        Found::Duel(found) => found,
        Found::Team(found) => return Ok(line_found(env, found)),
    };
    let (solved, stopped) = match found.verdict {
        duel::Verdict::Solved { value, best } => (Some((value, best)), None),
        duel::Verdict::Unknown(stop) => (None, Some(stop.as_str())),
    };
    let answer = json!({
        "status": if solved.is_some() { "solved" } else { "unknown" },
        "moves": solved.map(|(_, best)| env.name_line(&[best])),
        "value": solved.map(|(value, _)| value.as_str()),
        "optimal": solved.is_some(),
        "states": found.progress.states,
        "stopped": stopped,
    });
    Ok((answer, found.fault))
}

fn unfit(game: &impl FullGame, why: &dyn std::fmt::Display) -> PyErr {
    Error::new_err(format!("cannot solve `{}`: {why}", game.facts().name))
}

fn after<G: FullGame>(env: &Environment<G>, line: &[Move]) -> Environment<G> {
    let mut end = env.clone();
    line.iter().for_each(|&mv| end.apply(mv));
    end
}
