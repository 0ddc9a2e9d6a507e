//! The steps of `run --trace`. Text is printed as play goes on, since it can be long.

use console::style;
use ruleplay_core::{FullGame, Move, Seat, SlowMotion, Status, printable};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::output::{Output, print};

pub struct Trace<'a, G> {
    game: &'a G,
    output: Output,
    played: usize,
    /// The move that led to the position which is to be shown next.
    last_move: Option<(Seat, String)>,
    /// That move part by part, where the game shows it so. As text it stands for the position.
    motion: Option<SlowMotion>,
    /// For JSON.
    steps: Vec<Value>,
}

impl<'a, G: FullGame> Trace<'a, G> {
    pub fn new(game: &'a G, output: Output) -> Trace<'a, G> {
        Trace { game, output, played: 0, last_move: None, motion: None, steps: Vec::new() }
    }

    /// Shows the position in which this move is about to be played.
    pub fn before_move(&mut self, state: &G::State, mv: Move) -> Result<(), Failure> {
        let Status::Playing(seat) = self.game.status(state) else { unreachable!("it has a move") };
        let is_shown = self.motion.is_some();
        self.begin_step(state)?;
        self.motion = self.game.slow_motion(state, mv);
        if !self.output.json && !is_shown {
            print(&format!("{}\n\n", printable(self.game.describe(state).trim_end())))?;
        }
        self.last_move = Some((seat, self.game.name_of(state, mv)));
        self.played += 1;
        Ok(())
    }

    /// Gives the steps for JSON. As text, the last position is left to the result that follows.
    pub fn finish(mut self, end: &G::State) -> Result<Vec<Value>, Failure> {
        self.begin_step(end)?;
        Ok(self.steps)
    }

    fn begin_step(&mut self, state: &G::State) -> Result<(), Failure> {
        let (last_move, motion) = (self.last_move.take(), self.motion.take());
        if self.output.json {
            let (seat, name) = last_move.unzip();
            let mut step =
                json!({ "move": name, "seat": seat, "position": self.game.position(state) });
            if let Some(puzzle) = self.game.as_puzzle() {
                step["rules"] = puzzle.rules_in_force(state).into();
            }
            for (key, value) in motion.into_iter().flat_map(|motion| motion.details) {
                step[key] = value;
            }
            self.steps.push(step);
            return Ok(());
        }
        let heading = match last_move {
            None => "Start".to_owned(),
            Some((_, name)) if self.game.facts().players == 1 => {
                format!("Move {}: {name}", self.played)
            }
            Some((seat, name)) => format!("Move {}, player {}: {name}", self.played, seat + 1),
        };
        let motion =
            motion.map(|motion| format!("{}\n", printable(&motion.text))).unwrap_or_default();
        print(&format!("{}\n{motion}", style(printable(&heading)).bold()))
    }
}
