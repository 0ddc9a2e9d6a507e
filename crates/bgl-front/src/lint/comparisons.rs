//! Conditions whose answer follows from their own text.

use std::collections::HashMap;

use ruleplay_bgl_syntax::ast::{self, ActionKind, Comparison, ExprKind};
use ruleplay_core::{Edit, Span};

use super::Context;
use super::bounds::Bounds;

pub(super) fn check<'a>(cx: &Context<'a>) {
    for &(_, expr) in &cx.expressions {
        match &expr.kind {
            // `x == x` asks whether `x` is set, which only a working variable can fail.
            ExprKind::Compare { left, right, comparison, .. }
                if left.span.range().len() == right.span.range().len()
                    && left.as_int().is_none()
                    && cx.slice(left.span) == cx.slice(right.span)
                    && (*comparison != Comparison::Equal || is_players(cx, left)) =>
            {
                cx.warn(expr.span, "this compares a value with itself", |it| {
                    it.hint("one side may need another name")
                });
            }
            ExprKind::And(parts) => check_all_of(cx, parts),
            ExprKind::Or(parts) => check_any_of(cx, parts),
            _ => {}
        }
    }
    for (_, action) in &cx.actions {
        if let ActionKind::If { branches, .. } = &action.kind {
            check_branches(cx, branches);
        }
    }
}

fn is_players<'a>(cx: &Context<'a>, side: &'a ast::Expr) -> bool {
    let is_mine = side.operands().first().is_some_and(|root| cx.is_me(root));
    is_mine && cx.place(side).is_some_and(|place| cx.is_declared(place))
}

/// A value, by its spelling, against a constant.
struct Simple<'a> {
    subject: String,
    comparison: Comparison,
    constant: &'a ast::Expr,
}

impl<'a> Simple<'a> {
    fn of(cx: &Context<'a>, expr: &'a ast::Expr) -> Option<Simple<'a>> {
        let ExprKind::Compare { negated: false, left, comparison, right } = &expr.kind else {
            return None;
        };
        let is_simple = cx.is_constant(right) && !cx.is_constant(left);
        is_simple.then(|| Simple {
            subject: cx.spelling(left),
            comparison: *comparison,
            constant: right,
        })
    }

    /// The numbers for which it holds.
    fn bounds(&self) -> Option<Bounds> {
        Bounds::where_so(self.comparison, Bounds::just(self.constant.as_int()?))
    }

    fn differs_from(&self, other: &Simple) -> bool {
        let (mine, theirs) = (self.constant, other.constant);
        mine.as_int().is_some() == theirs.as_int().is_some()
            && (mine.as_int(), mine.as_name()) != (theirs.as_int(), theirs.as_name())
    }
}

/// `die == 1 AND die == 6`
fn check_all_of<'a>(cx: &Context<'a>, parts: &'a [ast::Expr]) {
    let mut earlier = HashMap::<String, (usize, Simple, Option<Bounds>)>::new();
    for (at, part) in parts.iter().enumerate() {
        let Some(test) = Simple::of(cx, part) else { continue };
        let mut bounds = test.bounds();
        if let Some((before, other, allowed)) = earlier.get(&test.subject) {
            bounds = bounds.into_iter().chain(*allowed).reduce(Bounds::meet);
            let are_equalities = [&test, other].iter().all(|it| it.comparison == Comparison::Equal);
            if bounds.is_some_and(Bounds::is_empty) || are_equalities && test.differs_from(other) {
                return rejoin(cx, parts, *before, at, "these can never both hold", ["AND", "OR"]);
            }
        }
        earlier.insert(test.subject.clone(), (at, test, bounds));
    }
}

/// `die != 1 OR die != 6`
fn check_any_of<'a>(cx: &Context<'a>, parts: &'a [ast::Expr]) {
    let mut earlier = HashMap::<String, (usize, Simple)>::new();
    for (at, part) in parts.iter().enumerate() {
        let Some(test) = Simple::of(cx, part).filter(|it| it.comparison == Comparison::NotEqual)
        else {
            continue;
        };
        if let Some((before, _)) =
            earlier.get(&test.subject).filter(|(_, it)| test.differs_from(it))
        {
            return rejoin(
                cx,
                parts,
                *before,
                at,
                "one of these holds for every value",
                ["OR", "AND"],
            );
        }
        earlier.insert(test.subject.clone(), (at, test));
    }
}

fn rejoin(
    cx: &Context,
    parts: &[ast::Expr],
    first: usize,
    last: usize,
    message: &str,
    [wrong, right]: [&str; 2],
) {
    let span = parts[first].span.to(parts[last].span);
    cx.warn(span, message, |warning| {
        let warning = warning.hint(format!("did you mean `{right}` in place of `{wrong}`?"));
        if last != first + 1 {
            return warning;
        }
        let word = Edit::new(
            Span { start: parts[first].span.end, end: parts[last].span.start },
            format!(" {right} "),
        );
        let brackets = (parts.len() > 2).then(|| cx.wrap(span, "(", ")"));
        warning.fix(format!("Change to {right}"), brackets.into_iter().flatten().chain([word]))
    });
}

/// `IF n >= 7 { } ELSE IF n >= 10 { }`, whose second block never runs.
fn check_branches<'a>(cx: &Context<'a>, branches: &'a [(ast::Expr, ast::Block)]) {
    let mut same = HashMap::new();
    // By subject: the earlier branches that take all high numbers, and all low ones.
    let mut open = HashMap::<_, [Option<(Bounds, usize)>; 2]>::new();
    for (at, (condition, block)) in branches.iter().enumerate().filter(|_| branches.len() > 1) {
        let repeated = same.insert(cx.spelling(condition), at);
        let mut wider = None;
        if let Some(test) = Simple::of(cx, condition)
            && let Some(bounds) = test.bounds()
        {
            let ends = open.entry(test.subject).or_default();
            wider = ends.iter().flatten().find(|(it, _)| it.meet(bounds) == bounds).map(|it| it.1);
            if wider.is_none() && test.comparison != Comparison::Equal {
                ends[usize::from(bounds.low == Bounds::ANY.low)] = Some((bounds, at));
            }
        }
        let Some(before) = repeated.or(wider) else { continue };
        let (other, other_block) = &branches[before];
        cx.warn(
            condition.span,
            "this block never runs, since an earlier test takes all its cases",
            |warning| {
                let warning = warning.related(other.span, "this is tested first");
                if repeated.is_some()
                    || !block.has_braces(cx.text)
                    || !other_block.has_braces(cx.text)
                {
                    return warning.hint("change one of the tests, or their order");
                }
                let (first, second) =
                    (other.span.to(other_block.span), condition.span.to(block.span));
                let edits =
                    [Edit::new(first, cx.slice(second)), Edit::new(second, cx.slice(first))];
                warning.hint("put the narrower test first").fix("Change their order", edits)
            },
        );
    }
}
