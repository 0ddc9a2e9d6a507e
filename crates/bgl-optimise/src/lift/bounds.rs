//! A test that does not lift as a whole may still settle most candidates: with its hard parts
//! taken as true it rules some out, and with them taken as false it lets some in.

use std::collections::HashSet;

use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_ir::{Domain, Expr, Op, Query, Range, SetId, Source};
use ruleplay_core::Span;

use super::{Lifter, Order, Universe};
use crate::Set;
use crate::fold::{fold, junction};

const FUEL_FOR_A_BOUND: u64 = 1_000_000;
/// For each word of the set.
const MOST_INSTRUCTIONS: usize = 200;

impl Lifter<'_, '_> {
    /// Returns the members that are left, and what they have yet to pass one by one.
    pub(super) fn bounded(
        &mut self,
        mut members: SetId,
        rest: &Expr,
        (domain, universe): (Domain, &Universe),
        order: Order,
    ) -> (SetId, Option<Expr>) {
        if rest.op == Op::Truth(true) {
            return (members, None);
        }
        for part in rest.conjuncts().iter().take_while(|part| !part.can_fault()) {
            let possible = self.bound(part, universe, true);
            if self.is_worth_lifting(part, possible, members) {
                members = self.sets.and(members, possible);
            }
        }
        let mut tests = rest.conjuncts();
        while let ([test, later @ ..], false) = (tests, order == Order::Matters || rest.can_fault())
        {
            // A search for one member is better off putting each to all the tests in turn.
            let any_will_do = order == Order::AnyWillDo;
            let (test, later) = if any_will_do { (rest, &[][..]) } else { (test, later) };
            let sure = self.bound(test, universe, false);
            if self.sets.possible(sure).is_empty() || !self.is_worth_lifting(test, sure, members) {
                break;
            }
            let (passed, of) = (self.sets.and(members, sure), self.sets.minus(members, sure));
            let (first, local, condition) = (universe.first, universe.local, self.embedded(test));
            let tested = Set::Filter { of, first, local, condition, any_will_do };
            let tested = self.sets.add(tested, universe.size, self.sets.possible(of).clone());
            let any_passed =
                Range::new(domain, Source::Set { set: passed, first }, local, Span::default());
            members = match any_will_do {
                true => self.sets.choose(Expr::query(Query::Any, any_passed), passed, tested),
                false => self.sets.or(passed, tested),
            };
            tests = later;
        }
        (members, Expr::all(tests.iter().cloned()).map(|it| self.embedded(&it)))
    }

    /// The candidates that may pass a condition, or else those that are sure to.
    fn bound(&mut self, condition: &Expr, universe: &Universe, may: bool) -> SetId {
        let eased = self.eased(condition, &|atom| atom, universe, may);
        let none = self.sets.empty(universe.size);
        self.attempt(&eased, universe).unwrap_or(if may { universe.all } else { none })
    }

    /// A bound may settle nothing, so it must not cost much, to make or in play.
    fn lifts_lightly(&mut self, condition: &Expr, universe: &Universe) -> bool {
        let spare = self.fuel.saturating_sub(FUEL_FOR_A_BOUND);
        self.fuel -= spare;
        let lifted = self.attempt(condition, universe);
        self.fuel += spare;
        lifted.is_ok_and(|set| {
            self.instructions(set, &mut HashSet::new())
                <= MOST_INSTRUCTIONS * words_for(universe.size)
        })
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
        if self.lifts_lightly(&round(condition.clone()), universe) {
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
                if !self.lifts_lightly(&round(with(Expr::truth(true))), universe) {
                    return Expr::truth(guess);
                }
                let filter = range.filter.as_ref().expect("it has one");
                // Parts that each lift may still not lift together.
                let eased = with(self.eased(filter, &|atom| round(with(atom)), universe, guess));
                if self.lifts_lightly(&round(eased.clone()), universe) {
                    eased
                } else {
                    Expr::truth(guess)
                }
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

    const HARD: &str = "this.tokenCount % 3 == 2";

    #[test]
    fn only_the_undecided_are_tested() {
        let case = Case::condition(&format!("this.row == 1 OR (this.row == 2 AND {HARD})"));
        assert_eq!(
            case.unrolled(),
            "x0 in fields where ((x0.row == 1) or ((x0.row == 2) and ((x0.tokenCount % 3) == 2)))"
        );
        assert_eq!(
            case.lifted(),
            "x0 in (#f | filter(#f0, ((x0.row == 1) or ((x0.row == 2) and ((x0.tokenCount % 3) == 2)))))"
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
