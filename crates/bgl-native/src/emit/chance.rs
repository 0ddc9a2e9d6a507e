//! The generator, stepped in line exactly as [`Rng`] steps it.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_frontend::Variable;
use ruleplay_bgl_ir::Expr;
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_core::{Rng, Span};

use super::Emitter;
use crate::runtime::Call;

impl Emitter<'_> {
    /// [`Rng::next_u32`], in a word.
    fn draw(&mut self, generator: Variable) -> ir::Value {
        let state = self.builder.use_var(generator);
        let stepped = self.builder.ins().imul_imm_u(state, Rng::MULTIPLIER as i64);
        let stepped = self.plus(stepped, Rng::INCREMENT as i64);
        self.builder.def_var(generator, stepped);
        let mixed = self.builder.ins().ushr_imm_u(state, 18);
        let mixed = self.builder.ins().bxor(mixed, state);
        let mixed = self.builder.ins().ushr_imm_u(mixed, 27);
        let (mixed, turn) = (self.resize(mixed, I32), self.builder.ins().ushr_imm_u(state, 59));
        let drawn = self.builder.ins().rotr(mixed, turn);
        self.resize(drawn, I64)
    }

    /// [`Rng::below`], for a bound from 1 to 2³².
    pub fn below(&mut self, generator: Variable, bound: ir::Value) -> ir::Value {
        let product = |me: &mut Self| {
            let drawn = me.draw(generator);
            me.builder.ins().imul(drawn, bound)
        };
        let is_under = |me: &mut Self, product, threshold| {
            let low = me.resize(product, I32);
            let low = me.resize(low, I64);
            me.builder.ins().icmp(IntCC::UnsignedLessThan, low, threshold)
        };
        let first = product(self);
        let (accepted, is_doubtful) = (self.new_variable(first), is_under(self, first, bound));
        let redraw = |me: &mut Self| {
            let all = me.word(1 << 32);
            let threshold = me.builder.ins().urem(all, bound);
            me.repeat(|me, done| {
                let last = me.builder.use_var(accepted);
                let is_biased = is_under(me, last, threshold);
                me.unless_go(is_biased, done);
                me.update(accepted, |me, _| product(me));
            });
        };
        self.either(is_doubtful, redraw, |_| {});
        let accepted = self.builder.use_var(accepted);
        self.builder.ins().ushr_imm_u(accepted, 32)
    }

    pub fn roll(&mut self, dice: u32, bounds: [&Expr; 2], span: Span) -> ir::Value {
        let [low, high] = bounds.map(|bound| self.number_value(bound));
        if bounds[0].ty.high > bounds[1].ty.low {
            let is_empty = self.builder.ins().icmp(IntCC::SignedGreaterThan, low, high);
            self.fault_if(is_empty, Cause::EmptyRoll, span, None);
        }
        let faces = self.builder.ins().isub(high, low);
        let faces = self.resize(faces, I64);
        let (faces, address) =
            (self.plus(faces, 1), self.address_from_call(offset_of!(Call, chance)));
        let may_overflow = [bounds[0].ty.low, bounds[1].ty.high]
            .into_iter()
            .any(|bound| i32::try_from(i64::from(bound) * i64::from(dice)).is_err());
        let zero = if may_overflow { self.word(0) } else { self.int(0) };
        let state = self.load_foreign(address);
        let (generator, sum) = (self.new_variable(state), self.new_variable(zero));
        let throw = |me: &mut Self| {
            let face = me.below(generator, faces);
            let face = me.resize(face, I32);
            let face = me.builder.ins().iadd(low, face);
            me.accumulate(sum, face);
        };
        if dice == 1 {
            throw(self);
        } else {
            let (start, end) = (self.word(0), self.word(dice.into()));
            self.count_up(start, end, |me, _| throw(me));
        }
        let state = self.builder.use_var(generator);
        self.store_foreign(address, 0, state);
        let sum = self.builder.use_var(sum);
        if may_overflow { self.checked_total(sum, span) } else { sum }
    }
}
