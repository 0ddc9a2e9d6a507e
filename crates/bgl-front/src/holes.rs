//! Works out the `WHERE` of a grid. There is no state yet, so it can only compute.

use ruleplay_bgl_ir::fault::RANGE_OF_NUMBERS;
use ruleplay_bgl_ir::value::{BadOperand, Value, compare, compute};
use ruleplay_bgl_ir::{Expr, LocalId, Op, Program};
use ruleplay_core::{Diagnostic, Span};

pub(super) struct GridFilter<'a> {
    pub program: &'a Program,
    pub condition: &'a Expr,
    pub this: LocalId,
    pub span: Span,
}

impl GridFilter<'_> {
    /// Whether the condition reads anything but the position and constants.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let mut positions = vec![self.this];
        let mut allowed = true;
        self.condition.walk(&mut |expr| match &expr.op {
            Op::Let { local, value, .. } => {
                if matches!(value.op, Op::Local(other) if positions.contains(&other)) {
                    positions.push(*local);
                }
            }
            Op::Attribute { of, attribute } => {
                let name = self.program.attributes[*attribute].name.as_str();
                allowed &= matches!(name, "column" | "row")
                    && matches!(of.op, Op::Local(local) if positions.contains(&local));
            }
            Op::Constant(_) | Op::Truth(_) | Op::Local(_) | Op::If { .. } => {}
            Op::Arithmetic { .. } | Op::Compare { .. } | Op::Not(_) | Op::And(_) | Op::Or(_) => {}
            _ => allowed = false,
        });
        let message = "the `WHERE` of a grid can read only `this.column`, `this.row` and constants";
        if allowed { Ok(()) } else { Err(Diagnostic::error(self.span, message)) }
    }

    /// `locals` has room for every local, and holds the field as `this`.
    pub fn keeps(&self, position: (i32, i32), locals: &mut [Value]) -> Result<bool, Diagnostic> {
        Ok(self.evaluate(self.condition, position, locals)? == TRUE)
    }

    fn evaluate(
        &self,
        expr: &Expr,
        at: (i32, i32),
        locals: &mut [Value],
    ) -> Result<Value, Diagnostic> {
        let mut evaluate = |expr: &Expr| self.evaluate(expr, at, locals);
        let refuse = |bad: BadOperand, spans: &[Span; 2]| match bad {
            BadOperand::NoNumber(side) => Diagnostic::error(spans[side], "this is not a number"),
            BadOperand::ZeroDivisor => Diagnostic::error(
                spans[1],
                format!("this divides by zero at column {}, row {}", at.0, at.1),
            ),
            BadOperand::Overflow => Diagnostic::error(
                spans[0].to(spans[1]),
                format!("this overflows at column {}, row {}: {RANGE_OF_NUMBERS}", at.0, at.1),
            ),
        };
        let truth = |holds: bool| Value(holds.into());
        Ok(match &expr.op {
            Op::Constant(value) => *value,
            Op::Truth(holds) => truth(*holds),
            Op::Local(local) => locals[*local],
            Op::Let { local, value, body } => {
                locals[*local] = evaluate(value)?;
                self.evaluate(body, at, locals)?
            }
            Op::Attribute { attribute, .. } => {
                Value::number(if self.program.attributes[*attribute].name == "row" {
                    at.1
                } else {
                    at.0
                })
            }
            Op::Arithmetic { operator, sides, spans, .. } => {
                let sides = [evaluate(&sides[0])?, evaluate(&sides[1])?];
                compute(*operator, sides).map_err(|bad| refuse(bad, spans))?
            }
            Op::Compare { comparison, sides, spans } => {
                let sides = [evaluate(&sides[0])?, evaluate(&sides[1])?];
                truth(compare(*comparison, sides).map_err(|bad| refuse(bad, spans))?)
            }
            Op::Not(inner) => truth(evaluate(inner)? != TRUE),
            Op::And(parts) | Op::Or(parts) => {
                let deciding = matches!(expr.op, Op::Or(_));
                for part in parts {
                    if evaluate(part)? == truth(deciding) {
                        return Ok(truth(deciding));
                    }
                }
                truth(!deciding)
            }
            Op::If { condition, then, otherwise } => {
                let holds = evaluate(condition)? == TRUE;
                evaluate(if holds { then } else { otherwise })?
            }
            _ => unreachable!("`check` lets nothing else through"),
        })
    }
}

const TRUE: Value = Value(1);
