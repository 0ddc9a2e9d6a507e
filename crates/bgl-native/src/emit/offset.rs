//! Shifts a set by so many columns and rows as only play can tell.

use cranelift_codegen::ir::InstBuilder;
use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Expr, SetId};

use super::{Emitter, Words};

impl Emitter<'_> {
    pub fn offset(&mut self, of: SetId, board: usize, by: &[Expr; 2]) -> Words {
        let (board, size, members) =
            (&self.rules.world.boards[board], self.set_size(of), self.set(of));
        let ((width, height), words) = (board.extent(), members.len());
        // A step that would leave the board counts as one of a whole width, from which nothing lands.
        let [(across, is_near), (up, is_level)] =
            [(&by[0], width), (&by[1], height)].map(|(step, side)| {
                self.key_position(step, Value::number(1 - side as i32), 2 * side - 1)
            });
        let lands = self.all(is_near.into_iter().chain(is_level));
        let (across, up) = (
            self.or_else(lands, across, 2 * width as u64 - 1),
            self.or_else(lands, up, height as u64 - 1),
        );
        let staying = |across: i32| {
            let stays =
                |&field: &usize| (1..=width as i32).contains(&(board.position(field).0 + across));
            Bits::of(size, board.fields().filter(stays)).0
        };
        let masks = self.look_up_row(
            (1 - width as i32..=width as i32).flat_map(staying).collect(),
            words,
            across,
        );

        // The set lies between zeros, and the words are read from wherever the shift says.
        let zeros = vec![self.word(0); words + 1];
        let padded = self.spill(&[&zeros[1..], &members, &zeros].concat());
        let rows = self.builder.ins().imul_imm_u(up, width as i64);
        let shift = self.builder.ins().iadd(rows, across);
        let shift = self.plus(shift, (64 * words + 1 - width * height) as i64);
        let (first, rest) =
            (self.builder.ins().ushr_imm_u(shift, 6), self.builder.ins().bnot(shift));
        let start = self.indexed(padded, Some(first), 8);
        let read = self.load_words(start, words + 1);
        let shifted = read.windows(2).zip(masks).map(|(pair, mask)| {
            let (low, high) = (
                self.builder.ins().ushr(pair[0], shift),
                self.builder.ins().ishl_imm_u(pair[1], 1),
            );
            let high = self.builder.ins().ishl(high, rest);
            let word = self.builder.ins().bor(low, high);
            self.builder.ins().band(word, mask)
        });
        shifted.collect()
    }
}
