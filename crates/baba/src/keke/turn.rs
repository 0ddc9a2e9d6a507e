//! A turn: moving, pushing and winning.

use super::state::{BORDER, EMPTY, Piece, State};
use super::symbol::{Rule, Word};
use crate::Direction;

impl State {
    /// `None` is a wait.
    #[inline]
    pub(super) fn play(&mut self, action: Option<Direction>) {
        let mut moved_words = 0;
        self.head.was_quiet = true;
        if let Some(direction) = action {
            self.each_that_is(Word::YOU, |state, id| {
                _ = state.try_move(id, direction, &mut moved_words)
            });
            self.destroy();
        }
        let has_movers = self.kinds_that_are(Word::MOVE) != 0;
        if has_movers {
            self.each_that_is(Word::MOVE, |state, id| {
                let facing = state.pieces[id].facing().expect("a refresh gave it one");
                // Quirk: a thing that has moved already in this turn fails, and so turns round too.
                if !state.try_move(id, facing, &mut moved_words) {
                    state.pieces[id].face(facing.opposite());
                }
            });
        }
        self.destroy();
        self.pieces.iter_mut().for_each(|piece| piece.0 &= !Piece::MOVED);
        // Quirk: the rules are read once for each word that moved, with their transforms each time.
        for _ in 0..moved_words {
            if !self.read_rules() {
                break;
            }
        }
        let (you, win) = (self.kinds_that_are(Word::YOU), self.kinds_that_are(Word::WIN));
        self.head.is_won = self.do_meet(you, win);
    }

    /// Whether a thing of the first kinds shares a cell with one of the second, or is one itself.
    #[inline]
    pub(super) fn do_meet(&self, first: u16, second: u16) -> bool {
        let meets = |thing: Piece| {
            self.is_crowded(thing.cell())
                && self.things_among(second).any(|it| it.cell() == thing.cell())
        };
        (first & second != 0 && self.things_among(first & second).next().is_some())
            || (self.head.crowded_cells > 0 && second != 0 && self.things_among(first).any(meets))
    }

    /// Goes through a property's group in order. `visit` must leave the lists alone.
    #[inline]
    fn each_that_is(&mut self, property: Word, mut visit: impl FnMut(&mut State, usize)) {
        let mut visit_kind = |state: &mut State, kind| {
            for at in state.kind_range(kind) {
                let id = state.kind_lists()[at];
                visit(state, id.into());
            }
        };
        let kinds = self.kinds_that_are(property);
        if kinds.is_power_of_two() {
            return visit_kind(self, Word(kinds.trailing_zeros() as u8));
        }
        for at in 0..self.rule_codes().len() {
            let rule = Rule(self.rule_codes()[at]);
            if rule.complement() == property {
                visit_kind(self, rule.subject());
            }
        }
    }

    /// Only a slot's piece is in the way: one that is out of its slot obstructs nothing.
    fn try_move(&mut self, id: usize, direction: Direction, moved_words: &mut u32) -> bool {
        let (piece, width) = (self.pieces[id], isize::from(self.head.width as i16));
        if piece.0 & (Piece::MOVED | Piece::MOBILE) != Piece::MOBILE {
            return false;
        }
        let (from, step) = (piece.cell(), [-width, width, -1, 1][direction as usize]);
        let to = from.wrapping_add_signed(step);
        let may_enter = match self.slot(to) {
            EMPTY => true,
            BORDER => false,
            slot => {
                let (other_id, other) = (usize::from(slot) - 1, self.pieces[usize::from(slot) - 1]);
                if other.has(Piece::SOLID) || !other.has(Piece::MOBILE) {
                    !other.has(Piece::SOLID)
                } else if other.has(Piece::IS_WORD) || self.is(other, Word::PUSH) {
                    let is_pushed = self.try_move(other_id, direction, moved_words);
                    self.head.was_quiet &= !is_pushed;
                    is_pushed
                } else {
                    self.is(other, Word::YOU) && !self.is(piece, Word::YOU)
                }
            }
        };
        if may_enter {
            self.vacate(from, id);
            self.pieces[id].put_in(to);
            self.pieces[id].0 |= Piece::MOVED;
            self.fill_slot(to, Some(id));
            if piece.has(Piece::IS_WORD) {
                *moved_words += 1;
            } else {
                self.leave_crowd(from);
                self.join_crowd(to);
                if self.head.keeps_facings {
                    self.pieces[id].face(direction);
                }
            }
        }
        may_enter
    }
}
