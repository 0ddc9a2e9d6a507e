//! The debugger: what one move does, an instruction at a time.

use std::fmt;

use ruleplay_core::{Game, Move, Rng, Seat};
use serde::Serialize;

use crate::board::Board;
use crate::deck::rule_key;
use crate::display::{buffer_text, cell_width, shown_code};
use crate::duel::END;
use crate::{Duel, State};

/// One move in slow motion. It prints as a table.
#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    /// Finished turns before the move.
    pub turn: u32,
    pub seat: Seat,
    /// The index of the byte picked; none for `end`.
    pub pick: Option<usize>,
    /// The code that ran, with its scopes closed.
    pub code: Option<String>,
    pub steps: Vec<TraceStep>,
    #[serde(skip)]
    text: String,
}

/// The position just after an instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TraceStep {
    /// The instruction's index in the code.
    pub at: usize,
    pub instruction: char,
    pub buffers: [Vec<u8>; 2],
    pub carets: [u8; 2],
    pub steps_left: u32,
}

impl Duel {
    /// What the legal move `mv` would do.
    pub fn trace(&self, state: &State, mv: Move) -> Trace {
        let (turn, seat) = (state.play.turn, state.play.mover());
        let mut trace =
            Trace { turn, seat, pick: None, code: None, steps: Vec::new(), text: String::new() };
        let who = format!("Turn {}: player {}", u64::from(turn) + 1, seat + 1);
        let mut lines = match mv {
            END if state.play.picked => vec![format!("{who} ends the turn")],
            END => vec![format!("{who} passes")],
            Move(index) => self.trace_pick(state, index as usize, &who, &mut trace),
        };
        lines.extend(self.card_drawn(state, mv));
        trace.text = lines.iter().map(|line| format!("{}\n", line.trim_end())).collect();
        trace
    }

    fn trace_pick(&self, state: &State, index: usize, who: &str, trace: &mut Trace) -> Vec<String> {
        let (rule, me) = (self.picked_rule(state, index), trace.seat);
        let closed = self.written(state, rule).closed();
        let code: String = closed.iter().map(|op| op.symbol()).collect();
        let mut rows = vec![("start".to_owned(), state.play.board, state.play.steps[me])];
        self.run_plain(&mut state.clone(), rule, |at, board, steps_left| {
            let (instruction, carets) = (closed[at].symbol(), board.carets);
            let buffers = [0, 1].map(|seat| board.buffer(seat).to_vec());
            trace.steps.push(TraceStep { at, instruction, buffers, carets, steps_left });
            rows.push((format!("{at:>3} {instruction}"), *board, steps_left));
        });
        if closed.is_empty() {
            rows.push(("empty".to_owned(), state.play.board, rows[0].2.saturating_sub(1)));
        }
        let value = state.play.board.buffer(me)[index];
        let key = rule_key(self.edition, self.physics.value(self.physics.slot(value)));
        let mut lines =
            vec![format!("{who} picks byte {index}, rule {key}: {}", shown_code(&code))];
        lines.extend(self.table(&rows));
        if rows.last().is_some_and(|&(_, _, steps)| steps == 0) {
            lines.push(format!("Player {} is out of steps.", me + 1));
        }
        (trace.pick, trace.code) = (Some(index), Some(code));
        lines
    }

    fn table(&self, rows: &[(String, Board, u32)]) -> Vec<String> {
        let [first, second] = [0, 1].map(|seat| {
            let longest = rows.iter().map(|(_, board, _)| board.buffer(seat).len()).max();
            (longest.unwrap_or(0) * cell_width(self.physics) + 1).max(" player 1".len())
        });
        let line = |label: &str, left: &str, right: &str, steps: &str| {
            format!("{label:>6} {left:first$} {right:second$} {steps:>5}")
        };
        let row = |(label, board, steps): &(String, Board, u32)| {
            let [left, right] = [0, 1].map(|seat| buffer_text(board, self.physics, seat));
            line(label, &left, &right, &steps.to_string())
        };
        let header = line("", " player 1", " player 2", "steps");
        std::iter::once(header).chain(rows.iter().map(row)).collect()
    }

    /// The card with which the next turn opens, if the move leads to one.
    fn card_drawn(&self, state: &State, mv: Move) -> Option<String> {
        let (rank, card) = state.pool.top_first().next()?;
        let mut after = state.clone();
        self.apply(&mut after, mv, &mut Rng::chance(0));
        let seat = after.play.mover();
        if after.play.ending.is_some() || seat == state.play.mover() {
            return None;
        }
        let rank = usize::from(rank).checked_rem(state.table(seat).count())?;
        let (slot, old) = state.table(seat).nth(rank)?;
        let [new, old] = [card, old].map(|rule| shown_code(&self.written(state, rule).to_string()));
        let key = rule_key(self.edition, self.physics.value(slot));
        Some(format!("Player {} draws {new} for rule {key}, which was {old}", seat + 1))
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
