//! Arithmetic and comparisons, with only the checks that the types call for.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_frontend::Variable;
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::{Value, orders};
use ruleplay_bgl_ir::{Comparison, Expr, Operator};
use ruleplay_core::Span;

use super::{Emitter, Val};

impl Emitter<'_> {
    pub fn arithmetic(
        &mut self,
        operator: Operator,
        sides: &[Expr; 2],
        spans: [Span; 2],
        may_overflow: bool,
    ) -> Val {
        let ([left, mut right], are_present) = self.numbers(sides, spans, Cause::Computed);
        if matches!(operator, Operator::Divide | Operator::Remainder) {
            let one = self.int(1);
            right =
                are_present.map_or(right, |present| self.builder.ins().select(present, right, one));
            if sides[1].ty.may_be_number(0) {
                let is_zero = self.is_zero(right);
                self.fault_if(is_zero, Cause::DivisionByZero, spans[1], None);
            }
        }
        let result = if may_overflow {
            let (result, overflows) = self.overflowing(operator, [left, right], sides);
            let overflows = self.all(are_present.into_iter().chain([overflows]));
            let overflows = overflows.expect("there is a flag");
            self.fault_if(overflows, Cause::Overflow, spans[0].to(spans[1]), None);
            result
        } else {
            self.wrapping(operator, [left, right], sides)
        };
        if are_present.is_none() {
            return Val::Number(result);
        }
        let result = self.boxed(Val::Number(result));
        Val::Boxed(self.or_else(are_present, result, Value::MISSING.0))
    }

    fn wrapping(
        &mut self,
        operator: Operator,
        [left, right]: [ir::Value; 2],
        sides: &[Expr; 2],
    ) -> ir::Value {
        match operator {
            Operator::Add => self.builder.ins().iadd(left, right),
            Operator::Subtract => self.builder.ins().isub(left, right),
            Operator::Multiply => self.builder.ins().imul(left, right),
            _ => self.divide(operator, [left, right], sides[1].ty.may_be_number(-1)),
        }
    }

    /// The result, and whether it has wrapped.
    fn overflowing(
        &mut self,
        operator: Operator,
        [left, right]: [ir::Value; 2],
        sides: &[Expr; 2],
    ) -> (ir::Value, ir::Value) {
        let constant = sides[1].as_constant().and_then(Value::as_number).map(i64::from);
        let overflows = match (operator, constant) {
            // One comparison, which leaves the sum free to be folded into what follows.
            (Operator::Add | Operator::Subtract, Some(constant)) => {
                match if operator == Operator::Add { constant } else { -constant } {
                    up @ 0.. => self.test(left, IntCC::SignedGreaterThan, i64::from(i32::MAX) - up),
                    down => self.test(left, IntCC::SignedLessThan, i64::from(i32::MIN) - down),
                }
            }
            // Cranelift takes three instructions to branch on the overflow flag, and two on the sign.
            (Operator::Add, _) if sides.iter().all(|side| side.ty.low >= 0) => {
                let sum = self.builder.ins().iadd(left, right);
                return (sum, self.test(sum, IntCC::SignedLessThan, 0));
            }
            (Operator::Add, _) => return self.builder.ins().sadd_overflow(left, right),
            (Operator::Subtract, _) => return self.builder.ins().ssub_overflow(left, right),
            (Operator::Multiply, _) => return self.builder.ins().smul_overflow(left, right),
            (Operator::Divide | Operator::Remainder, _) => {
                let is_least = self.test(left, IntCC::Equal, i32::MIN.into());
                let is_minus_one = self.test(right, IntCC::Equal, -1);
                self.builder.ins().band(is_least, is_minus_one)
            }
        };
        (self.wrapping(operator, [left, right], sides), overflows)
    }

    /// The number that a total of 64 bits is, or else a fault.
    pub fn checked_total(&mut self, total: ir::Value, span: Span) -> ir::Value {
        let number = self.resize(total, I32);
        let again = self.builder.ins().sextend(I64, number);
        let overflows = self.builder.ins().icmp(IntCC::NotEqual, total, again);
        self.fault_if(overflows, Cause::TotalOverflow, span, None);
        number
    }

    /// Adds a number to a total of 32 or 64 bits.
    pub fn accumulate(&mut self, total: Variable, number: ir::Value) {
        self.update(total, |me, total| {
            let is_wide = me.builder.func.dfg.value_type(total) == I64;
            let number = if is_wide { me.builder.ins().sextend(I64, number) } else { number };
            me.builder.ins().iadd(total, number)
        });
    }

    /// The least number divided by -1 traps in 32 bits, so where that can be, it is done in 64.
    fn divide(
        &mut self,
        operator: Operator,
        sides: [ir::Value; 2],
        may_overflow: bool,
    ) -> ir::Value {
        let [left, right] = sides
            .map(|side| if may_overflow { self.builder.ins().sextend(I64, side) } else { side });
        let result = match operator {
            Operator::Divide => self.builder.ins().sdiv(left, right),
            _ => self.builder.ins().srem(left, right),
        };
        self.resize(result, I32)
    }

    pub fn comparison(
        &mut self,
        comparison: Comparison,
        sides: &[Expr; 2],
        spans: [Span; 2],
    ) -> ir::Value {
        let ([left, right], are_present) = match orders(comparison) {
            true => self.numbers(sides, spans, Cause::Ordered),
            false => {
                let values = sides.each_ref().map(|side| self.value(side));
                // Missing equals nothing else, so it matters to `==` only if both sides can be.
                let matters = comparison == Comparison::NotEqual
                    || sides.iter().all(|it| it.ty.may_be(Kinds::MISSING));
                let are_present = if matters { self.are_present(values, sides) } else { None };
                match values {
                    [Val::Number(left), Val::Number(right)] => ([left, right], are_present),
                    _ => (values.map(|value| self.boxed(value)), are_present),
                }
            }
        };
        let holds = self.builder.ins().icmp(condition_code(comparison), left, right);
        are_present.map_or(holds, |present| self.builder.ins().band(present, holds))
    }

    fn are_present(&mut self, values: [Val; 2], sides: &[Expr; 2]) -> Option<ir::Value> {
        let tests: Vec<_> = (0..2)
            .filter_map(|at| self.is_not_of(values[at], sides[at].ty, Kinds::MISSING))
            .collect();
        self.all(tests)
    }

    /// Both sides as numbers, and whether neither is missing, if one can be.
    fn numbers(
        &mut self,
        sides: &[Expr; 2],
        spans: [Span; 2],
        cause: Cause,
    ) -> ([ir::Value; 2], Option<ir::Value>) {
        let values = sides.each_ref().map(|side| self.value(side));
        let are_present = self.are_present(values, sides);
        for at in (0..2).filter(|&at| !sides[at].ty.is(cause.accepts())) {
            let is_wrong = self.is_of(values[at], sides[at].ty, Kinds::ANY - cause.accepts());
            let is_wrong =
                are_present.map_or(is_wrong, |present| self.builder.ins().band(present, is_wrong));
            let bits = self.boxed(values[at]);
            self.fault_if(is_wrong, cause, spans[at], Some(bits));
        }
        (values.map(|value| self.number(value)), are_present)
    }
}

pub(super) fn condition_code(comparison: Comparison) -> IntCC {
    match comparison {
        Comparison::Equal => IntCC::Equal,
        Comparison::NotEqual => IntCC::NotEqual,
        Comparison::Less => IntCC::SignedLessThan,
        Comparison::LessOrEqual => IntCC::SignedLessThanOrEqual,
        Comparison::Greater => IntCC::SignedGreaterThan,
        Comparison::GreaterOrEqual => IntCC::SignedGreaterThanOrEqual,
    }
}
