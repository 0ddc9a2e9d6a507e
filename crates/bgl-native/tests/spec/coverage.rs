//! The generated programs on which the engines agree use every operation that the passes make.

use std::collections::BTreeSet;

use ruleplay_bgl::Settings;
use ruleplay_bgl_ir::{Expr, Mode, Op, Operand, Range, SetId, Source, with_large_stack};
use ruleplay_bgl_optimise::{FloodMode, Set, Sets, optimise};

use crate::agreement::PROGRAMS;
use crate::both_engines::checked;

/// Operations, each with the words of its set: 1, 2, or 3 for more.
struct Census<'a> {
    sets: &'a Sets,
    seen: BTreeSet<SetId>,
    found: &'a mut BTreeSet<(&'static str, usize)>,
}

impl Census<'_> {
    fn expr(&mut self, expr: &Expr) {
        expr.walk(&mut |expr| {
            if let Op::Query { range, .. } = &expr.op {
                self.range(range);
            }
        });
    }

    fn range(&mut self, range: &Range) {
        if let Source::Set { set, .. } = range.unstacked.as_deref().unwrap_or(range).source {
            self.set(set);
        }
    }

    fn set(&mut self, id: SetId) {
        let (name, operands) = match *self.sets.get(id) {
            _ if !self.seen.insert(id) => return,
            Set::Constant(_) => ("constant", vec![]),
            Set::Plane(_) => ("plane", vec![]),
            Set::PlaneOf { .. } => ("plane by key", vec![]),
            Set::Row { clamps, .. } => (if clamps { "threshold" } else { "row" }, vec![]),
            Set::Single { .. } => ("single", vec![]),
            Set::Cells { .. } => ("cells", vec![]),
            Set::And(a, b) => ("and", vec![a, b]),
            Set::Or(a, b) => ("or", vec![a, b]),
            Set::Minus(a, b) => ("minus", vec![a, b]),
            Set::Shift { of, .. } => ("shift", vec![of]),
            Set::If { ref condition, then, otherwise } => {
                self.expr(condition);
                ("if", vec![then, otherwise])
            }
            Set::Union { of, .. } => ("union", vec![of]),
            Set::Group { within, fringe, .. } => {
                (if fringe { "fringe" } else { "kept" }, vec![within])
            }
            Set::Filter { of, .. } => ("filter", vec![of]),
            Set::Before { of, stops, from_below } => {
                (if from_below { "below" } else { "above" }, vec![of, stops])
            }
            Set::Flood { seeds, within, mode, .. } => match mode {
                FloodMode::Whole => ("flood", vec![seeds, within]),
                FloodMode::Until(goal) => ("search", vec![seeds, within, goal]),
                FloodMode::Remembered => ("regrow", vec![seeds, within]),
            },
        };
        self.found.insert((name, self.sets.size(id).div_ceil(64).min(3)));
        operands.into_iter().for_each(|operand| self.set(operand));
    }
}

#[test]
fn every_operation_occurs_on_each_side_of_64_and_128_fields() {
    let mut found = BTreeSet::new();
    for seed in 0..PROGRAMS {
        let rules =
            checked(&ruleplay_bgl_generator::program(seed), &Settings::default()).rules.unwrap();
        with_large_stack(|| {
            let optimised = optimise(&rules, Mode::Bare);
            let words = rules.world.fields.len().div_ceil(64).min(3);
            found.extend(optimised.applied.iter().map(|&pass| (pass, words)));
            found.extend(optimised.prechecks.values().map(|_| ("precheck", words)));
            let mut census =
                Census { sets: &optimised.sets, seen: BTreeSet::new(), found: &mut found };
            for block in optimised.order.iter().map(|&block| &optimised.blocks[block]) {
                block.each_expr(&mut |expr| census.expr(expr));
                block.each_operand(|operand| {
                    if let Operand::Members(range) = operand {
                        census.range(range);
                    }
                });
            }
        });
    }
    let everywhere = [
        "constant",
        "plane",
        "plane by key",
        "row",
        "threshold",
        "single",
        "cells",
        "and",
        "or",
        "minus",
        "shift",
        "if",
        "union",
        "filter",
        "below",
        "above",
        "flood",
        "precheck",
        "tally",
        "first on a ray",
        "by the candidate's value",
    ];
    let by_size = [
        ("search", 1),
        ("search", 2),
        ("search", 3),
        ("regrow", 3),
        ("kept", 2),
        ("kept", 3),
        ("fringe", 2),
        ("fringe", 3),
    ];
    let wanted = everywhere.into_iter().flat_map(|name| (1..=3).map(move |words| (name, words)));
    let absent: Vec<_> = wanted.chain(by_size).filter(|it| !found.contains(it)).collect();
    assert_eq!(absent, []);
}
