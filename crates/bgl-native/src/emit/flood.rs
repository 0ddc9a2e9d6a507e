//! The sets that take a loop: those who pass a test, and all that some steps lead to.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Expr, LocalId, SetId};
use ruleplay_bgl_optimise::{FloodMode, Relation};

use super::memory::Grouped;
use super::{Emitter, Words};
use crate::graph::Graph;
use crate::pieces::Board;
use crate::set_helpers::helpers;

/// Shifts times words in a round, above which going field by field is faster.
const MOST_SHIFTS: usize = 18;

impl Emitter<'_> {
    pub fn union(&mut self, rows: &Relation, of: SetId) -> Words {
        let (members, words, zero) = (self.set(of), words_for(rows.size), self.word(0));
        let union: Vec<_> = (0..words).map(|_| self.new_variable(zero)).collect();
        self.each_bit(&members, |me, member| {
            let table = rows.rows.iter().flat_map(|row| row.0.iter().copied()).collect();
            for (&sum, word) in union.iter().zip(me.look_up_row(table, words, member)) {
                me.update(sum, |me, sum| me.builder.ins().bor(sum, word));
            }
        });
        union.into_iter().map(|word| self.builder.use_var(word)).collect()
    }

    pub fn filter(
        &mut self,
        of: SetId,
        first: Value,
        (local, condition): (LocalId, &Expr),
        any_will_do: bool,
    ) -> Words {
        let (members, zero, done) = (self.set(of), self.word(0), self.new_block());
        let (passed, only) = (self.spill(&vec![zero; members.len()]), self.new_variable(zero));
        self.depth += 1;
        self.each_bit(&members, |me, number| {
            let member = me.nth(first, number);
            let passes = me.with_local(local, member, |me| me.truth(condition));
            let passes = me.resize(passes, I64);
            let bit = me.builder.ins().ishl(passes, number);
            if members.len() == 1 {
                me.update(only, |me, old| me.builder.ins().bor(old, bit));
            } else {
                let word = me.builder.ins().ushr_imm_u(number, 6);
                let address = me.indexed(passed, Some(word), 8);
                let old = me.load_foreign(address);
                let new = me.builder.ins().bor(old, bit);
                me.store_foreign(address, 0, new);
            }
            if any_will_do {
                let has_failed = me.is_zero(passes);
                me.unless_go(has_failed, done);
            }
        });
        self.depth -= 1;
        self.fall_into(done);
        if members.len() == 1 {
            vec![self.builder.use_var(only)]
        } else {
            self.load_words(passed, members.len())
        }
    }

    pub fn flood(
        &mut self,
        seeds: SetId,
        within: SetId,
        steps: &Relation,
        mode: FloodMode,
    ) -> Words {
        let (seeds, within) = (self.set(seeds), self.set(within));
        let goal = match mode {
            FloodMode::Until(goal) => self.set(goal),
            FloodMode::Whole => vec![self.word(0); seeds.len()],
        };
        let arrivals = steps.inverse().diagonals();
        let Some(arrivals) = arrivals.filter(|it| it.len() * seeds.len() <= MOST_SHIFTS) else {
            let graph = Graph::new(steps);
            let helper = helpers(graph.width, self.instructions).flood;
            let sets = self.spill_padded(&[&seeds, &within, &goal], graph.width);
            let graph = self.pin(graph);
            self.call_helper(helper, &[graph], &[sets]);
            return self.load_words(sets, seeds.len());
        };
        // For each offset, the fields that may be entered from that side.
        let doors = arrivals.iter().map(|(&by, fields)| {
            let open = within
                .iter()
                .zip(&fields.0)
                .map(|(&word, &mask)| self.builder.ins().band_imm_s(word, mask as i64));
            (by, open.collect::<Words>())
        });
        let doors: Vec<_> = doors.collect();
        let reached: Vec<_> = seeds.iter().map(|&word| self.new_variable(word)).collect();
        self.repeat(|me, done| {
            let old: Words = reached.iter().map(|&word| me.builder.use_var(word)).collect();
            let shifted: Vec<_> =
                doors.iter().map(|(by, _)| me.shifted(&old, *by, old.len())).collect();
            let (mut added, mut met) = (Vec::new(), Vec::new());
            for (at, &variable) in reached.iter().enumerate() {
                let entered = doors
                    .iter()
                    .zip(&shifted)
                    .map(|((_, open), from)| me.builder.ins().band(open[at], from[at]));
                let entered: Words = entered.chain([old[at]]).collect();
                let new = me.any_in_pairs(&entered);
                me.builder.def_var(variable, new);
                added.push(me.builder.ins().bxor(new, old[at]));
                met.push(me.builder.ins().band(new, goal[at]));
            }
            let (grew, arrived) = (me.is_any_bit(&added), me.is_any_bit(&met));
            let goes_on = me.builder.ins().band_not(grew, arrived);
            me.unless_go(goes_on, done);
        });
        reached.into_iter().map(|word| self.builder.use_var(word)).collect()
    }

    /// A tree of `or`s, whose branches the processor works on side by side.
    fn any_in_pairs(&mut self, words: &[ir::Value]) -> ir::Value {
        let (left, right) = words.split_at(words.len() / 2);
        if left.is_empty() {
            return right[0];
        }
        let (left, right) = (self.any_in_pairs(left), self.any_in_pairs(right));
        self.builder.ins().bor(left, right)
    }

    pub fn room_for_groups(&mut self, of: Grouped, words: usize) -> usize {
        *self.tables.groups.entry(of).or_insert_with(|| {
            self.tables.remembered += words;
            self.tables.remembered - words
        })
    }

    /// Places that ask for groups within the same set share their pieces.
    pub fn group(&mut self, of: &Expr, within: SetId, steps: &Relation, fringe: bool) -> Words {
        if let Some(group) = self.component(of, within, steps, fringe) {
            return group;
        }
        let (board, words) = (Board::new(steps), self.set(within));
        let (width, first) = (board.width, self.rules.world.first(Class::Field));
        let (field, is_field) = self.key_position(of, first, steps.size);
        let field = self.or_else(is_field, field, u64::MAX);
        let offset = self.room_for_groups(Grouped::Set(within), board.remembered_words);
        let (board, within) = (self.pin(board), self.spill_padded(&[&words], width));
        let sets = self.call_helper(
            helpers(width, self.instructions).group,
            &[board, offset],
            &[field, within],
        );
        let set = self.plus(sets, if fringe { 8 * width as i64 } else { 0 });
        self.load_words(set, words.len())
    }

    pub fn spill_padded(&mut self, sets: &[&[ir::Value]], width: usize) -> ir::Value {
        let zeros = std::iter::repeat(self.word(0));
        let padded =
            sets.iter().flat_map(|set| set.iter().copied().chain(zeros.clone()).take(width));
        self.spill(&padded.collect::<Words>())
    }

    pub fn load_words(&mut self, address: ir::Value, count: usize) -> Words {
        let word = |at: usize| {
            let at = self.word(at as u64);
            self.load_foreign_at(I64, address, Some(at))
        };
        (0..count).map(word).collect()
    }
}
