//! A test is lifted only where that costs less than trying the few candidates that are left.

use std::collections::HashSet;

use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_ir::{Expr, SetId};

use super::Lifter;
use crate::{Part, Set};

/// In instructions: a branch that goes either way.
const MISPREDICTION: usize = 40;
/// How far into a set to look for a bound on its members.
const DEPTH: usize = 6;

impl Lifter<'_, '_> {
    /// `passing` is the test, lifted.
    pub(super) fn is_worth_lifting(&self, test: &Expr, passing: SetId, members: SetId) -> bool {
        // Half of the most is a guess at how many there usually are.
        let by_member =
            self.most_members(members, DEPTH).div_ceil(2) * (4 + self.sets.weigh(test).total);
        self.instructions(passing, &mut HashSet::new()) <= by_member + 2 * MISPREDICTION
    }

    fn most_members(&self, id: SetId, depth: usize) -> usize {
        let (rules, most) = (self.known.rules, |of| self.most_members(of, depth - 1));
        let (kinds, tokens) = (&rules.world.token_kinds, &rules.layout.tokens);
        let bound = match *self.sets.get(id) {
            _ if depth == 0 => usize::MAX,
            Set::Single { .. } | Set::End { .. } => 1,
            Set::Row { ref rows, .. } | Set::KeyedRow { ref rows, .. } => {
                rows.rows.iter().map(|row| row.len()).max().unwrap_or(0)
            }
            Set::Plane(plane) if plane == tokens.occupied => rules.world.token_limit(),
            Set::Plane(plane) => (0..kinds.len())
                .find(|&it| tokens.by_kind.nth(it) == plane)
                .map_or(usize::MAX, |it| kinds[it].limit),
            Set::And(a, b) => most(a).min(most(b)),
            Set::Or(a, b) => most(a) + most(b),
            Set::Minus(of, _) | Set::Before { of, .. } | Set::Shift { of, .. } => most(of),
            Set::If { then, otherwise, .. } => most(then).max(most(otherwise)),
            _ => usize::MAX,
        };
        bound.min(self.sets.possible(id).len())
    }

    pub(super) fn instructions(&self, id: SetId, counted: &mut HashSet<SetId>) -> usize {
        if !counted.insert(id) {
            return 0;
        }
        let (set, size) = (self.sets.get(id), self.sets.size(id));
        let parts = set.parts().into_iter().map(|part| match part {
            Part::Set(set) => self.instructions(set, counted),
            Part::Value(expr) | Part::Test(_, expr) => expr.size(),
        });
        let (parts, words) = (Vec::from_iter(parts), words_for(size));
        let own = match *set {
            Set::If { .. } => return parts[0] + parts[1].max(parts[2]) + words,
            Set::Constant(_) => 0,
            Set::Shift { .. } => 2 * words - 1,
            Set::Cells { array, .. } => size * array.cell.bytes() / 6,
            Set::Held(decks) => 3 * self.sets.possible(decks).len() * words,
            Set::Reversed(_) => 20,
            Set::Offset { .. } => 10 * words,
            Set::Union { of, .. } => MISPREDICTION + self.most_members(of, DEPTH) * (2 + words),
            _ => words,
        };
        own + parts.iter().sum::<usize>()
    }
}
