//! Actions and values that do nothing, or not what they look like.

use std::collections::HashMap;

use ruleplay_bgl_syntax::ast::{self, ActionKind, ExprKind, Offer, Operator};
use ruleplay_core::{Edit, Span};

use super::{Context, Place};

pub(super) fn check<'a>(cx: &Context<'a>) {
    for (_, write) in cx.writes.values().flatten() {
        let Some(value) = write.value() else { continue };
        let target = Span { end: write.target.name.span.end, ..write.action.span };
        // A token that is put on its own field becomes the latest arrival.
        if cx.slice(target) == cx.slice(value.span) && !Place::of(write.target).is_builtin() {
            cx.warn(write.action.span, "this stores what is there already", |warning| {
                let warning = warning.hint("one side may need another name");
                warning.fix("Delete it", [cx.delete_action(write.action, write.block)])
            });
        }
    }
    for &(_, action) in &cx.actions {
        match &action.kind {
            ActionKind::Deal { from, to, .. } if cx.spelling(from) == cx.spelling(to) => {
                cx.warn(
                    action.span,
                    "this deals from a deck to itself, so nothing moves",
                    |warning| warning.hint("one of the two needs another name"),
                );
            }
            ActionKind::Decide { arms, .. } => check_labels(cx, arms),
            ActionKind::Say { .. } => check_message(cx, action),
            _ => {}
        }
    }
    cx.expressions.iter().for_each(|&(_, expr)| check_fraction(cx, expr));
}

fn check_labels(cx: &Context, arms: &[ast::Arm]) {
    let mut seen = HashMap::new();
    for arm in arms {
        let Offer::Label { text, condition: None } = &arm.offer else { continue };
        if let Some(first) = seen.insert(&text.value, text.span) {
            cx.warn(
                text.span,
                "two choices have this text, so a player cannot tell them apart",
                |warning| {
                    warning.related(first, "this is the other").hint("give each a text of its own")
                },
            );
        }
    }
}

/// `SAY "You have me.score"`, which shows just those letters.
fn check_message<'a>(cx: &Context<'a>, action: &ast::Action) {
    let written = cx.slice(action.span);
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut start, mut is_value, mut is_text) = (None, false, false);
    for (at, c) in written.char_indices() {
        if is_name(c) || c == '.' && start.is_some() {
            start = start.or(Some(at));
            continue;
        }
        let path = start.take().map(|start| (start, written[start..at].trim_end_matches('.')));
        if let Some((start, path)) =
            path.filter(|(_, it)| is_text && !is_value && it.starts_with("me."))
            && path
                .rsplit('.')
                .next()
                .is_some_and(|last| cx.is_declared(Place::Attribute(last)) || last == "cardCount")
        {
            let start = action.span.start + start as u32;
            let span = Span { start, end: start + path.len() as u32 };
            let message = format!("this shows the words \"{path}\", not the value");
            cx.warn(span, message, |warning| warning.write(&format!("{{{path}}}")));
        }
        is_value = c == '{' || is_value && c != '}';
        is_text ^= c == '"' && !written[..at].ends_with('\\');
    }
}

/// `1 / 2 * gold`, which is 0 times `gold`.
fn check_fraction(cx: &Context, expr: &ast::Expr) {
    let ExprKind::Arithmetic { first, rest } = &expr.kind else { return };
    let [(Operator::Divide, below), later @ ..] = &rest[..] else { return };
    let Some((top, bottom)) = first.as_int().zip(below.as_int()) else { return };
    let factor = later.first().filter(|(operator, _)| *operator == Operator::Multiply);
    if top <= 0 || bottom <= 0 || top % bottom == 0 || factor.is_none() && top > bottom {
        return;
    }
    let span = first.span.to(below.span);
    let message = format!("numbers are whole, so {} is {}", cx.quote(span), top / bottom);
    cx.warn(span, message, |warning| {
        let warning =
            warning.hint(format!("multiply first, and divide last, as in `x * {top} / {bottom}`"));
        let Some((_, factor)) = factor else { return warning };
        let new = format!("{} * {top} / {bottom}", cx.slice(factor.span));
        warning.fix(format!("Change to {new}"), [Edit::new(span.to(factor.span), new)])
    });
}
