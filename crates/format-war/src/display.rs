//! A position as text.

use std::fmt::Write;

use ruleplay_core::Seat;

use crate::board::{Board, MAX_BYTES, Physics};
use crate::deck::rule_key;
use crate::deck_file::brief;
use crate::state::Reason;
use crate::{Duel, Edition, State};

const PAGE_WIDTH: usize = 80;
const CARDS_SHOWN: usize = 3;
/// What goes round the byte under each seat's caret.
const MARKS: [[char; 2]; 2] = [['[', ']'], ['(', ')']];

impl Duel {
    pub(crate) fn to_text(&self, state: &State) -> String {
        let mut lines = vec![self.headline(state)];
        for seat in 0..2 {
            lines.push(String::new());
            lines.extend(self.player_lines(state, seat));
        }
        if !state.pool.is_empty() {
            let card = |(slot, rule)| format!("{} (slot {slot})", self.shown(state, rule));
            let top: Vec<_> = state.pool.top_first().take(CARDS_SHOWN).map(card).collect();
            let count = state.pool.top_first().count();
            lines.push(String::new());
            lines.push(format!("Pool of {count}, face down. On top: {}", top.join(", ")));
        }
        lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    fn headline(&self, state: &State) -> String {
        let mut line = format!("{}, turn {}", self.edition, u64::from(state.play.turn) + 1);
        for (name, value) in self.settings.changes() {
            let _ = write!(line, ", {name}={value}");
        }
        let Some(why) = self.why_it_ended(state) else {
            let note = match (state.play.picked, state.play.passes) {
                (false, 1..) => ". The last turn was a pass, so another ends the game",
                _ => "",
            };
            return line + note;
        };
        format!("{line}\n{why}.")
    }

    pub(crate) fn why_it_ended(&self, state: &State) -> Option<String> {
        let ending = state.play.ending?;
        let winner = ending.winner.unwrap_or_default() + 1;
        let (loser, board) = (3 - winner, &state.play.board);
        let sums = format!("and the sums are {} and {}", board.sum(0), board.sum(1));
        Some(match ending.reason {
            Reason::NoSteps => format!("Player {loser} has no steps left"),
            Reason::NoStates => format!("Player {loser} has no live byte"),
            Reason::AllHigh => format!("All of player {winner}'s bytes are 224 or more"),
            Reason::AllLow => format!("All of player {loser}'s bytes are 31 or less"),
            Reason::TwoPasses => format!("Both passed, {sums}"),
            Reason::TurnLimit => format!("The turn limit is reached, {sums}"),
        })
    }

    fn player_lines(&self, state: &State, seat: Seat) -> Vec<String> {
        let (board, steps) = (&state.play.board, state.play.steps[seat]);
        let mut title = format!("Player {}", seat + 1);
        if let Some(name) = &self.names[seat] {
            let _ = write!(title, ", {}", brief(name));
        }
        let _ = match self.edition {
            Edition::Standard => write!(title, ": {steps} steps"),
            Edition::Beginner => write!(title, ": sum {}, {steps} steps", board.sum(seat)),
        };
        let width = cell_width(self.physics) - gap_width(self.physics);
        let gap = " ".repeat(gap_width(self.physics));
        let bytes = board.buffer(seat);
        let indices: String = (0..bytes.len()).map(|at| format!("{gap}{at:>width$}")).collect();
        let mut lines = vec![
            title,
            format!("  byte   {indices}"),
            format!("  value  {}", buffer_text(board, self.physics, seat)),
        ];
        let rules = state.table(seat).map(|(slot, rule)| {
            let is_live = bytes.iter().any(|&byte| self.physics.slot(byte) == slot);
            let key = rule_key(self.edition, self.physics.value(slot));
            let key = format!("{}{key}", if is_live { "*" } else { "" });
            let key_width = if self.edition == Edition::Standard { width + 1 } else { 8 };
            format!("{key:>key_width$}: {}", self.shown(state, rule))
        });
        lines.push("  rules, with * where a byte can pick it".to_owned());
        lines.extend(in_columns(&rules.collect::<Vec<_>>()));
        lines
    }

    fn shown(&self, state: &State, rule: crate::rule::Rule) -> String {
        shown_code(&self.written(state, rule).to_string())
    }
}

pub(crate) fn shown_code(code: &str) -> String {
    if code.is_empty() { "(empty)".to_owned() } else { brief(code) }
}

fn in_columns(items: &[String]) -> Vec<String> {
    let width = items.iter().map(String::len).max().unwrap_or(0) + 2;
    let rows = items.chunks(((PAGE_WIDTH - 2) / width).max(1));
    let line = |row: &[String]| {
        row.iter().fold("  ".to_owned(), |line, item| line + &format!("{item:width$}"))
    };
    rows.map(line).collect()
}

/// Under `shared` both carets can be on one buffer, so a gap must hold two marks.
fn gap_width(physics: Physics) -> usize {
    1 + usize::from(physics.shared)
}

pub(crate) fn cell_width(physics: Physics) -> usize {
    physics.top.to_string().len().max(2) + gap_width(physics)
}

/// A buffer on one line. Player 1's cell is in `[ ]`, player 2's in `( )`, and a cell of both in `[ )`.
pub(crate) fn buffer_text(board: &Board, physics: Physics, owner: Seat) -> String {
    let (cell, gap) = (cell_width(physics), gap_width(physics));
    let digits = |byte| format!("{byte:>cell$}");
    let mut text: Vec<char> =
        board.buffer(owner).iter().map(digits).collect::<String>().chars().collect();
    text.push(' ');
    for (seat, [open, close]) in MARKS.into_iter().enumerate() {
        let at = board.locate(seat);
        if at / MAX_BYTES == owner {
            let start = at % MAX_BYTES * cell;
            if text[start + gap - 1] == ' ' {
                text[start + gap - 1] = open;
            }
            text[start + cell] = close;
        }
    }
    text.into_iter().collect()
}
