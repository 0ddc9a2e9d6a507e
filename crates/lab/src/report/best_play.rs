//! A short try at solving the game outright.

use ruleplay_core::{FullGame, Rng, Seat, SeatResult, Sharing, Status};
use ruleplay_search::multiplayer::{self, Found, Progress};
use ruleplay_search::puzzle::{Limits, Verdict};
use serde::Serialize;

use super::rounds::{Runner, SECOND};
use super::usage::Usage;
use crate::pace::Pace;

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
    /// The moves of the shortest win for all, if the game was solved as a team's puzzle.
    pub together: Option<usize>,
    #[serde(skip)]
    pub result: SeatResult,
}

pub(super) enum Solved {
    Value(BestPlay),
    /// No moves win a co-operative game.
    Unwinnable,
}

pub(super) fn study<G: FullGame>(
    game: &G,
    usage: &Usage,
    pace: Pace,
    runner: &mut Runner,
) -> Option<Solved> {
    multiplayer::fits(game).ok()?;
    let start = game.start(&mut Rng::chance(0));
    let Status::Playing(seat) = game.status(&start) else { return None };
    let position = POSITION + pace.decision * usage.mean_choices().ceil() as u64;
    let (states, limits) =
        (runner.scaled(ALLOWANCE) / position, Limits { threads: 1, memory: MEMORY, time: None });
    let found = multiplayer::solve(game, &start, limits, |now| {
        let (Progress::Duel(spent) | Progress::Team(spent)) = now;
        spent.states < states && !runner.watcher.wants_to_stop()
    });
    let Found { result: found, value, is_duel } = found.ok()?;
    let (result, line) = match (found.verdict, value) {
        (Verdict::Exhausted, _) if game.sharing() == Sharing::Always => {
            return Some(Solved::Unwinnable);
        }
        // The search takes a fault for a draw, which it is not.
        (_, Some(SeatResult::Draw)) if found.fault.is_some() => return None,
        (Verdict::Solved(line), _) => (value.unwrap_or(SeatResult::Win), line),
        _ => return None,
    };
    let (best, together) = (game.name_of(&start, line[0]), (!is_duel).then_some(line.len()));
    Some(Solved::Value(BestPlay { seat, value: result.as_str(), best, together, result }))
}
