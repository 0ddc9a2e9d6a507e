//! What follows `IN`, as a set.

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::layout::{Planes, header};
use ruleplay_bgl_ir::value::{Class, DIRECTIONS, Value};
use ruleplay_bgl_ir::{Comparison, Domain, Expr, Range, SetId, Source, Test};

use super::{Lifted, Lifter, Obstacle, Universe};
use crate::{Relation, Set};

impl Lifter<'_, '_> {
    /// The members of a range before its filter. Its source is the same for all of `universe`.
    pub(super) fn source(&mut self, range: &Range, universe: &Universe) -> Lifted {
        let (world, layout) = (&self.known.rules.world, &self.known.rules.layout);
        let first_field = world.first(Class::Field);
        let within = match &range.source {
            Source::In(deck) if universe.class == Some(Class::Card) => self.plane_of(
                layout.cards.by_deck,
                world.decks.len(),
                deck,
                world.first(Class::Deck),
                universe,
            ),
            Source::In(field) => self.single(field, first_field, universe),
            Source::Around(field) => {
                let (rows, key) = (self.neighbours(), self.embedded(field));
                self.sets.row(rows, key, first_field, false)
            }
            Source::Ray { from, direction, test } => self.ray(from, direction, test)?,
            Source::Group { from, test } => {
                let within = self.passing(test)?;
                self.group(from, within, universe)
            }
            Source::Within { slot, nth } if self.is_tried_as_bits(range) => {
                let tried = Set::Tried { slot: *slot, first: universe.first, nth: nth.clone() };
                self.sets.add(tried, universe.size, self.sets.possible(universe.all).clone())
            }
            Source::Sets { .. } | Source::Within { .. } => return Err(Obstacle::MovingBounds),
            Source::All | Source::Numbers(..) | Source::Buried | Source::Set { .. } => universe.all,
        };
        let of_kind = self.domain(range.domain, universe);
        Ok(self.sets.and(within, of_kind))
    }

    pub(super) fn domain(&mut self, domain: Domain, universe: &Universe) -> SetId {
        let (world, tokens) = (&self.known.rules.world, &self.known.rules.layout.tokens);
        let all = self.sets.possible(universe.all).clone();
        let those = |wanted: &dyn Fn(usize) -> bool| {
            Bits::of(universe.size, all.iter().filter(|&at| wanted(at)))
        };
        let plane = match domain {
            Domain::Fields(Some(board)) => {
                return self.sets.constant(
                    universe.size,
                    those(&|at| world.boards[board].fields().contains(&at)),
                );
            }
            Domain::Cards(Some(kind)) => {
                return self
                    .sets
                    .constant(universe.size, those(&|at| world.cards[at].kind == kind));
            }
            Domain::Tokens(Some(kind)) => tokens.by_kind.nth(kind),
            Domain::Tokens(None) => tokens.occupied,
            Domain::Players if !world.everyone_stays => {
                Planes { offset: header::IN_GAME.offset, words: 1 }
            }
            _ => return universe.all,
        };
        self.sets.add(Set::Plane(plane), universe.size, all)
    }

    /// The fields that pass a `WHILE`.
    pub(super) fn passing(&mut self, test: &Test) -> Lifted {
        let fields = self.universe_of(Class::Field, test.field)?;
        self.lift(&test.condition, &fields)
    }

    pub(super) fn neighbours(&self) -> Relation {
        let fields = &self.known.rules.world.fields;
        let pairs = fields
            .iter()
            .enumerate()
            .flat_map(|(from, it)| it.neighbours.iter().map(move |&to| (from, to as usize)));
        Relation::new(fields.len(), fields.len(), pairs)
    }

    /// One step in a direction on every grid.
    pub(super) fn links(&self, direction: usize) -> Lifted<Relation> {
        let world = &self.known.rules.world;
        if !self.known.links_are_built_in() {
            return Err(Obstacle::FollowsReference);
        }
        let pairs =
            world.real_fields.iter().filter_map(|from| Some((from, world.link(from, direction)?)));
        Ok(Relation::new(world.fields.len(), world.fields.len(), pairs))
    }

    /// The whole ray comes from a table, and is cut at the nearest field that fails.
    fn ray(&mut self, from: &Expr, direction: &Expr, test: &Test) -> Lifted {
        let (passing, world) = (self.passing(test)?, &self.known.rules.world);
        let size = world.fields.len();
        let mut rays = self.sets.empty(size);
        let ways =
            self.possible_values(direction, 2 * DIRECTIONS.len()).ok_or(Obstacle::SeveralKinds)?;
        for way in ways.into_iter().filter_map(Value::as_direction) {
            self.links(way)?;
            self.spend(size * world.longest_ray)?;
            let ray_from =
                |from| std::iter::successors(world.link(from, way), move |&at| world.link(at, way));
            let pairs =
                world.real_fields.iter().flat_map(|from| ray_from(from).map(move |to| (from, to)));
            let key = self.embedded(from);
            let whole = self.sets.row(
                Relation::new(size, size, pairs),
                key,
                world.first(Class::Field),
                false,
            );
            let stops = self.sets.minus(whole, passing);
            let ray = Set::Before { of: whole, stops, from_below: leads_upwards(way) };
            let mut ray = self.sets.add(ray, size, self.sets.possible(whole).clone());
            if self.sets.possible(stops).is_empty() {
                ray = whole;
            }
            let mut is_way = direction
                .clone()
                .compare(Comparison::Equal, self.known.constant(Value::direction(way)));
            crate::fold::fold(self.known, &mut is_way);
            let is_way = self.embedded(&is_way);
            rays = self.sets.choose(is_way, ray, rays);
        }
        Ok(rays)
    }
}

/// Fields are numbered row by row, so north, its two sides and east lead to higher ones.
pub(super) fn leads_upwards(direction: usize) -> bool {
    matches!(direction, 0 | 1 | 2 | 7)
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    fn lifted(source: &str) -> String {
        Case::new("", &format!("n = COUNT(FIELD IN {source})")).lifted()
    }

    #[test]
    fn neighbours_come_from_a_table() {
        assert_eq!(lifted("AROUND(f)"), "n = count(x0 in table[f])");
    }

    #[test]
    fn a_ray_is_cut_at_its_first_stop() {
        assert_eq!(
            lifted("RAY(f, east WHILE this.token == null)"),
            "n = count(x0 in below(table[f], (table[f] & occupied)))"
        );
        assert_eq!(
            lifted("RAY(f, south WHILE this.token == null)"),
            "n = count(x0 in above(table[f], (table[f] & occupied)))"
        );
    }

    #[test]
    fn a_group_is_a_flood() {
        assert_eq!(
            lifted("GROUP(f WHILE this.owner == me)"),
            "n = count(x0 in flood(({f} & owned[me]), owned[me]))"
        );
    }
}
