//! Makes the cards and decks that a text declares, and sets how many tokens there may be.

use ruleplay_bgl_ir::explain::grouped;
use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::limits;
use ruleplay_bgl_ir::world::{Card, CardKind, Deck, World};
use ruleplay_bgl_syntax::ast::{self, Declaration, Initial, Onlookers, Visibility};
use ruleplay_core::Diagnostic;

use super::symbols::{Symbol, Symbols};
use crate::diagnostics::Diagnostics;
use crate::tiles;

/// A kind of token with no `LIMIT` may have one on each field, and this many in any case.
const LEAST_DEFAULT_LIMIT: usize = 64;

pub(super) fn declare_cards_and_decks<'a>(
    game: &'a ast::Game,
    world: &mut World,
    symbols: &mut Symbols<'a>,
    report: &mut Diagnostics,
) {
    for declaration in &game.declarations {
        let Declaration::Card(card) = declaration else { continue };
        if symbols.card_kinds.declare(&card.name, world.card_kinds.len(), report) {
            let each = card.variables.iter();
            let each = each.filter_map(|each| each_values(&each.initial, world, symbols, report));
            let (name, each) = (card.name.text.clone(), each.collect());
            let outline = card.outline.as_ref().and_then(|it| tiles::outline(it, report));
            let kind =
                CardKind { name, each, outline, edges: tiles::edges(&card.edges, symbols, report) };
            world.card_kinds.push(kind);
            symbols.cards.push(card);
        }
    }
    for declaration in &game.declarations {
        let Declaration::Deck(deck) = declaration else { continue };
        if symbols.values.declare(&deck.name, Symbol::Deck(world.decks.len()), report) {
            add_deck(deck, (None, None), world, symbols, report);
        }
    }
    for seat in 0..world.players {
        game.players
            .decks
            .iter()
            .for_each(|deck| add_deck(deck, (Some(seat), None), world, symbols, report));
    }
}

/// Call it once the holes are cut. The other decks keep their ids.
pub(super) fn declare_decks_of_fields(
    world: &mut World,
    symbols: &Symbols,
    report: &mut Diagnostics,
) {
    let named = symbols.fields.iter().map(|&(field, at)| (at..at + 1, None, &field.decks));
    let boards = world
        .boards
        .iter()
        .zip(&symbols.boards)
        .map(|(board, it)| (board.fields(), board.owner, &it.decks));
    for (fields, owner, decks) in Vec::from_iter(named.chain(boards).filter(|it| !it.2.is_empty()))
    {
        for field in Vec::from_iter(fields.filter(|&it| world.real_fields.contains(it))) {
            decks
                .iter()
                .for_each(|deck| add_deck(deck, (owner, Some(field)), world, symbols, report));
        }
    }
    world.number_elements();
}

pub(super) fn each_values(
    initial: &Initial,
    world: &World,
    symbols: &Symbols,
    report: &mut Diagnostics,
) -> Option<Type> {
    let after_error = Type::numbers(1, 1);
    Some(match initial {
        Initial::EachName(name) => match symbols.name_lists.get(&name.text) {
            Some(list) => {
                let count = world.name_lists[list as usize].members.len();
                Type { names: Some(list), ..Type::numbers(1, count as i32) }
            }
            None if report.excuses(&name.text) => after_error,
            None => {
                let message = format!("no `NAMES` list is called `{}`", name.text);
                let near = symbols.name_lists.closest(&name.text);
                report.add(Diagnostic::error(name.span, message).suggest(near));
                after_error
            }
        },
        Initial::EachNumber(low, high) => {
            match (symbols.size(low, report), symbols.size(high, report)) {
                (Some((low, _)), Some((high, _))) if low <= high => Type::numbers(low, high),
                (Some((low, from)), Some((high, to))) => {
                    let message = format!("there are no numbers from {low} up to {high}");
                    report.error(from.to(to), message);
                    after_error
                }
                _ => after_error,
            }
        }
        _ => return None,
    })
}

fn add_deck(
    deck: &ast::Deck,
    (owner, field): (Option<usize>, Option<usize>),
    world: &mut World,
    symbols: &Symbols,
    report: &mut Diagnostics,
) {
    let too_many = |span, most: usize, things: &str| {
        let error = Diagnostic::error(span, format!("this makes too many {things}"));
        error.hint(format!("a game can have at most {} {things}", grouped(most)))
    };
    if world.decks.len() == limits::DECKS {
        return report.give_up(too_many(deck.name.span, limits::DECKS, "decks"));
    }
    let first = world.cards.len();
    for (copies, name) in &deck.cards {
        if report.has_given_up() {
            return;
        }
        let Some(kind) = symbols.card_kinds.get(&name.text) else {
            if report.excuses(&name.text) {
                continue;
            }
            let error =
                Diagnostic::error(name.span, format!("no `CARD` is called `{}`", name.text));
            report.add(match symbols.card_kinds.closest(&name.text) {
                _ if is_times_sign(&name.text) => {
                    error.hint("the number of copies comes first, with no `x`: `5 Guard`")
                }
                None => error.hint(format!("declare it with `CARD {}`", name.text)),
                near => error.suggest(near),
            });
            continue;
        };
        let each = &world.card_kinds[kind].each;
        let family = each.iter().fold(1, |size: u64, of| size.saturating_mul(of.number_count()));
        let count = family.saturating_mul(
            copies.as_ref().map_or(1, |copies| symbols.size_from(0, copies, report) as u64),
        );
        if count > (limits::CARDS - world.cards.len()) as u64 {
            return report.give_up(too_many(name.span, limits::CARDS, "cards"));
        }
        let cards = (0..count).map(|number| Card { kind, each: combination(each, number) });
        world.cards.extend(cards);
    }
    let (name, cards) = (deck.name.text.clone(), first..world.cards.len());
    let visibility = match (deck.visibility, &deck.seen_by) {
        (Visibility::Private, Some(Onlookers::Others(_))) if owner.is_some() => Visibility::Others,
        (declared, _) => declared,
    };
    world.decks.push(Deck { name, owner, field, visibility, cards });
}

/// The values of one card of a family, counting with the last attribute changing fastest.
fn combination(each: &[Type], mut number: u64) -> Vec<i32> {
    let mut values = vec![0; each.len()];
    for (value, of) in values.iter_mut().zip(each).rev() {
        *value = of.low + (number % of.number_count()) as i32;
        number /= of.number_count();
    }
    values
}

pub(super) fn limit_tokens(world: &mut World, symbols: &Symbols, report: &mut Diagnostics) {
    let default = world.real_fields.len().max(LEAST_DEFAULT_LIMIT);
    for (kind, token) in symbols.tokens.iter().enumerate() {
        let limit = token.limit.as_ref().map_or(default, |size| symbols.size_from(0, size, report));
        let limit = if token.is_per_player { limit * world.players } else { limit };
        if limit > limits::TOKENS - world.token_limit() {
            let most = grouped(limits::TOKENS);
            let error = Diagnostic::error(token.name.span, "this allows too many tokens")
                .hint(format!("all kinds together can have at most {most}; give each a `LIMIT`"));
            return report.give_up(error);
        }
        world.token_kinds[kind].limit = limit;
    }
    world.number_elements();
}

/// As in `5x Guard` or `Guard x5`.
fn is_times_sign(name: &str) -> bool {
    name.strip_prefix(['x', 'X']).is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()))
}
