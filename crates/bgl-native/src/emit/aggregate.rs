//! Aggregates and sets. Few values are tallied in a word; else the code lists the rows, and the
//! runtime searches.

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Aggregate, Expr, Range, SetId};
use ruleplay_core::Span;

use super::range::Visit;
use super::{Emitter, Val, Words};
use crate::helper::helper;
use crate::set_helpers::helpers;
use crate::shapes::Shapes;
use crate::{fallback, runtime};

impl<'a> Emitter<'a> {
    pub fn aggregate(
        &mut self,
        aggregate: Aggregate,
        range: &Range,
        [values, arguments]: [&[Expr]; 2],
    ) -> Val {
        if let (Aggregate::Distinct | Aggregate::Run | Aggregate::Alike, [value]) =
            (aggregate, values)
            && value.ty.kinds == Kinds::NUMBER
            && value.ty.number_count() <= 64
            && self.setting.tuning.has_fast_forms
        {
            let count = self.over(range, |me, range| me.tally(aggregate, range, value));
            return Val::Number(self.resize(count, I32));
        }
        let start = self.call_helper(helper!(runtime::count_rows; _), &[], &[]);
        self.over(range, |me, range| {
            me.each_member(range, &mut |me, member| {
                let mut row = vec![me.boxed(member)];
                row.extend(values.iter().map(|value| me.boxed_value(value)));
                for cells in row.chunks(2) {
                    let helper = if cells.len() == 2 {
                        helper!(runtime::add_cells; _, _, _)
                    } else {
                        helper!(runtime::add_cell; _, _)
                    };
                    me.call_helper(helper, &[], cells);
                }
            });
            start
        });
        let mut operands = vec![start];
        operands.extend(arguments.iter().map(|it| self.boxed_value(it)));
        self.fall_back(
            helper!(fallback::aggregate; _, _, _),
            aggregate,
            &operands,
            aggregate.can_fault().then_some(range.span),
        )
    }

    /// Each value is a bit of a word.
    fn tally(&mut self, aggregate: Aggregate, range: &Range, value: &Expr) -> ir::Value {
        let zero = self.word(0);
        // For `ALIKE`, how often each value came is a binary number, with a word for each digit.
        let most = range.capacity(&self.rules.world).max(1);
        let digits = if aggregate == Aggregate::Alike { most.ilog2() + 1 } else { 1 };
        let words: Vec<_> = (0..digits).map(|_| self.new_variable(zero)).collect();
        self.each_member(range, &mut |me, _| {
            let (bit, _) = me.key_position(value, Value::number(value.ty.low), 64);
            let mut carry = me.bit(bit);
            for &word in &words {
                me.update(word, |me, old| {
                    let ins = me.builder.ins();
                    let new = if aggregate == Aggregate::Alike {
                        ins.bxor(old, carry)
                    } else {
                        ins.bor(old, carry)
                    };
                    carry = me.builder.ins().band(old, carry);
                    new
                });
            }
        });
        match aggregate {
            Aggregate::Distinct => {
                let seen = self.builder.use_var(words[0]);
                self.builder.ins().popcnt(seen)
            }
            Aggregate::Run => {
                let longest = self.new_variable(zero);
                self.repeat(|me, done| {
                    let starts = me.builder.use_var(words[0]);
                    me.unless_go(starts, done);
                    let next = me.builder.ins().ushr_imm_u(starts, 1);
                    me.update(words[0], |me, starts| me.builder.ins().band(starts, next));
                    me.update(longest, |me, length| me.plus(length, 1));
                });
                self.builder.use_var(longest)
            }
            _ => {
                let start = (self.word(u64::MAX), zero);
                let (_, count) = words.into_iter().rev().fold(start, |(best, count), digit| {
                    let digit = self.builder.use_var(digit);
                    let better = self.builder.ins().band(best, digit);
                    let (are_some, twice) =
                        (self.is_not_zero(better), self.builder.ins().iadd(count, count));
                    let one = self.resize(are_some, I64);
                    (
                        self.builder.ins().select(are_some, better, best),
                        self.builder.ins().iadd(twice, one),
                    )
                });
                count
            }
        }
    }

    pub fn tried(&mut self, slot: usize, first: Value, words: usize) -> Words {
        let word = |at| {
            self.call_helper(
                helper!(runtime::tried_word; _, _, _),
                &[slot, first.0 as usize + 64 * at],
                &[],
            )
        };
        (0..words).map(word).collect()
    }

    /// `sets` are those of [`Shapes::place`].
    pub fn placed(&mut self, kind: &Expr, sets: &[SetId], any_will_do: bool) -> Words {
        let world = &self.rules.world;
        let (shapes, kinds) = (Shapes::new(world), world.card_kinds.len());
        let (kind, is_kind) = self.key_position(kind, Value::number(0), kinds);
        let kind = self.or_else(is_kind, kind, kinds as u64);
        let words: Vec<_> = sets.iter().map(|&set| self.set(set)).collect();
        let helper = helpers(shapes.width, self.instructions).place;
        let given =
            self.spill_padded(&Vec::from_iter(words.iter().map(Vec::as_slice)), shapes.width);
        let shapes = self.pin(shapes);
        self.call_helper(helper, &[shapes, sets.len(), any_will_do.into()], &[kind, given]);
        self.load_words(given, words[0].len())
    }

    pub fn each_set(&mut self, slot: usize, start: &Expr, span: Span, visit: Visit<'_, 'a>) {
        self.value(start);
        let zero = self.int(0);
        let counter = self.new_variable(zero);
        self.repeat(|me, done| {
            let is_there =
                me.fall_back(helper!(fallback::next_set; _, _, _), slot, &[], Some(span));
            let (is_there, nth) = (me.boxed(is_there), me.builder.use_var(counter));
            me.unless_go(is_there, done);
            me.update(counter, |me, nth| me.plus(nth, 1));
            me.sets.tried(slot).into_iter().for_each(|set| drop(me.set(set)));
            visit(me, Val::Number(nth));
        });
    }
}
