//! A short try at solving the game outright.

use ruleplay_core::{FullGame, Goal, Rng, Seat, SeatResult, Sharing, Status};
use ruleplay_search::multiplayer::{self, Found, Progress};
use ruleplay_search::puzzle::{self, Limits, Verdict};
use serde::Serialize;

use super::puzzle::{Solutions, solutions};
use super::rounds::Runner;
use super::usage::Usage;
use crate::pace::{Pace, SECOND};

const ALLOWANCE: u64 = SECOND;
/// A puzzle has little else to be studied for.
const PUZZLE: u64 = 8;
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
    Puzzle(Solutions),
    /// No moves win a puzzle or a co-operative game.
    Unwinnable,
}

pub(super) fn study<G: FullGame>(
    game: &G,
    usage: &Usage,
    pace: Pace,
    runner: &mut Runner,
) -> Option<Solved> {
    let is_puzzle = game.facts().players == 1 && !game.facts().chance;
    (is_puzzle || multiplayer::fits(game).is_ok()).then_some(())?;
    let start = game.start(&mut Rng::chance(0));
    let Status::Playing(seat) = game.status(&start) else { return None };
    let position = POSITION + pace.decision * usage.mean_choices().ceil() as u64;
    let (states, limits) =
        (runner.scaled(ALLOWANCE) / position, Limits { threads: 1, memory: MEMORY, time: None });
    if is_puzzle {
        let watch =
            |it: puzzle::Progress| it.states < PUZZLE * states && !runner.watcher.wants_to_stop();
        let found = puzzle::solve(game, &Goal::any(SeatResult::Win), limits, watch).ok()?;
        let most = (states as usize).min(MEMORY / (POSITION as usize + game.state_bytes(&start)));
        return match &found.verdict {
            Verdict::Solved(line) => {
                Some(Solved::Puzzle(solutions(game, (line, found.is_optimal), most)))
            }
            // It may be played for a score alone.
            Verdict::Exhausted | Verdict::RuledOut(_) => {
                usage.scores.iter().all(|it| it.is_empty()).then_some(Solved::Unwinnable)
            }
            Verdict::Unknown(_) => None,
        };
    }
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
