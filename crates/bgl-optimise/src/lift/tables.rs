//! Works out, for every candidate, what never changes.

use std::collections::HashMap;
use std::rc::Rc;

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::interpret::Evaluator;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::state::Scratch;
use ruleplay_bgl_ir::value::{Class, Value, compare, orders};
use ruleplay_bgl_ir::{Comparison, Domain, Expr, LocalId, Op, Query, Source};

use super::{Lifted, Lifter, Obstacle, Universe};
use crate::Relation;
use crate::memo::canonical;

/// The most rows of a table that a value picks from.
pub(super) const MOST_ROWS: usize = 4_096;

/// By what is given, and then by candidate.
pub(super) type Outcomes = Rc<[Vec<Value>]>;

impl Lifter<'_, '_> {
    /// The value of a static expression for each member. Holes read missing, or false.
    pub(super) fn values(&mut self, expr: &Expr, universe: &Universe) -> Lifted<Vec<Value>> {
        Ok(self.values_given(expr, universe, self.spare_local, &[Value::MISSING])?[0].clone())
    }

    /// [`Lifter::values`] for each value of one more local.
    pub(super) fn values_given(
        &mut self,
        expr: &Expr,
        universe: &Universe,
        local: LocalId,
        given: &[Value],
    ) -> Lifted<Outcomes> {
        let bound = [universe.local, local].into_iter().fold(expr.clone(), |body, local| {
            Op::Let { local, value: Box::new(Expr::number(0)), body: Box::new(body) }.into()
        });
        let name = (canonical(&bound), universe.first, universe.all, given.to_vec());
        if let Some(rows) = self.evaluated.get(&name) {
            return Ok(Rc::clone(rows));
        }
        let (rules, mut scratch) = (self.known.rules, Scratch::default());
        if (given.len() * universe.size * expr.size()) as u64 > self.fuel / 2 {
            return Err(Obstacle::TooLarge);
        }
        let mut evaluator =
            Evaluator::new(rules, &rules.start().memory, &mut scratch, self.fuel / 2);
        let rows = given.iter().map(|&given| {
            evaluator.bind(local, given);
            let mut values = vec![Value::MISSING; universe.size];
            for member in self.sets.possible(universe.all).iter() {
                evaluator.bind(universe.local, universe.first.plus(member));
                values[member] = evaluator.value(expr).map_err(|_| Obstacle::TooLarge)?;
            }
            Ok(values)
        });
        let rows: Lifted<Outcomes> = rows.collect();
        self.fuel = self.fuel.div_ceil(2) + evaluator.fuel;
        rows.inspect(|rows| drop(self.evaluated.insert(name, Rc::clone(rows))))
    }

    /// The members whose entry in a table compares as asked with a value.
    pub(super) fn table_against(
        &mut self,
        values: &[Value],
        comparison: Comparison,
        with: &Expr,
        universe: &Universe,
    ) -> Lifted {
        let size = universe.size;
        let passing = |with: Value| {
            Bits::of(
                size,
                (0..size).filter(|&at| compare(comparison, [values[at], with]) == Ok(true)),
            )
        };
        if let Some(with) = with.as_constant() {
            return Ok(self.sets.constant(size, passing(with)));
        }
        if orders(comparison) {
            let numbers = || values.iter().filter_map(|value| value.as_number());
            let low = numbers().min().unwrap_or(0).checked_sub(1).ok_or(Obstacle::TooLarge)?;
            let high = numbers().max().unwrap_or(0).checked_add(1).ok_or(Obstacle::TooLarge)?;
            self.spend(row_count(Value::number(low), Value::number(high))? * size / 8)?;
            let rows = Relation {
                rows: (low..=high).map(|it| passing(Value::number(it))).collect(),
                size,
            };
            let key = self.embedded(with);
            return Ok(self.sets.row(rows, key, Value::number(low), true));
        }
        let present = (0..size).filter(|&at| values[at] != Value::MISSING);
        let present = self.sets.constant(size, Bits::of(size, present));
        let mut equal = self.sets.empty(size);
        for kinds in [Kinds::NUMBER, Kinds::ANY - Kinds::NUMBER - Kinds::MISSING] {
            let set = self.table_equal(values, with, with.ty.kinds & kinds, universe)?;
            equal = self.sets.or(equal, set);
        }
        Ok(self.equal_or_not(comparison, equal, present, with))
    }

    /// For the entries of some kinds, which are either numbers or ids.
    fn table_equal(
        &mut self,
        values: &[Value],
        with: &Expr,
        kinds: Kinds,
        universe: &Universe,
    ) -> Lifted {
        let world = &self.known.rules.world;
        let entries: Vec<_> = values
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, it)| world.kind_of(it).within(kinds))
            .collect();
        let by_order =
            |&(_, value): &(usize, Value)| value.as_number().map_or(value.0 as i64, i64::from);
        let (Some((_, first)), Some((_, last))) = (
            entries.iter().copied().min_by_key(by_order),
            entries.iter().copied().max_by_key(by_order),
        ) else {
            return Ok(self.sets.empty(universe.size));
        };
        // Where each member is its own entry, the value is the member.
        let is_whole = entries.len() == self.sets.possible(universe.all).len();
        if is_whole && entries.iter().all(|&(at, value)| value == universe.first.plus(at)) {
            return Ok(self.single(with, universe.first, universe));
        }
        let pairs = entries.iter().map(|&(at, value)| (value.since(first), at));
        let (rows, key) =
            (Relation::new(row_count(first, last)?, universe.size, pairs), self.embedded(with));
        Ok(self.sets.row(rows, key, first, false))
    }

    /// Which pairs of members pass a condition that is static in the two of them.
    pub(super) fn relation(
        &mut self,
        condition: &Expr,
        from: &Universe,
        to: &Universe,
    ) -> Lifted<Relation> {
        if let Op::Or(parts) | Op::And(parts) = &condition.op {
            let is_or = matches!(condition.op, Op::Or(_));
            let operation: fn(u64, u64) -> u64 = if is_or { |a, b| a | b } else { |a, b| a & b };
            let first = self.relation(&parts[0], from, to)?;
            return parts[1..].iter().try_fold(first, |all, part| {
                Ok(all.combine(&self.relation(part, from, to)?, operation))
            });
        }
        if let Op::Compare { comparison: Comparison::Equal, sides, .. } = &condition.op
            && let Some(side) = (0..2)
                .find(|&side| !sides[side].uses(to.local) && !sides[1 - side].uses(from.local))
        {
            let mut targets: HashMap<Value, Vec<usize>> = HashMap::new();
            let values = self.values(&sides[1 - side], to)?.into_iter().enumerate();
            values
                .filter(|&(_, it)| it != Value::MISSING)
                .for_each(|(at, it)| targets.entry(it).or_default().push(at));
            let values = self.values(&sides[side], from)?.into_iter().enumerate();
            let pairs = values.flat_map(|(at, it)| {
                targets.get(&it).into_iter().flatten().map(move |&to| (at, to))
            });
            return Ok(Relation::new(from.size, to.size, pairs));
        }
        if asks_for_neighbour(condition, from, to) {
            return Ok(self.neighbours());
        } else if asks_for_neighbour(condition, to, from) {
            return Ok(self.neighbours().inverse());
        }
        let sources: Vec<_> = self.sets.possible(from.all).iter().collect();
        let given: Vec<_> = sources.iter().map(|&source| from.first.plus(source)).collect();
        let rows = self.values_given(condition, to, from.local, &given)?;
        let pairs = sources.iter().zip(rows.iter()).flat_map(|(&source, row)| {
            (0..to.size).filter(|&at| row[at].0 != 0).map(move |at| (source, at))
        });
        Ok(Relation::new(from.size, to.size, pairs))
    }
}

/// Whether a condition is `ANY(FIELD IN AROUND(of) WHERE this == wanted)`, the language's way to say
/// that two fields touch. Trying it on every pair of a large board would take too long.
fn asks_for_neighbour(condition: &Expr, of: &Universe, wanted: &Universe) -> bool {
    let Op::Query { query: Query::Any, range, .. } = &condition.op else { return false };
    let Some(Op::Compare { comparison: Comparison::Equal, sides, .. }) =
        range.filter.as_ref().map(|filter| &filter.op)
    else {
        return false;
    };
    let is_side = |local| sides.iter().any(|side| side.op == Op::Local(local));
    [of.class, wanted.class] == [Some(Class::Field); 2]
        && range.domain == Domain::Fields(None)
        && matches!(&range.source, Source::Around(field) if field.op == Op::Local(of.local))
        && is_side(range.candidate)
        && is_side(wanted.local)
}

pub(super) fn row_count(first: Value, last: Value) -> Lifted<usize> {
    Some(last.since(first) + 1).filter(|&count| count <= MOST_ROWS).ok_or(Obstacle::TooLarge)
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn a_test_of_position_alone_is_a_constant() {
        let case = Case::condition("(this.row + this.column) % 2 == 0");
        assert_eq!(case.unrolled(), "x0 in fields where (((x0.row + x0.column) % 2) == 0)");
        assert_eq!(case.lifted(), "x0 in #a5a5");
    }

    #[test]
    fn a_value_picks_a_row_of_a_table() {
        assert_eq!(Case::condition("this.row == f.column").lifted(), "x0 in table[f.column]");
        assert_eq!(
            Case::condition("this.row > f.tokenCount").lifted(),
            "x0 in table[f.tokenCount]"
        );
    }

    #[test]
    fn the_candidate_equal_to_a_value_is_one_bit() {
        assert_eq!(Case::condition("this == f.north").lifted(), "x0 in {f.north}");
    }
}
