//! Conditions that mix the candidate with a value that is known only in play, such as a player's
//! direction or the field of a chosen piece: one set for each value that it can have.

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Comparison, Expr, LocalId, Op};

use super::tables::{MOST_ROWS, row_count};
use super::{Lifted, Lifter, Obstacle, Universe};
use crate::Relation;
use crate::fold::{replace, substituted};

/// Each case is a copy of the code.
const MOST_CASES: usize = 9;
const MOST_NESTED_SPLITS: usize = 2;
/// Below this many steps, a whole `AND` or `OR` becomes one table rather than one for each part.
const CHEAP_TABLE: usize = 150_000;

impl Lifter<'_, '_> {
    pub(super) fn by_cases(&mut self, condition: &Expr, universe: &Universe) -> Lifted {
        self.table(condition, universe, usize::MAX).or_else(|_| self.split(condition, universe))
    }

    pub(super) fn cheap_table(&mut self, condition: &Expr, universe: &Universe) -> Lifted {
        self.table(condition, universe, CHEAP_TABLE)
    }

    /// Where one value, the key, is all that changes, the sets are rows of a table.
    fn table(&mut self, condition: &Expr, universe: &Universe, most_steps: usize) -> Lifted {
        let mut keys = invariants(condition, universe.local);
        if keys.len() > 1 {
            keys = keys.into_iter().map(|key| self.changing_root(key)).collect();
            keys.dedup();
        }
        let [key] = keys[..] else { return Err(Obstacle::Computes) };
        let mut condition = condition.clone();
        replace(&mut condition, &key.op, &Expr { op: Op::Local(self.spare_local), ty: key.ty });
        if key.is_condition()
            || key.ty.may_be(Kinds::TOKEN)
            || !self.known.is_static(&condition, &[universe.local, self.spare_local])
        {
            return Err(Obstacle::Computes);
        }
        let mut values = self.possible_values(key, MOST_ROWS).ok_or(Obstacle::TooLarge)?;
        let real = &self.known.rules.world;
        values.retain(|&it| {
            real.index(ruleplay_bgl_ir::value::Class::Field, it)
                .is_none_or(|at| real.real_fields.contains(at))
        });
        if values.len() * universe.size * condition.size() > most_steps {
            return Err(Obstacle::TooLarge);
        }
        let rows = self.values_given(&condition, universe, self.spare_local, &values)?;
        let rows = rows
            .iter()
            .map(|row| Bits::of(universe.size, (0..universe.size).filter(|&at| row[at].0 != 0)));
        // A value with no row picks nothing, so empty rows can go.
        let rows: Vec<_> =
            values.into_iter().zip(rows).filter(|(_, row)| !row.is_empty()).collect();
        let (Some(&(first, _)), Some(&(last, _))) = (rows.first(), rows.last()) else {
            return Ok(self.sets.empty(universe.size));
        };
        if first.as_number().is_some() != last.as_number().is_some() {
            return Err(Obstacle::SeveralKinds);
        }
        let mut table = Relation::new(row_count(first, last)?, universe.size, []);
        rows.into_iter().for_each(|(value, row)| table.rows[value.since(first)] = row);
        let key = self.embedded(key);
        Ok(self.sets.row(table, key, first, false))
    }

    /// `f` for `f.north.row`: the rest of the path never changes.
    fn changing_root<'e>(&self, key: &'e Expr) -> &'e Expr {
        let mut changing = Vec::new();
        key.each_operand(&mut |operand| {
            changing.extend(operand.as_constant().is_none().then_some(operand))
        });
        match (&key.op, &changing[..]) {
            (Op::Attribute { of, attribute }, _) if self.known.is_fixed(of.ty, *attribute) => {
                self.changing_root(of)
            }
            (Op::Arithmetic { .. } | Op::Compare { .. }, [only]) => self.changing_root(only),
            _ => key,
        }
    }

    /// A copy of the condition for each of a few values, chosen between in play.
    fn split(&mut self, condition: &Expr, universe: &Universe) -> Lifted {
        if self.splits == MOST_NESTED_SPLITS {
            return Err(Obstacle::TooLarge);
        }
        let keys = steering_values(condition, universe.local).into_iter();
        let keys = keys.filter_map(|key| Some((key, self.possible_values(key, MOST_CASES)?)));
        let (key, values) =
            keys.min_by_key(|(_, values)| values.len()).ok_or(Obstacle::Computes)?;
        self.splits += 1;
        // Missing comes first among the values, and so last among the cases: no test can find it.
        let sets = values.into_iter().try_fold(None, |otherwise, value| {
            let value = self.known.constant(value);
            let set = self.lift(&substituted(self.known, condition, &key.op, &value), universe)?;
            let is_value = self.embedded(&key.clone().compare(Comparison::Equal, value));
            Ok(Some(otherwise.map_or(set, |otherwise| self.sets.choose(is_value, set, otherwise))))
        });
        self.splits -= 1;
        sets?.ok_or(Obstacle::Computes)
    }

    /// Ids in ascending order, then numbers in ascending order.
    pub(super) fn possible_values(&self, expr: &Expr, most: usize) -> Option<Vec<Value>> {
        let world = &self.known.rules.world;
        let mut values = Vec::new();
        match &expr.op {
            Op::Constant(value) => values.push(*value),
            Op::If { then, otherwise, .. } => {
                values = self.possible_values(then, most)?;
                values.extend(self.possible_values(otherwise, most)?);
            }
            Op::Attribute { of, attribute } if self.known.is_fixed(of.ty, *attribute) => {
                let tables = self
                    .known
                    .accesses(of.ty, *attribute)
                    .filter_map(|(_, it)| self.known.table(it));
                tables.for_each(|table| {
                    values.extend(table.iter().filter(|&&it| it != Value::MISSING))
                });
                values.extend(expr.ty.may_be(Kinds::MISSING).then_some(Value::MISSING));
            }
            _ if expr.is_condition() || expr.ty.may_be(Kinds::TOKEN) => return None,
            _ => return world.values(expr.ty, most).map(sorted),
        }
        Some(sorted(values)).filter(|values| values.len() <= most)
    }
}

fn sorted(mut values: Vec<Value>) -> Vec<Value> {
    values.sort_by_key(|value| (value.as_number(), value.0));
    values.dedup();
    values
}

/// The largest parts of a condition that are not constant but are the same for all candidates.
fn invariants(condition: &Expr, candidate: LocalId) -> Vec<&Expr> {
    let mut found = Vec::new();
    each_invariant(condition, &mut vec![candidate], &mut |_, invariant| {
        if !found.contains(&invariant) {
            found.push(invariant);
        }
    });
    found
}

/// The invariants that say where to look, as against those that are only compared with.
fn steering_values(condition: &Expr, candidate: LocalId) -> Vec<&Expr> {
    let mut found = Vec::new();
    each_invariant(condition, &mut vec![candidate], &mut |parent, invariant| {
        let steers = matches!(parent.op, Op::Step { .. } | Op::Call { .. } | Op::Arithmetic { .. });
        if steers || invariant.ty.may_be(Kinds::DIRECTION) {
            found.push(invariant);
        }
    });
    found
}

fn each_invariant<'e>(
    expr: &'e Expr,
    varying: &mut Vec<LocalId>,
    visit: &mut dyn FnMut(&'e Expr, &'e Expr),
) {
    let outer = varying.len();
    varying.extend(expr.binders());
    expr.each_operand(&mut |operand| {
        if operand.contains(&|it| matches!(it.op, Op::Local(local) if varying.contains(&local))) {
            each_invariant(operand, varying, visit);
        } else if !matches!(operand.op, Op::Constant(_) | Op::Truth(_)) {
            visit(expr, operand);
        }
    });
    varying.truncate(outer);
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn arithmetic_on_two_fields_is_a_table_by_one_of_them() {
        let case = Case::condition("(this.row - f.row) * (this.column - f.column) == 2");
        assert_eq!(
            case.unrolled(),
            "x0 in fields where (((x0.row - f.row) * (x0.column - f.column)) == 2)"
        );
        assert_eq!(case.lifted(), "x0 in table[f]");
    }

    #[test]
    fn a_players_own_direction_is_one_shift_for_each() {
        let setup = "SETUP { me.ahead = north  me.next.ahead = south }";
        let case =
            Case::new(setup, "n = COUNT(FIELD WHERE this[me.ahead].token != null)  END TURN");
        assert_eq!(
            case.lifted(),
            "n = count(x0 in (if (me.ahead == south) then ((occupied << 4) & #fff0) else (occupied >> 4)))"
        );
    }
}
