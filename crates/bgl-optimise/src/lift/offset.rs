//! `Board[this.column + x, this.row + y]`, where `x` and `y` are known only in play, is a shift.

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Access, Comparison, Expr, Function, Op, Operator, SetId};

use super::{Lifter, Universe};
use crate::Set;

/// Native code has room for three sets of this size.
const MOST_FIELDS: usize = 1_024;

impl Lifter<'_, '_> {
    /// The candidates for which an attribute of the field that `path` leads to compares as asked.
    pub(super) fn by_offset(
        &mut self,
        path: &Expr,
        (access, comparison, with): (Access, Comparison, &Expr),
        universe: &Universe,
    ) -> Option<SetId> {
        let Op::Call { function: Function::FieldAt { board }, arguments, .. } = &path.op else {
            return None;
        };
        let (world, local) = (&self.known.rules.world, universe.local);
        let is_fit = matches!(universe.class, Some(Class::Field | Class::Token))
            && universe.size <= MOST_FIELDS;
        (is_fit && !self.known.is_static(path, &[local])).then_some(())?;
        let (on, mut steps) = (&world.boards[*board], Vec::new());
        for (axis, argument) in arguments.iter().enumerate() {
            let (own, step) = self.own_and_step(argument, universe)?;
            let place = |field| match on.fields().contains(&field) {
                true => Value::number(<[i32; 2]>::from(on.position(field))[axis]),
                false => Value::MISSING,
            };
            let (values, all) =
                (self.values(own, universe).ok()?, self.sets.possible(universe.all));
            // A track has its one row for every candidate, but the column then leaves out those off it.
            let is_place = |field| {
                values[field] == place(field) || (axis == 1 && place(field) == Value::MISSING)
            };
            all.iter().all(is_place).then_some(())?;
            steps.push(self.embedded(&step));
        }
        let fields = self.universe_of(Class::Field, local).ok()?;
        let targets =
            self.trying(|me| me.attribute_against(access, comparison, with, &fields)).ok()?;
        let real = Bits::of(fields.size, on.fields().filter(|&it| world.real_fields.contains(it)));
        let of = self.sets.constant(fields.size, real.clone());
        let (of, all) = (self.sets.and(targets, of), Bits::of(fields.size, on.fields()));
        let offset = self.sets.add(
            Set::Offset { of, board: *board, by: steps.try_into().ok()? },
            fields.size,
            all,
        );
        Some(self.sets.and(offset, universe.all))
    }

    /// The part of a sum that is fixed for each candidate, and the rest, which is the same for all.
    fn own_and_step<'e>(&self, sum: &'e Expr, universe: &Universe) -> Option<(&'e Expr, Expr)> {
        let is_own = |part: &Expr| self.known.is_static(part, &[universe.local]);
        let is_step =
            |part: &Expr| !part.uses(universe.local) && part.ty.is(Kinds::NUMBER | Kinds::MISSING);
        match &sum.op {
            Op::Arithmetic { operator, sides, .. } if sum.uses(universe.local) => {
                match (operator, &**sides) {
                    (Operator::Add, [own, step] | [step, own]) if is_own(own) && is_step(step) => {
                        Some((own, step.clone()))
                    }
                    (Operator::Subtract, [own, step]) if is_own(own) && is_step(step) => Some((
                        own,
                        self.known.typed(Expr::number(0).compute(Operator::Subtract, step.clone())),
                    )),
                    _ => None,
                }
            }
            _ => is_own(sum).then(|| (sum, Expr::number(0))),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn steps_that_play_decides_are_one_shift() {
        let case = Case::new(
            "",
            "n = COUNT(FIELD WHERE G[this.column + f.row, this.row - f.column].owner == me)",
        );
        let lifted = case.lifted();
        assert!(lifted.contains("offset(") && !lifted.contains("where"), "{lifted}");
    }
}
