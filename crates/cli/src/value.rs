//! What `ruleplay solve` says of a duel: the value of a position for the player to move.

use std::time::Duration;

use console::style;
use ruleplay_core::{FullGame, Seat, SeatResult, Sharing, printable};
use ruleplay_lab::Example;
use ruleplay_search::duel::{self, Verdict};
use ruleplay_search::puzzle::Limits;
use serde_json::{Value, json};

use crate::budget::why_it_stopped;
use crate::examples::Examples;
use crate::words::{bytes, counted, time};

pub struct DuelOutput<'a, G> {
    pub examples: Examples<'a, G>,
    pub limits: Limits,
    pub mover: Seat,
    pub found: duel::DuelResult,
    /// The name of a best move.
    pub best: Option<String>,
    pub fault: Option<Example>,
    pub elapsed: Duration,
}

impl<G: FullGame> DuelOutput<'_, G> {
    pub fn to_json(&self) -> Value {
        let progress = self.found.progress;
        let (value, stopped) = match self.found.verdict {
            Verdict::Solved { value, .. } => (Some(value.as_str()), None),
            Verdict::Unknown(stop) => (None, Some(stop.as_str())),
        };
        json!({
            "status": if value.is_some() { "solved" } else { "unknown" },
            "value": value,
            "to_move": self.mover,
            "together": false,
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

    pub fn to_text(&self) -> String {
        let (progress, mover) = (self.found.progress, self.mover + 1);
        let (headline, details) = match self.found.verdict {
            Verdict::Solved { value, .. } => {
                let (end, advice) = match value {
                    SeatResult::Win => ("wins", "A winning move"),
                    SeatResult::Draw => ("draws", "A move that keeps the draw"),
                    // Some moves might win with the other's help.
                    SeatResult::Loss if self.examples.game.sharing() != Sharing::Never => {
                        ("loses if the other plays to win alone", "A move that holds out long")
                    }
                    SeatResult::Loss => ("loses", "Every move loses; one that holds out long"),
                };
                let best = printable(self.best.as_deref().unwrap_or_default());
                let headline =
                    format!("Solved: with best play, player {mover}, who is to move, {end}.");
                (headline, format!("{advice}: {best}"))
            }
            Verdict::Unknown(stop) => {
                let depth = counted(progress.depth, "decision");
                (
                    format!("Unknown: a look {depth} ahead found no forced win."),
                    why_it_stopped(stop, self.limits),
                )
            }
        };
        let (states, memory) =
            (counted(progress.states, "position"), bytes(progress.memory as u64));
        let effort = style(format!("{states} in {} ({memory})", time(self.elapsed))).dim();
        let fault = self.fault.as_ref().map(|fault| self.examples.to_text("fault", fault));
        format!("{}\n{details}\n\n{effort}\n{}", style(headline).bold(), fault.unwrap_or_default())
    }
}
