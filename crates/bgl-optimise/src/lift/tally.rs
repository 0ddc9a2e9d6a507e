//! A count or a sum compared with a small number. It is worked out for all candidates at once, as
//! one set for "at least 1", one for "at least 2", and so on as far as the comparison can tell.

use std::collections::BTreeSet;

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::{Class, Value, compare, mirrored};
use ruleplay_bgl_ir::{Comparison, Expr, Op, Operator, Query, Range, SetId, Source};

use super::exists::source_uses;
use super::{Lifted, Lifter, Obstacle, Universe};
use crate::Relation;
use crate::fold::substituted;

/// Adding two tallies takes about the square of this in operations.
const HIGHEST: usize = 9;

/// Entry i holds the candidates for which a number is above i.
type Tally = Vec<SetId>;

impl Lifter<'_, '_> {
    /// Fails at once unless the condition compares something that counts.
    pub(super) fn tallied(&mut self, condition: &Expr, universe: &Universe) -> Lifted {
        let Op::Compare { comparison, sides, .. } = &condition.op else {
            return Err(Obstacle::Computes);
        };
        let (number, comparison, with) =
            match sides.each_ref().map(|side| side.uses(universe.local)) {
                [true, false] => (&sides[0], *comparison, &sides[1]),
                [false, true] => (&sides[1], mirrored(*comparison), &sides[0]),
                _ => return Err(Obstacle::BothSides),
            };
        if !counts(number) || !is_natural(number) || with.ty.kinds != Kinds::NUMBER {
            return Err(Obstacle::Computes);
        }
        let Some(with) = with.as_constant() else {
            let cases = self.by_value(comparison, &[number.clone(), with.clone()])?;
            return self.lift(&cases, universe);
        };
        // The least number from which on the answer stays the same.
        let holds = |count: i32| compare(comparison, [Value::number(count), with]) == Ok(true);
        let beyond = with.as_number().map_or(0, |it| it.saturating_add(1)).clamp(0, number.ty.high);
        let top =
            if beyond > 0 && holds(beyond - 1) == holds(beyond) { beyond - 1 } else { beyond };
        if top as usize > HIGHEST {
            return Err(Obstacle::TooLarge);
        }
        let tally = self.tally(number, top as usize, universe)?;
        let mut set = if holds(0) { universe.all } else { self.sets.empty(universe.size) };
        for (count, at_least) in (1..).zip(tally) {
            match (holds(count - 1), holds(count)) {
                (false, true) => set = self.sets.or(set, at_least),
                (true, false) => set = self.sets.minus(set, at_least),
                _ => {}
            }
        }
        self.applied.insert("tally");
        Ok(set)
    }

    fn tally(&mut self, number: &Expr, top: usize, universe: &Universe) -> Lifted<Tally> {
        self.spend(20 * number.size() + top * top * universe.size)?;
        if !is_natural(number) {
            return Err(Obstacle::Computes);
        }
        let varies =
            number.uses(universe.local) && !self.known.is_static(number, &[universe.local]);
        match &number.op {
            Op::Arithmetic { operator: Operator::Add, sides, .. } if varies => {
                let left = self.tally(&sides[0], top, universe)?;
                let right = self.tally(&sides[1], top, universe)?;
                Ok(self.added(&left, &right))
            }
            Op::If { condition, then, otherwise } if varies => {
                let holds = self.lift(condition, universe)?;
                let then = self.tally(then, top, universe)?;
                let otherwise = self.tally(otherwise, top, universe)?;
                let either = then.into_iter().zip(otherwise).map(|(then, otherwise)| {
                    let sides = (self.sets.and(then, holds), self.sets.minus(otherwise, holds));
                    self.sets.or(sides.0, sides.1)
                });
                Ok(either.collect())
            }
            Op::Let { local, value, body } if varies => {
                self.spend(100 * value.size() * body.size())?;
                self.tally(&substituted(self.known, body, &Op::Local(*local), value), top, universe)
            }
            Op::Query { query: Query::Count, range, .. } if varies => match range.source {
                Source::Ray { .. } => self.tally_of_ray(range, top, universe),
                _ => self.tally_of_partners(range, top, universe),
            },
            _ => (0..top as i32)
                .map(|below| {
                    let sides = [number.clone(), Expr::number(below)];
                    match number.as_constant().and_then(Value::as_number) {
                        Some(it) if it > below => Ok(universe.all),
                        Some(_) => Ok(self.sets.empty(universe.size)),
                        None if number.uses(universe.local) => {
                            self.comparison(Comparison::Greater, &sides, universe)
                        }
                        None => {
                            let [number, below] = sides;
                            let is_above = number.compare(Comparison::Greater, below);
                            Ok(self.only_if(&is_above, universe.all))
                        }
                    }
                })
                .collect(),
        }
    }

    fn added(&mut self, left: &[SetId], right: &[SetId]) -> Tally {
        let above = |at: usize| {
            let alone = self.sets.or(left[at], right[at]);
            (0..at).fold(alone, |sum, from_left| {
                let together = self.sets.and(left[from_left], right[at - 1 - from_left]);
                self.sets.or(sum, together)
            })
        };
        (0..left.len()).map(above).collect()
    }

    /// Adds one for the members of a set.
    fn count_one(&mut self, tally: &mut Tally, members: SetId) {
        for at in (0..tally.len()).rev() {
            let raised = if at == 0 { members } else { self.sets.and(tally[at - 1], members) };
            tally[at] = self.sets.or(tally[at], raised);
        }
    }

    /// A ray has more than i members if it gets to one from which it has i or more.
    fn tally_of_ray(&mut self, range: &Range, top: usize, universe: &Universe) -> Lifted<Tally> {
        let ray = self.rays(range, universe)?;
        let passes_all = self.sets.covers(ray.members, ray.within);
        let mut origins = None;
        let above = |_| {
            let found = origins.map_or(ray.members, |more| self.sets.and(ray.members, more));
            let reaching = if passes_all {
                let next = self.sets.and(found, ray.within);
                self.sets.preimage(&ray.links, next)
            } else {
                self.ray_origins(&ray.links, ray.within, found)
            };
            origins = Some(reaching);
            self.leading_to(ray.from, Class::Field, reaching, universe)
        };
        (0..top).map(above).collect()
    }

    /// Partners at a few fixed offsets: each offset adds at most one.
    fn tally_of_partners(
        &mut self,
        range: &Range,
        top: usize,
        universe: &Universe,
    ) -> Lifted<Tally> {
        let partners = self.universe(range)?;
        let filter = range.filter.clone().unwrap_or(Expr::truth(true));
        let terms = self.terms(&filter, universe, &partners)?;
        let (members, around) = match &range.source {
            Source::Around(from) if from.uses(universe.local) => {
                (self.domain(range.domain, &partners), Some((from, self.neighbours())))
            }
            _ if source_uses(range, universe) => return Err(Obstacle::BothSides),
            _ => (self.source(range, &partners)?, None),
        };
        let mut steps = Vec::new();
        for term in &terms {
            let relation: &Relation = match (&term.related, &around) {
                (Some(related), None) => related,
                (None, Some((_, neighbours))) => neighbours,
                _ => return Err(Obstacle::BothSides),
            };
            steps.push((relation.rows.len(), relation.diagonals().ok_or(Obstacle::TooLarge)?));
        }
        let offsets: BTreeSet<i32> = steps.iter().flat_map(|(_, it)| it.keys().copied()).collect();
        self.spend(offsets.len() * (terms.len() + top) * universe.size)?;
        let none = self.sets.empty(universe.size);
        let mut tally = vec![none; top];
        for by in offsets {
            let mut have_one = none;
            for (term, (size, diagonals)) in terms.iter().zip(&steps) {
                let sources = diagonals.get(&by).cloned().unwrap_or(Bits::empty(*size));
                let (found, sources) =
                    (self.sets.and(term.partners, members), self.sets.constant(*size, sources));
                let shifted = self.sets.shift(found, by, *size);
                let mut traced = self.sets.and(shifted, sources);
                if let Some((from, _)) = around {
                    traced = self.leading_to(from, Class::Field, traced, universe)?;
                }
                let traced = self.sets.and(traced, term.candidates);
                have_one = self.sets.or(have_one, traced);
            }
            self.count_one(&mut tally, have_one);
        }
        Ok(tally)
    }
}

/// Whether it is never missing or negative. An unchecked sum that could wrap is neither.
fn is_natural(number: &Expr) -> bool {
    number.ty.kinds == Kinds::NUMBER && number.ty.low >= 0
}

/// Whether it has a `COUNT`, or the sum of `IF`s that one is written out as.
fn counts(number: &Expr) -> bool {
    number.contains(&|part| match &part.op {
        Op::Query { query, .. } => *query == Query::Count,
        Op::Arithmetic { operator: Operator::Add, sides, .. } => {
            sides.iter().any(|side| matches!(side.op, Op::If { .. }))
        }
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn the_length_of_a_run_is_a_shift_for_each_step() {
        let case = Case::condition("COUNT(FIELD IN RAY(this, north WHILE this.owner == me)) >= 2");
        assert_eq!(
            case.unrolled(),
            "x0 in fields where (count(x1 in ray(x0, north, (x2.owner == me))) >= 2)"
        );
        assert_eq!(case.lifted(), "x0 in (((owned[me] >> 4) & owned[me]) >> 4)");
    }

    #[test]
    fn neighbours_are_counted_for_all_fields_at_once() {
        for count in [
            "COUNT(FIELD IN AROUND(x) WHERE this.owner == me)",
            "COUNT(DIRECTION WHERE x[this].owner == me)",
            "COUNT(A WHERE this.field.row == x.row AND this.field != x)",
            "COUNT(FIELD IN RAY(x, east) WHERE this.owner == me) + x.tokenCount",
        ] {
            let case = Case::new("", &format!("n = COUNT(FIELD AS x WHERE {count} == 2)"));
            assert!(case.unrolled().contains("== 2"), "{}", case.unrolled());
            let lifted = case.lifted();
            assert!(!lifted.rsplit("unstacked").next().unwrap().contains("where"), "{lifted}");
        }
    }

    #[test]
    fn a_difference_is_not_tallied() {
        let case = Case::condition(
            "COUNT(FIELD IN AROUND(this) WHERE this.owner == me) - this.tokenCount == 1",
        );
        assert!(case.lifted().contains("where"), "{}", case.lifted());
    }
}
