//! The `FIRST` field on a ray is the lowest or the highest bit of a set.

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Domain, Expr, Op, Query, Range, SetId, Source};

use super::Lifter;
use super::condition::outside_loops;
use super::source::leads_upwards;
use crate::Set;
use crate::fold::substituted;

/// On a larger board, a short walk is quicker.
const MOST_FIELDS: usize = 128;

/// Its range and the direction, if it is the first on a ray that has a fixed one.
fn as_first(expr: &Expr) -> Option<(&Range, usize)> {
    let Op::Query { query: Query::First, range, .. } = &expr.op else { return None };
    let Source::Ray { direction, .. } = &range.source else { return None };
    Some((range, direction.as_constant()?.as_direction()?))
}

impl Lifter<'_, '_> {
    /// For such a `FIRST`, or for a test of one that all fields can be put to at once.
    pub(super) fn scalar_first(&mut self, expr: &Expr) -> Option<Expr> {
        let is_test = expr.is_condition() && matches!(expr.op, Op::Let { .. } | Op::Compare { .. });
        let mut first = Some(expr).filter(|it| as_first(it).is_some());
        if is_test {
            outside_loops(
                if let Op::Let { value, .. } = &expr.op { value } else { expr },
                &mut |part| {
                    first = first.or(as_first(part).map(|_| part));
                },
            );
        }
        let (first, world) = (first?, &self.known.rules.world);
        let (range, way) = as_first(first)?;
        (world.fields.len() <= MOST_FIELDS && !expr.can_fault()).then_some(())?;
        let set = self.always(|me| {
            let nearest = me.nearest(range, way)?;
            if !is_test {
                return Some(nearest);
            }
            let with = |value| substituted(me.known, expr, &first.op, &value);
            (with(me.known.constant(Value::NULL)).op == Op::Truth(false)).then_some(())?;
            let test = with(Expr { op: Op::Local(range.candidate), ty: Kinds::FIELD.into() });
            let fields = me.universe_of(Class::Field, range.candidate).ok()?;
            let passing =
                me.lift(&test, &fields).ok().filter(|&it| !me.sets.weight(it).is_heavy())?;
            Some(me.sets.and(nearest, passing))
        })?;
        let source = Source::Set { set, first: world.first(Class::Field) };
        let range = Range::new(Domain::Fields(None), source, range.candidate, range.span);
        Some(Expr {
            ty: expr.ty,
            ..Expr::query(if is_test { Query::Any } else { Query::First }, range)
        })
    }

    fn nearest(&mut self, range: &Range, way: usize) -> Option<SetId> {
        let of = self.whole(range)?;
        let end = Set::End { of, is_lowest: leads_upwards(way) };
        Some(self.sets.add(end, self.sets.size(of), self.sets.possible(of).clone()))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn the_first_on_a_ray_is_an_end_of_a_set() {
        let first = |way| {
            Case::new("", &format!("n = FIRST(FIELD IN RAY(f, {way}) WHERE this.token != null)"))
                .lifted()
        };
        assert!(first("north").contains("lowest("), "{}", first("north"));
        assert!(first("south").contains("highest("), "{}", first("south"));
    }
}
