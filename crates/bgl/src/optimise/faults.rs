//! Which expressions can fault. Only the others may be skipped, repeated or put in another order.

use crate::ir::{Expr, Op, Operator, Query, Range, Source};
use crate::kinds::{Kinds, Type};
use crate::limits;
use crate::value::orders;

pub fn can_fault(expr: &Expr) -> bool {
    expr.contains(&|expr| {
        let are_numbers =
            |sides: &[Expr; 2]| sides.iter().all(|it| it.ty.is(Kinds::NUMBER | Kinds::MISSING));
        match &expr.op {
            _ if may_overflow(expr) => true,
            Op::Require { value, cause, .. } => !value.ty.is(cause.accepts()),
            Op::Arithmetic { operator, sides, .. } => {
                let divides = matches!(operator, Operator::Divide | Operator::Remainder);
                !are_numbers(sides) || (divides && sides[1].ty.may_be_number(0))
            }
            Op::Compare { comparison, sides, .. } => orders(*comparison) && !are_numbers(sides),
            Op::Query { range, .. } => may_be_too_long(range),
            _ => false,
        }
    })
}

/// Whether this very operation needs a check.
pub fn may_overflow(expr: &Expr) -> bool {
    match &expr.op {
        Op::Arithmetic { operator, sides, is_checked: true, .. } => {
            Type::may_overflow(*operator, [sides[0].ty, sides[1].ty])
        }
        Op::Query { query: Query::Sum, .. } => expr.ty.low == i32::MIN || expr.ty.high == i32::MAX,
        _ => false,
    }
}

fn may_be_too_long(range: &Range) -> bool {
    let Source::Numbers(low, high) = &range.source else { return false };
    i64::from(high.ty.high) - i64::from(low.ty.low) >= limits::NUMBERS as i64
}

/// Whether listing the members can fault, before any filter.
pub(super) fn source_can_fault(range: &Range) -> bool {
    let mut faults = may_be_too_long(range);
    range.source.each_expr(&mut |expr| faults |= can_fault(expr));
    faults
}
