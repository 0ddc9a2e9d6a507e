//! Whether a `GROUP` touches something, without finding the whole group each time.

use ruleplay_bgl_ir::{Range, SetId, Source};

use super::{Lifter, Universe};
use crate::{FloodMode, Set};

/// On a board of two words, a few rounds of shifts cost less than keeping track.
const SHIFTED_FIELDS: usize = 128;

impl Lifter<'_, '_> {
    /// A set that has a member exactly when the range has.
    pub(super) fn reaching(&mut self, range: &Range, fields: &Universe) -> Option<SetId> {
        let (Source::Group { from, test }, Some(filter)) = (&range.source, &range.filter) else {
            return None;
        };
        let goal = (!filter.can_fault()).then(|| self.attempt(filter, fields).ok())??;
        let (of_board, within) = (self.domain(range.domain, fields), self.passing(test).ok()?);
        let (goal, start) =
            (self.sets.and(goal, of_board), self.single(from, fields.first, fields));
        if self.is_steady(goal) && fields.size > SHIFTED_FIELDS {
            // What is joined to an edge grows by a field or so a move, so flood from there.
            let joined =
                self.sets.flood(goal, within, self.neighbours().inverse(), FloodMode::Remembered);
            return Some(self.sets.and(start, joined));
        }
        if of_board == fields.all
            && let Some(Ok(wanted)) = self.wanted_neighbours(filter, fields)
            && let Some(fringe) = self.kept_group(from, within, true)
        {
            return Some(self.sets.and(fringe, wanted));
        }
        let group = self.kept_group(from, within, false).unwrap_or_else(|| {
            self.sets.flood(start, within, self.neighbours(), FloodMode::Until(goal))
        });
        Some(self.sets.and(group, goal))
    }

    /// Whether a set is one of a few constants.
    fn is_steady(&self, set: SetId) -> bool {
        match *self.sets.get(set) {
            Set::Constant(_) => true,
            Set::Row { ref rows, .. } => {
                rows.rows.iter().filter(|row| !row.is_empty()).count() <= 8
            }
            Set::And(a, b)
            | Set::Or(a, b)
            | Set::Minus(a, b)
            | Set::If { then: a, otherwise: b, .. } => self.is_steady(a) && self.is_steady(b),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    fn touching(boards: &str, goal: &str) -> Case {
        Case::new(
            boards,
            &format!("IF ANY(FIELD IN GROUP(f WHILE this.owner == me) WHERE {goal}) {{ WIN }}"),
        )
    }

    #[test]
    fn on_a_large_board_a_fixed_goal_is_flooded_from() {
        let case = touching("TRACK L 120", "this.row == 1");
        assert_eq!(case.unrolled(), "if any(x0 in group(f, (x1.owner == me)) where (x0.row == 1))");
        assert_eq!(case.lifted(), "if any(x0 in ({f} & regrow((owned[me] & #0_0_f), owned[me])))");
    }

    #[test]
    fn a_moving_goal_stops_the_flood() {
        assert_eq!(
            touching("", "this.north.token != null").lifted(),
            "if any(x0 in (flood(({f} & owned[me]), owned[me], until (occupied >> 4)) & @2))"
        );
    }
}
