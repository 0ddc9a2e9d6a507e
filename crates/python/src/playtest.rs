//! A playtest between built-in bots, as the whole numbers that Python adds up.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use pyo3::prelude::*;
use ruleplay_core::{FullGame, Seat, SeatSet, Sharing, game_seed};
use ruleplay_env::Spec;
use ruleplay_lab::{
    IDLE_REASON, Lengths, Plan, Problem, Share, Stop, idle_in_words, idle_seats, playtest,
};
use ruleplay_search::seats::{Bot, Lineup};
use ruleplay_search::threads::thread_count;
use serde_json::{Map, Value, json};

use crate::bots::parse_all;
use crate::errors::refusal;
use crate::job::{self, Until};
use crate::policy::{Failure, Policy};

/// Read from the attributes of a `ruleplay._playtest.Plan`.
#[derive(FromPyObject)]
pub struct Order {
    first_game: u64,
    games: u64,
    seed: u64,
    /// One for each player.
    pub names: Vec<String>,
    rotate: bool,
    cap: u32,
    probes: bool,
    threads: Option<usize>,
}

pub enum Sitter<'a> {
    Bot(Bot),
    Policy(&'a Policy),
}

pub fn run<G: FullGame>(
    py: Python,
    spec: &Arc<Spec<G>>,
    seats: &[Sitter],
    order: Order,
) -> PyResult<String> {
    let Order { first_game: first, games, seed, rotate, cap, probes: probe, .. } = order;
    let (game, threads) = (&**spec.game(), thread_count(order.threads));
    let test = job::run(py, |halt| {
        let (failure, mut guests) = (Failure::new(halt), HashMap::new());
        let bots = Vec::from_iter(seats.iter().map(|seat| match seat {
            Sitter::Bot(bot) => bot.clone(),
            Sitter::Policy(policy) => Bot::Guest(
                guests.entry(&policy.name).or_insert_with(|| policy.guest(spec, &failure)).clone(),
            ),
        }));
        let lineup = Lineup::new(game, &bots).map_err(refusal)?.halted_by(halt.clone());
        let plan = Plan { first, games, seed, cap, threads, probe, lineup, rotate };
        failure.or(Ok(playtest(game, &plan, &mut Until(halt))))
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
        "score_sums": Vec::from_iter(test.scores.iter().map(|it| (it.games, it.sum.to_string()))),
        "guessed_moves": test.guessing.moves,
        "misfits": test.guessing.misfits,
        "wins_by_bot": Map::from_iter(by_bot),
        "shared_by_bots": test.shared_by_bots,
        "movers": test.movers.iter().collect::<Vec<_>>(),
        "decided": test.counts.decided,
        "draws": test.counts.draws,
        "lost": test.counts.lost,
        "lengths": test.lengths.iter().collect::<Vec<_>>(),
        "problems": test.problems.iter().map(problem).collect::<Vec<_>>(),
        "stopped": (test.stop == Some(Stop::EndlessLoops)).then_some("endless_loops"),
    });
    Ok(figures.to_string())
}

/// Read from the attributes of a `ruleplay.Playtest`.
#[derive(FromPyObject)]
pub struct Figures {
    games: u64,
    decided: u64,
    draws: u64,
    lost: u64,
    capped: u64,
    movers: HashSet<Seat>,
}

/// A problem for each seat that never got a decision.
pub fn idle<G: FullGame>(game: &G, order: &Order, test: &Figures) -> String {
    let movers = SeatSet(test.movers.iter().map(|&seat| SeatSet::only(seat).0).sum());
    let ended = test.decided + test.draws + test.lost;
    let problem = |seat| {
        json!({
            "kind": "idle",
            "games": test.games,
            "line": null,
            "reason": IDLE_REASON,
            "message": idle_in_words(&[seat], test.games),
            "seed": game_seed(order.seed, order.first_game),
            "moves": [],
            "seat": seat,
        })
    };
    let seats = idle_seats(game, movers, ended, (test.capped, order.cap));
    Value::from_iter(seats.into_iter().map(problem)).to_string()
}

pub fn sharing(game: &impl FullGame) -> &'static str {
    match game.sharing() {
        Sharing::Never => "never",
        Sharing::Maybe => "maybe",
        Sharing::Always => "always",
    }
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
