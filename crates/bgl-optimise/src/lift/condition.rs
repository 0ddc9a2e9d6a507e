//! The set of candidates for which a condition holds.

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::{Expr, Op, Query, SetId};

use super::{Lifted, Lifter, Obstacle, Universe};
use crate::fold::{junction, substituted};

/// The most parts that putting an argument in place of its name may make.
const LARGEST_COPY: usize = 5_000;

impl Lifter<'_, '_> {
    /// The condition must be unable to fault.
    pub(super) fn lift(&mut self, condition: &Expr, universe: &Universe) -> Lifted {
        self.spend(20 * condition.size() + universe.size)?;
        let none = self.sets.empty(universe.size);
        if !condition.uses(universe.local) {
            return Ok(self.only_if(condition, universe.all));
        }
        if self.known.is_static(condition, &[universe.local]) {
            let holds = self.values(condition, universe)?;
            let members = (0..universe.size).filter(|&member| holds[member].0 != 0);
            return Ok(self.sets.constant(universe.size, Bits::of(universe.size, members)));
        }
        match &condition.op {
            Op::And(parts) | Op::Or(parts) => {
                if let Ok(set) = self.cheap_table(condition, universe) {
                    return Ok(set);
                }
                let is_and = matches!(condition.op, Op::And(_));
                parts.iter().try_fold(if is_and { universe.all } else { none }, |set, part| {
                    let part = self.lift(part, universe)?;
                    Ok(if is_and { self.sets.and(set, part) } else { self.sets.or(set, part) })
                })
            }
            Op::Not(inner) => {
                let inner = self.lift(inner, universe)?;
                Ok(self.sets.minus(universe.all, inner))
            }
            _ => self.single_test(condition, universe),
        }
    }

    fn single_test(&mut self, condition: &Expr, universe: &Universe) -> Lifted {
        // This comes first, since taking a sum of `IF`s apart doubles it for each.
        if let Ok(set) = self.trying(|me| me.tallied(condition, universe)) {
            return Ok(set);
        }
        if let Some(set) = self.by_keys(condition, universe) {
            return Ok(set);
        }
        if let Some(plainer) = self.without_lets_and_ifs(condition, universe.local)? {
            return self.lift(&plainer, universe);
        }
        self.atom(condition, universe).or_else(|obstacle| {
            let isolated = self.isolated(condition, universe).ok_or(obstacle);
            isolated
                .and_then(|it| self.attempt(&it, universe))
                .or_else(|_| self.by_cases(condition, universe))
                .or_else(|_| self.by_candidates_value(condition, universe))
                .map_err(|_| obstacle)
        })
    }

    fn atom(&mut self, condition: &Expr, universe: &Universe) -> Lifted {
        match &condition.op {
            Op::Compare { comparison, sides, .. } => match self.lifted_line(condition, universe) {
                Some(line) => line,
                None => self.comparison(*comparison, sides, universe),
            },
            Op::Query { query: Query::Any, range, .. } => self.exists(range, universe),
            _ => Err(Obstacle::Computes),
        }
    }

    /// `set` where a condition that is the same for all candidates holds, and else nothing.
    pub(super) fn only_if(&mut self, condition: &Expr, set: SetId) -> SetId {
        let (condition, none) = (self.embedded(condition), self.sets.empty(self.sets.size(set)));
        self.sets.choose(condition, set, none)
    }

    /// One step towards a condition made of plain comparisons: an argument put in place of its
    /// name, or a comparison with an `IF` as one comparison for each branch.
    pub(super) fn without_lets_and_ifs(
        &mut self,
        condition: &Expr,
        candidate: usize,
    ) -> Lifted<Option<Expr>> {
        let mut found = None;
        outside_loops(condition, &mut |expr| {
            let is_wanted =
                matches!(expr.op, Op::Let { .. } | Op::If { .. }) && expr.uses(candidate);
            found = found.or(is_wanted.then_some(expr));
        });
        let Some(found) = found else { return Ok(None) };
        let with = |value: &Expr| substituted(self.known, condition, &found.op, value);
        let plainer = match &found.op {
            Op::Let { local, value, body } if value.size() * body.size() <= LARGEST_COPY => {
                with(&substituted(self.known, body, &Op::Local(*local), value))
            }
            Op::If { condition: test, then, otherwise } => {
                let then = junction(vec![*test.clone(), with(then)], false);
                junction(
                    vec![then, junction(vec![test.clone().negated(), with(otherwise)], false)],
                    true,
                )
            }
            _ => return Err(Obstacle::TooLarge),
        };
        self.spend(100 * plainer.size())?;
        Ok(Some(plainer))
    }
}

/// Visits the parts that are worked out once, and can read no local that is bound on the way.
pub(super) fn outside_loops<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Expr)) {
    visit(expr);
    if expr.binders().next().is_none() {
        expr.each_operand(&mut |operand| outside_loops(operand, visit));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn connectives_become_set_operations() {
        let case =
            Case::condition("this.token == null AND (this.row == 1 OR NOT (this.owner == me))");
        assert_eq!(
            case.unrolled(),
            "x0 in fields where ((x0.token == null) and ((x0.row == 1) or not (x0.owner == me)))"
        );
        assert_eq!(case.lifted(), "x0 in ((#f | (#ffff - owned[me])) - occupied)");
    }

    #[test]
    fn a_test_that_is_the_same_for_all_is_made_once() {
        let case = Case::condition("f.row == 2 AND this.token != null");
        assert_eq!(case.lifted(), "x0 in (if (f.row == 2) then occupied else #0)");
    }

    #[test]
    fn a_choice_of_values_becomes_a_choice_of_sets() {
        let case = Case::condition("(IF this.token == null THEN this.row ELSE this.column) == 1");
        assert_eq!(case.lifted(), "x0 in ((#f - occupied) | (occupied & #1111))");
    }
}
