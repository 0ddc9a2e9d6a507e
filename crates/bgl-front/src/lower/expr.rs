//! Values and conditions.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::value::{Value, opposite};
use ruleplay_bgl_ir::world::Shape;
use ruleplay_bgl_ir::{Expr, Function, Op, Operator};
use ruleplay_bgl_syntax::ast::{self, ExprKind, Step};
use ruleplay_core::{Diagnostic, Span};

use super::Lowerer;
use crate::symbols::Symbol;

/// Each with its name, and an example that has as many arguments as it takes.
const FUNCTIONS: [(&str, Function, &[&str]); 3] = [
    ("MIN", Function::Min, &["me.gold", "10"]),
    ("MAX", Function::Max, &["me.gold - 3", "0"]),
    ("ABS", Function::Abs, &["a.row - b.row"]),
];

impl<'a> Lowerer<'a> {
    /// Stands in after an error. It has no kind, so nothing more is said about it.
    pub(super) fn unknown_value() -> Expr {
        Expr { op: Op::Constant(Value::MISSING), ty: Type::default() }
    }

    pub(super) fn value(&mut self, expr: &'a ast::Expr) -> Expr {
        let lowered = self.expr(expr).and_then(|value| self.expect_value(value, expr.span));
        lowered.unwrap_or_else(Lowerer::unknown_value)
    }

    pub(super) fn required(&mut self, expr: &'a ast::Expr, cause: Cause) -> Expr {
        self.value(expr).require(cause, expr.span)
    }

    pub(super) fn expect_value(&mut self, lowered: Expr, span: Span) -> Option<Expr> {
        if lowered.is_condition() {
            let error = Diagnostic::error(span, "this is a condition, but a value is needed here");
            self.report.add(error.hint("`(IF condition THEN 1 ELSE 0)` turns it into a number"));
            return None;
        }
        Some(lowered)
    }

    pub(super) fn condition(&mut self, expr: &'a ast::Expr) -> Expr {
        match self.expr(expr) {
            Some(condition) if condition.is_condition() => return condition,
            Some(_) => {
                let error = "this is a value, but a condition is needed here";
                let hint = "compare it with something, as in `x > 0` or `x != null`";
                self.report.add(Diagnostic::error(expr.span, error).hint(hint));
            }
            None => {}
        }
        Expr::truth(true)
    }

    /// A value or a condition, or `None` after an error.
    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> Option<Expr> {
        let levels = match &expr.kind {
            ExprKind::Path { steps, .. } => steps.len(),
            ExprKind::Arithmetic { rest, .. } => rest.len(),
            ExprKind::Call { arguments, .. } => arguments.len(),
            _ => 1,
        };
        self.nested(levels.max(1), expr.span, |me| me.expr_within_limits(expr))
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
            ExprKind::Is { value, kind } => self.is_of_kind(value, kind)?,
            ExprKind::Playable(card) => self.playable(card, expr.span),
            ExprKind::Error => return None,
        })
    }

    /// The game's own `DEFINE`s come before the built-in functions.
    fn call(&mut self, name: &'a ast::Name, written: &'a [ast::Expr], span: Span) -> Option<Expr> {
        let is_own = matches!(self.symbols.values.get(&name.text), Some(Symbol::Define(_)));
        let Some(&(word, function, example)) =
            FUNCTIONS.iter().find(|it| it.0 == name.text && !is_own)
        else {
            return self.name(name, Some(written));
        };
        let arguments = written.iter().map(|it| self.required(it, Cause::Computed)).collect();
        if written.len() != example.len() {
            let takes = if example.len() == 1 { "one number" } else { "two numbers" };
            let message = format!("`{word}` takes {takes}, but is given {}", written.len());
            let hint = format!("write it as in `{word}({})`", example.join(", "));
            self.report.add(Diagnostic::error(span, message).hint(hint));
            return None;
        }
        Some(Op::Call { function, arguments, span }.into())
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

    fn path(&mut self, root: &'a ast::Expr, steps: &'a [Step]) -> Option<Expr> {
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

    fn board_named(&self, expr: &ast::Expr) -> Option<usize> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        match self.symbols.values.get(&name.text) {
            Some(Symbol::Board(board)) if self.local(&name.text).is_none() => Some(board),
            _ => None,
        }
    }

    fn board_field(
        &mut self,
        board: usize,
        first: &'a ast::Expr,
        second: Option<&'a ast::Expr>,
        span: Span,
    ) -> Option<Expr> {
        let column = self.required(first, Cause::Coordinate);
        let row = match (self.world.boards[board].shape, second) {
            (Shape::Grid { .. }, Some(row)) => self.required(row, Cause::Coordinate),
            (Shape::Track { .. }, None) => Expr::number(1),
            (_, second) => {
                let message = match second {
                    None => "a field of a grid needs a column and a row",
                    Some(_) => "a field of a track has just one number",
                };
                self.report.add(Diagnostic::error(span, message).hint(self.board_hint(board)));
                return None;
            }
        };
        // It cannot fault, and with no span two that are written alike are equal.
        let (function, span) = (Function::FieldAt { board }, Span::default());
        Some(Op::Call { function, arguments: vec![column, row], span }.into())
    }

    pub(super) fn board_hint(&self, board: usize) -> String {
        let board = &self.world.boards[board];
        let place =
            if matches!(board.shape, Shape::Grid { .. }) { "column, row" } else { "number" };
        format!("write `{}[{place}]`", board.name)
    }
}
