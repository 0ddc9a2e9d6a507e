//! Turns, games and loops that never end, and loops that end at once.

use std::collections::HashSet;

use ruleplay_bgl_syntax::ast::{self, ActionKind, Actor, Control, Exit, ExprKind};
use ruleplay_core::{Edit, Span};

use super::{Context, Place};
use crate::flow::{Body, RoutineKind};

pub(super) fn check(cx: &Context) {
    check_turn_passes(cx);
    check_game_ends(cx);
    let leaves = cx.routines_that(|action| action.exit().is_some_and(|it| it != Exit::Loop));
    for &(_, action) in &cx.actions {
        check_loop_goes_round(cx, action);
        if let ActionKind::While { condition, body } = &action.kind {
            check_loop_ends(cx, action, condition, body, &leaves);
        }
        action.blocks().into_iter().for_each(|block| check_last_words(cx, block));
    }
    cx.game.blocks().for_each(|block| check_last_words(cx, block));
}

/// What some actions do about whose turn it is.
#[derive(Clone, Copy, Default)]
struct Turn {
    /// On some way through, other than a time-out.
    passes: bool,
    /// On every way through.
    is_last: bool,
    decides: bool,
    /// Inside a `FOR`, and not only as the effect of a choice or a card.
    others_decide: bool,
    /// Some way leaves the loop round them.
    breaks: bool,
}

fn turn_of(cx: &Context, block: &ast::Block, routines: &[Turn]) -> Turn {
    let mut turn = Turn::default();
    for action in &block.actions {
        let summary = action.summary();
        let inner: Vec<_> = summary.blocks.iter().map(|it| turn_of(cx, it, routines)).collect();
        let any = |test: fn(&Turn) -> bool| inner.iter().any(test);
        let mut own = Turn {
            passes: any(|it| it.passes),
            is_last: false,
            decides: any(|it| it.decides),
            others_decide: any(|it| it.others_decide),
            breaks: any(|it| it.breaks),
        };
        match summary.control {
            _ if summary.actor == Actor::Others => {
                let others_decide = own.decides || own.others_decide;
                own = Turn { others_decide, decides: false, ..inner[0] };
                own.breaks &= summary.control == Control::Next;
            }
            Control::Next => {
                let is_turn = |it: &&ast::Target| Place::of(it) == Place::Variable("currentPlayer");
                own.passes |= summary.targets.iter().any(is_turn);
            }
            Control::Decide(arms) => {
                let has_none = matches!(action.kind, ActionKind::Decide { when_none: Some(_), .. });
                own.passes = inner[..arms.len() + usize::from(has_none)].iter().any(|it| it.passes);
                own.is_last = inner[..arms.len()].iter().all(|it| it.is_last);
                (own.decides, own.others_decide) = (true, false);
            }
            Control::Branch { has_else } => {
                own.is_last = has_else && inner.iter().all(|it| it.is_last)
            }
            Control::While => {
                own.is_last = summary.reads[0].operands().iter().all(|it| it.as_int().is_some())
                    && !inner[0].breaks;
                own.breaks = false;
            }
            Control::Loop { .. } => own.breaks = false,
            Control::Call(_) | Control::CallCard => {
                own = cx.callee(action).map_or(own, |callee| routines[callee]);
            }
            Control::Exit(Exit::Loop) => own.breaks = true,
            Control::Exit(Exit::Turn) => own.passes = true,
            Control::Exit(Exit::Player | Exit::Game) => own.is_last = true,
        }
        turn.breaks |= own.breaks;
        turn.passes |= own.passes;
        turn.is_last |= own.is_last;
        turn.decides |= own.decides;
        turn.others_decide |= own.others_decide;
    }
    turn
}

fn check_turn_passes(cx: &Context) {
    let mut turns = vec![Turn::default(); cx.flow.routines.len()];
    for &id in &cx.flow.callees_first {
        let routine = &cx.flow.routines[id];
        let cards = || routine.callees.iter().map(|&card| turns[card]);
        turns[id] = match routine.body {
            Body::Block(block) => turn_of(cx, block, &turns),
            _ => Turn {
                passes: cards().any(|it| it.passes),
                decides: cards().any(|it| it.decides),
                ..Turn::default()
            },
        };
    }
    let Turn { passes, is_last, decides, others_decide, .. } = turn_of(cx, &cx.game.rules, &turns);
    let is_slip =
        cx.game.players.most.value > 1 && decides && !(passes || is_last || others_decide);
    let Some(last) = cx.game.rules.actions.last().filter(|_| is_slip) else { return };
    let end = cx.game.rules.span.end;
    let message = "nothing ends the turn here, so the same player goes again and again";
    cx.warn(Span { start: end - 1, end }, message, |warning| {
        let warning = warning.hint("write `END TURN` as the last action of `RULES`");
        warning.fix("Add END TURN", [cx.insert_after(last, "END TURN")])
    });
}

fn check_game_ends(cx: &Context) {
    let is_reached = |id: usize| cx.in_play[id] || cx.in_setup[id];
    let is_ending = |action: &ast::Action| matches!(action.exit(), Some(Exit::Player | Exit::Game));
    // An ending in an action that nothing runs has a warning of its own.
    let has_ending = cx.actions.iter().any(|(_, action)| is_ending(action));
    let decides = |&(id, action): &(usize, &ast::Action)| {
        is_reached(id) && matches!(action.kind, ActionKind::Decide { .. })
    };
    if has_ending || !cx.actions.iter().any(decides) {
        return;
    }
    let start = cx.game.rules.span.start;
    cx.warn(Span { start, end: start + 1 }, "nothing in these rules ends the game", |warning| {
        warning
            .hint("say who wins and when, as in `IF me.score >= 10 { WIN }`, or write `END GAME`")
    });
}

/// `FOR EVERYONE { ...  END TURN }`, which stops after the first player.
fn check_loop_goes_round(cx: &Context, action: &ast::Action) {
    let body = match &action.kind {
        ActionKind::ForEach { range, body } if range.filter.is_none() && range.source.is_none() => {
            body
        }
        ActionKind::ForEveryone(body) | ActionKind::Repeat { body, .. } => body,
        _ => return,
    };
    let leaves = |it: &&ast::Action| matches!(it.exit(), Some(Exit::Turn | Exit::Game));
    let Some(last) = body.actions.last().filter(leaves) else { return };
    let message = format!("{} leaves the loop in its first pass", cx.quote(last.span));
    cx.warn(last.span, message, |warning| {
        let end = Edit::insert(body.span.end, format!("  {}", cx.slice(last.span)));
        let warning = warning.related(action.span, "so this never goes round");
        warning
            .hint("put it after the loop's `}`")
            .fix("Move it after the loop", [cx.delete(last.span), end])
    });
}

/// A `WHILE` that tests variables which nothing inside it changes.
fn check_loop_ends<'a>(
    cx: &Context<'a>,
    action: &ast::Action,
    condition: &'a ast::Expr,
    body: &'a ast::Block,
    leaves_in: &[bool],
) {
    let (mut tested, mut is_plain) = (HashSet::new(), true);
    condition.walk(&mut |expr| match (&expr.kind, cx.place(expr)) {
        (ExprKind::Name(_), Some(_)) if cx.is_me(expr) => {
            tested.insert(Place::Variable("currentPlayer"));
        }
        (ExprKind::Path { steps, .. }, Some(place)) => {
            is_plain &= steps.len() == 1 && !place.is_builtin();
            tested.insert(place);
        }
        (ExprKind::Name(name), place) => {
            is_plain &= !cx.flow.calls.contains_key(&name.span);
            tested.extend(place);
        }
        (ExprKind::Int(_) | ExprKind::Negate(_) | ExprKind::Arithmetic { .. }, _) => {}
        (ExprKind::Compare { .. } | ExprKind::Conditional { .. }, _) => {}
        (ExprKind::Not(_) | ExprKind::And(_) | ExprKind::Or(_), _) => {}
        _ => is_plain = false,
    });
    let (mut may_end, mut calls) = (false, false);
    body.walk(&mut |inner| {
        let callee = cx.callee(inner);
        calls |= callee.is_some();
        may_end |= inner.exit().is_some() || callee.is_some_and(|it| leaves_in[it]);
        // A destroyed token's attributes are missing.
        may_end |= matches!(inner.kind, ActionKind::Destroy(_));
        may_end |= inner.summary().targets.iter().any(|it| tested.contains(&Place::of(it)));
    });
    let is_set_by_call = |&place: &Place<'a>| {
        let kind = |id: usize| cx.flow.routines[id].kind;
        calls
            && cx
                .writes_to(place)
                .iter()
                .any(|&(id, _)| !matches!(kind(id), RoutineKind::Rules | RoutineKind::Setup))
    };
    if is_plain && !may_end && !tested.is_empty() && !tested.iter().any(is_set_by_call) {
        let message = "nothing in this loop changes what it tests, so once begun it never ends";
        cx.warn(action.span, message, |warning| {
            warning.hint("change that inside the loop, or write `IF`, or `REPEAT` and a count")
        });
    }
}

/// With two players, a `WIN` or a `LOSE` ends the game at once.
fn check_last_words(cx: &Context, block: &ast::Block) {
    for pair in block.actions.windows(2).filter(|_| cx.game.players.most.value <= 2) {
        let (result, next) = (&pair[0], &pair[1]);
        if result.exit() == Some(Exit::Player)
            && matches!(next.kind, ActionKind::Say { .. } | ActionKind::Reveal { .. })
        {
            let message = format!("this never runs, since {} ends the game", cx.quote(result.span));
            cx.warn(next.span, message, |warning| {
                let swap = [(result, next), (next, result)];
                let edits = swap.map(|(old, new)| Edit::new(old.span, cx.slice(new.span)));
                warning.hint("change their order").fix("Change their order", edits)
            });
        }
    }
}
