//! A ray from every candidate at once.

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Comparison, Expr, Op, Range, SetId, Source, Test};

use super::{Lifted, Lifter, Obstacle, Universe};
use crate::Relation;
use crate::fold::{fold, junction, replace};

/// Each value is a copy of the code.
const MOST_VALUES: usize = 5;

/// A range over a `RAY`, in which only the start depends on the candidate.
pub(super) struct Rays<'e> {
    pub from: &'e Expr,
    pub links: Relation,
    /// The fields that pass the `WHILE`.
    pub within: SetId,
    /// The fields that pass the `WHERE`.
    pub members: SetId,
}

impl Lifter<'_, '_> {
    pub(super) fn rays<'e>(&mut self, range: &'e Range, universe: &Universe) -> Lifted<Rays<'e>> {
        let Source::Ray { from, direction, test } = &range.source else {
            return Err(Obstacle::Computes);
        };
        if range.filter.iter().chain([&test.condition]).any(|it| it.uses(universe.local)) {
            return Err(Obstacle::BothSides);
        }
        let direction = direction.as_constant().and_then(|it| it.as_direction());
        let links = self.links(direction.ok_or(Obstacle::FollowsReference)?)?;
        let (within, fields) = (self.passing(test)?, self.universe(range)?);
        let mut members = self.domain(range.domain, &fields);
        if let Some(filter) = &range.filter {
            let passing = self.lift(filter, &fields)?;
            members = self.sets.and(members, passing);
        }
        Ok(Rays { from, links, within, members })
    }

    /// The candidates for which the `FIRST` of a range is one of `targets`.
    pub(super) fn first_on_ray(
        &mut self,
        range: &Range,
        targets: SetId,
        universe: &Universe,
    ) -> Lifted {
        let ray = self.rays(range, universe)?;
        let others = self.sets.minus(ray.members, targets);
        let open = self.sets.minus(ray.within, others);
        let origins = self.ray_origins(&ray.links, open, ray.members);
        self.applied.insert("first on a ray");
        self.leading_to(ray.from, Class::Field, origins, universe)
    }

    /// The fields from which a ray through `within` gets to one of `found`. Each round doubles
    /// the distance covered (Kogge and Stone's prefix method).
    pub(super) fn ray_origins(&mut self, links: &Relation, within: SetId, found: SetId) -> SetId {
        let size = links.size;
        let mut reaching = self.sets.and(within, found);
        // Each grid has one offset for a direction, and no ray leaves its grid.
        for (step, linked) in links.offsets() {
            let linked = self.sets.constant(size, linked);
            let (mut open, mut reach) = (self.sets.and(within, linked), 1);
            // A ray's first field is at most this many steps from its last.
            while reach + 1 < self.known.rules.world.longest_ray {
                let ahead = self.sets.shift(reaching, step * reach as i32, size);
                let ahead = self.sets.and(open, ahead);
                reaching = self.sets.or(reaching, ahead);
                let further = self.sets.shift(open, step * reach as i32, size);
                (open, reach) = (self.sets.and(open, further), reach * 2);
            }
        }
        self.sets.preimage(links, reaching)
    }

    /// Where the `WHILE` of a `RAY` or `LINE` reads the candidate, as in `this.owner == f.owner`:
    /// a copy of the condition for each of the few values that it can read.
    pub(super) fn by_candidates_value(&mut self, condition: &Expr, universe: &Universe) -> Lifted {
        let mut key = None;
        condition.walk(&mut |expr| {
            let test = match &expr.op {
                Op::Line { test, .. } => test,
                Op::Query { range, .. } => match &range.source {
                    Source::Ray { test, .. } => test,
                    _ => return,
                },
                _ => return,
            };
            key = key.or(read_of_candidate(test, universe));
        });
        let key = key.filter(|key| !key.ty.may_be(Kinds::MISSING)).ok_or(Obstacle::Computes)?;
        let values = self.possible_values(key, MOST_VALUES).ok_or(Obstacle::BothSides)?;
        self.spend(100 * values.len() * condition.size())?;
        let cases = values.into_iter().map(|value| {
            let (value, mut copy) = (self.known.constant(value), condition.clone());
            replace(&mut copy, &key.op, &value);
            junction(vec![key.clone().compare(Comparison::Equal, value), copy], false)
        });
        let mut cases = junction(cases.collect(), true);
        fold(self.known, &mut cases);
        let set = self.lift(&cases, universe)?;
        self.applied.insert("by the candidate's value");
        Ok(set)
    }
}

fn read_of_candidate<'e>(test: &'e Test, universe: &Universe) -> Option<&'e Expr> {
    let mut found = None;
    test.condition.walk(&mut |expr| {
        if matches!(&expr.op, Op::Attribute { of, .. } if of.op == Op::Local(universe.local)) {
            found = found.or(Some(expr));
        }
    });
    found
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn the_first_on_a_ray_is_one_that_nothing_hides() {
        let case = Case::condition(
            "FIRST(FIELD IN RAY(this, north) WHERE this.token != null).owner == me",
        );
        assert_eq!(
            case.unrolled(),
            "x0 in fields where (first(x1 in ray(x0, north, true) where (x1.token != null)).owner == me)"
        );
        assert_eq!(
            case.lifted(),
            "x0 in ((((occupied - (occupied - owned[me])) | ((@2 >> 4) - @1)) | \
             ((((#fff - @1) >> 4) - @1) & (@5 >> 8))) >> 4)"
        );
    }

    #[test]
    fn a_run_of_the_candidates_own_colour_is_one_for_each_colour() {
        let case =
            Case::new("", "n = COUNT(FIELD AS x WHERE LINE(x WHILE this.owner == x.owner) > 3)");
        assert_eq!(
            case.unrolled(),
            "n = count(x0 in fields where (line(x0, x1, (x1.owner == x0.owner)) > 3))"
        );
        let lifted = case.lifted();
        assert!(!lifted.contains("line") && lifted.contains("owned[p2]"), "{lifted}");
    }
}
