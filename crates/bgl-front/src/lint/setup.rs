//! A `SETUP` that sets up only player 1, who is `me` there.

use std::collections::HashMap;

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_syntax::ast::{self, ActionKind, Declaration};

use super::{Context, Place};

pub(super) fn check<'a>(cx: &Context<'a>) {
    if cx.game.players.fewest.value < 2 {
        return;
    }
    let blocks = cx.game.declarations.iter().filter_map(|declaration| match declaration {
        Declaration::Setup(block) => Some(block),
        _ => None,
    });
    let outermost: Vec<_> = blocks.flat_map(|block| &block.actions).collect();
    check_deals(cx, &outermost);
    check_owners(cx, &outermost);
}

/// `DEAL 5 FROM stock TO me.hand`, where nothing else in the setup gives anyone such cards.
fn check_deals<'a>(cx: &Context<'a>, outermost: &[&'a ast::Action]) {
    let mut fillings = HashMap::<_, usize>::new();
    for (_, action) in cx.actions.iter().filter(|&&(id, _)| cx.in_setup[id]) {
        if let ActionKind::Deal { to, .. } | ActionKind::MoveCard { deck: to, .. } = &action.kind {
            *fillings.entry(cx.place(to)).or_default() += 1;
        }
    }
    for action in outermost {
        let ActionKind::Deal { count: Some(count), to, .. } = &action.kind else { continue };
        let is_mine = matches!(&to.kind, ast::ExprKind::Path { root, steps } if steps.len() == 1 && cx.is_me(root));
        if is_mine
            && count.as_int() != Some(1)
            && fillings.get(&cx.place(to)) == Some(&1)
            && !fillings.contains_key(&None)
        {
            cx.warn(
                action.span,
                "this deals to player 1 alone, who is `me` in `SETUP`",
                |warning| {
                    warning
                        .hint("to deal to each player, put it in `FOR EVERYONE { }`")
                        .hint("if it is meant for player 1, put it in `PLAYER 1 SETUP`")
                        .fix("Deal to everyone", cx.wrap(action.span, "FOR EVERYONE { ", " }"))
                },
            );
        }
    }
}

/// Several tokens, all of them player 1's for good, in rules that ask whose a token is.
fn check_owners(cx: &Context, outermost: &[&ast::Action]) {
    let is_spawn = |action: &ast::Action| matches!(action.kind, ActionKind::Spawn { .. });
    let spawns: Vec<_> = outermost.iter().filter(|it| is_spawn(it)).collect();
    let owner = Place::Attribute("owner");
    let is_mine = |expr: &ast::Expr| match &expr.kind {
        ast::ExprKind::Compare { left, right, .. } => {
            cx.slice(left.span) == "this.owner" && cx.slice(right.span) == "me"
        }
        _ => false,
    };
    let picks_own = |(_, action): &(_, &ast::Action)| {
        let ActionKind::Decide { arms, .. } = &action.kind else { return false };
        arms.iter().any(|arm| match &arm.offer {
            ast::Offer::Select(select) => {
                select.kind.as_ref().and_then(|it| cx.class_of_kind(it)) == Some(Class::Token)
                    && select
                        .filter
                        .iter()
                        .flat_map(|it| it.operands().into_iter().chain([it]))
                        .any(is_mine)
            }
            ast::Offer::Label { .. } | ast::Offer::Several { .. } => false,
        })
    };
    if let Some(last) = spawns.last()
        && spawns.len() == cx.actions.iter().filter(|(_, it)| is_spawn(it)).count()
        && !cx.writes.contains_key(&owner)
        && !cx.is_declared(owner)
        && !cx.writes.contains_key(&Place::Variable("currentPlayer"))
        && cx.actions.iter().any(picks_own)
    {
        cx.warn(last.span, "every token belongs to player 1, who is `me` in `SETUP`", |warning| {
            warning
                .hint("spawn another player's in `FOR me.next { }`, or in `PLAYER 2 SETUP`")
                .fix("Give this one to player 2", cx.wrap(last.span, "FOR me.next { ", " }"))
        });
    }
}
