//! The sets that take a loop: all that some steps lead to, once or again and again.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I64;
use ruleplay_bgl::bits::words_for;
use ruleplay_bgl::ir::SetId;
use ruleplay_bgl::optimise::Relation;

use super::{Emitter, Words};
use crate::runtime::{self, Steps};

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

    pub fn flood(&mut self, seeds: SetId, within: SetId, steps: &Relation) -> Words {
        let (seeds, within) = (self.set(seeds), self.set(within));
        let Some(arrivals) =
            steps.inverse().diagonals().filter(|it| it.len() * seeds.len() <= MOST_SHIFTS)
        else {
            return self.flood_by_fields(seeds, &within, steps);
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
            let mut added = Vec::new();
            for (at, &variable) in reached.iter().enumerate() {
                let entered = doors
                    .iter()
                    .zip(&shifted)
                    .map(|((_, open), from)| me.builder.ins().band(open[at], from[at]));
                let entered: Words = entered.chain([old[at]]).collect();
                let new = me.any_in_pairs(&entered);
                me.builder.def_var(variable, new);
                added.push(me.builder.ins().bxor(new, old[at]));
            }
            let grew = me.is_any_bit(&added);
            me.unless_go(grew, done);
        });
        reached.into_iter().map(|word| self.builder.use_var(word)).collect()
    }

    /// A tree of `or`s, whose branches the processor works on side by side.
    fn any_in_pairs(
        &mut self,
        words: &[cranelift_codegen::ir::Value],
    ) -> cranelift_codegen::ir::Value {
        let (left, right) = words.split_at(words.len() / 2);
        if left.is_empty() {
            return right[0];
        }
        let (left, right) = (self.any_in_pairs(left), self.any_in_pairs(right));
        self.builder.ins().bor(left, right)
    }

    fn flood_by_fields(&mut self, seeds: Words, within: &Words, steps: &Relation) -> Words {
        let steps = self.pin(Steps(
            steps.rows.iter().map(|row| row.iter().map(|to| to as u32).collect()).collect(),
        ));
        let (sets, words) =
            (self.spill(&[&seeds[..], within].concat()), self.word(seeds.len() as u64));
        self.call_helper(runtime::flood as *const (), &[steps], &[sets, words]);
        let word = |me: &mut Self, at: usize| {
            let at = me.word(at as u64);
            me.load_foreign_at(I64, sets, Some(at))
        };
        (0..seeds.len()).map(|at| word(self, at)).collect()
    }
}
