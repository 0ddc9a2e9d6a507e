//! A path that is worked out from rows and columns: an `ANY` over numbers, each of which stands for
//! one field. A table holds, for each field, the candidates whose path crosses it.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::cases::Keyed;
use super::tables::row_count;
use super::{Lifted, Lifter, Obstacle, Universe};
use crate::bits::Bits;
use crate::interpret::Evaluator;
use crate::ir::{Expr, Op, Query, Range, Source};
use crate::kinds::Kinds;
use crate::optimise::fold::{replace, substituted};
use crate::optimise::known::binders;
use crate::optimise::{Relation, Set};
use crate::state::Scratch;
use crate::value::{Class, Value};

/// What a place is where it is no field.
const NOWHERE: [Value; 2] = [Value::NULL, Value::MISSING];

/// Each has a page for each value of the key.
struct Paths {
    /// By page and then by field: the candidates whose path crosses the field.
    crossing: Relation,
    /// By page: the fields that some path crosses.
    crossed: Relation,
    /// As [`NOWHERE`], and by page: the candidates whose path has such a place.
    straying: [Relation; 2],
}

impl Lifter<'_, '_> {
    pub(super) fn on_path(&mut self, range: &Range, universe: &Universe) -> Lifted {
        if self.has_few_candidates {
            return Err(Obstacle::FewCandidates);
        }
        let (place, test) = self.place_and_test(range, universe).ok_or(Obstacle::Computes)?;
        let path = Expr::query(Query::Any, Range { filter: Some(place), ..range.clone() });
        let keyed = self.keyed(&path, universe)?;
        let (known, spare) = (self.known, Op::Local(self.spare_local));
        let test_of = |place: &Expr| substituted(known, &test, &spare, place);
        let fields = self.universe_of(Class::Field, range.candidate)?;
        let field = Expr { op: Op::Local(fields.local), ty: Kinds::FIELD.into() };
        let passing = self.lift(&test_of(&field), &fields)?;

        let Paths { crossing, crossed, straying } = self.paths(&keyed, universe)?;
        let (key, first) = (self.embedded(keyed.key), keyed.values[0]);
        let crossed = self.sets.row(crossed, key.clone(), first, false);
        let (of, possible) = (self.sets.and(passing, crossed), crossing.image());
        let union = Set::Union { rows: Rc::new(crossing), of, page: Some((key.clone(), first)) };
        let mut set = self.sets.add(union, universe.size, possible);
        for (nowhere, rows) in NOWHERE.into_iter().zip(straying) {
            let strays = self.sets.row(rows, key.clone(), first, false);
            let strays = self.only_if(&test_of(&known.constant(nowhere)), strays);
            set = self.sets.or(set, strays);
        }
        Ok(set)
    }

    /// The field that a number stands for, and the filter with the spare local in its place.
    fn place_and_test(&self, range: &Range, universe: &Universe) -> Option<(Expr, Expr)> {
        let mut test =
            range.filter.clone().filter(|_| matches!(range.source, Source::Numbers(..)))?;
        forget_spans(&mut test);
        let mut place = None;
        test.walk(&mut |expr| {
            if matches!(expr.op, Op::BoardField { .. }) && expr.uses(range.candidate) {
                place.get_or_insert_with(|| expr.clone());
            }
        });
        let place = place?;
        replace(&mut test, &place.op, &Expr { op: Op::Local(self.spare_local), ty: place.ty });
        let are_entangled = test.uses(range.candidate)
            || test.uses(universe.local)
            || test.contains(&|part| binders(part).any(|local| place.uses(local)));
        (!are_entangled).then_some((place, test))
    }

    /// `keyed` is a range of numbers whose filter is the place.
    fn paths(&mut self, keyed: &Keyed, universe: &Universe) -> Lifted<Paths> {
        let (rules, world) = (self.known.rules, &self.known.rules.world);
        let (Op::Query { range, .. }, Some(&first), Some(&last)) =
            (&keyed.condition.op, keyed.values.first(), keyed.values.last())
        else {
            return Err(Obstacle::Computes);
        };
        if first.as_number().is_some() != last.as_number().is_some() {
            return Err(Obstacle::SeveralKinds);
        }
        let (pages, fields) = (row_count(first, last)?, world.fields.len());
        let each = range.capacity(world) * keyed.condition.size() + fields;
        // The other conditions of the game must not go short.
        if (pages * universe.size * each) as u64 > self.fuel / 4 {
            return Err(Obstacle::TooLarge);
        }
        let mut numbers = range.clone();
        let place = numbers.filter.take().expect("it is the place");
        let empty = |rows, size| Relation { rows: vec![Bits::empty(size); rows], size };
        let mut paths = Paths {
            crossing: empty(pages * fields, universe.size),
            crossed: empty(pages, fields),
            straying: NOWHERE.map(|_| empty(pages, universe.size)),
        };
        let mut scratch = Scratch::default();
        let mut evaluator = Evaluator::new(rules, &rules.start().memory, &mut scratch, self.fuel);
        let candidates = self.sets.possible(universe.all);
        let mut pairs =
            keyed.values.iter().flat_map(|&key| candidates.iter().map(move |at| (key, at)));
        let done = pairs.try_for_each(|(key, candidate)| {
            let page = key.since(first);
            evaluator.bind(self.spare_local, key);
            evaluator.bind(universe.local, universe.first.plus(candidate));
            evaluator.members(&numbers, &mut |evaluator, _| {
                let place = evaluator.value(&place)?;
                match world.index(Class::Field, place) {
                    Some(field) => {
                        paths.crossing.rows[page * fields + field].insert(candidate);
                        paths.crossed.rows[page].insert(field);
                    }
                    None => paths.straying[usize::from(place != Value::NULL)].rows[page]
                        .insert(candidate),
                }
                Ok(ControlFlow::Continue(()))
            })
        });
        self.fuel = evaluator.fuel;
        done.map(|()| paths).map_err(|_| Obstacle::TooLarge)
    }
}

/// Makes what is written twice equal. Only a fault would need the spans, and nothing here has one.
fn forget_spans(expr: &mut Expr) {
    if let Op::Arithmetic { spans, .. } | Op::Compare { spans, .. } = &mut expr.op {
        *spans = Default::default();
    }
    expr.each_operand_mut(&mut forget_spans);
}

#[cfg(test)]
mod tests {
    use crate::optimise::testing::Case;

    fn between(test: &str) -> String {
        Case::condition(&format!("ANY(NUMBER AS i IN f.row + 1 TO this.row WHERE {test})")).lifted()
    }

    #[test]
    fn the_fields_that_pass_lead_to_the_candidates_behind_them() {
        assert_eq!(
            between("G[this.column, i].token != null"),
            "x0 in union((occupied & table[(f.row + 1)]))"
        );
    }

    #[test]
    fn a_test_of_more_than_the_one_field_runs_member_by_member() {
        for test in ["G[this.column, i].tokenCount == i", "G[1, i].owner == this.owner"] {
            assert!(between(test).contains("where any("), "{test}");
        }
    }
}
