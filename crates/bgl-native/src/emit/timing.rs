//! Timed code notes which text it is working on, for another thread to sample.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData};
use ruleplay_bgl_ir::{Exit, Expr, Instruction, Op, Target};
use ruleplay_core::Span;

use super::Emitter;
use crate::spot::Spot;

/// That of its first part which has one.
fn span_of(expr: &Expr) -> Span {
    let mut spans = Vec::new();
    expr.walk(&mut |part| match &part.op {
        Op::Compare { spans: [left, right], .. } | Op::Arithmetic { spans: [left, right], .. } => {
            spans.push(left.to(*right))
        }
        Op::Query { range, .. } | Op::Aggregate { range, .. } => spans.push(range.span),
        Op::Call { span, .. } | Op::Require { span, .. } => spans.push(*span),
        _ => {}
    });
    spans.into_iter().find(|span| span.start < span.end).unwrap_or_default()
}

impl Emitter<'_> {
    fn mark_span(&mut self, span: impl FnOnce() -> Span) {
        let Some(spot) = self.setting.spot else { return };
        let Some(span) = Some(span()).filter(|span| span.start < span.end) else { return };
        let (address, bits) = (self.word(spot.address()), self.word(Spot::bits(span)));
        // A store that might trap is never left out.
        self.builder.ins().store(MemFlagsData::new(), bits, address, 0);
        self.spot = span;
    }

    pub fn mark_instruction(&mut self, instruction: &Instruction) {
        self.mark_span(|| match instruction {
            Instruction::Perform { span, .. }
            | Instruction::Assign { target: Target::Attribute { span, .. }, .. } => *span,
            Instruction::Gather { range, .. } => range.span,
            Instruction::Assign { value, .. } | Instruction::Evaluate(value) => span_of(value),
            Instruction::Tell { .. } | Instruction::Count(_) | Instruction::CheckWork { .. } => {
                Span::default()
            }
        });
    }

    pub fn mark_exit(&mut self, exit: &Exit) {
        self.mark_span(|| match exit {
            Exit::Branch { condition, .. } => span_of(condition),
            Exit::Decide(decision) => decision.span,
            _ => Span::default(),
        });
    }

    /// A query that loops has its time to itself, on the line where it is written.
    pub fn timed<T>(&mut self, expr: &Expr, work: impl FnOnce(&mut Self) -> T) -> T {
        let (Some(_), Op::Query { range, .. } | Op::Aggregate { range, .. }) =
            (self.setting.spot, &expr.op)
        else {
            return work(self);
        };
        let outer = self.spot;
        let is_loop = self.sets.weigh(expr).is_heavy();
        self.mark_span(|| if is_loop { range.span } else { Span::default() });
        let result = work(self);
        self.mark_span(|| if is_loop { outer } else { Span::default() });
        result
    }
}
