//! Bit sets, with each word in a register.

use std::collections::HashMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8X16, I16X8, I32, I32X4, I64, I64X2};
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::{Array, Cell};
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Comparison, Expr, SetId};
use ruleplay_bgl_optimise::{Relation, Set};

use super::arithmetic::condition_code;
use super::condition::CHEAP;
use super::memory::Plane;
use super::{Emitter, Val, Words};

/// The sets whose words are at hand wherever the code now being written runs.
#[derive(Default)]
pub(super) struct Computed {
    words: HashMap<SetId, Words>,
    order: Vec<SetId>,
}

impl Emitter<'_> {
    /// For code that may not run, or after which the state changes.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.computed.order.len();
        let result = inner(self);
        for set in self.computed.order.drain(known..) {
            self.computed.words.remove(&set);
        }
        result
    }

    pub fn set(&mut self, id: SetId) -> Words {
        if let Some(words) = self.computed.words.get(&id) {
            return words.clone();
        }
        let mut words = self.compute(id);
        for (word, &possible) in words.iter_mut().zip(&self.sets.possible(id).0) {
            if possible == 0 {
                *word = self.word(0);
            }
        }
        self.computed.words.insert(id, words.clone());
        self.computed.order.push(id);
        words
    }

    /// As [`Emitter::affords`].
    pub fn affords_set(&self, id: SetId, budget: &mut usize) -> bool {
        if self.computed.words.contains_key(&id) {
            return true;
        }
        let Some(left) = budget.checked_sub(words_for(self.set_size(id))) else { return false };
        *budget = left;
        match self.sets.get(id) {
            Set::Constant(_) | Set::Plane(_) => true,
            Set::PlaneOf { key, .. } | Set::Row { key, .. } | Set::Single { member: key, .. } => {
                self.affords(key, budget)
            }
            Set::Cells { with, .. } => self.set_size(id) <= 32 && self.affords(with, budget),
            Set::Shift { of, .. } => self.affords_set(*of, budget),
            Set::And(a, b)
            | Set::Or(a, b)
            | Set::Minus(a, b)
            | Set::Before { of: a, stops: b, .. } => {
                self.affords_set(*a, budget) && self.affords_set(*b, budget)
            }
            Set::If { condition, then, otherwise } => {
                self.affords(condition, budget)
                    && self.affords_set(*then, budget)
                    && self.affords_set(*otherwise, budget)
            }
            Set::Union { .. } | Set::Flood { .. } | Set::Group { .. } | Set::Filter { .. } => false,
        }
    }

    fn compute(&mut self, id: SetId) -> Words {
        let (size, words) = (self.set_size(id), words_for(self.set_size(id)));
        match self.sets.get(id) {
            Set::Constant(bits) => bits.0.iter().map(|&word| self.word(word)).collect(),
            Set::Plane(planes) => self.load_plane((*planes).into(), words),
            Set::PlaneOf { planes, count, key, first } => {
                let (nth, is_there) = self.key_position(key, *first, *count);
                let nth = Some(self.or_else(is_there, nth, 0));
                let plane = self.load_plane(Plane { planes: *planes, nth }, words);
                plane.into_iter().map(|word| self.or_else(is_there, word, 0)).collect()
            }
            Set::Row { rows, key, first, clamps } => self.row(rows, key, *first, *clamps),
            Set::Single { member, first } => self.single(member, *first, size),
            Set::Cells { array, comparison, with } => self.cells(*array, size, *comparison, with),
            Set::And(a, b) => self.combine(*a, *b, |me, a, b| me.builder.ins().band(a, b)),
            Set::Or(a, b) => self.combine(*a, *b, |me, a, b| me.builder.ins().bor(a, b)),
            Set::Minus(a, b) => self.combine(*a, *b, |me, a, b| me.builder.ins().band_not(a, b)),
            Set::Shift { of, by } => {
                let of = self.set(*of);
                self.shifted(&of, *by, words)
            }
            Set::If { condition, then, otherwise } => {
                let mut budget = CHEAP / 2;
                let is_cheap = self.affords_set(*then, &mut budget)
                    && self.affords_set(*otherwise, &mut budget);
                self.choose(condition, is_cheap, |me, holds| {
                    me.set(if holds { *then } else { *otherwise })
                })
            }
            Set::Union { rows, of } => self.union(rows, *of),
            Set::Flood { seeds, within, steps, mode } => self.flood(*seeds, *within, steps, *mode),
            Set::Group { of, within, steps, fringe } => self.group(of, *within, steps, *fringe),
            Set::Filter { of, first, local, condition } => {
                self.filter(*of, *first, *local, condition)
            }
            Set::Before { of, stops, from_below } => self.before(*of, *stops, *from_below),
        }
    }

    fn single(&mut self, member: &Expr, first: Value, size: usize) -> Words {
        let ((member, is_there), words) = (self.key_position(member, first, size), words_for(size));
        if words > 2 {
            return self.single_by_table(member, is_there, words);
        }
        let (bit, word) = (self.bit(member), self.builder.ins().ushr_imm_u(member, 6));
        let bit = self.or_else(is_there, bit, 0);
        let in_word = |at| {
            let is_here = (words > 1).then(|| self.test(word, IntCC::Equal, at as i64));
            self.or_else(is_here, bit, 0)
        };
        (0..words).map(in_word).collect()
    }

    /// The table has each of the 64 bits between runs of zeros, and a window slides over those.
    fn single_by_table(
        &mut self,
        member: ir::Value,
        is_there: Option<ir::Value>,
        words: usize,
    ) -> Words {
        let mut table = vec![0; 66 * words];
        (0..64).for_each(|bit| table[(bit + 1) * words] = 1 << bit);
        let (bit, word) =
            (self.builder.ins().band_imm_u(member, 63), self.builder.ins().ushr_imm_u(member, 6));
        let bit = self.plus(bit, 1);
        let at = self.builder.ins().imul_imm_u(bit, words as i64);
        let start = self.builder.ins().isub(at, word);
        let start = self.or_else(is_there, start, 0);
        self.look_up_words(table, words, start, 1)
    }

    pub fn key_position(
        &mut self,
        key: &Expr,
        first: Value,
        count: usize,
    ) -> (ir::Value, Option<ir::Value>) {
        let value = self.value(key);
        self.position(value, key.ty, first, count)
    }

    fn combine(
        &mut self,
        a: SetId,
        b: SetId,
        operation: fn(&mut Self, ir::Value, ir::Value) -> ir::Value,
    ) -> Words {
        let (a, b) = (self.set(a), self.set(b));
        a.into_iter().zip(b).map(|(a, b)| operation(self, a, b)).collect()
    }

    /// Bit i of the result is bit `i + by` of `of`.
    pub fn shifted(&mut self, of: &[ir::Value], by: i32, words: usize) -> Words {
        let (whole, part) = (by.div_euclid(64) as isize, i64::from(by.rem_euclid(64)));
        let word = |at: usize, ahead: isize| of.get(at.checked_add_signed(ahead)?).copied();
        let shifted = (0..words).map(|at| {
            let low = word(at, whole).map(|word| self.builder.ins().ushr_imm_u(word, part));
            let high = word(at, whole + 1)
                .filter(|_| part > 0)
                .map(|word| self.builder.ins().ishl_imm_u(word, 64 - part));
            self.any(low.into_iter().chain(high)).unwrap_or_else(|| self.word(0))
        });
        shifted.collect()
    }

    fn row(&mut self, rows: &Relation, key: &Expr, first: Value, clamps: bool) -> Words {
        let (count, words) = (rows.rows.len(), words_for(rows.size));
        let (index, is_there) = match first.as_number().filter(|_| clamps) {
            None => self.key_position(key, first, count),
            Some(low) => {
                let (value, high) = (self.value(key), low + (count - 1) as i32);
                let (number, is_number) =
                    (self.number(value), self.is_not_of(value, key.ty, Kinds::MISSING));
                let number = if key.ty.low < low || key.ty.high > high || is_number.is_some() {
                    self.clamp(number, low, high)
                } else {
                    number
                };
                let index = self.plus(number, low.wrapping_neg().into());
                (self.resize(index, I64), is_number)
            }
        };
        // An empty row follows the last.
        let index = self.or_else(is_there, index, count as u64);
        let table = rows.rows.iter().flat_map(|row| row.0.iter().copied()).chain(vec![0; words]);
        self.look_up_row(table.collect(), words, index)
    }

    fn clamp(&mut self, number: ir::Value, low: i32, high: i32) -> ir::Value {
        let (low, high) = (self.int(low), self.int(high));
        let number = self.builder.ins().smax(number, low);
        self.builder.ins().smin(number, high)
    }

    /// The last vector may run on into the next array. That is another alias region, so those lanes
    /// can be stale, but they are masked off before any use.
    fn cells(&mut self, array: Array, size: usize, comparison: Comparison, with: &Expr) -> Words {
        let vector = [I8X16, I16X8, I32X4, I64X2][array.cell.bytes().ilog2() as usize];
        let (value, lanes) = (self.value(with), vector.lane_count() as usize);
        let lane = self.clamped_to_cell(value, array.cell);
        let lane = self.resize(lane, vector.lane_type());
        let (all, flags) = (self.builder.ins().splat(vector, lane), self.state_flags(array.offset));
        let word = |me: &mut Self, word: usize| {
            let pieces = (word * 64..size.min(word * 64 + 64)).step_by(lanes).map(|first| {
                let cells = me.builder.ins().load(
                    vector,
                    flags,
                    me.memory,
                    (array.offset + first * array.cell.bytes()) as i32,
                );
                let passed = me.builder.ins().icmp(condition_code(comparison), cells, all);
                let bits = me.builder.ins().vhigh_bits(I32, passed);
                let bits = me.resize(bits, I64);
                me.builder.ins().ishl_imm_u(bits, (first % 64) as i64)
            });
            let pieces: Vec<_> = pieces.collect();
            me.any(pieces).unwrap_or_else(|| me.word(0))
        };
        (0..words_for(size)).map(|at| word(self, at)).collect()
    }

    /// No narrow cell holds its extremes, so they can stand for all that does not fit.
    fn clamped_to_cell(&mut self, value: Val, cell: Cell) -> ir::Value {
        let (number, bits) = (self.number(value), self.boxed(value));
        match cell {
            Cell::Number8 => self.clamp(number, i8::MIN.into(), i8::MAX.into()),
            Cell::Number32 => number,
            Cell::Boxed => bits,
            Cell::Id8 | Cell::Id16 | Cell::Id32 => {
                let largest = self.word((1 << (8 * cell.bytes())) - 1);
                self.builder.ins().umin(bits, largest)
            }
        }
    }

    fn before(&mut self, of: SetId, stops: SetId, from_below: bool) -> Words {
        let (mut members, stops) = (self.set(of), self.set(stops));
        let mut order: Vec<_> = (0..members.len()).collect();
        if !from_below {
            order.reverse();
        }
        let mut stopped: Option<ir::Value> = None;
        for at in order {
            // With no stop in the word, all of it stays. Bit 0 is put in so that there is a highest.
            let open = if from_below {
                let below = self.plus(stops[at], -1);
                self.builder.ins().band_not(below, stops[at])
            } else {
                let marked = self.builder.ins().bor_imm_u(stops[at], 1);
                let (zeros, all) = (self.builder.ins().clz(marked), self.word(u64::MAX));
                let shut = self.builder.ins().ushr(all, zeros);
                let shut = self.builder.ins().band_imm_s(shut, !1);
                let any_stop = self.is_not_zero(stops[at]);
                let any_stop = self.resize(any_stop, I64);
                let shut = self.builder.ins().bor(shut, any_stop);
                self.builder.ins().bnot(shut)
            };
            let (kept, is_open) =
                (self.builder.ins().band(members[at], open), stopped.map(|it| self.is_zero(it)));
            members[at] = self.or_else(is_open, kept, 0);
            stopped = self.any(stopped.into_iter().chain([stops[at]]));
        }
        members
    }

    pub fn count_bits(&mut self, words: &[ir::Value]) -> ir::Value {
        let counts: Vec<_> = words.iter().map(|&word| self.builder.ins().popcnt(word)).collect();
        counts.into_iter().reduce(|a, b| self.builder.ins().iadd(a, b)).expect("a set has a word")
    }

    pub fn is_any_bit(&mut self, words: &[ir::Value]) -> ir::Value {
        let all = self.any(words.iter().copied()).expect("a set has a word");
        self.is_not_zero(all)
    }

    /// Runs `body` with the number of each set bit, in ascending order.
    pub fn each_bit(&mut self, words: &[ir::Value], body: impl FnOnce(&mut Self, ir::Value)) {
        if let [word] = *words {
            return self.each_bit_of_word(word, body);
        }
        // The end of each loop is mispredicted, so empty words get none.
        let (address, filled) = (self.spill(words), self.filled_words(words));
        self.depth += 1;
        self.each_bit_of_word(filled, |me, at| {
            let (word, first) =
                (me.load_foreign_at(I64, address, Some(at)), me.builder.ins().ishl_imm_u(at, 6));
            me.each_bit_of_word(word, |me, bit| {
                let member = me.builder.ins().iadd(first, bit);
                body(me, member);
            });
        });
        self.depth -= 1;
    }

    /// A bit for each word that has a member.
    pub fn filled_words(&mut self, words: &[ir::Value]) -> ir::Value {
        let bits = words.iter().zip(0..).map(|(&word, at)| {
            let is_filled = self.is_not_zero(word);
            let is_filled = self.resize(is_filled, I64);
            self.builder.ins().ishl_imm_u(is_filled, at)
        });
        let bits: Words = bits.collect();
        self.any(bits).expect("a set has a word")
    }

    fn each_bit_of_word(&mut self, word: ir::Value, body: impl FnOnce(&mut Self, ir::Value)) {
        let left = self.new_variable(word);
        self.repeat(|me, done| {
            let word = me.builder.use_var(left);
            me.unless_go(word, done);
            me.update(left, Emitter::without_lowest);
            let bit = me.builder.ins().ctz(word);
            body(me, bit);
        });
    }

    pub fn without_lowest(&mut self, word: ir::Value) -> ir::Value {
        let below = self.plus(word, -1);
        self.builder.ins().band(word, below)
    }
}
