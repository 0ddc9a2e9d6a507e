//! What a lifted expression or a set depends on, and roughly what it costs.

use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_ir::{Expr, LocalId, Op, Query, Range, Source};

use crate::sets::{Part, Set, Sets};

/// In instructions: a short loop, with its mispredicted end.
const LOOP: usize = 60;

#[derive(Clone, Default)]
pub struct Weight {
    /// Those that it reads and does not bind.
    pub locals: Vec<LocalId>,
    /// What is shared counts each time.
    pub total: usize,
    /// Of one loop or one value within a set.
    heaviest: usize,
}

impl Weight {
    /// Whether a branch that may spare it is worth the risk.
    pub fn is_heavy(&self) -> bool {
        self.heaviest >= LOOP
    }

    fn of(total: usize) -> Weight {
        Weight { total, ..Weight::default() }
    }

    fn add(&mut self, other: &Weight) {
        self.read(other);
        self.total = self.total.saturating_add(other.total);
        self.heaviest = self.heaviest.max(other.heaviest);
    }

    fn read(&mut self, other: &Weight) {
        for local in &other.locals {
            if !self.locals.contains(local) {
                self.locals.push(*local);
            }
        }
    }

    fn add_loop(&mut self) {
        self.add(&Weight { heaviest: LOOP, ..Weight::of(LOOP) });
    }
}

impl Sets {
    pub fn weigh(&self, expr: &Expr) -> Weight {
        let mut weight = Weight::of(1);
        match &expr.op {
            Op::Constant(_) => weight.total = 0,
            Op::Local(local) => weight = Weight { locals: vec![*local], ..Weight::of(0) },
            Op::Query { query: Query::Any, range, .. }
                if let Some((token, _)) = range.kind_test() =>
            {
                weight.add(&self.weigh(token))
            }
            Op::Query { range, value, .. } => {
                weight = self.weigh_range(range);
                if let Some(value) = value {
                    weight.add(&self.weigh(value));
                    weight.add_loop();
                }
            }
            Op::Aggregate { range, values, arguments, .. } => {
                weight = self.weigh_range(range);
                values.iter().chain(arguments).for_each(|it| weight.add(&self.weigh(it)));
                weight.add_loop();
            }
            op => {
                expr.each_operand(&mut |operand| weight.add(&self.weigh(operand)));
                if matches!(op, Op::Line { .. }) {
                    weight.add_loop();
                }
            }
        }
        weight.locals.retain(|&local| expr.binders().all(|it| it != local));
        weight
    }

    fn weigh_range(&self, range: &Range) -> Weight {
        let mut weight = Weight::of(2);
        range.each_expr(&mut |expr| weight.add(&self.weigh(expr)));
        if let Some(unstacked) = &range.unstacked {
            let mut usual = self.weigh_range(unstacked);
            usual.read(&weight);
            return usual;
        }
        if let Source::Set { set, .. } = range.source {
            weight.add(self.weight(set));
        }
        if range.filter.is_some() || !matches!(range.source, Source::Set { .. }) {
            weight.add_loop();
        }
        weight
    }

    pub(super) fn weigh_set(&self, set: &Set, size: usize) -> Weight {
        let mut weight = Weight::of(words_for(size));
        for part in set.parts() {
            match part {
                Part::Set(set) => weight.add(self.weight(set)),
                Part::Value(expr) | Part::Test(_, expr) => {
                    let mut value = self.weigh(expr);
                    value.locals.retain(|&it| !matches!(part, Part::Test(local, _) if local == it));
                    value.heaviest = value.heaviest.max(value.total.min(expr.size()));
                    weight.add(&value);
                }
            }
        }
        match set {
            Set::Constant(_) => weight.total = 0,
            Set::Reversed(_) => weight.total += 20,
            Set::Cells { array, .. } => weight.total += size * array.cell.bytes() / 4,
            Set::Union { .. } | Set::Flood { .. } | Set::Group { .. } => weight.add_loop(),
            Set::Filter { .. } | Set::Placed { .. } => weight.add_loop(),
            _ => {}
        }
        weight
    }
}
