//! Compares a whole array of the state with a value, a vector at a time.

use cranelift_codegen::ir::types::{I8X16, I16X8, I32, I32X4, I64, I64X2};
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::layout::{Array, Cell};
use ruleplay_bgl_ir::{Comparison, Expr};

use super::arithmetic::condition_code;
use super::{Emitter, Val, Words};

/// More are compared in a loop, which compiles sooner.
const MOST_UNROLLED_BYTES: usize = 512;

impl Emitter<'_> {
    /// The last vector may run on into the next array. That is another alias region, so those lanes
    /// can be stale, but they are masked off before any use.
    pub fn cells(
        &mut self,
        array: Array,
        size: usize,
        comparison: Comparison,
        with: &Expr,
    ) -> Words {
        let vector = [I8X16, I16X8, I32X4, I64X2][array.cell.bytes().ilog2() as usize];
        let value = self.value(with);
        let lane = self.clamped_to_cell(value, array.cell);
        let lane = self.resize(lane, vector.lane_type());
        let all = self.builder.ins().splat(vector, lane);
        let word = |me: &mut Self, at: ir::Value, cells: usize| {
            let start = me.indexed(me.memory, Some(at), 64 * array.cell.bytes());
            me.compare_cells(array, (start, cells), comparison, all)
        };
        let looped = if size * array.cell.bytes() > MOST_UNROLLED_BYTES { size / 64 } else { 0 };
        let mut words = Vec::new();
        if looped > 0 {
            let (room, start, end) = (self.spill(&[]), self.word(0), self.word(looped as u64));
            self.count_up(start, end, |me, at| {
                let (bits, address) = (word(me, at, 64), me.indexed(room, Some(at), 8));
                me.store_foreign(address, 0, bits);
            });
            words = self.load_words(room, looped);
        }
        for at in looped..size.div_ceil(64).max(1) {
            let index = self.word(at as u64);
            words.push(word(self, index, (size - 64 * at).min(64)));
        }
        words
    }

    /// Of up to 64 cells, as if the state began at `start`.
    fn compare_cells(
        &mut self,
        array: Array,
        (start, cells): (ir::Value, usize),
        comparison: Comparison,
        all: ir::Value,
    ) -> ir::Value {
        let (vector, flags) =
            (self.builder.func.dfg.value_type(all), self.state_flags(array.offset));
        let mut lanes = vector.lane_count() as usize;
        let compare = |first: usize| {
            let offset = array.offset + first * array.cell.bytes();
            let held = self.builder.ins().load(vector, flags, start, offset as i32);
            self.builder.ins().icmp(condition_code(comparison), held, all)
        };
        let mut passed: Words = (0..cells).step_by(lanes).map(compare).collect();
        // Packing two answers into one vector costs less than reading out both.
        while passed.len() > 1 && (4..16).contains(&lanes) {
            let pairs =
                passed.chunks(2).map(|it| self.builder.ins().snarrow(it[0], it[it.len() - 1]));
            (passed, lanes) = (pairs.collect(), 2 * lanes);
        }
        let pieces = passed.into_iter().enumerate().map(|(at, passed)| {
            let bits = self.builder.ins().vhigh_bits(I32, passed);
            let bits = self.resize(bits, I64);
            self.builder.ins().ishl_imm_u(bits, (at * lanes) as i64)
        });
        let pieces: Words = pieces.collect();
        self.any(pieces).unwrap_or_else(|| self.word(0))
    }

    /// No narrow cell holds its extremes, so they can stand for all that does not fit.
    fn clamped_to_cell(&mut self, value: Val, cell: Cell) -> ir::Value {
        let (number, bits) = (self.number(value), self.boxed(value));
        match cell {
            Cell::Number8 => self.clamp(number, i8::MIN.into(), i8::MAX.into()),
            Cell::Number32 => number,
            Cell::Optional8 => {
                let clamped = self.clamp(number, 1 - Cell::BIAS, 127 - Cell::BIAS);
                let biased = self.plus(clamped, Cell::BIAS.into());
                let biased = self.resize(biased, I64);
                self.or_else(Some(bits), biased, 0)
            }
            Cell::Boxed => bits,
            Cell::Id8 | Cell::Id16 | Cell::Id32 => {
                let largest = self.word((1 << (8 * cell.bytes())) - 1);
                self.builder.ins().umin(bits, largest)
            }
        }
    }
}
