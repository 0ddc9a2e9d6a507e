//! Bounds the time that an expression can take, so that no action can seem to hang.

use ruleplay_bgl_ir::explain::grouped;
use ruleplay_bgl_ir::limits::{COST_PER_WORK, EXPRESSION_COST, GROUP_EXPRESSION_COST, WORK};
use ruleplay_bgl_ir::world::World;
use ruleplay_bgl_ir::{
    Comparison, Expr, InitialValue, Instruction, Op, Operand, Program, Range, Source,
};
use ruleplay_core::Diagnostic;

use crate::diagnostics::Diagnostics;

/// Refuses expressions that cost too much, and adds the cost of heavy ones to their blocks' work.
pub(super) fn charge(
    world: &World,
    program: &mut Program,
    initial_values: &[InitialValue],
    report: &mut Diagnostics,
) {
    let mut meter = Meter { world, report };
    for initial in initial_values {
        meter.expr(&initial.value);
    }
    for block in &mut program.blocks {
        let is_bulk = |it: &&Instruction| matches!(it, Instruction::Perform { action, .. } if action.effects().is_bulk);
        let mut cost =
            (block.instructions.iter().filter(is_bulk).count() * world.cards.len()) as u64;
        block.each_operand(|operand| {
            cost += match operand {
                Operand::Value(expr) => meter.expr(expr),
                Operand::Members(range) => meter.range(range, None),
            };
        });
        block.work += (cost / COST_PER_WORK).min(u64::from(WORK / 10)) as u32;
    }
}

struct Meter<'a> {
    world: &'a World,
    report: &'a mut Diagnostics,
}

impl Meter<'_> {
    fn expr(&mut self, expr: &Expr) -> u64 {
        match &expr.op {
            Op::Query { range, value, .. } => self.range(range, value.as_deref()),
            Op::Line { through, test } => {
                let fields = (World::AXES * self.world.longest_side().max(1)) as u64;
                let each = self.expr(&test.condition).min(EXPRESSION_COST);
                self.expr(through) + fields * each
            }
            Op::Or(ways) if let Some([test, then, otherwise]) = as_branch(ways) => {
                3 + 2 * self.expr(test) + self.expr(then).max(self.expr(otherwise))
            }
            _ => {
                let mut cost = 1;
                expr.each_operand(&mut |operand| cost += self.expr(operand));
                cost
            }
        }
    }

    fn range(&mut self, range: &Range, value: Option<&Expr>) -> u64 {
        let (once, each) = match &range.source {
            Source::All | Source::Buried | Source::Set { .. } => (0, 0),
            Source::In(of) | Source::Around(of) => (self.expr(of), 0),
            Source::Numbers(low, high) => (self.expr(low) + self.expr(high), 0),
            Source::Ray { from, direction, test } => {
                (self.expr(from) + self.expr(direction), self.expr(&test.condition))
            }
            Source::Group { from, test } => (self.expr(from), self.expr(&test.condition)),
        };
        let each =
            range.filter.iter().chain(value).fold(1 + each, |sum, expr| sum + self.expr(expr));
        let cost = once.saturating_add(each.saturating_mul(range.capacity(self.world) as u64));
        if cost <= EXPRESSION_COST {
            return cost;
        }
        let limit = if has_group(range, value) { GROUP_EXPRESSION_COST } else { EXPRESSION_COST };
        if cost <= limit {
            return cost;
        }
        let message = format!(
            "working this out could take {} steps, and the limit is {}",
            grouped(cost),
            grouped(limit)
        );
        let hint = "each query inside another multiplies the steps: narrow the ranges with `IN`, \
                    or store a part of the answer in a variable first";
        self.report.add(Diagnostic::error(range.span, message).hint(hint));
        // The queries round this one are not to blame.
        1
    }
}

/// The parts of `(a < b AND then) OR (a >= b AND otherwise)`, as `PLAYABLE` searches for a card's
/// condition. Only one of the two is worked out.
fn as_branch(ways: &[Expr]) -> Option<[&Expr; 3]> {
    let [first, second] = ways else { return None };
    let ([test, then], [other_test, otherwise]) = (first.conjuncts(), second.conjuncts()) else {
        return None;
    };
    match (&test.op, &other_test.op) {
        (
            Op::Compare { comparison: Comparison::Less, sides, .. },
            Op::Compare { comparison: Comparison::GreaterOrEqual, sides: others, .. },
        ) if sides == others && !test.contains(&Expr::is_loop) => Some([test, then, otherwise]),
        _ => None,
    }
}

fn has_group(range: &Range, value: Option<&Expr>) -> bool {
    let is_group = |range: &Range| matches!(range.source, Source::Group { .. });
    let is_over_group =
        |expr: &Expr| matches!(&expr.op, Op::Query { range, .. } if is_group(range));
    let mut found = is_group(range) || value.is_some_and(|it| it.contains(&is_over_group));
    range.each_expr(&mut |expr| found = found || expr.contains(&is_over_group));
    found
}
