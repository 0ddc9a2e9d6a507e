//! Works out a size in brackets, such as `(playerCount + 1)`.

use ruleplay_bgl_ir::value::{Value, compute};
use ruleplay_bgl_syntax::ast::{Expr, ExprKind, Operator};
use ruleplay_core::Diagnostic;

/// `option` gives the value of an option, or of `playerCount`.
pub(super) fn work_out(
    formula: &Expr,
    option: &dyn Fn(&str) -> Option<i32>,
) -> Result<i32, Diagnostic> {
    let step = |left: i32, operator: Operator, right: &Expr| {
        let result = compute(operator, [left, work_out(right, option)?].map(Value::number));
        let error =
            || Diagnostic::error(right.span, "this divides by zero, or makes the size too large");
        result.ok().and_then(Value::as_number).ok_or_else(error)
    };
    match &formula.kind {
        ExprKind::Int(number) => Ok(*number),
        ExprKind::Name(name) if let Some(number) = option(&name.text) => Ok(number),
        ExprKind::Negate(inner) => step(0, Operator::Subtract, inner),
        ExprKind::Arithmetic { first, rest } => {
            rest.iter().try_fold(work_out(first, option)?, |left, (operator, right)| {
                step(left, *operator, right)
            })
        }
        _ => Err(Diagnostic::error(formula.span, "a size must be known before play").hint(
            "it may compute with numbers, options and `playerCount`, as in `(2 * playerCount + 1)`",
        )),
    }
}
