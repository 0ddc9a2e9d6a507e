//! Bounds the time that an expression can take, so that no action can seem to hang. One that could
//! take too long at worst has its heavy ranges written out as loops, whose passes count in play.

use std::collections::BTreeSet;

use ruleplay_bgl_ir::explain::grouped;
use ruleplay_bgl_ir::limits::{COST_PER_WORK, EXPRESSION_COST, GROUP_EXPRESSION_COST, WORK};
use ruleplay_bgl_ir::world::World;
use ruleplay_bgl_ir::{
    Block, Checked, Comparison, Expr, Instruction, Op, Operand, Program, Range, Source,
};
use ruleplay_core::{Diagnostic, Span};

use crate::diagnostics::Diagnostics;

/// A range that can take more steps is heavy.
const HEAVY: u64 = 100_000;

/// Sets count themselves as they are tried, so their worst case is not charged.
const USUAL_SETS: u64 = 32;

/// The heavy ranges of each expression that costs too much.
pub(super) fn ranges_to_meter(world: &World, program: &Program) -> BTreeSet<Span> {
    let (mut metered, mut meter) = (BTreeSet::new(), Meter::new(world, None));
    for block in &program.blocks {
        block.each_operand(|operand| {
            meter.operand(operand);
            let heavy = std::mem::take(&mut meter.heavy);
            metered.extend(heavy.into_iter().filter(|_| meter.is_too_much));
            meter.is_too_much = false;
        });
    }
    metered
}

/// Refuses expressions that still cost too much, and adds the cost of heavy ones to their blocks' work.
pub(super) fn charge(checked: &mut Checked, metered: &BTreeSet<Span>, report: &mut Diagnostics) {
    let Checked { world, program, initial_values, .. } = checked;
    let mut meter = Meter::new(world, Some(report));
    for initial in initial_values {
        meter.expr(&initial.value);
    }
    let instructions = program.blocks.iter().flat_map(|block| &block.instructions);
    let metered_loops = BTreeSet::from_iter(instructions.filter_map(|it| match it {
        Instruction::Gather { into, range } if metered.contains(&range.span) => Some(*into),
        _ => None,
    }));
    for block in &mut program.blocks {
        // Such loops together may take what one expression may.
        let is_metered = block.inside.is_some_and(|it| metered_loops.contains(&it));
        let cost_per_work =
            if is_metered { EXPRESSION_COST / u64::from(WORK) } else { COST_PER_WORK };
        block.work += (meter.block(block) / cost_per_work).min(u64::from(WORK / 10)) as u32;
    }
}

struct Meter<'a> {
    world: &'a World,
    report: Option<&'a mut Diagnostics>,
    heavy: Vec<Span>,
    is_too_much: bool,
}

impl<'a> Meter<'a> {
    fn new(world: &'a World, report: Option<&'a mut Diagnostics>) -> Self {
        Meter { world, report, heavy: Vec::new(), is_too_much: false }
    }

    fn block(&mut self, block: &Block) -> u64 {
        let is_bulk = |it: &&Instruction| matches!(it, Instruction::Perform { action, .. } if action.effects().is_bulk);
        let mut cost =
            (block.instructions.iter().filter(is_bulk).count() * self.world.cards.len()) as u64;
        block.each_operand(|operand| cost += self.operand(operand));
        cost
    }

    fn operand(&mut self, operand: Operand<&Expr, &Range>) -> u64 {
        match operand {
            Operand::Value(expr) => self.expr(expr),
            Operand::Members(range) => self.range(range, &[]),
        }
    }

    fn expr(&mut self, expr: &Expr) -> u64 {
        match &expr.op {
            Op::Query { range, value, .. } => {
                self.range(range, value.as_deref().map_or(&[], std::slice::from_ref))
            }
            Op::Aggregate { range, values, arguments, .. } => {
                arguments.iter().fold(self.range(range, values), |cost, it| cost + self.expr(it))
            }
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

    fn range(&mut self, range: &Range, values: &[Expr]) -> u64 {
        let (once, each) = match &range.source {
            Source::All | Source::Buried | Source::Set { .. } => (0, 0),
            Source::In(of)
            | Source::Around(of)
            | Source::Sets { start: of, .. }
            | Source::Within { nth: of, .. } => (self.expr(of), 0),
            Source::Numbers(low, high) => (self.expr(low) + self.expr(high), 0),
            Source::Ray { from, direction, test } => {
                (self.expr(from) + self.expr(direction), self.expr(&test.condition))
            }
            Source::Group { from, test } => (self.expr(from), self.expr(&test.condition)),
        };
        let each =
            range.filter.iter().chain(values).fold(1 + each, |sum, expr| sum + self.expr(expr));
        let members = match range.source {
            Source::Sets { .. } => USUAL_SETS,
            Source::Within { .. } => USUAL_SETS.min(range.capacity(self.world) as u64),
            _ => range.capacity(self.world) as u64,
        };
        let cost = once.saturating_add(each.saturating_mul(members));
        self.heavy.extend((cost > HEAVY).then_some(range.span));
        if cost <= EXPRESSION_COST {
            return cost;
        }
        let limit = if has_group(range, values) { GROUP_EXPRESSION_COST } else { EXPRESSION_COST };
        if cost <= limit {
            return cost;
        }
        self.is_too_much = true;
        let Some(report) = &mut self.report else { return EXPRESSION_COST };
        let message = format!(
            "working this out could take {} steps, and the limit is {}",
            grouped(cost),
            grouped(limit)
        );
        let hint = "each query inside another multiplies the steps: narrow the ranges with `IN`, \
                    or store a part of the answer in a variable first";
        report.add(Diagnostic::error(range.span, message).hint(hint));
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

fn has_group(range: &Range, values: &[Expr]) -> bool {
    let is_group = |range: &Range| matches!(range.source, Source::Group { .. });
    let is_over_group =
        |expr: &Expr| matches!(&expr.op, Op::Query { range, .. } if is_group(range));
    let mut found = is_group(range) || values.iter().any(|it| it.contains(&is_over_group));
    range.each_expr(&mut |expr| found = found || expr.contains(&is_over_group));
    found
}
