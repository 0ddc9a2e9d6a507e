//! A test or a value that should differ from one member of a range to the next, but never looks at
//! the member: `LINE(f WHILE f.owner == me)`.

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_syntax::ast::{self, ActionKind, ExprKind, Offer};
use ruleplay_core::{Diagnostic, Edit, Span};

use super::Context;

pub(super) fn check<'a>(cx: &Context<'a>) {
    for &(_, expr) in &cx.expressions {
        match &expr.kind {
            ExprKind::Line { through, condition } => check_walk(cx, through, condition),
            ExprKind::Query { query, range } => {
                check_source(cx, &range.source);
                let alias = range.alias.as_ref();
                let filter = range.filter.as_ref();
                filter.into_iter().for_each(|it| check_part(cx, &range.kind, alias, it));
                // With a filter, it may well be "so much for each that passes".
                let value = query.value().filter(|_| filter.is_none());
                value.into_iter().for_each(|it| check_part(cx, &range.kind, alias, it));
            }
            _ => {}
        }
    }
    for &(_, action) in &cx.actions {
        match &action.kind {
            ActionKind::ForEach { range, .. } => {
                check_source(cx, &range.source);
                range.filter.iter().for_each(|it| check_part(cx, &range.kind, None, it));
            }
            ActionKind::Decide { arms, when_none, .. } => {
                for arm in arms {
                    let Offer::Select(select) = &arm.offer else { continue };
                    check_source(cx, &select.source);
                    // Where there is another way, a `WHERE` may switch the whole arm on and off.
                    if let (Some(kind), Some(filter)) = (&select.kind, &select.filter)
                        && arms.len() == 1
                        && when_none.is_none()
                        // The compiler warns of a `WHERE` that reads the result.
                        && free_names(filter).iter().all(|it| it.as_name() != Some(&select.target.name.text))
                    {
                        check_part(cx, kind, None, filter);
                    }
                }
            }
            _ => {}
        }
    }
}

fn check_source<'a>(cx: &Context<'a>, source: &'a Option<ast::Source>) {
    if let Some((from, condition)) = source.as_ref().and_then(ast::Source::walk_condition) {
        check_walk(cx, from, condition);
    }
}

fn check_walk<'a>(cx: &Context<'a>, start: &'a ast::Expr, condition: &'a ast::Expr) {
    let names = free_names(condition);
    let is_fixed = condition.operands().iter().all(|it| it.as_int().is_some());
    if is_fixed || names.iter().any(|it| it.as_name() == Some("this")) {
        return;
    }
    let message = "this `WHILE` never looks at `this`, so it says the same of every field";
    cx.warn(condition.span, message, |warning| {
        // `f` in `f.owner`, or `t.field` in `t.field.owner`.
        let written = cx.slice(start.span);
        let starts_so = |name: &&&ast::Expr| {
            let rest = cx.text[name.span.start as usize..condition.span.end as usize]
                .strip_prefix(written);
            rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
        };
        let mut places: Vec<_> = names.iter().filter(starts_so).map(|it| it.span).collect();
        places.iter_mut().for_each(|it| it.end = it.start + written.len() as u32);
        let mut wrong = written;
        if places.is_empty() {
            let is_field = |it: &&&'a ast::Expr| cx.class_of(it) == Some(Class::Field);
            places.extend(names.iter().find(is_field).map(|it| it.span));
            wrong = places.first().map_or(wrong, |&it| cx.slice(it));
        }
        rewritten(
            warning.hint("each field along the way is `this`"),
            condition,
            wrong,
            places,
            "this",
        )
    });
}

/// A `WHERE` or a summed value that names another thing of the range's kind, and not the member.
fn check_part<'a>(
    cx: &Context<'a>,
    kind: &ast::Kind,
    alias: Option<&ast::Name>,
    part: &'a ast::Expr,
) {
    let (names, member) = (free_names(part), alias.map_or("this", |it| &it.text));
    if names.iter().any(|it| it.as_name() == Some(member)) {
        return;
    }
    let class = cx.class_of_kind(kind);
    let is_alike = |it: &ast::Expr| it.as_name() == Some("this");
    let mistaken =
        names.iter().find(|it| is_alike(it) || class.is_some() && cx.class_of(it) == class);
    if let Some(mistaken) = mistaken {
        let message =
            format!("`{member}` is not used here, so the answer is the same for every member");
        cx.warn(part.span, message, |warning| {
            in_place_of(cx, warning, part, &names, mistaken, member)
        });
    }
}

pub(super) fn in_place_of(
    cx: &Context,
    warning: Diagnostic,
    part: &ast::Expr,
    names: &[&ast::Expr],
    mistaken: &ast::Expr,
    member: &str,
) -> Diagnostic {
    let mut places: Vec<_> = names.iter().filter(|it| it.as_name() == mistaken.as_name()).collect();
    let mut rebound = Vec::new();
    part.walk(&mut |expr| rebound.extend(with_own_this(expr).iter().map(|it| it.span)));
    // There, `this` would be another member.
    if member == "this"
        && places.first().is_some_and(|it| rebound.iter().any(|&inner| inner.to(it.span) == inner))
    {
        places.clear();
    }
    let places = places.into_iter();
    rewritten(warning, part, cx.slice(mistaken.span), places.map(|it| it.span).collect(), member)
}

fn rewritten(
    warning: Diagnostic,
    part: &ast::Expr,
    wrong: &str,
    mut places: Vec<Span>,
    member: &str,
) -> Diagnostic {
    // In `f.owner == f.owner`, one side is meant as it is.
    part.walk(&mut |expr| {
        if let ExprKind::Compare { left, right, .. } = &expr.kind {
            let from = |offset| places.partition_point(|it| it.start < offset);
            if from(left.span.start) < from(left.span.end) {
                places.drain(from(right.span.start)..from(right.span.end));
            }
        }
    });
    if places.is_empty() {
        return warning;
    }
    let warning = warning.hint(format!("write `{member}` in place of `{wrong}`"));
    warning.fix(
        format!("Change {wrong} to {member}"),
        places.into_iter().map(|it| Edit::new(it, member)),
    )
}

/// The names in an expression, in the order of the text, but for a `this` that means an inner member.
pub(super) fn free_names(root: &ast::Expr) -> Vec<&ast::Expr> {
    let (mut names, mut waiting) = (Vec::new(), vec![(root, false)]);
    while let Some((expr, is_rebound)) = waiting.pop() {
        if expr.as_name().is_some_and(|name| !is_rebound || name != "this") {
            names.push(expr);
        }
        let inner = with_own_this(expr);
        let is_inner = |it: &ast::Expr| inner.iter().any(|inner| inner.span == it.span);
        waiting.extend(expr.operands().into_iter().map(|it| (it, is_rebound || is_inner(it))));
    }
    names.sort_by_key(|name| name.span);
    names
}

/// The operands in which `this` is a member of the expression's own.
fn with_own_this(expr: &ast::Expr) -> Vec<&ast::Expr> {
    match &expr.kind {
        ExprKind::Line { condition, .. } => vec![condition],
        ExprKind::Query { query, range } => {
            let own = range.filter.iter().chain(query.value()).filter(|_| range.alias.is_none());
            let walk = range.source.as_ref().and_then(ast::Source::walk_condition);
            own.chain(walk.map(|(_, condition)| condition)).collect()
        }
        _ => Vec::new(),
    }
}
