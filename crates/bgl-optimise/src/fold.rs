//! Works out what is known before play, and puts cheap arguments in place of their names.

use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::value::{Value, compare, compute, mirrored, opposite, orders};
use ruleplay_bgl_ir::{Block, Comparison, Exit, Expr, Op, Operand, Operator, Query, Range};

use super::known::Known;

/// An argument of this many parts or fewer is worked out again at each use.
const CHEAP: usize = 4;

pub(super) fn block(known: &Known, block: &mut Block) {
    block.each_expr_mut(&mut |expr| fold(known, expr));
    block.each_operand_mut(|operand| {
        if let Operand::Members(range) = operand {
            drop_true_filter(range);
        }
    });
    if let Exit::Branch { condition: Expr { op: Op::Truth(holds), .. }, then, otherwise } =
        block.exit
    {
        block.exit = Exit::Jump(if holds { then } else { otherwise });
    }
}

fn drop_true_filter(range: &mut Range) {
    range.filter.take_if(|filter| filter.op == Op::Truth(true));
}

pub(super) fn fold(known: &Known, expr: &mut Expr) {
    if let Op::Let { local, value, body } = &mut expr.op {
        fold(known, value);
        if value.size() <= CHEAP && !value.contains(&Expr::is_loop) && !value.can_fault() {
            replace(body, &Op::Local(*local), value);
            *expr = body.take();
            return fold(known, expr);
        }
        fold(known, body);
    } else {
        expr.each_operand_mut(&mut |operand| fold(known, operand));
    }
    *expr = known.typed(expr.take());
    if let Some(simpler) = simplify(known, expr).or_else(|| only_value(known, expr)) {
        *expr = simpler;
    }
}

/// A folded copy of `expr` with `value` in place of each `old`.
pub(super) fn substituted(known: &Known, expr: &Expr, old: &Op, value: &Expr) -> Expr {
    let mut copy = expr.clone();
    replace(&mut copy, old, value);
    fold(known, &mut copy);
    copy
}

pub(super) fn replace(expr: &mut Expr, old: &Op, value: &Expr) {
    if expr.op == *old {
        *expr = value.clone();
    } else {
        expr.each_operand_mut(&mut |operand| replace(operand, old, value));
    }
}

/// The constant that an expression's type leaves it no choice but to be.
fn only_value(known: &Known, expr: &Expr) -> Option<Expr> {
    if expr.is_condition() || expr.as_constant().is_some() || expr.ty.may_be(Kinds::TOKEN) {
        return None;
    }
    let value = *known.rules.world.values(expr.ty, 1)?.first()?;
    (!expr.can_fault()).then(|| known.constant(value))
}

fn simplify(known: &Known, expr: &mut Expr) -> Option<Expr> {
    let world = &known.rules.world;
    match &mut expr.op {
        Op::Variable(variable) => Some(known.constant(known.value(*variable)?)),
        Op::Let { local, value, body } => {
            (!body.uses(*local) && !value.can_fault()).then(|| body.take())
        }
        Op::Attribute { of, attribute } => {
            let (class, index) = world.classify(of.as_constant()?)?;
            Some(known.constant(known.table(known.program.access(*attribute, class)?)?[index]))
        }
        Op::Step { of, direction } => {
            let attribute = direction.as_constant()?.as_direction()?;
            let mut step = known.typed(of.take().attribute(attribute));
            Some(simplify(known, &mut step).unwrap_or(step))
        }
        Op::Call { function, arguments, .. } => {
            let arguments: Option<Vec<_>> = arguments.iter().map(Expr::as_constant).collect();
            Some(known.constant(function.apply(world, &arguments?).ok()?))
        }
        Op::Require { value, cause, .. } => value.ty.is(cause.accepts()).then(|| value.take()),
        Op::Arithmetic { operator: Operator::Add | Operator::Subtract, sides, .. }
            if sides[1].as_constant() == Some(Value::number(0))
                && sides[0].ty.is(Kinds::NUMBER | Kinds::MISSING) =>
        {
            Some(sides[0].take())
        }
        Op::Arithmetic { operator, sides, .. } => {
            Some(known.constant(compute(*operator, constants(sides)?).ok()?))
        }
        Op::Compare { .. } => comparison(expr),
        Op::InGame(player) => {
            let is_sure =
                world.everyone_stays && player.ty.is(Kinds::PLAYER) && !player.can_fault();
            is_sure.then(|| Expr::truth(true))
        }
        Op::Not(inner) => match &mut inner.op {
            Op::Truth(holds) => Some(Expr::truth(!*holds)),
            Op::Not(twice) => Some(twice.take()),
            _ => None,
        },
        Op::And(parts) => Some(junction(std::mem::take(parts), false)),
        Op::Or(parts) => Some(junction(std::mem::take(parts), true)),
        Op::If { condition, then, otherwise } => match condition.op {
            Op::Truth(holds) => Some(if holds { then } else { otherwise }.take()),
            _ => None,
        },
        Op::Query { query, range, .. } => {
            drop_true_filter(range);
            let is_empty = range.filter == Some(Expr::truth(false)) || range.capacity(world) == 0;
            (is_empty && !range.source_can_fault()).then(|| match query {
                Query::Any => Expr::truth(false),
                Query::Count | Query::Sum | Query::UncheckedSum => Expr::number(0),
                Query::First => known.constant(Value::NULL),
                Query::Min | Query::Max => known.constant(Value::MISSING),
            })
        }
        _ => None,
    }
}

fn constants(sides: &[Expr; 2]) -> Option<[Value; 2]> {
    Some([sides[0].as_constant()?, sides[1].as_constant()?])
}

/// `AND` is decided by a false part, and `OR` by a true one.
pub(super) fn junction(parts: Vec<Expr>, deciding: bool) -> Expr {
    let mut kept = Vec::new();
    for part in parts {
        match part.op {
            Op::And(inner) if !deciding => kept.extend(inner),
            Op::Or(inner) if deciding => kept.extend(inner),
            Op::Truth(holds) if holds != deciding => {}
            Op::Truth(_) => {
                if !kept.iter().any(Expr::can_fault) {
                    kept.clear();
                }
                kept.push(part);
                break;
            }
            _ => kept.push(part),
        }
    }
    match kept.len() {
        0 => Expr::truth(!deciding),
        1 => kept.remove(0),
        _ if deciding => Op::Or(kept).into(),
        _ => Op::And(kept).into(),
    }
}

fn comparison(expr: &mut Expr) -> Option<Expr> {
    let Op::Compare { comparison, sides, .. } = &expr.op else { return None };
    if let Some(values) = constants(sides) {
        return compare(*comparison, values).ok().map(Expr::truth);
    }
    if let Some(holds) = decided_by_types(*comparison, sides[0].ty, sides[1].ty) {
        return (!expr.can_fault()).then(|| Expr::truth(holds));
    }
    let is_mirrored = sides[0].as_constant().is_some();
    let comparison = if is_mirrored { mirrored(*comparison) } else { *comparison };
    let (side, other) = (&sides[usize::from(is_mirrored)], &sides[usize::from(!is_mirrored)]);
    if let Op::If { condition, then, otherwise } = &side.op {
        let holds =
            |way: &Expr| compare(comparison, [way.as_constant()?, other.as_constant()?]).ok();
        let holds =
            holds(then).zip(holds(otherwise)).filter(|(then, otherwise)| then != otherwise)?.0;
        return Some(if holds { *condition.clone() } else { condition.clone().negated() });
    }
    as_any(side, comparison, other.as_constant()?)
        .or_else(|| extreme_as_any(side, comparison, other))
}

/// `MAX(v FOR EACH r) > k` asks whether any member is above `k`, and `<= k` whether there are some but none such.
fn extreme_as_any(side: &Expr, comparison: Comparison, bound: &Expr) -> Option<Expr> {
    let Op::Query { query: query @ (Query::Min | Query::Max), range, value: Some(value) } =
        &side.op
    else {
        return None;
    };
    (orders(comparison) && bound.ty.kinds == Kinds::NUMBER && !side.can_fault()).then_some(())?;
    let any_that = |comparison| {
        let tests =
            range.filter.iter().cloned().chain([value.clone().compare(comparison, bound.clone())]);
        Expr::query(
            Query::Any,
            Range { filter: Some(junction(tests.collect(), false)), ..*range.clone() },
        )
    };
    let is_upwards = matches!(comparison, Comparison::Greater | Comparison::GreaterOrEqual);
    Some(match is_upwards == (*query == Query::Max) {
        true => any_that(comparison),
        false => Op::And(vec![
            any_that(opposite(comparison)).negated(),
            Expr::query(Query::Any, *range.clone()),
        ])
        .into(),
    })
}

fn decided_by_types(comparison: Comparison, left: Type, right: Type) -> Option<bool> {
    if left.is(Kinds::MISSING) || right.is(Kinds::MISSING) {
        return Some(false);
    }
    let are_present = !left.may_be(Kinds::MISSING) && !right.may_be(Kinds::MISSING);
    let always = |holds: bool| (!holds || are_present).then_some(holds);
    if orders(comparison) {
        let at = |left, right| compare(comparison, [left, right].map(Value::number)) == Ok(true);
        let (first, second) = (at(left.low, right.high), at(left.high, right.low));
        return always(first).filter(|_| first == second);
    }
    let mut shared = (left.kinds & right.kinds) - Kinds::MISSING;
    if left.high < right.low || right.high < left.low {
        shared = shared - Kinds::NUMBER;
    }
    always(comparison == Comparison::NotEqual).filter(|_| shared.is_empty())
}

/// `COUNT(r) > 0`, `FIRST(r) != null` and their kin ask only whether there is any.
fn as_any(side: &Expr, comparison: Comparison, other: Value) -> Option<Expr> {
    let Op::Query { query, range, .. } = &side.op else { return None };
    let holds = |value| compare(comparison, [value, other]).ok();
    let when_none = match query {
        Query::First if other == Value::NULL && !orders(comparison) => holds(Value::NULL)?,
        Query::Count if !side.can_fault() && matches!(other.as_number()?, 0 | 1) => {
            let [none, one, more] = [0, 1, 2].map(|count| holds(Value::number(count)));
            none.filter(|_| none != one && one == more)?
        }
        _ => return None,
    };
    let any = Expr::query(Query::Any, *range.clone());
    Some(if when_none { any.negated() } else { any })
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn options_and_cheap_arguments_are_put_in_place() {
        let case = Case::new("OPTION n = 4  DEFINE high(x) = x.row >= n - 1", "IF high(f) { WIN }");
        assert_eq!(case.before(), "if (let x0 = f in (x0.row >= (4 - 1)))");
        assert_eq!(case.folded(), "if (f.row >= 3)");
    }

    #[test]
    fn types_decide_comparisons() {
        let case = Case::new("", "IF f.row > 9 OR f == me OR f.column == 2 { WIN }");
        assert_eq!(case.folded(), "if (f.column == 2)");
    }

    #[test]
    fn a_count_that_asks_for_any_stops_at_the_first() {
        let case = Case::new("", "IF COUNT(A) == 0 OR FIRST(A) != null OR COUNT(A) == 1 { WIN }");
        assert_eq!(case.folded(), "if (not any(x0 in A) or any(x1 in A) or (count(x2 in A) == 1))");
    }

    #[test]
    fn what_can_fault_stays() {
        let case = Case::new("z = 0", "z = f.row - 1  IF 1 / z == 1 AND 1 == 2 { WIN }");
        assert_eq!(case.folded(), "z = (f.row - 1); if (((1 / z) == 1) and false)");
    }
}
