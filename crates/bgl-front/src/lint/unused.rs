//! Declarations that nothing uses, which is often a step that was left out of the turn.

use std::collections::HashSet;

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_syntax::ast::{self, ActionKind, Declaration, ExprKind, Offer};
use ruleplay_core::{Diagnostic, Edit};

use super::{Context, Place};
use crate::flow::{RoutineKind, Write};

pub(super) fn check(cx: &Context) {
    let mut is_called = vec![false; cx.flow.routines.len()];
    cx.flow.calls.values().for_each(|&callee| is_called[callee] = true);
    let delete = |warning: Diagnostic, name: &ast::Name| {
        warning.fix(format!("Delete {}", name.text), [cx.delete(cx.declaration_of(name))])
    };
    for (routine, _) in cx.flow.routines.iter().zip(&is_called).filter(|(_, called)| !**called) {
        let Some(name) = routine.name else { continue };
        let written = cx.slice(name.span);
        match routine.kind {
            RoutineKind::Action => cx.warn(name.span, format!("nothing runs `{written}`"), |it| {
                delete(
                    it.hint(format!("write `DO {written}` where it should happen, or delete it")),
                    name,
                )
            }),
            RoutineKind::Define => cx.warn(name.span, format!("nothing uses `{written}`"), |it| {
                delete(
                    it.hint(
                        "a `DEFINE` does nothing by itself: test it, as in an `IF` or a `WHERE`",
                    ),
                    name,
                )
            }),
            _ => {}
        }
    }
    check_cards(cx, &is_called);
    check_events(cx);
    let mentions = cx.names.mentions.iter().filter(|it| it.is_read());
    let read: HashSet<_> = mentions.filter_map(|it| cx.names.local(it.span)).collect();
    for declaration in &cx.game.declarations {
        let parameters = match declaration {
            Declaration::Action(action) => &action.parameters,
            Declaration::Define(define) => &define.parameters,
            Declaration::Option { name, .. }
                if !cx.reads.contains(&Place::Variable(&name.text)) =>
            {
                let message =
                    format!("nothing reads `{}`, so setting it changes nothing", name.text);
                cx.warn(name.span, message, |it| {
                    delete(it.hint("write it in place of its number in the rules"), name)
                });
                continue;
            }
            _ => continue,
        };
        for name in
            parameters.iter().filter(|it| !read.contains(&it.span) && !it.text.starts_with('_'))
        {
            cx.warn(name.span, format!("nothing reads the parameter `{}`", name.text), |warning| {
                let hint = "use it where the argument should count, or start its name with `_`";
                warning.hint(hint).change_to(&format!("_{}", name.text))
            });
        }
    }
}

fn check_events(cx: &Context) {
    let raises = cx.actions.iter().filter_map(|(_, action)| match &action.kind {
        ActionKind::Raise { event, .. } => Some(&event.text),
        _ => None,
    });
    let mut known: HashSet<_> = raises.collect();
    let events = cx.game.declarations.iter().flat_map(Declaration::triggers).map(|it| &it.name);
    for event in events.filter(|it| known.insert(&it.text)) {
        cx.warn(event.span, format!("nothing raises `{}`, so this never runs", event.text), |it| {
            it.hint(format!("write `RAISE {} IN` and a deck, where it should happen", event.text))
        });
    }
}

/// A card's `ACTION` needs a `RESOLVE`, and its `CONDITION` a `PLAYABLE`.
fn check_cards(cx: &Context, is_called: &[bool]) {
    let first_unused = |kind| {
        let mut all = cx
            .flow
            .routines
            .iter()
            .zip(is_called)
            .filter(|(it, _)| it.kind == kind && !it.is_trigger);
        let (_, &is_used) = all.next()?;
        all.next().filter(|_| !is_used).and_then(|(card, _)| Some((card.name?, card.span())))
    };
    if let Some((name, body)) = first_unused(RoutineKind::CardAction) {
        let opening = ruleplay_core::Span { end: body.start + 1, ..body };
        let message = format!("no card's `ACTION` ever runs, not even that of `{}`", name.text);
        cx.warn(opening, message, |mut warning| {
            warning = warning.hint("moving a card does not run it: write `RESOLVE` and the card");
            let Some(play) = played_card(cx) else { return warning };
            let block = play.arm.map(|arm| &arm.body).filter(|it| !it.actions.is_empty()).unwrap_or(play.block);
            let moves_it = |action: &&ast::Action| {
                matches!(&action.kind, ActionKind::MoveCard { card, .. } if card.as_name() == play.variable())
            };
            let resolve = format!("RESOLVE {}", cx.slice(play.target.name.span));
            match block.actions.iter().find(moves_it) {
                Some(action) => warning.fix(format!("Add {resolve}"), [cx.insert_after(action, &resolve)]),
                None => warning,
            }
        });
    }
    if let Some((name, condition)) = first_unused(RoutineKind::CardCondition) {
        let message =
            format!("no card's `CONDITION` is ever tested, not even that of `{}`", name.text);
        cx.warn(condition, message, |mut warning| {
            warning = warning.hint("offer only the cards that pass it: `WHERE PLAYABLE(this)`");
            let Some(arm @ ast::Arm { offer: Offer::Select(select), .. }) =
                played_card(cx).and_then(|it| it.arm)
            else {
                return warning;
            };
            let edits = match &select.filter {
                None => vec![Edit::insert(arm.span.end, " WHERE PLAYABLE(this)")],
                Some(it) if matches!(it.kind, ExprKind::Or(_)) => {
                    cx.wrap(it.span, "(", ") AND PLAYABLE(this)").into()
                }
                Some(it) => vec![Edit::insert(it.span.end, " AND PLAYABLE(this)")],
            };
            warning.fix("Offer only playable cards", edits)
        });
    }
}

/// The choice of a card in `RULES`, if there is just one.
fn played_card<'a>(cx: &Context<'a>) -> Option<Write<'a>> {
    let mut choices = cx.flow.routines[*cx.flow.entries.last()?].writes();
    choices.retain(|write| match write.arm.map(|arm| &arm.offer) {
        Some(Offer::Select(select)) => {
            select.kind.as_ref().and_then(|it| cx.class_of_kind(it)) == Some(Class::Card)
        }
        _ => false,
    });
    choices.pop().filter(|_| choices.is_empty())
}
