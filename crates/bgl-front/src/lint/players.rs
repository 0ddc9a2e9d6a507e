//! Loops and rankings that seem to treat each player in turn, but treat only one.

use std::collections::HashMap;

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_syntax::ast::{self, ActionKind, Actor, Control, Exit, ExprKind, KindWord, Offer};
use ruleplay_core::{Edit, Span};

use super::candidates::{free_names, in_place_of};
use super::{Context, Place};
use crate::flow::{Body, RoutineId, Step, walk};

pub(super) fn check<'a>(cx: &Context<'a>) {
    if cx.game.players.most.value == 1 {
        return;
    }
    let mut finder = Finder { cx, uses_me: vec![false; cx.flow.routines.len()] };
    for &id in &cx.flow.callees_first {
        let routine = &cx.flow.routines[id];
        finder.uses_me[id] = match routine.body {
            Body::Block(block) => finder.uses(&block.actions, None).acts_for_me(),
            Body::Expr(expr) => finder.mentions_me(expr),
            Body::AnyCard => routine.callees.iter().any(|&card| finder.uses_me[card]),
        };
    }
    let reads = places_of_reads(cx);
    for &(id, action) in &cx.actions {
        match &action.kind {
            ActionKind::ForEach { range, body } if range.kind.word == KindWord::Player => {
                finder.for_each_player(id, action, range, body);
            }
            ActionKind::ForEveryone(body) => check_last_choice(cx, body, &reads),
            ActionKind::Rank { keys, .. } => keys.iter().for_each(|key| finder.ranking(key)),
            ActionKind::Winners { condition, .. } => finder.ranking(condition),
            _ => {}
        }
    }
}

struct Finder<'c, 'a> {
    cx: &'c Context<'a>,
    /// By routine: whether it depends on who the current player is.
    uses_me: Vec<bool>,
}

/// How some actions depend on the current player, outside any `FOR` that changes who that is.
#[derive(Default)]
struct Uses<'a> {
    me: Vec<Span>,
    results: Vec<&'a ast::Action>,
    decides: bool,
    /// By an action such as `SPAWN`, or by way of another routine.
    implicitly: bool,
    member: bool,
}

impl Uses<'_> {
    fn acts_for_me(&self) -> bool {
        !self.me.is_empty() || !self.results.is_empty() || self.decides || self.implicitly
    }
}

impl<'a> Finder<'_, 'a> {
    fn for_each_player(
        &self,
        id: RoutineId,
        action: &ast::Action,
        range: &'a ast::Range,
        body: &'a ast::Block,
    ) {
        let (cx, alias) = (self.cx, range.alias.as_ref());
        let uses = self.uses(&body.actions, alias);
        let is_about_me = range.filter.as_ref().is_some_and(|it| self.mentions_me(it));
        if !uses.member {
            // "For each other player, I gain a point" is sound.
            let counts_others = range.filter.is_some() && (is_about_me || alias.is_none());
            let is_slip = match counts_others {
                true => uses.decides && alias.is_some() || !is_about_me && !uses.results.is_empty(),
                false => uses.acts_for_me(),
            };
            if is_slip {
                self.warn_of_loop(action, range, body, &uses);
            }
            return;
        }
        let Some(alias) = alias.filter(|_| !is_about_me).map(|it| cx.slice(it.span)) else {
            return;
        };
        if uses.me.is_empty() && !uses.implicitly {
            for result in uses.results {
                let word = cx.slice(result.span);
                let message =
                    format!("this `{word}` is for whoever has the turn, not for `{alias}`");
                cx.warn(result.span, message, |it| it.write(&format!("FOR {alias} {{ {word} }}")));
            }
        }
        for inner in body.actions.iter().filter(|_| range.filter.is_none()) {
            let uses = self.uses(std::slice::from_ref(inner), range.alias.as_ref());
            let is_for_each = match &inner.kind {
                ActionKind::Assign { operator: None, target, .. } => target.element.is_some(),
                ActionKind::Deal { .. } | ActionKind::Shuffle(_) => true,
                _ => !cx.in_play[id],
            };
            if let Some(&first) = uses.me.first().filter(|_| is_for_each && !uses.member) {
                cx.warn(first, "`me` is the same player in every pass of this loop", |warning| {
                    let edits = uses.me.iter().map(|&span| Edit::new(span, alias));
                    let warning = warning.hint(format!("the loop's player is `{alias}`"));
                    warning.fix(format!("Change me to {alias}"), edits)
                });
            }
        }
    }

    fn warn_of_loop(
        &self,
        action: &ast::Action,
        range: &ast::Range,
        body: &ast::Block,
        uses: &Uses,
    ) {
        let cx = self.cx;
        cx.warn(action.span, "`me` is the same player in every pass of this", |mut warning| {
            let alias = range.alias.as_ref().map(|it| cx.slice(it.span));
            let is_only_named = uses.results.is_empty() && !uses.decides && !uses.implicitly;
            let inside = Span { start: body.span.start + 1, end: body.span.end - 1 };
            warning = match alias {
                Some(alias) if is_only_named => warning
                    .hint(format!("write `{alias}` in place of `me`"))
                    .fix(format!("Change me to {alias}"), uses.me.iter().map(|&it| Edit::new(it, alias))),
                Some(alias) => warning
                    .hint(format!("to let `{alias}` act, put the actions in `FOR {alias} {{ }}`"))
                    .fix(format!("Let {alias} act"), cx.wrap(inside, &format!(" FOR {alias} {{"), "} ")),
                None if range.filter.is_some() => warning
                    .hint("name the player with `AS p`, and put the actions in `FOR p { }`"),
                None => warning,
            };
            if range.filter.is_some() {
                return warning;
            }
            let hint = "to let each player act in turn, write `FOR EVERYONE`; to repeat it for one, \
                        `REPEAT playerCount`";
            warning.hint(hint).change_to("FOR EVERYONE")
        });
    }

    /// What should tell the players apart. With `me` for `this`, all would quietly fare alike.
    fn ranking(&self, key: &'a ast::Expr) {
        let (cx, names) = (self.cx, free_names(key));
        let is_player = |it: &&&'a ast::Expr| {
            cx.class_of(it) == Some(Class::Player) && cx.names.local(it.span).is_none()
        };
        let player = names.iter().find(is_player);
        if names.iter().any(|it| it.as_name() == Some("this"))
            || player.is_none() && !self.mentions_me(key)
        {
            return;
        }
        cx.warn(key.span, "this is the same for every player", |warning| {
            let warning = warning.hint(match player.is_none_or(|it| cx.is_me(it)) {
                true => "`me` is whoever has the turn; each player is `this`",
                false => "each player is `this`",
            });
            match player {
                Some(player) => in_place_of(cx, warning, key, &names, player, "this"),
                None => warning,
            }
        });
    }

    fn uses(&self, actions: &'a [ast::Action], member: Option<&ast::Name>) -> Uses<'a> {
        let (cx, mut uses) = (self.cx, Uses::default());
        let mut waiting: Vec<_> = actions.iter().map(|action| (action, true)).collect();
        while let Some((action, is_same_player)) = waiting.pop() {
            let summary = action.summary();
            for root in summary.reads {
                root.walk(&mut |expr| {
                    let declared = match &expr.kind {
                        ExprKind::Name(name) => cx.names.local(name.span),
                        _ => None,
                    };
                    uses.member |= member.is_some_and(|it| declared == Some(it.span));
                    uses.me.extend((is_same_player && cx.is_me(expr)).then_some(expr.span));
                    uses.implicitly |= is_same_player && self.calls_with_me(expr);
                });
            }
            match summary.control {
                _ if !is_same_player => {}
                Control::Exit(Exit::Player) => uses.results.push(action),
                Control::Decide(_) => uses.decides = true,
                _ if summary.actor == Actor::CurrentPlayer => uses.implicitly = true,
                _ => uses.implicitly |= cx.callee(action).is_some_and(|it| self.uses_me[it]),
            }
            let inner = summary.blocks.into_iter().flat_map(|block| &block.actions);
            waiting.extend(inner.map(|it| (it, is_same_player && summary.actor != Actor::Others)));
        }
        uses.me.sort();
        uses
    }

    fn mentions_me(&self, root: &'a ast::Expr) -> bool {
        let mut found = false;
        root.walk(&mut |expr| found |= self.cx.is_me(expr) || self.calls_with_me(expr));
        found
    }

    fn calls_with_me(&self, expr: &ast::Expr) -> bool {
        let span = match &expr.kind {
            ExprKind::Name(name) | ExprKind::Call { name, .. } => name.span,
            ExprKind::Playable(_) => expr.span,
            _ => return false,
        };
        self.cx.flow.calls.get(&span).is_some_and(|&callee| self.uses_me[callee])
    }
}

/// Where each variable is read, in the order of the text.
fn places_of_reads<'a>(cx: &Context<'a>) -> HashMap<&'a str, Vec<Span>> {
    let mut reads = HashMap::<_, Vec<_>>::new();
    for routine in &cx.flow.routines {
        walk(&routine.steps, &mut |step| {
            if let Step::Read(name, _) = step {
                reads.entry(name.text.as_str()).or_default().push(name.span);
            }
        });
    }
    reads.values_mut().for_each(|places| places.sort());
    reads
}

/// `FOR EVERYONE { SELECT NUMBER AS bid ... }`, which keeps only the last player's bid.
fn check_last_choice<'a>(cx: &Context<'a>, body: &'a ast::Block, reads: &HashMap<&str, Vec<Span>>) {
    let calls = std::cell::LazyCell::new(|| {
        let mut calls = false;
        let is_call = |expr: &ast::Expr| {
            cx.flow.calls.contains_key(&match &expr.kind {
                ExprKind::Call { name, .. } => name.span,
                _ => expr.span,
            })
        };
        body.walk(&mut |action| {
            calls |= cx.callee(action).is_some();
            action.expressions().iter().for_each(|it| it.walk(&mut |expr| calls |= is_call(expr)));
        });
        calls
    });
    for action in &body.actions {
        let target = match &action.kind {
            ActionKind::Roll { target, .. } => target,
            ActionKind::Decide { arms, .. } => match &arms[..] {
                [ast::Arm { offer: Offer::Select(select), .. }] => &select.target,
                _ => continue,
            },
            _ => continue,
        };
        let (place, name) = (Place::of(target), target.name.text.as_str());
        let Some(reads) = reads.get(name).filter(|_| target.variable().is_some()) else { continue };
        let next = reads.get(reads.partition_point(|span| span.start < body.span.start));
        if let Some(&read) = next.filter(|span| span.start >= body.span.end)
            && cx.writes_to(place).len() == 1
            && !*calls
        {
            let message = format!("each player's `{name}` replaces that of the one before");
            cx.warn(target.name.span, message, |warning| {
                let edits = reads.iter().copied().chain([target.name.span]);
                warning
                    .related(read, "this reads only the last player's")
                    .hint(format!("keep one for each: write `me.{name}`"))
                    .fix(
                        format!("Change to me.{name}"),
                        edits.map(|it| Edit::insert(it.start, "me.")),
                    )
            });
        }
    }
}
