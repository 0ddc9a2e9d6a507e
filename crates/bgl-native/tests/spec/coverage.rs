//! The generated programs on which the engines agree use every operation that the passes make.

use std::collections::BTreeSet;

use ruleplay_bgl::Settings;
use ruleplay_bgl_ir::{Expr, Mode, Op, Operand, Range, SetId, Source, with_large_stack};
use ruleplay_bgl_optimise::{FloodMode, Part, Set, Sets, optimise};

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
        let set = self.sets.get(id);
        let name = match *set {
            _ if !self.seen.insert(id) => return,
            Set::Constant(_) => "constant",
            Set::Plane(_) => "plane",
            Set::PlaneOf { .. } => "plane by key",
            Set::Row { clamps: true, .. } => "threshold",
            Set::Row { .. } => "row",
            Set::Single { .. } => "single",
            Set::Cells { .. } => "cells",
            Set::And(..) => "and",
            Set::Or(..) => "or",
            Set::Minus(..) => "minus",
            Set::Shift { .. } => "shift",
            Set::If { .. } => "if",
            Set::Union { .. } => "union",
            Set::Group { fringe: true, .. } => "fringe",
            Set::Group { .. } => "kept",
            Set::Filter { .. } => "filter",
            Set::Before { from_below: true, .. } => "below",
            Set::Before { .. } => "above",
            Set::Flood { mode: FloodMode::Whole, .. } => "flood",
            Set::Flood { .. } => "search",
            Set::End { .. } => "end",
            Set::Reversed(_) => "reversed",
            Set::Offset { .. } => "offset",
            Set::Held(_) => "held",
            Set::KeyedRow { .. } => "row by keys",
            Set::Moved { .. } => "moved",
            Set::Tried { .. } => "tried",
            Set::Placed { .. } => "placed",
        };
        self.found.insert((name, self.sets.size(id).div_ceil(64).min(3)));
        for part in set.parts() {
            match part {
                Part::Set(operand) => self.set(operand),
                Part::Value(expr) | Part::Test(_, expr) => self.expr(expr),
            }
        }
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
            for bulk in optimised.bulks.values() {
                found.insert((if bulk.search.is_some() { "search loop" } else { "fill" }, words));
            }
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
        "offset",
        "row by keys",
        "placed",
        "fill",
        "search loop",
        "precheck",
        "tally",
        "first on a ray",
        "by the candidate's value",
    ];
    let by_size = [
        ("search", 1),
        ("search", 2),
        ("search", 3),
        ("held", 1),
        ("held", 2),
        ("end", 1),
        ("end", 2),
        ("reversed", 1),
        ("moved", 1),
        ("tried", 1),
        ("kept", 2),
        ("kept", 3),
        ("fringe", 2),
        ("fringe", 3),
    ];
    let wanted = everywhere.into_iter().flat_map(|name| (1..=3).map(move |words| (name, words)));
    let absent: Vec<_> = wanted.chain(by_size).filter(|it| !found.contains(it)).collect();
    assert_eq!(absent, []);
}
