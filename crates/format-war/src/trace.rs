//! The debugger: what one move does, an instruction at a time.

use ruleplay_core::{Game, Move, Rng, SlowMotion};
use serde_json::{Map, Value, json};

use crate::board::Board;
use crate::deck::rule_key;
use crate::display::{buffer_text, cell_width, shown_code};
use crate::duel::END;
use crate::{Duel, State};

impl Duel {
    pub(crate) fn trace(&self, state: &State, mv: Move) -> SlowMotion {
        let turn = u64::from(state.play.turn) + 1;
        let mut details = Map::new();
        details.extend([("code".to_owned(), Value::Null), ("instructions".to_owned(), json!([]))]);
        let mut lines = match mv {
            END if state.play.picked => vec![format!("Turn {turn} ends.")],
            END => vec![format!("Turn {turn} is a pass.")],
            Move(index) => self.trace_pick(state, index as usize, turn, &mut details),
        };
        lines.extend(self.card_drawn(state, mv));
        let text = lines.iter().map(|line| format!("{}\n", line.trim_end())).collect();
        SlowMotion { text, details }
    }

    fn trace_pick(
        &self,
        state: &State,
        index: usize,
        turn: u64,
        details: &mut Map<String, Value>,
    ) -> Vec<String> {
        let (rule, me) = (self.picked_rule(state, index), state.play.mover());
        let closed = self.written(state, rule).closed();
        let code: String = closed.iter().map(|op| op.symbol()).collect();
        let mut rows = vec![("start".to_owned(), state.play.board, state.play.steps[me])];
        let mut instructions = Vec::new();
        self.run_plain(&mut state.clone(), rule, |at, board, steps| {
            let instruction = closed[at].symbol();
            instructions.push(json!({
                "at": at,
                "instruction": instruction,
                "buffers": [board.buffer(0), board.buffer(1)],
                "carets": board.carets,
                "steps": steps,
            }));
            rows.push((format!("{at:>3} {instruction}"), *board, steps));
        });
        if closed.is_empty() {
            rows.push(("empty".to_owned(), state.play.board, rows[0].2.saturating_sub(1)));
        }
        let value = state.play.board.buffer(me)[index];
        let key = rule_key(self.edition, self.physics.value(self.physics.slot(value)));
        let mut lines =
            vec![format!("Turn {turn}: byte {index} runs rule {key}, {}", shown_code(&code))];
        lines.extend(self.table(&rows));
        if rows.last().is_some_and(|&(_, _, steps)| steps == 0) {
            lines.push(format!("Player {} is out of steps.", me + 1));
        }
        (details["code"], details["instructions"]) = (code.into(), instructions.into());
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
    pub(crate) fn card_drawn(&self, state: &State, mv: Move) -> Option<String> {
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
