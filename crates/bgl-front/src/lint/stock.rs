//! Cards and tokens that never come into play, and decks that are dealt in the order of the text.

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_syntax::ast::{self, ActionKind, Declaration, ExprKind, Visibility};
use ruleplay_core::{Edit, Span};

use super::{Context, Place};
use crate::flow::{Body, RoutineKind};

/// What the text does with the decks, each known by the last name of the path to it.
#[derive(Default)]
struct DeckUses<'a> {
    filled: HashSet<Place<'a>>,
    shuffles: HashMap<Place<'a>, Vec<&'a ast::Action>>,
    /// The first `DEAL` from each.
    deals: HashMap<Place<'a>, &'a ast::Action>,
    /// Some action names its deck by a variable, so that it may be any.
    fills_any: bool,
    shuffles_any: bool,
}

pub(super) fn check<'a>(cx: &Context<'a>) {
    let shared = cx.game.declarations.iter().filter_map(|declaration| match declaration {
        Declaration::Deck(deck) => Some((Place::Variable(&deck.name.text), deck)),
        _ => None,
    });
    let own = cx.game.players.decks.iter().map(|deck| (Place::Attribute(&deck.name.text), deck));
    let decks: Vec<_> = own.chain(shared).collect();
    check_kinds(cx, &decks);
    let uses = deck_uses(cx, &decks);
    let cards = cx.game.declarations.iter().filter(|it| matches!(it, Declaration::Card(_)));
    let mut attributes = cards.flat_map(Declaration::variables);
    let order_matters = attributes.any(|it| cx.reads.contains(&Place::Attribute(&it.name.text)))
        || cx
            .flow
            .routines
            .iter()
            .any(|it| it.kind == RoutineKind::CardAction && it.name.is_some());
    let families: HashSet<_> =
        cx.world.card_kinds.iter().filter(|it| !it.each.is_empty()).map(|it| &it.name).collect();
    for &(place, deck) in &decks {
        let name = &deck.name;
        let is_used = cx.reads.contains(&place) && !cx.writes.contains_key(&place);
        if is_used && deck.cards.is_empty() && !uses.fills_any && !uses.filled.contains(&place) {
            cx.warn(name.span, format!("no card ever gets into `{}`", name.text), |warning| {
                warning.hint("list its cards after it in `{ }`, or `DEAL` some to it in `SETUP`")
            });
        }
        let is_mixed = deck
            .cards
            .iter()
            .any(|(_, it)| it.text != deck.cards[0].1.text || families.contains(&it.text));
        if deck.visibility == Visibility::Private && is_mixed && order_matters && !uses.shuffles_any
        {
            check_shuffled(cx, place, &uses);
        }
    }
}

fn check_kinds(cx: &Context, decks: &[(Place, &ast::Deck)]) {
    let listed: HashSet<_> =
        cx.game.decks().flat_map(|deck| &deck.cards).map(|(_, it)| &it.text).collect();
    let spawns = cx.actions.iter().filter_map(|(_, action)| match &action.kind {
        ActionKind::Spawn { kind, .. } | ActionKind::Change { kind, .. } => Some(&kind.text),
        _ => None,
    });
    let spawned: HashSet<_> = spawns.collect();
    for declaration in &cx.game.declarations {
        match declaration {
            Declaration::Card(ast::Card { name, .. }) if !listed.contains(&name.text) => {
                cx.warn(
                    name.span,
                    format!("no deck has `{}`, so it is not in the game", name.text),
                    |warning| {
                        let warning = warning.hint(
                            "list it in a deck's `{ }`; `0` before it leaves it out on purpose",
                        );
                        let mut lists =
                            decks.iter().filter_map(|(_, deck)| Some((deck, deck.cards.last()?)));
                        let (Some((deck, (_, last))), None) = (lists.next(), lists.next()) else {
                            return warning;
                        };
                        let edit =
                            Edit::insert(last.span.end, format!("  {}", cx.slice(name.span)));
                        warning.fix(format!("List it in {}", deck.name.text), [edit])
                    },
                );
            }
            Declaration::Token(ast::Token { name, .. }) if !spawned.contains(&name.text) => {
                cx.warn(
                    name.span,
                    format!("no `{}` is ever put on the board", name.text),
                    |warning| {
                        warning.hint(format!(
                            "write `SPAWN {} TO` and a field, in `SETUP` or in the rules",
                            name.text
                        ))
                    },
                );
            }
            _ => {}
        }
    }
}

fn deck_uses<'a>(cx: &Context<'a>, decks: &[(Place<'a>, &ast::Deck)]) -> DeckUses<'a> {
    let fixed = decks.iter().map(|&(place, _)| place).filter(|it| !cx.writes.contains_key(it));
    let known: HashSet<_> = fixed.collect();
    let deck = |expr| cx.place(expr).filter(|place| known.contains(place));
    let mut uses = DeckUses::default();
    for &(_, action) in &cx.actions {
        match &action.kind {
            ActionKind::MoveCard { deck: to, .. } | ActionKind::Deal { to, .. } => {
                uses.fills_any |= deck(to).is_none();
                uses.filled.extend(deck(to));
            }
            ActionKind::Shuffle(shuffled) => match deck(shuffled) {
                Some(place) => uses.shuffles.entry(place).or_default().push(action),
                None => uses.shuffles_any = true,
            },
            _ => {}
        }
        // To move a whole deck is not to deal it out.
        if let ActionKind::Deal { count: Some(_), from, .. } = &action.kind
            && let Some(place) = deck(from)
        {
            uses.deals.entry(place).or_insert(action);
        }
    }
    uses
}

fn check_shuffled<'a>(cx: &Context<'a>, place: Place<'a>, uses: &DeckUses<'a>) {
    let Some(deal @ ast::Action { kind: ActionKind::Deal { from, .. }, .. }) =
        uses.deals.get(&place)
    else {
        return;
    };
    let within = |outer: Span, inner: Span| outer.to(inner) == outer;
    let setup = || {
        let mut setups = cx.flow.entries.iter().map(|&id| &cx.flow.routines[id]);
        match setups.find(|it| it.kind == RoutineKind::Setup && within(it.span(), deal.span))?.body
        {
            Body::Block(block) => Some(block),
            _ => None,
        }
    };
    let shuffle = format!("SHUFFLE {}", cx.slice(from.span));
    let shuffle_first = || {
        let first = setup()?.actions.first().filter(|_| matches!(from.kind, ExprKind::Name(_)));
        Some(cx.insert_before(first.unwrap_or(deal).span.start, &shuffle))
    };
    match uses.shuffles.get(&place).map(Vec::as_slice) {
        None => {
            let message =
                format!("nothing shuffles `{}`, so every game has the same deal", place.name());
            cx.warn(from.span, message, |warning| {
                let warning =
                    warning.hint(format!("write `{shuffle}` in `SETUP`, before any deal"));
                match shuffle_first() {
                    Some(edit) => warning.fix(format!("Add {shuffle}"), [edit]),
                    None => warning,
                }
            });
        }
        // Dealing the known top cards first, to set them aside, names a shared deck.
        Some([only])
            if only.span > deal.span && deals_to_players(deal) && cx.is_open(from.span) =>
        {
            let Some(block) = setup().filter(|it| within(it.span, only.span)) else { return };
            let message = format!("`{}` is shuffled only after this deal", place.name());
            cx.warn(from.span, message, |warning| {
                let warning =
                    warning.related(only.span, "it is shuffled here").hint("shuffle it first");
                let is_outermost = block.actions.iter().any(|it| it.span == only.span);
                let delete = is_outermost.then(|| cx.delete(only.span));
                warning.fix("Shuffle it first", shuffle_first().into_iter().chain(delete))
            });
        }
        Some(_) => {}
    }
}

fn deals_to_players(deal: &ast::Action) -> bool {
    matches!(&deal.kind, ActionKind::Deal { to, .. } if matches!(to.kind, ExprKind::Path { .. }))
}
