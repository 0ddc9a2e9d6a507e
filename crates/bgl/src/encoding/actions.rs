//! The names that a game's moves can have, as far as the text tells.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::{Offers, header};
use ruleplay_bgl_ir::state::{Memory, Phase};
use ruleplay_bgl_ir::value::{Class, DIRECTIONS, Value};
use ruleplay_bgl_ir::world::Visibility;
use ruleplay_bgl_ir::{
    Access, Domain, Expr, Offer, Op, Program, Range, Rules, Source, bits, limits,
};
use ruleplay_core::{Move, TIMEOUT, Viewer};

use super::observer::decision_blocks;
use crate::moves::{self, label_name, nth_name};

/// Any card can lie anywhere in any deck, so with more such places than this they go unnamed.
const MOST_BLIND_NAMES: usize = 4_096;

pub(super) struct Actions {
    /// By [`Move`].
    routes: Vec<Route>,
    /// By action: that of the next move with the same name, as `Guard~3` is for `Guard~2`.
    namesakes: Vec<Option<u32>>,
}

/// From a move to its action.
#[derive(Clone, Default)]
enum Route {
    #[default]
    ByName,
    Always(u32),
    /// If the mover sees this card.
    Card(usize, u32),
    /// If no token lies under another.
    Token(u32),
    /// A range whose lower bound is worked out in play, with the actions from its least number on.
    Number(Offers, Value, Arc<[u32]>),
}

#[derive(Default)]
struct Names {
    list: Vec<String>,
    places: HashMap<String, u32>,
    /// How often the decision at hand has used each name.
    uses: HashMap<String, usize>,
}

impl Names {
    /// Makes room for one more move of this name, and returns the action of the first.
    fn add(&mut self, name: String) -> u32 {
        let least = usize::from(name == TIMEOUT) + 1;
        let uses = *self.uses.entry(name.clone()).and_modify(|it| *it += 1).or_insert(least);
        let mut place = |name| {
            *self.places.entry(name).or_insert_with_key(|name| {
                self.list.push(name.clone());
                self.list.len() as u32 - 1
            })
        };
        place(nth_name(name.clone(), uses));
        place(nth_name(name, least))
    }

    fn namesake(&self, name: &str) -> Option<u32> {
        let (first, nth) = name.split_once('~').unwrap_or((name, "1"));
        self.places.get(&nth_name(first.to_owned(), nth.parse::<usize>().ok()? + 1)).copied()
    }
}

impl Actions {
    /// The names, and the most moves of one decision that can have others.
    pub fn new(rules: &Rules) -> (Vec<String>, usize, Actions) {
        let (world, mut names, mut spare) = (&rules.world, Names::default(), 0);
        let mut routes = vec![Route::ByName; rules.layout.move_bound as usize];
        for block in decision_blocks(rules) {
            names.uses.clear();
            // An element that two arms offer is still one move.
            let (mut offered, mut blind, mut unnamed) = (HashSet::new(), HashSet::new(), 0);
            for (arm, offers) in
                rules.program.decision(block).arms.iter().zip(&rules.layout.offers[block])
            {
                let first_move = offers.first_move as usize;
                let range = match &arm.offer {
                    Offer::Members { range, .. } => range,
                    Offer::Label { text, .. } => {
                        routes[first_move] = Route::Always(names.add(label_name(text)));
                        continue;
                    }
                };
                if let Domain::Numbers(list) = range.domain {
                    let Some(numbers) = listed_numbers(rules, range) else {
                        unnamed += offers.size;
                        continue;
                    };
                    let least = Value::number(*numbers.start());
                    let actions = numbers.map(|number| names.add(world.number_name(number, list)));
                    let route = Route::Number(*offers, least, actions.collect());
                    routes[first_move..][..offers.size].fill(route);
                    continue;
                }
                for (index, name) in members(rules, range.domain) {
                    if offered.insert(first_move + index) {
                        let action = names.add(name);
                        routes[first_move + index] = match range.domain {
                            Domain::Cards(_) => Route::Card(index, action),
                            Domain::Tokens(_) => Route::Token(action),
                            _ => Route::Always(action),
                        };
                    }
                }
                if let Domain::Tokens(_) = range.domain {
                    // Any but one may share a field, and so be `@a1~2`.
                    unnamed += range.capacity(world).saturating_sub(1);
                }
                let decks: Vec<_> = blind_decks(rules, range).collect();
                if decks.len() * world.cards.len() > MOST_BLIND_NAMES {
                    unnamed += world.cards.len();
                    continue;
                }
                for deck in decks.into_iter().filter(|&deck| blind.insert(deck)) {
                    for place in 1..=world.cards.len() {
                        names.add(format!("{}:{place}", world.deck_name(deck)));
                    }
                }
            }
            spare = spare.max(unnamed);
        }
        let namesakes = names.list.iter().map(|name| names.namesake(name)).collect();
        (names.list, spare, Actions { routes, namesakes })
    }

    /// Stops at the first move whose action only its name can tell.
    #[inline]
    pub fn add_all(&self, rules: &Rules, memory: &Memory, legal: &mut Vec<(u32, Move)>) -> bool {
        if memory.phase() != Phase::Deciding {
            return true;
        }
        for arm in &rules.layout.offers[memory.block()] {
            let before = legal.len();
            for (first, &word) in (arm.first_move..).step_by(64).zip(memory.plane(arm.members)) {
                for bit in bits::of_word(word) {
                    let mv = Move(first + bit as u32);
                    match self.routes[mv.0 as usize] {
                        Route::Always(action) => legal.push((action, mv)),
                        ref route => match route.follow(rules, memory, mv) {
                            Some(action) => legal.push((action, mv)),
                            None => return false,
                        },
                    }
                }
            }
            let is_copy = |it: &(u32, Move)| rules.has_copies[(it.1.0 - arm.first_move) as usize];
            if moves::offers_cards(rules, arm)
                && legal[before..].iter().filter(|it| is_copy(it)).nth(1).is_some()
            {
                legal.truncate(before);
                self.add_copies(rules, memory, arm, legal);
            }
        }
        true
    }

    /// Equal cards are numbered by their places. The mover sees all that the arm offers.
    fn add_copies(
        &self,
        rules: &Rules,
        memory: &Memory,
        arm: &Offers,
        legal: &mut Vec<(u32, Move)>,
    ) {
        moves::each_offered_card(rules, memory, arm, |_, _, card| {
            let mv = Move(arm.first_move + card as u32);
            let Route::Card(_, first) = self.routes[mv.0 as usize] else {
                unreachable!("it is a card")
            };
            let later = |action, it: &(u32, Move)| {
                self.namesakes[action as usize].filter(|_| it.0 == action).unwrap_or(action)
            };
            legal.push((legal.iter().fold(first, later), mv));
        });
    }
}

impl Route {
    #[inline(never)]
    fn follow(&self, rules: &Rules, memory: &Memory, mv: Move) -> Option<u32> {
        match *self {
            Route::Always(action) => Some(action),
            Route::ByName => None,
            Route::Token(action) => (memory.count(header::BURIED, 0) == 0).then_some(action),
            Route::Card(card, action) => {
                let audience = rules.audience_of_deck(memory, memory.deck_of(rules, card));
                audience.includes(Viewer::Seat(memory.mover(rules))).then_some(action)
            }
            Route::Number(ref offers, least, ref actions) => {
                actions.get(memory.offered(offers, mv).since(least)).copied()
            }
        }
    }
}

/// The numbers that a range can offer, unless both its ends are too loosely known to list them.
fn listed_numbers(rules: &Rules, range: &Range) -> Option<RangeInclusive<i32>> {
    let ty = range.member_type(&rules.world);
    let reach = match &range.source {
        Source::Numbers(low, _) => low.ty.high.saturating_add(limits::NUMBERS as i32 - 1),
        _ => ty.high,
    };
    let high = ty.high.min(reach);
    (high.abs_diff(ty.low) < 2 * limits::NUMBERS as u32).then_some(ty.low..=high)
}

/// Each member that a domain can offer, by its index in its class. A token goes by its field.
fn members(rules: &Rules, domain: Domain) -> Vec<(usize, String)> {
    let world = &rules.world;
    let named = |class, name: &dyn Fn(usize) -> Option<String>| {
        world.indices(class).filter_map(|index| Some((index, name(index)?))).collect()
    };
    match domain {
        Domain::Players => named(Class::Player, &|seat| Some(world.player_name(seat))),
        Domain::Decks => named(Class::Deck, &|deck| Some(world.deck_name(deck))),
        Domain::Fields(board) => named(Class::Field, &|field| {
            let is_on_it = board.is_none_or(|it| world.boards[it].fields().contains(&field));
            is_on_it.then(|| world.field_name(field))
        }),
        Domain::Tokens(_) if world.token_kinds.is_empty() => Vec::new(),
        Domain::Tokens(_) => named(Class::Field, &|at| Some(format!("@{}", world.field_name(at)))),
        Domain::Cards(kind) => named(Class::Card, &|card| {
            kind.is_none_or(|kind| world.cards[card].kind == kind).then(|| world.card_name(card))
        }),
        Domain::Directions => DIRECTIONS.map(str::to_owned).into_iter().enumerate().collect(),
        Domain::Numbers(_) => Vec::new(),
    }
}

/// The decks from which a range may offer a card that the chooser does not see.
fn blind_decks<'a>(rules: &'a Rules, range: &'a Range) -> impl Iterator<Item = usize> + 'a {
    let is_of_cards = matches!(range.domain, Domain::Cards(_));
    (0..rules.world.decks.len()).filter(move |&deck| {
        let visibility = rules.world.decks[deck].visibility;
        let may_be_blind = || match &range.source {
            Source::In(place) => may_be_unseen(rules, place, deck),
            _ => true,
        };
        is_of_cards && visibility != Visibility::Public && may_be_blind()
    })
}

/// Whether `place` can be this deck, which is not public, while the chooser does not see it.
fn may_be_unseen(rules: &Rules, place: &Expr, deck: usize) -> bool {
    let (program, world) = (&rules.program, &rules.world);
    let value = world.element(Class::Deck, deck);
    match &place.op {
        Op::Require { value: inner, .. } => may_be_unseen(rules, inner, deck),
        Op::Constant(constant) => *constant == value,
        Op::Attribute { of, attribute } if of.ty.only(Kinds::ELEMENT).is(Kinds::PLAYER) => {
            let Some(Access::Place(column)) = program.access(*attribute, Class::Player) else {
                return true;
            };
            let is_own = of.op == Op::Variable(Program::ME);
            let gives_it = |seat| {
                let is_seen = is_own && rules.steady_audience(deck).includes(Viewer::Seat(seat));
                !is_seen && rules.start().memory.load(rules, column, seat) == value
            };
            program.places[column].is_mutable() || (0..world.players).any(gives_it)
        }
        _ => true,
    }
}
