//! Values and conditions.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::value::{Value, opposite};

use ruleplay_bgl_ir::{Expr, Op, Operator};
use ruleplay_bgl_syntax::ast::{self, ExprKind, Step};
use ruleplay_core::Span;

use super::Lowerer;
use crate::kind_check::no_condition;

impl<'a> Lowerer<'a> {
    /// Stands in after an error. It has no kind, so nothing more is said about it.
    pub(super) fn unknown_value() -> Expr {
        Expr { op: Op::Constant(Value::MISSING), ty: Type::default() }
    }

    /// A condition is `true` or `false`.
    pub(super) fn value(&mut self, expr: &'a ast::Expr) -> Expr {
        let lowered = self.expr(expr).map_or_else(Lowerer::unknown_value, Lowerer::as_value);
        self.unfolded(lowered)
    }

    pub(super) fn required(&mut self, expr: &'a ast::Expr, cause: Cause) -> Expr {
        self.value(expr).require(cause, expr.span)
    }

    pub(super) fn as_value(lowered: Expr) -> Expr {
        if lowered.is_condition() {
            lowered.choose(Expr::yes_or_no(true), Expr::yes_or_no(false))
        } else {
            lowered
        }
    }

    /// Whether a value is only ever `true` or `false` is checked once the types are known. A grid's holes are cut before that.
    pub(super) fn condition(&mut self, expr: &'a ast::Expr) -> Expr {
        let condition = match self.expr(expr) {
            Some(condition) if condition.is_condition() => condition,
            Some(value)
                if self.program.blocks.is_empty() && value.ty.names != Some(Type::YES_OR_NO)
                    || matches!(value.op, Op::Arithmetic { .. }) =>
            {
                self.report.add(no_condition(expr.span));
                Expr::truth(true)
            }
            Some(value) => value.require(Cause::Tested, expr.span).equals(Expr::yes_or_no(true)),
            None => Expr::truth(true),
        };
        self.unfolded(condition)
    }

    pub(super) fn in_expression<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.expression_depth += 1;
        let result = inner(self);
        self.expression_depth -= 1;
        result
    }

    /// A value or a condition, or `None` after an error.
    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> Option<Expr> {
        let levels = match &expr.kind {
            ExprKind::Path { steps, .. } => steps.len(),
            ExprKind::Arithmetic { rest, .. } => rest.len(),
            ExprKind::Call { arguments, .. } => arguments.len(),
            _ => 1,
        };
        self.nested(levels.max(1), expr.span, |me| {
            me.in_expression(|me| me.expr_within_limits(expr))
        })
    }

    fn expr_within_limits(&mut self, expr: &'a ast::Expr) -> Option<Expr> {
        let mut conditions =
            |parts: &'a [ast::Expr]| parts.iter().map(|it| self.condition(it)).collect();
        Some(match &expr.kind {
            ExprKind::And(parts) => Op::And(conditions(parts)).into(),
            ExprKind::Or(parts) => Op::Or(conditions(parts)).into(),
            ExprKind::Not(inner) => self.condition(inner).negated(),
            ExprKind::Int(number) => Expr::number(*number),
            ExprKind::Name(name) => self.name(name, None)?,
            ExprKind::Call { name, arguments } => self.call(name, arguments, expr.span)?,
            ExprKind::Path { root, steps } => self.path(root, steps)?,
            ExprKind::Negate(inner) => {
                self.arithmetic(Expr::number(0), expr.span, Operator::Subtract, inner)
            }
            ExprKind::Arithmetic { first, rest } => {
                let (mut result, mut span) = (self.value(first), first.span);
                for (operator, right) in rest {
                    result = self.arithmetic(result, span, *operator, right);
                    span = span.to(right.span);
                }
                result
            }
            ExprKind::Compare { negated, left, comparison, right } => Op::Compare {
                comparison: if *negated { opposite(*comparison) } else { *comparison },
                sides: Box::new([self.value(left), self.value(right)]),
                spans: [left.span, right.span],
            }
            .into(),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.condition(condition).choose(self.value(then), self.value(otherwise))
            }
            ExprKind::Query { query, range } => self.query(query, range),
            ExprKind::Line { through, condition } => Op::Line {
                through: Box::new(self.required(through, Cause::InField)),
                test: Box::new(self.test(Some(condition))),
            }
            .into(),
            ExprKind::Sets { query, sets } => self.query_of_sets(query, sets),
            ExprKind::After { actions, then } => self.look_ahead(actions, then, expr.span)?,
            ExprKind::Is { value, kind } => self.is_of_kind(value, kind)?,
            ExprKind::Playable(card) => self.playable(card, expr.span),
            ExprKind::Error => return None,
        })
    }

    pub(super) fn arithmetic(
        &mut self,
        left: Expr,
        left_span: Span,
        operator: Operator,
        right: &'a ast::Expr,
    ) -> Expr {
        let sides = Box::new([left, self.value(right)]);
        Op::Arithmetic { operator, sides, spans: [left_span, right.span], is_checked: true }.into()
    }

    pub(super) fn path(&mut self, root: &'a ast::Expr, steps: &'a [Step]) -> Option<Expr> {
        let family =
            if let ExprKind::Name(name) = &root.kind { self.family(name, false) } else { None };
        let (mut value, mut steps) = match (self.board_named(root), steps) {
            (_, [Step::Index { first, second: None, .. }, rest @ ..])
                if let Some(family) = family =>
            {
                (self.read_entry(family, None, first)?, rest)
            }
            (Some(board), [Step::Index { first, second, span }, rest @ ..]) => {
                (self.board_field(board, first, second.as_ref(), *span)?, rest)
            }
            _ => (self.value(root), steps),
        };
        while let Some(step) = steps.split_off_first() {
            value = match step {
                Step::Attribute(name)
                    if let Some(family) = self.family(name, true)
                        && let [Step::Index { first, second: None, .. }, rest @ ..] = steps =>
                {
                    steps = rest;
                    self.read_entry(family, Some(value), first)?
                }
                Step::Attribute(name)
                    if let Some(board) = self.symbols.own_boards.get(&name.text) =>
                {
                    let Some(Step::Index { first, second, span }) = steps.split_off_first() else {
                        self.refuse_whole_board(name);
                        return None;
                    };
                    self.own_field(value, board, (first, second.as_ref()), *span)?
                }
                Step::Attribute(name)
                    if name.text != "forward"
                        && self.is_relative_direction(&name.text)
                        && !self.uses.attributes.contains(&*name.text)
                        && !self.uses.of_fields.contains(&name.span) =>
                {
                    self.facing(value, &name.text)
                }
                Step::Attribute(name) => value.attribute(self.read_attribute(name)),
                Step::Index { first, second: None, .. } => {
                    let direction = Box::new(self.required(first, Cause::Direction));
                    Op::Step { of: Box::new(value), direction }.into()
                }
                Step::Index { span, .. } => {
                    if value != Lowerer::unknown_value() {
                        self.report
                            .error(*span, "only the name of a grid can take `[column, row]`");
                    }
                    return None;
                }
            };
        }
        Some(value)
    }
}
