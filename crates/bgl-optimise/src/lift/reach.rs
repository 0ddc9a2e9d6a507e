//! Whether a `GROUP` touches something, without finding the whole group each time.

use ruleplay_bgl_ir::{Range, SetId, Source};

use super::{Lifter, Universe};
use crate::FloodMode;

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
    fn on_a_large_board_the_group_is_kept() {
        let case = touching("TRACK L 120", "this.row == 1");
        assert_eq!(case.unrolled(), "if any(x0 in group(f, (x1.owner == me)) where (x0.row == 1))");
        assert_eq!(case.lifted(), "if any(x0 in (kept(f, owned[me]) & #0_0_f))");
    }

    #[test]
    fn a_moving_goal_stops_the_flood() {
        assert_eq!(
            touching("", "this.north.token != null").lifted(),
            "if any(x0 in (flood(({f} & owned[me]), owned[me], until (occupied >> 4)) & @2))"
        );
    }
}
