//! Actions and functions: a fast form where there is one, and else the interpreter's routine.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::Phase;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Action, Expr, Function, Program};
use ruleplay_core::Span;

use super::{Emitter, Val, count};
use crate::fallback::{self, FAULTED, Site};
use crate::helper::{Helper, helper};

impl Emitter<'_> {
    /// Returns the result, if the action has one.
    pub fn perform(&mut self, action: Action, operands: &[Expr], span: Span) -> Option<Val> {
        match (action, operands) {
            _ if !self.takes_fast_form(action) => {
                return Some(self.interpret(action, operands, span));
            }
            (Action::Spawn { kind }, [field]) => {
                let field = self.index(Class::Field, field);
                self.spawn(kind, field, span);
                return Some(Val::Boxed(self.element(Class::Token, field)));
            }
            (Action::Destroy, [token]) => {
                let slot = self.index(Class::Token, token);
                self.destroy(slot);
            }
            (Action::MoveToken, [token, field]) => {
                let (slot, field) =
                    (self.index(Class::Token, token), self.index(Class::Field, field));
                self.move_token(slot, field);
            }
            (Action::MoveCard, [card, deck]) => self.move_card(card, deck),
            (Action::Deal, [count, from, to]) => self.deal(count, from, to),
            (Action::Roll { dice }, [low, high]) => {
                return Some(Val::Number(self.roll(dice, [low, high], span)));
            }
            (Action::Retire { won }, []) => self.retire(won),
            (Action::Suppose { level }, []) => self.suppose(level),
            (Action::TakeBack { level }, [value]) => {
                let value = self.value(value);
                self.take_back(level);
                return Some(value);
            }
            _ => return Some(self.interpret(action, operands, span)),
        }
        None
    }

    fn takes_fast_form(&self, action: Action) -> bool {
        match action {
            Action::Roll { .. } | Action::Retire { .. } if self.is_watched() => false,
            _ if self.is_counted() && count::is_counted(action) => true,
            _ => self.setting.tuning.has_fast_forms,
        }
    }

    pub fn apply(&mut self, function: Function, arguments: &[Expr], span: Span) -> Val {
        let is_fast = self.setting.tuning.has_fast_forms;
        let can_fault = function.can_fault(&Expr::types(arguments));
        let is_plain = !can_fault && arguments.iter().all(|it| it.ty.kinds == Kinds::NUMBER);
        match (function, arguments) {
            (Function::FieldAt { board }, [column, row]) if is_fast => {
                self.board_field(board, column, row)
            }
            (Function::Min | Function::Max, [a, b]) if is_fast && is_plain => {
                let (a, b) = (self.number_value(a), self.number_value(b));
                let ins = self.builder.ins();
                Val::Number(if function == Function::Min { ins.smin(a, b) } else { ins.smax(a, b) })
            }
            (Function::Abs, [a]) if is_fast && is_plain => {
                let a = self.number_value(a);
                Val::Number(self.builder.ins().iabs(a))
            }
            (Function::Present, [value, otherwise]) if is_fast => {
                let (value, otherwise) = (self.boxed_value(value), self.boxed_value(otherwise));
                Val::Boxed(self.builder.ins().select(value, value, otherwise))
            }
            (Function::Bit, [at]) if is_fast && is_plain => {
                let one = self.int(1);
                Val::Number(self.shifted_if_bit(one, at, false))
            }
            (Function::HasBit, [bits, at]) if is_fast && is_plain => {
                let bits = self.number_value(bits);
                let bits = self.shifted_if_bit(bits, at, true);
                Val::Number(self.builder.ins().band_imm_u(bits, 1))
            }
            _ => {
                let values: Vec<_> = arguments.iter().map(|it| self.boxed_value(it)).collect();
                self.fall_back(
                    helper!(fallback::apply; _, _, _),
                    function,
                    &values,
                    can_fault.then_some(span),
                )
            }
        }
    }

    /// 0 unless `at` is one of the [`Function::BITS`].
    fn shifted_if_bit(&mut self, bits: ir::Value, at: &Expr, is_down: bool) -> ir::Value {
        let (at, is_bit) = self.key_position(at, Value::number(0), Function::BITS as usize);
        let (zero, ins) = (self.int(0), self.builder.ins());
        let shifted = if is_down { ins.ushr(bits, at) } else { ins.ishl(bits, at) };
        is_bit.map_or(shifted, |is_bit| self.builder.ins().select(is_bit, shifted, zero))
    }

    fn interpret(&mut self, action: Action, operands: &[Expr], span: Span) -> Val {
        let values: Vec<_> = operands.iter().map(|it| self.boxed_value(it)).collect();
        let span = action.effects().can_fault.then_some(span);
        if !action.effects().writes.is_empty() {
            self.save_everything();
        }
        let routine = if self.is_watched() { fallback::perform_watched } else { fallback::perform };
        self.fall_back(helper!(routine; _, _, _), action, &values, span)
    }

    /// `span` is given if the routine can fault here.
    pub fn fall_back<R: Send + Sync + 'static>(
        &mut self,
        helper: Helper,
        routine: R,
        operands: &[ir::Value],
        span: Option<Span>,
    ) -> Val {
        let site = Site {
            routine,
            operands: operands.len(),
            block: self.current,
            span: span.unwrap_or_default(),
        };
        let (site, first) = (self.pin(site), self.spill(operands));
        let result = self.call_helper(helper, &[site], &[first]);
        if span.is_some() {
            let has_faulted = self.test(result, IntCC::Equal, FAULTED as i64);
            self.rarely(has_faulted, |me| me.stop(Phase::Faulted));
        }
        Val::Boxed(result)
    }

    fn retire(&mut self, won: bool) {
        let player = self.variable(Program::ME);
        let player = self.boxed(player);
        let (seat, in_game) =
            (self.index_of(Class::Player, player), self.load_count(header::IN_GAME, None));
        let (count, bit) = (self.builder.ins().popcnt(in_game), self.bit(seat));
        self.store(header::LEFT_AT, Some(seat), count);
        let rest = self.builder.ins().band_not(in_game, bit);
        self.store(header::IN_GAME, None, rest);
        if won {
            let winners = self.load_count(header::WON, None);
            let winners = self.builder.ins().bor(winners, bit);
            self.store(header::WON, None, winners);
        }
    }
}
