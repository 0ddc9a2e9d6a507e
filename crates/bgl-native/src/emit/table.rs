//! Values that are known for each index. Seats, places on a track and the next one round follow a
//! formula, which is quicker than a load.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self, InstBuilder};
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::layout::Cell;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Access, AttributeId};

use super::{Emitter, Val};

/// A short table has its values ready for use, and a longer one saves room in the cache.
const MOST_WIDE_ENTRIES: usize = 512;

/// `slope * index + offset`, but for at most one index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Formula {
    slope: i64,
    offset: i64,
    is_number: bool,
    exception: Option<(i64, Value)>,
}

/// What a table is of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    /// By the id of a value of these kinds.
    Attribute(Kinds, AttributeId),
    /// By a direction and then such an id, and whether what is no direction has a row too.
    Step(Kinds, bool),
    /// By the index of an element.
    Access(Access),
    /// By a cell, which may be a hole, of the board that starts with this field.
    Board(usize),
    /// Those that the optimiser keeps at this address.
    Entries(usize),
}

#[derive(Clone, Copy)]
pub(super) enum LookUp {
    Formula(Formula),
    Table { base: u64, cell: Cell },
}

impl Emitter<'_> {
    /// Entry `index - first` of `values`, which are worked out once for each subject. Those that are
    /// `None` are never asked for.
    pub fn look_up_value(
        &mut self,
        subject: Subject,
        values: impl FnOnce(&Self) -> Vec<Option<Value>>,
        index: ir::Value,
        first: u64,
    ) -> Val {
        let known = self.tables.look_ups.get(&subject).copied();
        let look_up = known.unwrap_or_else(|| self.plan_look_up(&values(self), first));
        self.tables.look_ups.insert(subject, look_up);
        match look_up {
            LookUp::Formula(formula) => self.work_out(&formula, index),
            LookUp::Table { base, cell } => self.load_entry(base, cell, index),
        }
    }

    fn plan_look_up(&mut self, values: &[Option<Value>], first: u64) -> LookUp {
        let entries: Vec<_> =
            (first as i64..).zip(values).filter_map(|(at, &value)| Some((at, value?))).collect();
        if let Some(formula) = Formula::fitting(&entries) {
            return LookUp::Formula(formula);
        }
        let world = &self.rules.world;
        // A condition's 0 and 1 have the bits of ids.
        let ty =
            entries.iter().fold(Type::default(), |ty, &(_, value)| ty.join(world.type_of(value)));
        let values: Vec<_> = values.iter().map(|value| value.unwrap_or_default()).collect();
        let cell = Cell::holding(world, ty);
        let cell = if cell == Cell::Optional8 && values.len() <= MOST_WIDE_ENTRIES {
            cell.widened()
        } else {
            cell
        };
        LookUp::Table { base: self.table_base(&values, cell, first), cell }
    }

    fn work_out(&mut self, formula: &Formula, index: ir::Value) -> Val {
        let scaled = self.builder.ins().imul_imm_s(index, formula.slope);
        let bits = self.plus(scaled, formula.offset);
        let value =
            if formula.is_number { Val::Number(self.resize(bits, I32)) } else { Val::Boxed(bits) };
        let Some((at, exception)) = formula.exception else { return value };
        let (is_usual, usual) = (self.test(index, IntCC::NotEqual, at), self.boxed(value));
        Val::Boxed(self.or_else(Some(is_usual), usual, exception.0))
    }
}

impl Formula {
    /// Only the first or the last entry is tried as the exception: that is where a track ends.
    fn fitting(entries: &[(i64, Value)]) -> Option<Formula> {
        let (&first, after_first) = entries.split_first()?;
        let (&last, before_last) = entries.split_last()?;
        let choices = [(entries, None), (before_last, Some(last)), (after_first, Some(first))];
        choices
            .into_iter()
            .find_map(|(usual, exception)| Some(Formula { exception, ..Formula::through(usual)? }))
    }

    fn through(entries: &[(i64, Value)]) -> Option<Formula> {
        let plain = |value: Value| value.as_number().map_or(value.0 as i64, i64::from);
        let &(start, first) = entries.first()?;
        let slope =
            entries.get(1).map_or(0, |&(at, second)| (plain(second) - plain(first)) / (at - start));
        let (offset, is_number) = (plain(first) - slope * start, first.as_number().is_some());
        let fits = |&(at, value): &(i64, Value)| {
            value.as_number().is_some() == is_number && plain(value) == slope * at + offset
        };
        entries.iter().all(fits).then_some(Formula { slope, offset, is_number, exception: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_is_a_step_with_one_exception() {
        let entries = |ids: &[u64]| (20..).zip(ids.iter().map(|&id| Value(id))).collect::<Vec<_>>();
        let ring =
            Formula { slope: 1, offset: 1, is_number: false, exception: Some((23, Value(20))) };
        assert_eq!(Formula::fitting(&entries(&[21, 22, 23, 20])), Some(ring));
        assert_eq!(Formula::fitting(&entries(&[21, 23, 20, 22])), None);
    }
}
