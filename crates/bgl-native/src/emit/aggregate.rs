//! Aggregates and sets: the code lists the rows, and the runtime searches.

use ruleplay_bgl_ir::{Aggregate, Expr, Range};
use ruleplay_core::Span;

use super::range::Visit;
use super::{Emitter, Val};
use crate::{fallback, runtime};

impl<'a> Emitter<'a> {
    pub fn aggregate(
        &mut self,
        aggregate: Aggregate,
        range: &Range,
        [values, arguments]: [&[Expr]; 2],
    ) -> Val {
        let start = self.call_helper(runtime::count_rows as *const (), &[], &[]);
        self.over(range, |me, range| {
            me.each_member(range, &mut |me, member| {
                let mut row = vec![me.boxed(member)];
                row.extend(values.iter().map(|value| me.boxed_value(value)));
                for cells in row.chunks(2) {
                    let helper = if cells.len() == 2 {
                        runtime::add_cells as *const ()
                    } else {
                        runtime::add_cell as *const ()
                    };
                    me.call_helper(helper, &[], cells);
                }
            });
            start
        });
        let mut operands = vec![start];
        operands.extend(arguments.iter().map(|it| self.boxed_value(it)));
        self.fall_back(
            fallback::aggregate as *const (),
            aggregate,
            &operands,
            aggregate.can_fault().then_some(range.span),
        )
    }

    pub fn each_set(&mut self, slot: usize, start: &Expr, span: Span, visit: Visit<'_, 'a>) {
        self.value(start);
        let zero = self.int(0);
        let counter = self.new_variable(zero);
        self.repeat(|me, done| {
            let is_there = me.fall_back(fallback::next_set as *const (), slot, &[], Some(span));
            let (is_there, nth) = (me.boxed(is_there), me.builder.use_var(counter));
            me.unless_go(is_there, done);
            me.update(counter, |me, nth| me.plus(nth, 1));
            visit(me, Val::Number(nth));
        });
    }
}
