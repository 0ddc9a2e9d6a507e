//! `LINE` compared with a constant: the places where a run of that length starts.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::value::{Class, mirrored};
use ruleplay_bgl_ir::world::World;
use ruleplay_bgl_ir::{Comparison, Domain, Expr, Op, Query, Range, SetId, Source, Test};

use super::{Lifted, Lifter, Obstacle, Universe};
use crate::Relation;
use crate::fold::junction;

/// Each shape of run is a few shifts. A grid has four, and a ring one for each way to cross its end.
const MOST_SHAPES: usize = 24;

/// `LINE(through WHILE test)` is at least `least` and below `below`, or is not if `negated`.
struct Bounds<'e> {
    through: &'e Expr,
    test: &'e Test,
    least: i64,
    below: Option<i64>,
    negated: bool,
}

/// By the offsets of a run's fields from its first: the fields where such a run can start.
type Shapes = BTreeMap<Vec<i32>, Bits>;

impl Lifter<'_, '_> {
    /// For a line through one field.
    pub(super) fn scalar_line(&mut self, expr: &Expr) -> Option<Expr> {
        let bounds = Bounds::of(expr)?;
        let outer = std::mem::replace(&mut self.assumes_unstacked, false);
        let lifted = self
            .line_through_one(&bounds)
            .map_err(|obstacle| self.notes.condition(expr, Default::default(), obstacle));
        let assumed = std::mem::replace(&mut self.assumes_unstacked, outer);
        lifted.ok().filter(|_| !assumed)
    }

    fn line_through_one(&mut self, bounds: &Bounds) -> Lifted<Expr> {
        if bounds.through.can_fault() || bounds.test.condition.can_fault() {
            return Err(Obstacle::CanFault);
        }
        let mut parts = vec![self.reaches(bounds, bounds.least)?];
        if let Some(below) = bounds.below {
            parts.push(self.reaches(bounds, below)?.negated());
        }
        let within = junction(parts, false);
        Ok(if bounds.negated { within.negated() } else { within })
    }

    fn reaches(&mut self, bounds: &Bounds, length: i64) -> Lifted<Expr> {
        if length <= 0 {
            return Ok(Expr::truth(true));
        }
        let (passing, world) = (self.passing(bounds.test)?, &self.known.rules.world);
        let (size, first) = (world.fields.len(), world.first(Class::Field));
        let mut runs = self.sets.empty(size);
        for (offsets, starts) in self.shapes(length as usize)? {
            // A table holds the starts of the runs through each field, so the shifts need no masks.
            let pairs = starts.iter().flat_map(|start| {
                offsets.iter().map(move |&it| (start.wrapping_add_signed(it as isize), start))
            });
            let key = self.embedded(bounds.through);
            let through = self.sets.row(Relation::new(size, size, pairs), key, first, false);
            let starts = self.run_starts(passing, &offsets);
            let starts = self.sets.and(starts, through);
            runs = self.sets.or(runs, starts);
        }
        let source = Source::Set { set: runs, first };
        Ok(Expr::query(
            Query::Any,
            Range::new(Domain::Fields(None), source, bounds.test.field, Default::default()),
        ))
    }

    /// For a line through each candidate. `None` if the condition is of another form.
    pub(super) fn lifted_line(&mut self, condition: &Expr, universe: &Universe) -> Option<Lifted> {
        let bounds = Bounds::of(condition)?;
        Some(self.line_through_each(&bounds, universe))
    }

    fn line_through_each(&mut self, bounds: &Bounds, universe: &Universe) -> Lifted {
        if bounds.test.condition.uses(universe.local) {
            return Err(Obstacle::BothSides);
        }
        let mut within = self.in_runs(bounds, bounds.least, universe)?;
        if let Some(below) = bounds.below {
            let longer = self.in_runs(bounds, below, universe)?;
            within = self.sets.minus(within, longer);
        }
        Ok(if bounds.negated { self.sets.minus(universe.all, within) } else { within })
    }

    fn in_runs(&mut self, bounds: &Bounds, length: i64, universe: &Universe) -> Lifted {
        if length <= 0 {
            return Ok(universe.all);
        }
        let (passing, size) = (self.passing(bounds.test)?, self.known.rules.world.fields.len());
        let mut fields = self.sets.empty(size);
        for (offsets, possible) in self.shapes(length as usize)? {
            let (starts, possible) =
                (self.run_starts(passing, &offsets), self.sets.constant(size, possible));
            let starts = self.sets.and(starts, possible);
            for offset in offsets {
                let covered = self.sets.shift(starts, -offset, size);
                fields = self.sets.or(fields, covered);
            }
        }
        self.leading_to(bounds.through, Class::Field, fields, universe)
    }

    fn shapes(&mut self, length: usize) -> Lifted<Shapes> {
        let (world, mut shapes) = (&self.known.rules.world, Shapes::new());
        self.spend(world.fields.len() * length.min(world.fields.len()) * World::AXES)?;
        for (start, axis) in
            world.real_fields.iter().flat_map(|it| (0..World::AXES).map(move |axis| (it, axis)))
        {
            let next = |&field: &usize| {
                world.fields[field].along[axis].map(usize::from).filter(|&it| it != start)
            };
            let run = std::iter::successors(Some(start), next).take(length);
            let offsets: Vec<_> = run.map(|field| field as i32 - start as i32).collect();
            if offsets.len() == length {
                shapes
                    .entry(offsets)
                    .or_insert_with(|| Bits::empty(world.fields.len()))
                    .insert(start);
            }
        }
        if shapes.len() > MOST_SHAPES { Err(Obstacle::TooLarge) } else { Ok(shapes) }
    }

    /// The bits from which all these offsets are set. Runs that wrap round an edge count too.
    fn run_starts(&mut self, passing: SetId, offsets: &[i32]) -> SetId {
        let size = self.sets.size(passing);
        let is_even =
            offsets.iter().zip(0..).all(|(&offset, at)| at == 0 || offset == at * offsets[1]);
        let (mut starts, mut covered) = (passing, 1);
        while covered < offsets.len() {
            // Two runs that touch or overlap make one of up to twice the length.
            let more = if is_even { covered.min(offsets.len() - covered) } else { 1 };
            let further = match is_even {
                true => self.sets.shift(starts, offsets[more], size),
                false => self.sets.shift(passing, offsets[covered], size),
            };
            (starts, covered) = (self.sets.and(starts, further), covered + more);
        }
        starts
    }
}

impl<'e> Bounds<'e> {
    fn of(condition: &'e Expr) -> Option<Bounds<'e>> {
        let Op::Compare { comparison, sides, .. } = &condition.op else { return None };
        let side = sides.iter().position(|side| matches!(side.op, Op::Line { .. }))?;
        let Op::Line { through, test } = &sides[side].op else { return None };
        let bound = i64::from(sides[1 - side].as_constant()?.as_number()?);
        let (least, below, negated) =
            match if side == 0 { *comparison } else { mirrored(*comparison) } {
                Comparison::GreaterOrEqual => (bound, None, false),
                Comparison::Greater => (bound + 1, None, false),
                Comparison::Less => (bound, None, true),
                Comparison::LessOrEqual => (bound + 1, None, true),
                Comparison::Equal => (bound, Some(bound + 1), false),
                Comparison::NotEqual => (bound, Some(bound + 1), true),
            };
        Some(Bounds { through, test, least, below, negated })
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn a_line_through_one_field_is_two_shifts_an_axis() {
        let case = Case::new("", "IF LINE(f WHILE this.owner == me) >= 4 { WIN }");
        assert_eq!(case.unrolled(), "if (line(f, x0, (x0.owner == me)) >= 4)");
        let lifted = case.lifted();
        assert!(lifted.starts_with("if any(x0 in "), "{lifted}");
        assert_eq!(lifted.matches(">>").count() + lifted.matches("<<").count(), 8, "{lifted}");
    }

    #[test]
    fn lines_through_all_candidates_are_found_at_once() {
        let lifted = Case::condition("LINE(this WHILE this.owner == me) < 3").lifted();
        assert!(lifted.starts_with("x0 in (#ffff - ") && !lifted.contains("line"), "{lifted}");
    }
}
