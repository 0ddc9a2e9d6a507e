//! After `a == b AND`, the two are the same, so the one of which more is known stands for both.
//! In `x.owner == me AND x.east.owner == x.owner`, the second test then reads only one field.

use ruleplay_bgl_ir::{Block, Comparison, Expr, Op};

use super::fold::{junction, substituted};
use super::known::Known;

/// The most parts of a value that is worked out again in place of the other.
const CHEAP: usize = 3;
/// Each equality copies the tests after it.
const MOST_PARTS: usize = 32;

pub(super) fn block(known: &Known, block: &mut Block) {
    block.each_expr_mut(&mut |expr| equate(known, expr));
}

fn equate(known: &Known, expr: &mut Expr) {
    if let Op::And(parts) = &mut expr.op
        && parts.len() <= MOST_PARTS
    {
        for at in 0..parts.len() {
            let (earlier, later) = parts.split_at_mut(at + 1);
            let Some((read, value)) = equality(&earlier[at]) else { continue };
            for part in later.iter_mut().filter(|part| part.contains(&|it| it.op == read.op)) {
                *part = substituted(known, part, &read.op, value);
            }
        }
        *expr = junction(std::mem::take(parts), false);
    }
    expr.each_operand_mut(&mut |operand| equate(known, operand));
}

/// An attribute of a candidate, and a value that it equals which is the same for all candidates.
fn equality(test: &Expr) -> Option<(&Expr, &Expr)> {
    let Op::Compare { comparison: Comparison::Equal, sides, .. } = &test.op else { return None };
    let has_local = |expr: &Expr| expr.contains(&|it| matches!(it.op, Op::Local(_)));
    [(&sides[0], &sides[1]), (&sides[1], &sides[0])].into_iter().find(|(read, value)| {
        let is_plain =
            value.size() <= CHEAP && !value.contains(&Expr::is_loop) && !has_local(value);
        let is_narrower = value.ty.join(read.ty) == read.ty;
        matches!(read.op, Op::Attribute { .. })
            && has_local(read)
            && is_plain
            && is_narrower
            && !test.can_fault()
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn a_later_test_uses_what_an_earlier_one_found() {
        let case = Case::condition("this.owner == me AND this.east.owner == this.owner");
        assert_eq!(
            case.folded(),
            "x0 in fields where ((x0.owner == me) and (x0.east.owner == x0.owner))"
        );
        assert_eq!(
            case.equated(),
            "x0 in fields where ((x0.owner == me) and (x0.east.owner == me))"
        );
    }

    #[test]
    fn an_earlier_test_and_an_alternative_do_not() {
        for test in [
            "this.east.owner == this.owner AND this.owner == me",
            "this.owner == me OR this.east.owner == this.owner",
        ] {
            let case = Case::condition(test);
            assert_eq!(case.equated(), case.folded());
        }
    }
}
