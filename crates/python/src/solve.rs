//! Solves the position of a puzzle, of a team, or of a duel.

use std::time::Duration;

use pyo3::prelude::*;
use ruleplay_core::{FullGame, Goal, SeatResult, Status};
use ruleplay_env::Environment;
use ruleplay_search::multiplayer::{self, Found};
use ruleplay_search::puzzle::{self, Limits, Stop};
use ruleplay_search::threads::thread_count;
use serde_json::json;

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

pub fn run<G: FullGame>(py: Python, env: &Environment<G>, question: Question) -> PyResult<String> {
    let threads = thread_count(question.threads);
    let usual_memory = || ruleplay_cli::usual_memory(threads).try_into().unwrap_or(usize::MAX);
    let limits = Limits {
        threads,
        memory: question.memory.unwrap_or_else(usual_memory),
        time: question.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
    };
    let players = env.game().facts().players;
    let Found { result, value, is_duel } = match players {
        1 => solve_puzzle(py, env, &question, limits)?,
        _ => solve_for_several(py, env, &question, limits)?,
    };
    // An answer that rests on faulty rules must not pass for a sound one.
    if let Some(line) = result.fault {
        let mut end = env.clone();
        line.into_iter().for_each(|mv| end.apply(mv));
        return Err(fault(&end));
    }
    let answer = json!({
        "status": result.verdict.status(),
        "moves": result.verdict.solution().map(|line| env.name_line(line)),
        "value": value.map(SeatResult::as_str),
        "together": players > 1 && !is_duel,
        "optimal": result.is_optimal,
        "states": result.progress.states,
        "stopped": result.verdict.stop().map(Stop::as_str),
    });
    Ok(answer.to_string())
}

fn solve_puzzle<G: FullGame>(
    py: Python,
    env: &Environment<G>,
    question: &Question,
    limits: Limits,
) -> PyResult<Found> {
    let game = env.game();
    let result = if question.seeks_loss { SeatResult::Loss } else { SeatResult::Win };
    let goal = Goal::parse(game, result, &question.require, &question.forbid).map_err(refusal)?;
    let found = job::run(py, |halt| {
        puzzle::solve_from(game, env.state().clone(), &goal, limits, |_| !halt.is_raised())
            .map_err(|why| unfit(game, &why))
    })?;
    Ok(Found::of_line(game, found))
}

fn solve_for_several<G: FullGame>(
    py: Python,
    env: &Environment<G>,
    question: &Question,
    limits: Limits,
) -> PyResult<Found> {
    let game = env.game();
    multiplayer::fits(game).map_err(|why| unfit(game, &why))?;
    if question.seeks_loss || !question.require.is_empty() || !question.forbid.is_empty() {
        return Err(unfit(game, &"`goal`, `require` and `forbid` are for games of one player"));
    } else if !matches!(env.status(), Status::Playing(_)) {
        return Err(unfit(game, &"the game has already ended"));
    }
    job::run(py, |halt| {
        multiplayer::solve(game, env.state(), limits, |_| !halt.is_raised())
            .map_err(|why| unfit(game, &why))
    })
}

fn unfit(game: &impl FullGame, why: &dyn std::fmt::Display) -> PyErr {
    Error::new_err(format!("cannot solve `{}`: {why}", game.facts().name))
}
