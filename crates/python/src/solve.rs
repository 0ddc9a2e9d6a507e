//! Solves the position of a puzzle, of a team, or of a duel.

use std::time::Duration;

use pyo3::prelude::*;
use ruleplay_core::{Diagnostic, Encode, Game, Goal, Move, SeatResult, Sharing, Status};
use ruleplay_env::{Episode, Step};
use ruleplay_lab::all_cores;
use ruleplay_search::multiplayer::{self, Found};
use ruleplay_search::puzzle::Limits;
use ruleplay_search::{duel, puzzle};
use serde_json::{Value, json};

use crate::errors::{Error, refusal};
use crate::job;
use crate::state::fault;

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

pub fn run<G: Encode>(py: Python, episode: &Episode<G>, question: Question) -> PyResult<String> {
    let threads = question.threads.unwrap_or_else(all_cores);
    let usual_memory = || ruleplay_cli::usual_memory(threads).try_into().unwrap_or(usize::MAX);
    let limits = Limits {
        threads,
        memory: question.memory.unwrap_or_else(usual_memory),
        time: question.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
    };
    let (answer, faulty) = match episode.game().facts().players {
        1 => solve_puzzle(py, episode, &question, limits)?,
        _ => solve_for_several(py, episode, &question, limits)?,
    };
    // An answer that rests on faulty rules must not pass for a sound one.
    faulty.map_or_else(|| Ok(answer.to_string()), |line| Err(fault(&after(episode, &line))))
}

fn solve_puzzle<G: Encode>(
    py: Python,
    episode: &Episode<G>,
    question: &Question,
    limits: Limits,
) -> PyResult<Answer> {
    let game = episode.game();
    let parse = |rules: &[String]| -> Result<Vec<_>, Diagnostic> {
        rules.iter().map(|rule| game.parse_condition(rule)).collect()
    };
    let goal = Goal {
        result: if question.seeks_loss { SeatResult::Loss } else { SeatResult::Win },
        required: parse(&question.require).map_err(refusal)?,
        forbidden: parse(&question.forbid).map_err(refusal)?,
    };
    let found = job::run(py, |halt| {
        puzzle::solve_from(game, episode.state().clone(), &goal, limits, |_| !halt.is_raised())
            .map_err(|why| unfit(game, &why))
    })?;
    Ok(line_found(episode, found))
}

fn line_found<G: Encode>(episode: &Episode<G>, found: puzzle::Report) -> Answer {
    let (moves, stopped) = match &found.verdict {
        puzzle::Verdict::Solved(line) => (Some(names(episode, line)), None),
        puzzle::Verdict::Unknown(stop) => (None, Some(stop.as_str())),
        _ => (None, None),
    };
    let game = episode.game();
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

fn solve_for_several<G: Encode>(
    py: Python,
    episode: &Episode<G>,
    question: &Question,
    limits: Limits,
) -> PyResult<Answer> {
    let game = episode.game();
    multiplayer::fits(game).map_err(|why| unfit(game, &why))?;
    if question.seeks_loss || !question.require.is_empty() || !question.forbid.is_empty() {
        return Err(unfit(game, &"`goal`, `require` and `forbid` are for games of one player"));
    } else if !matches!(episode.status(), Status::Playing(_)) {
        return Err(unfit(game, &"the game has already ended"));
    }
    let found = job::run(py, |halt| {
        multiplayer::solve(game, episode.state(), limits, |_| !halt.is_raised())
            .map_err(|why| unfit(game, &why))
    })?;
    let found = match found {
        Found::Duel(found) => found,
        Found::Team(found) => return Ok(line_found(episode, found)),
    };
    let (solved, stopped) = match found.verdict {
        duel::Verdict::Solved { value, best } => (Some((value, best)), None),
        duel::Verdict::Unknown(stop) => (None, Some(stop.as_str())),
    };
    let answer = json!({
        "status": if solved.is_some() { "solved" } else { "unknown" },
        "moves": solved.map(|(_, best)| names(episode, &[best])),
        "value": solved.map(|(value, _)| value.as_str()),
        "optimal": solved.is_some(),
        "states": found.progress.states,
        "stopped": stopped,
    });
    Ok((answer, found.fault))
}

fn unfit(game: &impl Game, why: &dyn std::fmt::Display) -> PyErr {
    Error::new_err(format!("cannot solve `{}`: {why}", game.facts().name))
}

fn after<G: Encode>(episode: &Episode<G>, line: &[Move]) -> Episode<G> {
    let mut end = episode.clone();
    line.iter().for_each(|&mv| end.play(mv));
    end
}

fn names<G: Encode>(episode: &Episode<G>, line: &[Move]) -> Vec<String> {
    let steps = after(episode, line).named_history().split_off(episode.history().len());
    steps.into_iter().filter_map(Step::into_move).collect()
}
