//! All the ways to lay a shape are found at once, by a shift for each of its cells.

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Aggregate, Domain, Expr, Op, Query, Range, SetId, Source};

use super::{Lifter, Order};
use crate::Set;

/// Native code has room to hand over this many.
pub const MOST_TOUCHED: usize = 2;

impl Lifter<'_, '_> {
    /// For `ANY` of the sets that have a shape.
    pub(super) fn any_placing(&mut self, expr: &Expr) -> Option<Expr> {
        let Op::Query { query: Query::Any, range, .. } = &expr.op else { return None };
        let set = self.placed(range, true)?;
        let source = Source::Set { set, first: self.known.rules.world.first(Class::Field) };
        Some(Expr::query(
            Query::Any,
            Range::new(Domain::Fields(None), source, range.candidate, range.span),
        ))
    }

    /// For the range of all fields that such sets have, from which a player picks.
    pub(super) fn covered_fields(&mut self, range: &Range) -> Option<Range> {
        let Source::Within {
            nth: Expr { op: Op::Query { range: sets, value: Some(value), .. }, .. },
            ..
        } = &range.source
        else {
            return None;
        };
        let is_kept = matches!(value.op, Op::Aggregate { aggregate: Aggregate::Keep { .. }, .. });
        let covered = is_kept.then(|| self.placed(sets, false))??;
        self.always(|me| {
            let mut all =
                me.as_set(&Range { source: Source::All, ..range.clone() }, Order::Free).ok()?;
            let (Source::Set { set, .. }, None) = (&mut all.source, &all.filter) else {
                return None;
            };
            *set = me.sets.and(covered, *set);
            Some(all)
        })
    }

    /// No board has so many placings that a query by itself would pass the limit on sets.
    fn placed(&mut self, sets: &Range, any_will_do: bool) -> Option<SetId> {
        let Source::Sets { slot, start } = &sets.source else { return None };
        let Op::Aggregate {
            aggregate: Aggregate::Sets { is_outermost: true, .. },
            range,
            values,
            arguments,
        } = &start.op
        else {
            return None;
        };
        let ([is_required], [kind]) = (&values[..], &arguments[..]) else { return None };
        let mut can_fault = sets.filter.iter().any(Expr::can_fault);
        start.each_operand(&mut |it| can_fault |= it.can_fault());
        (!can_fault).then_some(())?;
        self.always(|me| {
            let members = me.whole(range)?;
            let fields = me.universe_of(Class::Field, range.candidate).ok()?;
            let required = me.lift(&is_required.clone().equals(Expr::number(1)), &fields).ok()?;
            let (required, mut within, mut touches) =
                (me.sets.and(required, members), members, Vec::new());
            for test in sets.filter.iter().flat_map(Expr::conjuncts) {
                match &test.op {
                    Op::Not(test) => {
                        let shunned = me.touched(test, *slot, sets)?;
                        within = me.sets.minus(within, shunned);
                    }
                    _ => touches.push(me.touched(test, *slot, sets)?),
                }
            }
            (touches.len() <= MOST_TOUCHED).then_some(())?;
            let placed =
                Set::Placed { kind: me.embedded(kind), within, required, touches, any_will_do };
            Some(me.sets.add(placed, fields.size, me.sets.possible(within).clone()))
        })
    }

    /// For a test that asks whether the set has a field of some sort: those fields.
    fn touched(&mut self, test: &Expr, slot: usize, sets: &Range) -> Option<SetId> {
        let Op::Query { query: Query::Any, range, .. } = &test.op else { return None };
        let is_of_set = matches!(range.source, Source::Within { slot: its, .. } if its == slot);
        (is_of_set && range.filter.iter().all(|it| !it.uses(sets.candidate))).then_some(())?;
        self.whole(&Range { source: Source::All, ..*range.clone() })
    }
}
