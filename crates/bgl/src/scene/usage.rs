//! How the rules use their decks and fields, as a few random games show it.
//!
//! It decides only how things are drawn: whatever holds anything, or can be chosen, is drawn anyway.

use std::collections::HashMap;

use ruleplay_bgl_ir::interpret::Executor;
use ruleplay_bgl_ir::state::{Memory, Phase, State};
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::world::{Deck, Shape};
use ruleplay_bgl_ir::{BlockId, Builtin, Rules};
use ruleplay_core::{Move, Rng, Seat};

use crate::titles::family;

const GAMES: u64 = 4;
const MOST_MOVES: usize = 400;
/// The interpreter's steps, for all the games.
const FUEL: u64 = 1_500_000;
/// Decks times positions, and fields times positions.
const MOST_LOOKS: usize = 400_000;
const SOUTH: usize = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct DeckUse {
    /// At any decision.
    pub most_cards: usize,
    /// Whether one of its cards other than the top was offered.
    pub is_browsed: bool,
}

pub(super) struct Usage {
    /// The entries of a deck, and each player's, go together.
    decks: HashMap<(String, bool), DeckUse>,
    /// By field: whether anything was on it, changed it or offered it.
    pub fields: Vec<bool>,
    /// Whether the fields that were offered were always the lowest free ones of their columns.
    pub has_gravity: bool,
    /// At the first decision: the fields that are a seat's, or have its tokens.
    pub homes: Vec<(Seat, usize)>,
    pub opening: State,
}

pub(super) fn key_of(deck: &Deck) -> (String, bool) {
    (family(&deck.name).map_or(&*deck.name, |it| it.0).to_owned(), deck.owner.is_some())
}

impl Usage {
    pub fn of(rules: &Rules) -> Usage {
        let world = &rules.world;
        let mut sample = Sample {
            rules,
            fuel: FUEL,
            looks: MOST_LOOKS,
            decks: vec![DeckUse::default(); world.decks.len()],
            fields: vec![false; world.fields.len()],
            drops: matches!(&world.boards[..], [only] if matches!(only.shape, Shape::Grid { hex: false, .. })).then_some(0),
        };
        let opening = sample.start(&mut Rng::chance(0));
        (0..GAMES).for_each(|seed| sample.play(seed));
        let mut decks = HashMap::<_, DeckUse>::new();
        for (deck, used) in world.decks.iter().zip(&sample.decks) {
            let all = decks.entry(key_of(deck)).or_default();
            (all.most_cards, all.is_browsed) =
                (all.most_cards.max(used.most_cards), all.is_browsed || used.is_browsed);
        }
        let homes = world.indices(Class::Field).flat_map(|field| {
            let (memory, places) = (&opening.memory, rules.program.places.of(Some(Class::Field)));
            let marks =
                places.filter(|it| it.1.is_open()).map(move |it| memory.load(rules, it.0, field));
            let owners = memory
                .tokens_on(rules, field)
                .map(|it| memory.builtin(rules, Builtin::TokenOwner, it));
            marks.chain(owners).filter_map(move |it| Some((world.index(Class::Player, it)?, field)))
        });
        let (homes, has_gravity) = (homes.collect(), sample.drops > Some(0));
        Usage { decks, fields: sample.fields, has_gravity, homes, opening }
    }

    pub fn of_deck(&self, deck: &Deck) -> DeckUse {
        self.decks[&key_of(deck)]
    }
}

struct Sample<'a> {
    rules: &'a Rules,
    fuel: u64,
    looks: usize,
    decks: Vec<DeckUse>,
    fields: Vec<bool>,
    /// How many fields were offered on top of a token, unless one was offered in mid-air.
    drops: Option<usize>,
}

impl Sample<'_> {
    fn run(&mut self, state: &mut State, from: BlockId, chance: &mut Rng) {
        self.fuel -= Executor::new(self.rules, state, chance, self.fuel).run(from);
    }

    fn start(&mut self, chance: &mut Rng) -> State {
        let mut state = self.rules.start().clone();
        if state.memory.phase() == Phase::Running {
            let from = state.memory.block();
            self.run(&mut state, from, chance);
        }
        state
    }

    fn has_more_to_learn(&self) -> bool {
        let is_in_doubt = !self.decks.is_empty()
            || self.drops.is_some()
            || self.rules.world.indices(Class::Field).any(|it| !self.fields[it]);
        self.fuel > 0 && self.looks > 0 && is_in_doubt
    }

    fn play(&mut self, seed: u64) {
        let (rules, mut chance, mut choices) = (self.rules, Rng::chance(seed), Rng::choices(seed));
        let mut state = self.start(&mut chance);
        for _ in 0..MOST_MOVES {
            if state.memory.phase() != Phase::Deciding || !self.has_more_to_learn() {
                return;
            }
            let block = state.memory.block();
            let moves: Vec<_> = state.memory.moves(rules, block).collect();
            self.look(&state.memory, &moves);
            let mv = moves[choices.below(moves.len() as u32) as usize];
            let arm = state.memory.choose(rules, block, mv).expect("the move is legal");
            self.run(&mut state, rules.program.decision(block).arms[arm].then, &mut chance);
        }
    }

    fn look(&mut self, memory: &Memory, moves: &[Move]) {
        let (rules, world, block) = (self.rules, &self.rules.world, memory.block());
        self.looks = self.looks.saturating_sub(1 + world.decks.len() + world.fields.len());
        for (deck, used) in self.decks.iter_mut().enumerate() {
            let count = memory.count(rules.layout.cards.counts, deck);
            used.most_cards = used.most_cards.max(count);
            world.decks[deck].field.into_iter().for_each(|it| self.fields[it] |= count > 0);
        }
        let is_taken = |field| memory.tokens_on(rules, field).next().is_some();
        for field in world.indices(Class::Field) {
            let mut places =
                rules.program.places.of(Some(Class::Field)).filter(|it| it.1.is_declared());
            self.fields[field] = self.fields[field]
                || is_taken(field)
                || places.any(|it| {
                    memory.load(rules, it.0, field)
                        != rules.before_setup().memory.load(rules, it.0, field)
                });
        }
        for &mv in moves {
            let arm = memory.arm_of(rules, block, mv).expect("the move is legal");
            if rules.program.decision(block).arms[arm].offer.variable().is_none() {
                continue;
            }
            match world.classify(memory.offered(&rules.layout.offers[block][arm], mv)) {
                Some((Class::Card, card)) => {
                    self.decks[memory.deck_of(rules, card)].is_browsed |=
                        memory.depth_of(rules, card) > 0;
                }
                Some((Class::Field, field)) => {
                    self.fields[field] = true;
                    let below = world.link(field, SOUTH);
                    let is_supported = !is_taken(field) && below.is_none_or(is_taken);
                    self.drops = self
                        .drops
                        .filter(|_| is_supported)
                        .map(|it| it + usize::from(below.is_some()));
                }
                Some((Class::Token, _)) => self.drops = None,
                _ => {}
            }
        }
    }
}
