//! `ruleplay solve`, for a game of two players.

use std::time::{Duration, Instant};

use console::style;
use ruleplay_core::{Diagnostic, Game, Move, Rng, Seat, SeatResult, Status, printable};
use ruleplay_lab::{Example, Watcher};
use ruleplay_search::duel::{self, MAX_DEPTH, Stop, Verdict};
use ruleplay_search::puzzle::Limits;
use serde_json::{Value, json};

use crate::examples::Examples;
use crate::failure::Failure;
use crate::options::GameArgs;
use crate::output::Output;
use crate::progress::Progress;
use crate::words::{bytes, counted, number, time};

/// Is handed the moves that a search has found, if it has, once its result is printed.
pub type Keep<'a> = &'a dyn Fn(Option<&[String]>) -> Result<(), Failure>;

/// Solves the position after `played`.
pub fn solve<G: Game>(
    game: &G,
    args: &GameArgs,
    played: &[Move],
    limits: Limits,
    output: Output,
    keep: Keep,
) -> Result<(), Failure> {
    let refusal = |why: &dyn std::fmt::Display| {
        Diagnostic::error(None, format!("cannot solve `{}`: {why}", game.facts().name))
    };
    duel::fits(game.facts()).map_err(|why| {
        refusal(&why).hint("`playtest --seats mcts:1000` shows how it goes between good players")
    })?;
    let mut chance = Rng::chance(0);
    let mut state = game.start(&mut chance);
    played.iter().for_each(|&mv| game.apply(&mut state, mv, &mut chance));
    let Status::Playing(mover) = game.status(&state) else {
        return Err(refusal(&"the game has already ended").into());
    };

    let (mut progress, started) = (Progress::start(0, "{spinner} {wide_msg}"), Instant::now());
    let found = duel::solve(game, &state, limits, |now| {
        progress.describe(format!(
            "{} ahead; {}, {} s; Ctrl-C stops",
            counted(now.depth, "decision"),
            counted(now.states, "position"),
            started.elapsed().as_secs(),
        ));
        !progress.wants_to_stop()
    });
    let elapsed = started.elapsed();
    drop(progress);

    let line = |moves: &[Move]| Example::of_moves(game, 0, &[played, moves].concat());
    let to_best = match found.verdict {
        Verdict::Solved { best, .. } => Some(line(&[best]).moves),
        Verdict::Unknown(_) => None,
    };
    let best = to_best.as_ref().and_then(|moves| moves.last().cloned());
    let (fault, examples) = (found.fault.as_deref().map(line), Examples { game, args });
    let report = Report { examples, limits, mover, found, best, fault, elapsed };
    output.result(|| report.to_json(), || report.to_text())?;
    keep(to_best.as_deref())?;
    Failure::unless(report.fault.is_none())
}

struct Report<'a, G> {
    examples: Examples<'a, G>,
    limits: Limits,
    mover: Seat,
    found: duel::Report,
    /// The name of a best move.
    best: Option<String>,
    fault: Option<Example>,
    elapsed: Duration,
}

impl<G: Game> Report<'_, G> {
    fn to_json(&self) -> Value {
        let progress = self.found.progress;
        let (value, stopped) = match self.found.verdict {
            Verdict::Solved { value, .. } => (Some(value.as_str()), None),
            Verdict::Unknown(stop) => (None, Some(stop.as_str())),
        };
        json!({
            "status": if value.is_some() { "solved" } else { "unknown" },
            "value": value,
            "to_move": self.mover,
            "moves": self.best,
            "length": value.map(|_| 1),
            "optimal": value.is_some(),
            "states": progress.states,
            "stopped": stopped,
            "depth": stopped.map(|_| progress.depth),
            "seconds": self.elapsed.as_secs_f64(),
            "memory": progress.memory,
            "threads": 1,
            "fault": self.fault.as_ref().map(|fault| self.examples.to_json(fault)),
        })
    }

    fn to_text(&self) -> String {
        let (progress, mover) = (self.found.progress, self.mover + 1);
        let (headline, details) = match self.found.verdict {
            Verdict::Solved { value, .. } => {
                let (end, advice) = match value {
                    SeatResult::Win => ("wins", "A winning move"),
                    SeatResult::Draw => ("draws", "A move that keeps the draw"),
                    SeatResult::Loss => ("loses", "Every move loses; one that holds out long"),
                };
                let best = printable(self.best.as_deref().unwrap_or_default());
                let headline =
                    format!("Solved: with best play, player {mover}, who is to move, {end}.");
                (headline, format!("{advice}: {best}"))
            }
            Verdict::Unknown(stop) => {
                let depth = counted(progress.depth, "decision");
                (format!("Unknown: a look {depth} ahead found no forced win."), self.why(stop))
            }
        };
        let (states, memory) =
            (counted(progress.states, "position"), bytes(progress.memory as u64));
        let effort = style(format!("{states} in {} ({memory})", time(self.elapsed))).dim();
        let fault = self.fault.as_ref().map(|fault| self.examples.to_text("fault", fault));
        format!("{}\n{details}\n\n{effort}\n{}", style(headline).bold(), fault.unwrap_or_default())
    }

    fn why(&self, stop: Stop) -> String {
        match stop {
            Stop::Time => "The search ran out of time; a higher `--time` takes it deeper.".into(),
            Stop::Memory => format!(
                "The search outgrew its {}; a higher `--memory` takes it deeper.",
                bytes(self.limits.memory as u64)
            ),
            Stop::Depth => {
                format!("Some lines of play go on beyond {} decisions.", number(MAX_DEPTH.into()))
            }
            Stop::Interrupted => "The search was interrupted.".into(),
        }
    }
}
