//! A playtest between built-in bots, as the whole numbers that Python adds up.

use pyo3::prelude::*;
use ruleplay_core::Game;
use ruleplay_lab::{Lengths, Plan, Problem, Share, Stop, all_cores, playtest};
use ruleplay_search::seats::Lineup;
use serde_json::{Map, json};

use crate::bots::parse_all;
use crate::errors::refusal;
use crate::job::{self, Until};

/// Read from the attributes of a `ruleplay._playtest.Plan`.
#[derive(FromPyObject)]
pub struct Order {
    first_game: u64,
    games: u64,
    seed: u64,
    /// One for each player.
    names: Vec<String>,
    rotate: bool,
    cap: u32,
    probes: bool,
    threads: Option<usize>,
}

pub fn run<G: Game>(py: Python, game: &G, order: Order) -> PyResult<String> {
    let lineup = Lineup::new(game, &parse_all(&order.names)?).map_err(refusal)?;
    let Order { first_game: first, games, seed, rotate, cap, probes: probe, .. } = order;
    let threads = order.threads.unwrap_or_else(all_cores);
    let test = job::run(py, |halt| {
        let lineup = lineup.halted_by(halt.clone());
        let plan = Plan { first, games, seed, cap, threads, probe, lineup, rotate };
        Ok(playtest(game, &plan, &mut Until(halt)))
    })?;
    let problem = |Problem { trouble, site, games, example }: &Problem| {
        json!({
            "kind": trouble.as_str(),
            "games": games,
            "line": site.line,
            "reason": site.reason,
            "message": example.explanation.as_ref().map(|it| &it.message),
            "seed": example.seed,
            "moves": example.moves,
        })
    };
    let by_bot = test.bots.iter().map(|kind| (kind.bot.to_string(), kind.wins.into()));
    let figures = json!({
        "wins": test.wins,
        "wins_by_bot": Map::from_iter(by_bot),
        "decided": test.counts.decided,
        "draws": test.counts.draws,
        "lost": test.counts.lost,
        "lengths": test.lengths.iter().collect::<Vec<_>>(),
        "problems": test.problems.iter().map(problem).collect::<Vec<_>>(),
        "stopped": (test.stop == Some(Stop::EndlessLoops)).then_some("endless_loops"),
    });
    Ok(figures.to_string())
}

/// How many games these seats play unless they are told.
#[pyfunction]
pub fn usual_games(names: Vec<String>) -> PyResult<u64> {
    Ok(Plan::usual_games(&parse_all(&names)?))
}

#[pyfunction]
pub fn interval(count: u64, total: u64) -> (f64, f64) {
    Share { count, total }.interval()
}

/// The mean, the deviation and the median of lengths that each come with their games.
#[pyfunction]
pub fn length_figures(counts: Vec<(u32, u64)>) -> (f64, f64, u32) {
    let mut lengths = Lengths::default();
    counts.into_iter().for_each(|(length, games)| lengths.add(length, games));
    (lengths.mean(), lengths.deviation(), lengths.median())
}
