//! A value that nothing reads. A misspelt name on the left of `=` quietly makes a new variable.

use std::collections::{BTreeSet, HashSet};

use ruleplay_bgl_ir::Builtin;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_syntax::ast::{self, ActionKind, Declaration, KindWord, Offer, SourceKind};
use ruleplay_core::{Diagnostic, Edit, closest};

use super::{Context, Place};
use crate::flow::Write;

/// Each costs a search of all names.
const MOST_GUESSES: usize = 50;

pub(super) fn check<'a>(cx: &Context<'a>) {
    let mut guesses = MOST_GUESSES;
    for (&place, writes) in &cx.writes {
        let slips = writes.iter().map(|&(_, write)| write).filter(|it| !is_harmless(cx, it));
        let first = slips.min_by_key(|it| it.target.name.span);
        // The warning about `me.g` explains why `g` is not read.
        let namesake = Place::Attribute(place.name());
        let is_explained =
            place != namesake && cx.writes.contains_key(&namesake) && cx.is_stray(namesake);
        let Some(first) = first.filter(|_| cx.is_stray(place) && !is_explained) else { continue };
        let (name, span) = (place.name(), first.target.name.span);
        if first.is_choice() {
            cx.warn(
                span,
                format!("nothing reads `{name}`, so what goes into it makes no difference"),
                |it| {
                    let it =
                        it.hint("use it in the actions that follow, or start its name with `_`");
                    it.fix(format!("Change to _{name}"), renamed(cx, place, &format!("_{name}")))
                },
            );
            continue;
        }
        cx.warn(
            span,
            format!("`{name}` is set here, but nothing declares or reads it"),
            |warning| {
                guesses = guesses.saturating_sub(1);
                let warning = if guesses > 0 { guess(cx, warning, place, first) } else { warning };
                let deletions = writes.iter().map(|(_, it)| {
                    (!it.is_choice()).then(|| cx.delete_action(it.action, it.block))
                });
                let warning = match warning.hints.is_empty() {
                    true => {
                        warning.hint("read it somewhere, or declare it to show it to the players")
                    }
                    false => warning,
                };
                match deletions.collect::<Option<Vec<_>>>() {
                    Some(edits) => warning.fix("Delete what sets it", edits),
                    None => warning,
                }
            },
        );
    }
    check_declarations(cx);
}

/// An `AS` that the language asks for, where the action does its work without it.
fn is_harmless(cx: &Context, write: &Write) -> bool {
    let Some(ast::Arm { offer: Offer::Select(select), .. }) = write.arm else {
        return matches!(write.action.kind, ActionKind::Spawn { .. });
    };
    let measures = cx.reads.contains(&Place::Attribute("distanceFromSelectedToken"));
    let is_sole = matches!(select.source.as_ref().map(|it| &it.kind),
        Some(SourceKind::Numbers(low, high)) if cx.spelling(low) == cx.spelling(high));
    // A choice that only ends the turn or the game is a way to wait for a player.
    let acts = |action: &ast::Action| action.exit().is_none() || !action.expressions().is_empty();
    let next = write.block.actions.partition_point(|it| it.span <= write.action.span);
    let mut following =
        write.arm.iter().flat_map(|arm| &arm.body.actions).chain(&write.block.actions[next..]);
    let class = select.kind.as_ref().map(|kind| cx.class_of_kind(kind));
    class.is_none()
        || is_sole
        || measures && class == Some(Some(Class::Token))
        || !following.next().is_some_and(acts)
}

fn renamed<'a>(cx: &Context<'a>, place: Place<'a>, new: &str) -> Vec<Edit> {
    cx.writes_to(place).iter().map(|(_, write)| Edit::new(write.target.name.span, new)).collect()
}

fn guess<'a>(
    cx: &Context<'a>,
    warning: Diagnostic,
    place: Place<'a>,
    write: Write<'a>,
) -> Diagnostic {
    let name = place.name();
    let suggest = |warning: Diagnostic, near: &str| {
        warning
            .hint(format!("did you mean `{near}`?"))
            .fix(format!("Change to {near}"), renamed(cx, place, near))
    };
    let is_alike = |other: &Place| std::mem::discriminant(other) == std::mem::discriminant(&place);
    let read = cx
        .reads
        .iter()
        .filter(|it| matches!(it, Place::Attribute(_)) || cx.writes.contains_key(it));
    let mut known: BTreeSet<_> =
        cx.declarations.keys().chain(read).filter(|it| is_alike(it)).map(|it| it.name()).collect();
    if let Some(element) = &write.target.element {
        if cx.writes.contains_key(&Place::Variable(name)) || cx.is_declared(Place::Variable(name)) {
            return stored_by_name(cx, warning, element, write);
        }
        known.extend(Builtin::all_named().map(|(name, ..)| name));
    } else if cx.is_declared(Place::Attribute(name)) {
        let warning = warning.hint(format!("it is an attribute: say whose, as in `me.{name}`"));
        return match cx.game.players.variables.iter().any(|it| it.name.text == name) {
            true => warning
                .fix(format!("Change to me.{name}"), renamed(cx, place, &format!("me.{name}"))),
            false => warning,
        };
    }
    // In `me.points = me.score + 3`, the right side tells what was meant.
    let mut updated = None;
    if let Some(ast::Expr { kind: ast::ExprKind::Arithmetic { first, .. }, .. }) = write.value() {
        updated = cx.place(first).filter(|it| is_alike(it) && cx.is_declared(*it)).map(Place::name);
    }
    match closest(name, known).or(updated) {
        Some(near) => suggest(warning, near),
        None => warning,
    }
}

/// `me.g = 1`, where `g` is a variable that was meant to say which attribute.
fn stored_by_name<'a>(
    cx: &Context<'a>,
    warning: Diagnostic,
    element: &ast::Expr,
    write: Write<'a>,
) -> Diagnostic {
    let (target, action) = (&write.target.name, write.action);
    let (holder, name) = (cx.slice(element.span), cx.slice(target.span));
    let warning = warning.hint(format!(
        "`{holder}.{name}` is an attribute called `{name}`; it has nothing to do with the variable `{name}`"
    ));
    let lists = cx.writes_to(Place::Variable(&target.text)).iter().filter_map(|(_, it)| match &it
        .arm?
        .offer
    {
        Offer::Select(select) => Some(&select.kind.as_ref()?.word),
        Offer::Label { .. } | Offer::Several { .. } => None,
    });
    let lists: HashSet<_> = lists
        .filter_map(|it| if let KindWord::Named(list) = it { Some(list) } else { None })
        .collect();
    let members = cx.game.declarations.iter().find_map(|declaration| match declaration {
        Declaration::Names { name, members } if lists.contains(&name.text) => Some(members),
        _ => None,
    });
    let attributes = attribute_lists(cx).flatten();
    let attributes: std::collections::HashMap<_, _> =
        attributes.map(|it| (it.name.text.to_lowercase(), &it.name)).collect();
    let rest = &cx.text[target.span.end as usize..action.span.end as usize];
    let branch = |(member, _): &(ast::Name, _)| {
        let small = member.text.to_lowercase();
        let attribute = attributes.get(&small).or(attributes.get(&(small + "s")))?;
        let (member, attribute) = (cx.slice(member.span), cx.slice(attribute.span));
        Some(format!("IF {name} == {member} {{ {holder}.{attribute}{rest} }}"))
    };
    let Some(branches) = members.and_then(|it| it.iter().map(branch).collect::<Option<Vec<_>>>())
    else {
        return warning.hint(format!("to go by its value, test `{name}` with an `IF` for each"));
    };
    let chain = branches.join(" ELSE ");
    let chain = if write.block.has_braces(cx.text) { chain } else { format!("{{ {chain} }}") };
    let warning = warning.hint(format!("to go by its value, write `{}`, and so on", branches[0]));
    warning.fix(format!("Test {name} for each of its values"), [Edit::new(action.span, chain)])
}

/// Those of the players, and of each kind of token, field or card.
fn attribute_lists<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a [ast::Variable]> {
    let holders = cx.game.declarations.iter().filter(|it| !matches!(it, Declaration::Variable(_)));
    [&cx.game.players.variables[..]].into_iter().chain(holders.map(Declaration::variables))
}

/// Such as one card's `cots`, where the rules read `cost` and that card has none.
fn check_declarations(cx: &Context) {
    let attributes = cx.declarations.keys().filter(|it| matches!(it, Place::Attribute(_)));
    let decks = cx.game.players.decks.iter().map(|deck| Place::Attribute(&deck.name.text));
    let read: BTreeSet<_> = attributes
        .copied()
        .chain(decks)
        .filter(|it| cx.reads.contains(it))
        .map(Place::name)
        .collect();
    let all = attribute_lists(cx).flat_map(|list| list.iter().map(move |it| (&it.name, list)));
    let mut seen = HashSet::new();
    let unread = all.filter(|(name, _)| !read.contains(&*name.text) && seen.insert(&name.text));
    for (name, siblings) in unread.take(MOST_GUESSES) {
        let near = closest(&name.text, read.iter().copied());
        if let Some(near) = near.filter(|&near| siblings.iter().all(|it| it.name.text != near)) {
            let message = format!("nothing reads `{}`, and `{near}` is not given here", name.text);
            cx.warn(name.span, message, |warning| warning.suggest(Some(near)));
        }
    }
}
