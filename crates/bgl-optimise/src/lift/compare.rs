//! Comparisons of something read from the candidate with a value that is the same for all.

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::layout::{Planes, Slots};
use ruleplay_bgl_ir::value::{Class, Value, compare, mirrored, orders};
use ruleplay_bgl_ir::{Access, Builtin, Comparison, Expr, Op, Operator, Program, Query, SetId};

use super::{Lifted, Lifter, Obstacle, Universe};
use crate::fold::fold;
use crate::{Relation, Set};

/// If both sides depend on the candidate, one must have no more values than this.
const MOST_SHARED_VALUES: usize = 8;

/// Of the decks whose cards are put together.
const MOST_HELD_WORDS: usize = 128;

impl Lifter<'_, '_> {
    pub(super) fn comparison(
        &mut self,
        comparison: Comparison,
        sides: &[Expr; 2],
        universe: &Universe,
    ) -> Lifted {
        match sides.each_ref().map(|side| side.uses(universe.local)) {
            [true, false] => self.against(&sides[0], comparison, &sides[1], universe),
            [false, true] => self.against(&sides[1], mirrored(comparison), &sides[0], universe),
            _ => {
                let cases = self.by_value(comparison, sides)?;
                self.lift(&cases, universe)
            }
        }
    }

    /// `a < b` as `(a == 1 AND 1 < b) OR (a == 2 AND 2 < b)`, over the few values of a side.
    pub(super) fn by_value(&mut self, comparison: Comparison, sides: &[Expr; 2]) -> Lifted<Expr> {
        let values = |side: usize| self.possible_values(&sides[side], MOST_SHARED_VALUES);
        let (side, values) = (0..2)
            .filter_map(|side| Some((side, values(side)?)))
            .min_by_key(|(_, values)| values.len())
            .ok_or(Obstacle::BothSides)?;
        let comparison = if side == 0 { comparison } else { mirrored(comparison) };
        let cases = values.into_iter().map(|value| {
            let is_value =
                sides[side].clone().compare(Comparison::Equal, self.known.constant(value));
            Op::And(vec![
                is_value,
                self.known.constant(value).compare(comparison, sides[1 - side].clone()),
            ])
            .into()
        });
        let mut cases = Op::Or(cases.collect()).into();
        fold(self.known, &mut cases);
        Ok(cases)
    }

    fn against(
        &mut self,
        read: &Expr,
        comparison: Comparison,
        with: &Expr,
        universe: &Universe,
    ) -> Lifted {
        if self.known.is_static(read, &[universe.local]) {
            let values = self.values(read, universe)?;
            return self.table_against(&values, comparison, with, universe);
        }
        let (of, class, access) = self.as_attribute(read)?;
        let holders = self.universe_of(class, universe.local)?;
        let holders = self.attribute_against(access, comparison, with, &holders)?;
        self.leading_to(of, class, holders, universe)
    }

    /// `a + b < c` as `a < c - b`, where only `a` depends on the candidate and nothing can overflow.
    pub(super) fn isolated(&self, condition: &Expr, universe: &Universe) -> Option<Expr> {
        let Op::Compare { comparison, sides, .. } = &condition.op else { return None };
        let varies = |it: &Expr| it.uses(universe.local);
        let (sum, comparison, with) = match &**sides {
            [sum, with] if !varies(with) => (sum, *comparison, with),
            [with, sum] if !varies(with) => (sum, mirrored(*comparison), with),
            _ => return None,
        };
        let Op::Arithmetic { operator, sides: terms, .. } = &sum.op else { return None };
        let (own, inverse, other) = match (operator, &**terms) {
            (Operator::Add, [own, other] | [other, own]) if !varies(other) => {
                (own, Operator::Subtract, other)
            }
            (Operator::Subtract, [own, other]) if !varies(other) => (own, Operator::Add, other),
            _ => return None,
        };
        let is_safe = with.ty.is(Kinds::NUMBER | Kinds::MISSING)
            && !Type::may_overflow(*operator, [terms[0].ty, terms[1].ty])
            && !Type::may_overflow(inverse, [with.ty, other.ty]);
        let mut isolated =
            own.clone().compare(comparison, with.clone().compute(inverse, other.clone()));
        is_safe.then(|| fold(self.known, &mut isolated)).map(|()| isolated)
    }

    pub(super) fn as_attribute<'e>(&self, read: &'e Expr) -> Lifted<(&'e Expr, Class, Access)> {
        let Op::Attribute { of, attribute } = &read.op else { return Err(Obstacle::Computes) };
        match self.known.accesses(of.ty, *attribute).collect::<Vec<_>>()[..] {
            [(class, access)] => Ok((of, class, access)),
            _ => Err(Obstacle::SeveralKinds),
        }
    }

    /// The candidates for which `path` is one of `targets`, a set of this class.
    pub(super) fn leading_to(
        &mut self,
        path: &Expr,
        class: Class,
        targets: SetId,
        universe: &Universe,
    ) -> Lifted {
        if path.op == Op::Local(universe.local) && universe.class == Some(class) {
            return Ok(targets);
        }
        if self.known.is_static(path, &[universe.local]) {
            let values = self.values(path, universe)?;
            return Ok(self.preimage_of_table(&values, class, targets));
        }
        if let (Op::Query { query: Query::First, range, .. }, Class::Field) = (&path.op, class) {
            return self.first_on_ray(range, targets, universe);
        }
        let (of, holder, access) = self.as_attribute(path)?;
        self.universe_of(holder, universe.local)?;
        let by_deck = self.known.rules.layout.cards.by_deck;
        let holders = match (access, self.known.table(access)) {
            (_, Some(table)) => self.preimage_of_table(&table, class, targets),
            (Access::Builtin(Builtin::Token), _) if class == Class::Token => {
                let occupied = self.occupied();
                self.sets.and(targets, occupied)
            }
            (Access::Builtin(Builtin::TokenField), _) if class == Class::Field => targets,
            (Access::Builtin(Builtin::CardDeck), _)
                if class == Class::Deck
                    && self.sets.possible(targets).len() * by_deck.words <= MOST_HELD_WORDS =>
            {
                let cards = self.known.rules.world.cards.len();
                self.sets.add(Set::Held(targets), cards, Bits::of(cards, 0..cards))
            }
            _ => return Err(Obstacle::FollowsReference),
        };
        self.leading_to(of, holder, holders, universe)
    }

    fn preimage_of_table(&mut self, values: &[Value], class: Class, targets: SetId) -> SetId {
        let (world, size) = (&self.known.rules.world, self.sets.size(targets));
        let pairs = values
            .iter()
            .enumerate()
            .filter_map(|(at, &value)| Some((at, world.index(class, value)?)));
        self.sets.preimage(
            &Relation::new(values.len(), size, pairs.filter(|&(_, to)| to < size)),
            targets,
        )
    }

    pub(super) fn attribute_against(
        &mut self,
        access: Access,
        comparison: Comparison,
        with: &Expr,
        holders: &Universe,
    ) -> Lifted {
        if let Some(table) = self.known.table(access) {
            return self.table_against(&table, comparison, with, holders);
        }
        let (world, layout) = (&self.known.rules.world, &self.known.rules.layout);
        let builtin = match access {
            Access::Builtin(builtin) => builtin,
            Access::Place(column) if !self.known.rules.program.places[column].is_assigned => {
                return self.table_against(
                    &vec![Value::MISSING; holders.size],
                    comparison,
                    with,
                    holders,
                );
            }
            Access::Place(column) => {
                let ty = self.known.program.places[column].ty;
                let Slots { array, by_value, .. } = layout.places[column];
                if let Some(set) =
                    by_value.and_then(|it| self.by_planes(it, ty, comparison, with, holders))
                {
                    return Ok(set);
                }
                return self.cells(array, ty, comparison, with, holders);
            }
        };
        let equal = match builtin {
            Builtin::TokenCount => return self.token_count(comparison, with, holders),
            Builtin::Distance => return self.distance(comparison, with, holders),
            Builtin::CardCount => {
                return self.cells(
                    layout.cards.counts,
                    builtin.ty(world),
                    comparison,
                    with,
                    holders,
                );
            }
            _ if orders(comparison) => return Err(Obstacle::Computes),
            Builtin::CardDeck => self.plane_of(
                layout.cards.by_deck,
                world.decks.len(),
                with,
                world.first(Class::Deck),
                holders,
            ),
            Builtin::TokenOwner => self.owned_by(with, holders),
            Builtin::FieldOwner => {
                let owned = self.owned_by(with, holders);
                self.or_empty_if_null(owned, with, holders)
            }
            Builtin::Token => {
                let (token, occupied) =
                    (self.single(with, world.first(Class::Token), holders), self.occupied());
                let token = self.sets.and(token, occupied);
                self.or_empty_if_null(token, with, holders)
            }
            _ => return Err(Obstacle::FollowsReference),
        };
        Ok(self.equal_or_not(comparison, equal, holders.all, with))
    }

    /// `present` are the members whose own side is not missing.
    pub(super) fn equal_or_not(
        &mut self,
        comparison: Comparison,
        equal: SetId,
        present: SetId,
        with: &Expr,
    ) -> SetId {
        if comparison == Comparison::Equal {
            return equal;
        }
        let others = self.sets.minus(present, equal);
        self.unless_missing(with, others)
    }

    pub(super) fn unless_missing(&mut self, value: &Expr, set: SetId) -> SetId {
        if value.ty.may_be(Kinds::MISSING) {
            return self.only_if(&value.clone().compare(Comparison::Equal, value.clone()), set);
        }
        set
    }

    fn or_empty_if_null(&mut self, set: SetId, with: &Expr, fields: &Universe) -> SetId {
        let mut is_null = with.clone().compare(Comparison::Equal, self.known.constant(Value::NULL));
        fold(self.known, &mut is_null);
        let occupied = self.occupied();
        let empty = self.sets.minus(fields.all, occupied);
        let empty = self.only_if(&is_null, empty);
        self.sets.or(set, empty)
    }

    pub(super) fn occupied(&mut self) -> SetId {
        let world = &self.known.rules.world;
        let (size, plane) = (world.fields.len(), self.known.rules.layout.tokens.occupied);
        let possible = if world.token_kinds.is_empty() {
            Bits::empty(size)
        } else {
            world.real_fields.clone()
        };
        self.sets.add(Set::Plane(plane), size, possible)
    }

    fn owned_by(&mut self, owner: &Expr, holders: &Universe) -> SetId {
        let rules = self.known.rules;
        self.plane_of(
            rules.layout.tokens.by_owner,
            rules.world.players + 1,
            owner,
            Value::NULL,
            holders,
        )
    }

    pub(super) fn plane_of(
        &mut self,
        planes: Planes,
        count: usize,
        key: &Expr,
        first: Value,
        universe: &Universe,
    ) -> SetId {
        let set = Set::PlaneOf { planes, count, key: self.embedded(key), first };
        self.sets.add(set, universe.size, self.sets.possible(universe.all).clone())
    }

    /// No value stands for a hole in a grid, so the result lies within the universe.
    pub(super) fn single(&mut self, member: &Expr, first: Value, universe: &Universe) -> SetId {
        if !member.ty.may_be(self.known.rules.world.kind_of(first)) {
            return self.sets.empty(universe.size);
        }
        let set = Set::Single { member: self.embedded(member), first };
        self.sets.add(set, universe.size, self.sets.possible(universe.all).clone())
    }

    /// A count that only tells empty fields from the others needs no counting.
    fn token_count(&mut self, comparison: Comparison, with: &Expr, fields: &Universe) -> Lifted {
        let rules = self.known.rules;
        if let Some(bound) = with.as_constant().filter(|it| matches!(it.as_number(), Some(0 | 1))) {
            let [none, one, more] =
                [0, 1, 2].map(|count| compare(comparison, [Value::number(count), bound]));
            if none != one && one == more {
                let occupied = self.occupied();
                return Ok(if none == Ok(true) {
                    self.sets.minus(fields.all, occupied)
                } else {
                    occupied
                });
            }
        }
        let heights = rules.layout.tokens.heights.expect("the rules read `tokenCount`");
        self.cells(heights, Builtin::TokenCount.ty(&rules.world), comparison, with, fields)
    }

    fn distance(&mut self, comparison: Comparison, with: &Expr, fields: &Universe) -> Lifted {
        let (world, size) = (&self.known.rules.world, fields.size);
        let with = with.as_constant().ok_or(Obstacle::Computes)?;
        self.spend(size * size / 8)?;
        let holds = |from: usize, to: usize| {
            compare(comparison, [Value::number(world.distances[from * size + to].into()), with])
                == Ok(true)
        };
        let pairs = world
            .real_fields
            .iter()
            .flat_map(|from| world.real_fields.iter().map(move |to| (from, to)));
        let rows = Relation::new(size, size, pairs.filter(|&(from, to)| holds(from, to)));
        let key = Expr {
            op: Op::Variable(Program::SELECTED_FIELD),
            ty: (Kinds::FIELD | Kinds::MISSING).into(),
        };
        Ok(self.sets.row(rows, key, fields.first, false))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn a_step_is_a_shift() {
        let case = Case::condition("this.south.owner == me");
        assert_eq!(case.unrolled(), "x0 in fields where (x0.south.owner == me)");
        assert_eq!(case.lifted(), "x0 in ((owned[me] << 4) & #fff0)");
    }

    #[test]
    fn every_way_to_say_empty_is_the_same_set() {
        for empty in [
            "this.token == null",
            "this.tokenCount == 0",
            "1 > this.tokenCount",
            "NOT (this.tokenCount > 0)",
            "COUNT(TOKEN IN this) == 0",
        ] {
            assert_eq!(Case::condition(empty).lifted(), "x0 in (#ffff - occupied)", "{empty}");
        }
    }

    #[test]
    fn two_reads_of_the_candidate_are_compared_value_by_value() {
        let case = Case::condition("this.owner != null AND this.owner == this.east.owner");
        assert!(!case.lifted().contains("where"), "{}", case.lifted());
    }
}
