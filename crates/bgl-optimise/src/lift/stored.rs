//! Comparisons with an attribute that the rules store.

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::layout::{Array, ByValue, Cell};
use ruleplay_bgl_ir::value::{Value, compare, orders};
use ruleplay_bgl_ir::{Comparison, Expr, SetId};

use super::{Lifted, Lifter, Obstacle, Universe};
use crate::Set;

impl Lifter<'_, '_> {
    /// From the sets that the state keeps for each value. `ty` is what the attribute holds.
    pub(super) fn by_planes(
        &mut self,
        by_value: ByValue,
        ty: Type,
        comparison: Comparison,
        with: &Expr,
        fields: &Universe,
    ) -> Option<SetId> {
        let ByValue { planes, first, count } = by_value;
        let those = |me: &mut Self, wanted: &dyn Fn(Value) -> bool| {
            let values = (0..count).map(|at| first.plus(at)).filter(|&value| wanted(value));
            values.fold(me.sets.empty(fields.size), |all, value| {
                let plane = me.plane_of(planes, count, &me.known.constant(value), first, fields);
                me.sets.or(all, plane)
            })
        };
        if let Some(with) = with.as_constant() {
            return Some(those(self, &|value| compare(comparison, [value, with]) == Ok(true)));
        }
        if orders(comparison) {
            return None;
        }
        let present = if ty.may_be(Kinds::MISSING) { those(self, &|_| true) } else { fields.all };
        let equal = self.plane_of(planes, count, with, first, fields);
        Some(self.equal_or_not(comparison, equal, present, with))
    }

    /// Compares a whole array of the state, a vector at a time. `ty` is what its cells hold.
    pub(super) fn cells(
        &mut self,
        array: Array,
        ty: Type,
        comparison: Comparison,
        with: &Expr,
        holders: &Universe,
    ) -> Lifted {
        let holds_numbers = matches!(array.cell, Cell::Number8 | Cell::Number32 | Cell::Optional8);
        let is_mixed = match holds_numbers {
            true => !with.ty.is(Kinds::NUMBER | Kinds::MISSING),
            false => orders(comparison),
        };
        if is_mixed {
            return Err(Obstacle::SeveralKinds);
        }
        let test = |me: &mut Self, comparison, with: &Expr| {
            let possible = Bits(vec![u64::MAX; me.sets.possible(holders.all).0.len()]);
            let cells = Set::Cells { array, comparison, with: me.embedded(with) };
            let cells = me.sets.add(cells, holders.size, possible);
            me.sets.and(cells, holders.all)
        };
        let mut present = holders.all;
        if ty.may_be(Kinds::MISSING) {
            let missing = test(self, Comparison::Equal, &self.known.constant(Value::MISSING));
            present = self.sets.minus(present, missing);
        }
        let set = match comparison {
            // What is missing is held as less than any number.
            Comparison::Less => {
                let less = test(self, comparison, with);
                self.sets.and(less, present)
            }
            Comparison::Equal | Comparison::Greater => test(self, comparison, with),
            _ => {
                let others = test(self, ruleplay_bgl_ir::value::opposite(comparison), with);
                self.sets.minus(present, others)
            }
        };
        Ok(self.unless_missing(with, set))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn counts_are_compared_as_vectors() {
        let case = Case::condition("this.tokenCount >= me.number");
        assert_eq!(case.unrolled(), "x0 in fields where (x0.tokenCount >= me.number)");
        assert_eq!(case.lifted(), "x0 in (#ffff - ((cells < me.number) & #ffff))");
    }

    #[test]
    fn an_attribute_with_few_values_has_a_set_for_each() {
        let case = Case::new(
            "TRACK L 4",
            "f.v = me.number  n = COUNT(FIELD WHERE this.v == me.number OR this.v > 1)",
        );
        assert_eq!(
            case.lifted(),
            "f.v = me.number; n = count(x0 in (having[me.number] | having[2]))"
        );
    }
}
