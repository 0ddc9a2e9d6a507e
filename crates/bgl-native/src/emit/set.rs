//! Bit sets, with each word in a register.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Expr, SetId};
use ruleplay_bgl_optimise::{Part, Relation, Set};

use super::condition::CHEAP;
use super::memory::Plane;
use super::{Emitter, Words};

impl Emitter<'_> {
    pub fn set(&mut self, id: SetId) -> Words {
        self.set_once(id, |me| {
            let mut words = me.compute(id);
            for (word, &possible) in words.iter_mut().zip(&me.sets.possible(id).0) {
                if possible == 0 {
                    *word = me.word(0);
                }
            }
            words
        })
    }

    /// As [`Emitter::affords`].
    pub fn affords_set(&self, id: SetId, budget: &mut usize) -> bool {
        if self.is_computed(id) {
            return true;
        }
        let Some(left) = budget.checked_sub(words_for(self.set_size(id))) else { return false };
        *budget = left;
        match self.sets.get(id) {
            Set::Cells { array, .. } if self.set_size(id) * array.cell.bytes() > 128 => false,
            Set::Offset { .. } | Set::Held(_) => false,
            Set::Union { .. } | Set::Flood { .. } | Set::Group { .. } => false,
            Set::Filter { .. } | Set::Placed { .. } | Set::Tried { .. } => false,
            set => set.parts().into_iter().all(|part| match part {
                Part::Set(set) => self.affords_set(set, budget),
                Part::Value(expr) | Part::Test(_, expr) => self.affords(expr, budget),
            }),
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
            Set::And(a, b) => self.narrow(*a, *b, |me, a, b| me.builder.ins().band(a, b)),
            Set::Or(a, b) => self.combine(*a, *b, |me, a, b| me.builder.ins().bor(a, b)),
            Set::Minus(a, b) => self.narrow(*a, *b, |me, a, b| me.builder.ins().band_not(a, b)),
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
            Set::Filter { of, first, local, condition, any_will_do } => {
                self.filter(*of, *first, (*local, condition), *any_will_do)
            }
            Set::Before { of, stops, from_below } => {
                let (members, stops) = (self.set(*of), self.set(*stops));
                self.before(members, &stops, *from_below)
            }
            Set::End { of, is_lowest } => self.end(*of, *is_lowest),
            Set::Reversed(of) => {
                let word = self.set(*of)[0];
                vec![self.builder.ins().bitrev(word)]
            }
            Set::Offset { of, board, by } => self.offset(*of, *board, by),
            Set::Held(decks) => self.held(*decks),
            Set::KeyedRow { rows, keys } => self.keyed_row(rows, keys),
            Set::Moved { of, keys, moves, each } => vec![self.moved(*of, keys, moves, *each)],
            Set::Tried { slot, first, .. } => self.tried(*slot, *first, words),
            Set::Placed { kind, within, required, touches, any_will_do } => {
                let sets = [within, required].into_iter().chain(touches).copied();
                self.placed(kind, &Vec::from_iter(sets), *any_will_do)
            }
        }
    }

    fn single(&mut self, member: &Expr, first: Value, size: usize) -> Words {
        let (member, is_there) = self.key_position(member, first, size);
        self.single_at(member, is_there, words_for(size))
    }

    pub fn single_at(
        &mut self,
        member: ir::Value,
        is_there: Option<ir::Value>,
        words: usize,
    ) -> Words {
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

    /// For an operation that only takes members away from `a`.
    fn narrow(
        &mut self,
        a: SetId,
        b: SetId,
        operation: fn(&mut Self, ir::Value, ir::Value) -> ir::Value,
    ) -> Words {
        if !self.sets.weight(b).is_heavy()
            || self.is_computed(b)
            || matches!(self.sets.get(a), Set::Constant(_))
        {
            return self.combine(a, b, operation);
        }
        let (members, [needed, done]) = (self.set(a), [(); 2].map(|()| self.new_block()));
        let (is_any, spared) = (self.is_any_bit(&members), self.new_block());
        self.fork(is_any, needed, spared);
        self.builder.switch_to_block(spared);
        self.jump_with(done, &members);
        self.builder.switch_to_block(needed);
        let left = self.scoped(|me| me.combine(a, b, operation));
        self.jump_with(done, &left);
        self.builder.switch_to_block(done);
        self.builder.block_params(done).to_vec()
    }

    fn end(&mut self, of: SetId, is_lowest: bool) -> Words {
        let (mut members, mut met) = (self.set(of), None);
        let count = members.len();
        for at in (0..count).map(|at| if is_lowest { at } else { count - 1 - at }) {
            let word = members[at];
            let mask = if is_lowest {
                self.builder.ins().ineg(word)
            } else {
                let (top, zeros) = (self.word(1 << 63), self.builder.ins().clz(word));
                self.builder.ins().ushr(top, zeros)
            };
            let (bit, is_first) =
                (self.builder.ins().band(word, mask), met.map(|it| self.is_zero(it)));
            members[at] = self.or_else(is_first, bit, 0);
            met = self.any(met.into_iter().chain([word]));
        }
        members
    }

    /// The number of the lowest bit, or anything if there is none.
    pub fn lowest_bit(&mut self, words: &[ir::Value]) -> ir::Value {
        let bits = words.iter().enumerate().rev().fold(None, |later, (at, &word)| {
            let bit = self.builder.ins().ctz(word);
            let bit = self.plus(bit, 64 * at as i64);
            Some(later.map_or(bit, |later| self.builder.ins().select(word, bit, later)))
        });
        bits.expect("a set has a word")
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

    pub fn clamp(&mut self, number: ir::Value, low: i32, high: i32) -> ir::Value {
        let (low, high) = (self.int(low), self.int(high));
        let number = self.builder.ins().smax(number, low);
        self.builder.ins().smin(number, high)
    }

    pub fn before(&mut self, mut members: Words, stops: &[ir::Value], from_below: bool) -> Words {
        let mut order: Vec<_> = (0..members.len()).collect();
        if !from_below {
            order.reverse();
        }
        let mut stopped: Option<ir::Value> = None;
        for at in order {
            // With no stop in the word, all of it stays.
            let open = if from_below {
                let below = self.plus(stops[at], -1);
                self.builder.ins().band_not(below, stops[at])
            } else {
                let zeros = self.builder.ins().clz(stops[at]);
                let (all, shut) = (self.word(u64::MAX), self.is_not_zero(stops[at]));
                let below = self.builder.ins().ushr(all, zeros);
                let below = self.or_else(Some(shut), below, 0);
                self.builder.ins().bnot(below)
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
