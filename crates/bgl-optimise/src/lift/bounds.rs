//! A test that does not lift as a whole may still settle most candidates: with its hard parts
//! taken as true it rules some out, and with them taken as false it lets some in.

use ruleplay_bgl_ir::{Expr, Op, Query, Range, SetId};

use super::{Lifter, Order, Universe};
use crate::Set;
use crate::fold::{fold, junction};

impl Lifter<'_, '_> {
    /// Returns the members that are left, and what they have yet to pass one by one.
    pub(super) fn bounded(
        &mut self,
        mut members: SetId,
        rest: &Expr,
        universe: &Universe,
        order: Order,
    ) -> (SetId, Option<Expr>) {
        if rest.op == Op::Truth(true) {
            return (members, None);
        }
        for part in rest.conjuncts().iter().take_while(|part| !part.can_fault()) {
            let possible = self.bound(part, universe, true);
            members = self.sets.and(members, possible);
        }
        let condition = self.embedded(rest);
        // A search for one member is better off stopping at the first.
        if order != Order::Free || rest.can_fault() {
            return (members, Some(condition));
        }
        let sure = self.bound(rest, universe, false);
        if self.sets.possible(sure).is_empty() {
            return (members, Some(condition));
        }
        let (passed, of) = (self.sets.and(members, sure), self.sets.minus(members, sure));
        let tested = Set::Filter { of, first: universe.first, local: universe.local, condition };
        let tested = self.sets.add(tested, universe.size, self.sets.possible(of).clone());
        (self.sets.or(passed, tested), None)
    }

    /// The candidates that may pass a condition, or else those that are sure to.
    fn bound(&mut self, condition: &Expr, universe: &Universe, may: bool) -> SetId {
        let eased = self.eased(condition, &|atom| atom, universe, may);
        let none = self.sets.empty(universe.size);
        self.attempt(&eased, universe).unwrap_or(if may { universe.all } else { none })
    }

    /// The condition with `guess` for each part that does not lift in the queries `round` it.
    fn eased(
        &mut self,
        condition: &Expr,
        round: &dyn Fn(Expr) -> Expr,
        universe: &Universe,
        guess: bool,
    ) -> Expr {
        if self.spend(100 * condition.size()).is_err() {
            return Expr::truth(guess);
        }
        if self.attempt(&round(condition.clone()), universe).is_ok() {
            return condition.clone();
        }
        let mut eased = match &condition.op {
            Op::And(parts) | Op::Or(parts) => {
                let parts = parts.iter().map(|part| self.eased(part, round, universe, guess));
                junction(parts.collect(), matches!(condition.op, Op::Or(_)))
            }
            Op::Not(inner) => self.eased(inner, round, universe, !guess).negated(),
            Op::Query { query: Query::Any, range, .. } if range.filter.is_some() => {
                let with = |filter| {
                    Expr::query(Query::Any, Range { filter: Some(filter), ..*range.clone() })
                };
                if self.attempt(&round(with(Expr::truth(true))), universe).is_err() {
                    return Expr::truth(guess);
                }
                let filter = range.filter.as_ref().expect("it has one");
                with(self.eased(filter, &|atom| round(with(atom)), universe, guess))
            }
            _ => Expr::truth(guess),
        };
        fold(self.known, &mut eased);
        eased
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    const HARD: &str = "this.tokenCount + 1 == 3";

    #[test]
    fn only_the_undecided_are_tested() {
        let case = Case::condition(&format!("this.row == 1 OR (this.row == 2 AND {HARD})"));
        assert_eq!(
            case.unrolled(),
            "x0 in fields where ((x0.row == 1) or ((x0.row == 2) and ((x0.tokenCount + 1) == 3)))"
        );
        assert_eq!(
            case.lifted(),
            "x0 in (#f | filter(#f0, ((x0.row == 1) or ((x0.row == 2) and ((x0.tokenCount + 1) == 3)))))"
        );
    }

    #[test]
    fn the_easy_part_of_an_inner_question_rules_candidates_out() {
        let case = Case::condition(&format!(
            "ANY(FIELD IN RAY(this, north) WHERE this.row == 2 AND {HARD})"
        ));
        assert!(case.lifted().starts_with("x0 in #f where any("), "{}", case.lifted());
    }
}
