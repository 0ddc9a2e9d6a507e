//! Writes a query over a few fixed members out member by member. Each copy then has a constant
//! for its direction, number or player, so that a step becomes a shift.

use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Block, Comparison, Domain, Expr, Op, Operator, Query, Range, Source};

use super::fold::{junction, substituted};
use super::known::Known;

const MOST_MEMBERS: usize = 16;
/// The most parts that the copies of one query may have together.
const MOST_PARTS: usize = 3_000;
/// So many are a set of one word.
const MOST_NUMBERS: u64 = 64;
const MOST_BOUND_PARTS: usize = 10;

pub(super) fn block(known: &Known, block: &mut Block) {
    block.each_expr_mut(&mut |expr| {
        let mut room = 4 * MOST_PARTS;
        unroll(known, expr, &mut room);
    });
}

/// Outermost first, since a copy's constant can fix the bounds of a query inside it.
fn unroll(known: &Known, expr: &mut Expr, room: &mut usize) {
    if let Op::Query { range, .. } = &mut expr.op {
        fix_bounds(known, range);
    }
    if let Some(copies) = written_out(known, expr, room) {
        *expr = copies;
    }
    expr.each_operand_mut(&mut |operand| unroll(known, operand, room));
    if let Op::Or(parts) = &mut expr.op {
        *expr = junction(std::mem::take(parts), true);
    }
}

/// Numbers between bounds that play moves a little become all that they can be, and a test.
fn fix_bounds(known: &Known, range: &mut Range) {
    let (ty, Source::Numbers(low, high)) =
        (range.member_type(&known.rules.world), &mut range.source)
    else {
        return;
    };
    let is_plain = |it: &Expr| {
        it.size() <= MOST_BOUND_PARTS && !it.can_fault() && !it.contains(&Expr::is_loop)
    };
    if !(1..=MOST_NUMBERS).contains(&ty.number_count())
        || !is_plain(low)
        || !is_plain(high)
        || range.filter.is_none()
    {
        return;
    }
    let (candidate, mut tests) = (Expr { op: Op::Local(range.candidate), ty }, Vec::new());
    for (bound, way, end) in
        [(low, Comparison::GreaterOrEqual, ty.low), (high, Comparison::LessOrEqual, ty.high)]
    {
        if bound.as_constant().is_none() {
            tests.push(candidate.clone().compare(way, std::mem::replace(bound, Expr::number(end))));
        }
    }
    tests.into_iter().for_each(|test| range.narrow_first(test));
}

fn written_out(known: &Known, expr: &Expr, room: &mut usize) -> Option<Expr> {
    let Op::Query { query, range, value } = &expr.op else { return None };
    if matches!(query, Query::First | Query::Min | Query::Max) || expr.may_overflow() {
        return None;
    }
    // A plain count of the players is one instruction already.
    range.filter.as_ref().or(value.as_deref())?;
    let members = fixed_members(known, range)?;
    *room = room.checked_sub(Some(members.len() * expr.size()).filter(|&it| it <= MOST_PARTS)?)?;
    let tests = members.iter().map(|&member| (member, member_test(known, range, member)));
    if *query == Query::Any {
        return Some(junction(tests.map(|(_, test)| test).collect(), true));
    }
    let terms = tests.map(|(member, test)| {
        let (candidate, member) = (Op::Local(range.candidate), known.constant(member));
        let value = value
            .as_ref()
            .map_or(Expr::number(1), |it| substituted(known, it, &candidate, &member));
        if test.op == Op::Truth(true) {
            value
        } else {
            known.typed(test.choose(value, Expr::number(0)))
        }
    });
    terms.reduce(|sum, term| known.typed(sum.compute(Operator::Add, term)))
}

/// All that a range can have, if they are few and do not depend on the state.
pub(super) fn fixed_members(known: &Known, range: &Range) -> Option<Vec<Value>> {
    let (first, count) = match (range.domain, &range.source) {
        (Domain::Players | Domain::Directions, Source::All) => {
            range.domain.ids(&known.rules.world)?
        }
        (_, Source::Numbers(low, high)) => {
            let (first, last) = (low.as_constant()?, high.as_constant()?.as_number()?);
            (first, usize::try_from(i64::from(last) - i64::from(first.as_number()?) + 1).ok()?)
        }
        _ => return None,
    };
    (count <= MOST_MEMBERS).then(|| (0..count).map(|index| first.plus(index)).collect())
}

/// Whether one of [`fixed_members`] is in the range.
pub(super) fn member_test(known: &Known, range: &Range, member: Value) -> Expr {
    let (candidate, member) = (Op::Local(range.candidate), known.constant(member));
    let may_be_out = range.domain == Domain::Players && !known.rules.world.everyone_stays;
    let is_in = may_be_out.then(|| Op::InGame(Box::new(member.clone())).into());
    let passes =
        range.filter.as_ref().map(|filter| substituted(known, filter, &candidate, &member));
    junction(is_in.into_iter().chain(passes).collect(), false)
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn each_direction_becomes_a_link() {
        let case = Case::new(
            "",
            "IF ANY(DIRECTION WHERE (this == east OR this == west) AND f[this] == null) { WIN }",
        );
        assert_eq!(
            case.folded(),
            "if any(x0 in directions where (((x0 == east) or (x0 == west)) and (f[x0] == null)))"
        );
        assert_eq!(case.unrolled(), "if ((f.east == null) or (f.west == null))");
    }

    #[test]
    fn a_sum_keeps_its_order_and_its_filter() {
        let case = Case::new("", "n = SUM(this * 2 FOR EACH NUMBER IN 2 TO 3 WHERE this < f.row)");
        assert_eq!(
            case.unrolled(),
            "n = ((if (2 < f.row) then 4 else 0) + (if (3 < f.row) then 6 else 0))"
        );
    }

    #[test]
    fn a_long_range_stays_a_loop() {
        let case = Case::new("", "IF ANY(NUMBER IN 1 TO 17 WHERE this == f.row) { WIN }");
        assert_eq!(case.unrolled(), case.folded());
    }
}
