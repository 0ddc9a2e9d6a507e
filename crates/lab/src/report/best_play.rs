//! A short try at solving the game outright.

use ruleplay_core::{Game, Rng, Seat, SeatResult, Status};
use ruleplay_search::duel::{self, Verdict};
use ruleplay_search::puzzle::Limits;
use serde::Serialize;

use super::rounds::{Crew, Pace, SECOND};
use super::usage::Usage;
use crate::Example;

const ALLOWANCE: u64 = SECOND;
/// The cost of a position, without its moves.
const POSITION: u64 = 400;
const MEMORY: usize = 256 << 20;

#[derive(Serialize)]
pub(super) struct BestPlay {
    /// Who is to move at the start.
    pub seat: Seat,
    /// For that seat.
    pub value: &'static str,
    #[serde(rename = "move")]
    pub best: String,
    #[serde(skip)]
    pub result: SeatResult,
}

pub(super) fn study<G: Game>(
    game: &G,
    usage: &Usage,
    pace: Pace,
    crew: &mut Crew,
) -> Option<BestPlay> {
    duel::fits(game.facts()).ok()?;
    let start = game.start(&mut Rng::chance(0));
    let Status::Playing(seat) = game.status(&start) else { return None };
    let position = POSITION + pace.decision * usage.mean_choices().ceil() as u64;
    let (states, limits) =
        (crew.scaled(ALLOWANCE) / position, Limits { threads: 1, memory: MEMORY, time: None });
    let found = duel::solve(game, &start, limits, |now| {
        now.states < states && !crew.watcher.wants_to_stop()
    });
    let Verdict::Solved { value, best } = found.verdict else { return None };
    let best = Example::of_moves(game, 0, &[best]).moves.remove(0);
    Some(BestPlay { seat, value: value.as_str(), best, result: value })
}
