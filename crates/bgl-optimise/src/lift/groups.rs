//! The `GROUP` of one field on a large board. Play changes a group little from move to move, so
//! native code keeps the pieces that it has found, and only joins them up.

use std::rc::Rc;

use ruleplay_bgl_ir::{Domain, Expr, Op, Query, SetId, Source};

use super::{Lifted, Lifter, Universe};
use crate::{FloodMode, Set};

/// On one word, a few rounds of shifts cost less than keeping track.
const SHIFTED_FIELDS: usize = 64;
/// What an `AFTER` joins has to be parted again.
const SHIFTED_IN_LOOK_AHEAD: usize = 128;

impl Lifter<'_, '_> {
    pub(super) fn group(&mut self, from: &Expr, within: SetId, fields: &Universe) -> SetId {
        self.kept_group(from, within, false).unwrap_or_else(|| {
            let from = self.single(from, fields.first, fields);
            self.sets.flood(from, within, self.neighbours(), FloodMode::Whole)
        })
    }

    /// Over one-way links, what is joined to a piece need not lead to all of it.
    pub(super) fn keeps_groups(&self) -> bool {
        let fields = &self.known.rules.world.fields;
        let leads_back =
            |from: usize, to: u32| fields[to as usize].neighbours.contains(&(from as u32));
        fields.len() > if self.is_supposing { SHIFTED_IN_LOOK_AHEAD } else { SHIFTED_FIELDS }
            && (0..fields.len())
                .all(|from| fields[from].neighbours.iter().all(|&to| leads_back(from, to)))
    }

    /// The group, or the neighbours of its members.
    pub(super) fn kept_group(&mut self, from: &Expr, within: SetId, fringe: bool) -> Option<SetId> {
        let (size, steps) =
            (self.sets.size(within), self.keeps_groups().then(|| self.neighbours())?);
        let possible = if fringe { steps.image() } else { self.sets.possible(within).clone() };
        let set = Set::Group { of: self.embedded(from), within, steps: Rc::new(steps), fringe };
        Some(self.sets.add(set, size, possible))
    }

    /// For a test that only asks whether a field has a neighbour of some sort: those neighbours.
    pub(super) fn wanted_neighbours(&mut self, test: &Expr, fields: &Universe) -> Option<Lifted> {
        let Op::Query { query: Query::Any, range, .. } = &test.op else { return None };
        let filter = range.filter.as_ref().filter(|filter| !filter.uses(fields.local))?;
        let is_around =
            matches!(&range.source, Source::Around(of) if of.op == Op::Local(fields.local));
        (is_around && range.domain == Domain::Fields(None))
            .then(|| self.attempt(filter, &Universe { local: range.candidate, ..fields.clone() }))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    const GROUP: &str = "FIELD IN GROUP(f WHILE this.owner == me)";

    #[test]
    fn a_group_on_a_large_board_is_kept() {
        let case = Case::new("TRACK L 60", &format!("n = COUNT({GROUP})"));
        assert_eq!(case.unrolled(), "n = count(x0 in group(f, (x1.owner == me)))");
        assert_eq!(case.lifted(), "n = count(x0 in kept(f, owned[me]))");
    }

    #[test]
    fn what_a_group_touches_is_in_its_fringe() {
        let touches = "ANY(FIELD IN AROUND(this) WHERE this.owner == me.next)";
        let case = Case::new("TRACK L 60", &format!("IF ANY({GROUP} WHERE {touches}) {{ WIN }}"));
        assert_eq!(case.lifted(), "if any(x0 in (fringe(f, owned[me]) & owned[me.next]))");
    }

    #[test]
    fn the_fields_beside_a_group_are_its_fringe_however_they_are_asked_for() {
        for beside in [
            "ANY(FIELD AS g IN GROUP(f WHILE this.owner == me) WHERE ANY(FIELD IN AROUND(g) WHERE this == x))",
            "ANY(FIELD AS g IN GROUP(f WHILE this.owner == me) WHERE ANY(FIELD IN AROUND(x) WHERE g == this))",
            "ANY(FIELD AS y IN AROUND(x) WHERE ANY(FIELD IN GROUP(f WHILE this.owner == me) WHERE this == y))",
        ] {
            let case = Case::new("TRACK L 60", &format!("n = COUNT(FIELD AS x WHERE {beside})"));
            assert_eq!(case.lifted(), "n = count(x0 in fringe(f, owned[me]))", "{beside}");
        }
    }

    #[test]
    fn the_board_is_not_flooded_for_the_sake_of_a_few_neighbours() {
        let joined = "ANY(FIELD IN GROUP(x WHILE this.owner == me) WHERE this.north.token != null)";
        let lifted =
            |range| Case::new("TRACK L 60", &format!("n = COUNT({range} WHERE {joined})")).lifted();
        assert!(lifted("FIELD AS x").contains("flood"));
        let near = lifted("FIELD AS x IN AROUND(f)");
        assert!(near.contains("kept") && !near.contains("flood"), "{near}");
    }

    #[test]
    fn one_way_links_are_flooded() {
        let case = Case::new("TRACK L 60 FIELD P { Q } FIELD Q", &format!("n = COUNT({GROUP})"));
        assert!(case.lifted().contains("flood"), "{}", case.lifted());
    }
}
