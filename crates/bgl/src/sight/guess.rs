//! Invents what a seat cannot see.
//!
//! All that is unseen is first put in an order that does not depend on it: places by deck and
//! depth, and each pool's faces sorted. Copies of a card are numbered afresh by place, too, since
//! the order of moves follows the cards' numbers. So the true state cannot show through.

use std::collections::HashMap;

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::{Array, Members, Planes};
use ruleplay_bgl_ir::state::{Memory, Phase, State};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Exposure, Offer, Place, PlaceId, Rules, Slot, bits};
use ruleplay_core::{Rng, Seat, Viewer};

use super::Knowledge;
use super::position::Position;
use super::secrets::Origin;

/// A *place* is an index into all the cards, deck by deck from the top.
pub(crate) struct Guesser<'a> {
    rules: &'a Rules,
    state: &'a State,
    /// By card.
    places: Vec<usize>,
    pools: Vec<Pool>,
    /// By card: the next copy of it.
    next_copies: Vec<usize>,
    references: Vec<Reference>,
    /// The attributes that a face takes with it.
    changing: Vec<PlaceId>,
    /// Each arm that offers cards, with their places.
    offers: Vec<(Planes, Vec<usize>)>,
    secrets: Vec<(Slot, Origin)>,
    /// By place, in the guess under way: the card of the state whose face lies there.
    faces: Vec<usize>,
    /// By place, in the guess under way.
    cards: Vec<usize>,
    room: Vec<usize>,
}

struct Pool {
    places: Vec<usize>,
    faces: Vec<usize>,
}

/// What refers to a card stays with its place.
struct Reference {
    holder: Holder,
    place: usize,
}

enum Holder {
    Slot(Slot),
    /// In the list of a loop.
    Cell(Array, usize),
}

impl<'a> Guesser<'a> {
    pub fn new(rules: &'a Rules, state: &'a State, knowledge: &Knowledge, seat: Seat) -> Self {
        let faces: Vec<_> = state.memory.all_cards(rules).collect();
        let mut places = vec![0; faces.len()];
        faces.iter().enumerate().for_each(|(place, &card)| places[card] = place);
        let (mut next_copies, mut later) = (vec![0; faces.len()], vec![0; faces.len()]);
        for card in (0..faces.len()).rev() {
            next_copies[card] = std::mem::replace(&mut later[rules.first_copies[card]], card);
        }
        let changing = rules.program.places.of(Some(Class::Card)).filter(|(_, it)| it.is_mutable());
        let mut guesser = Guesser {
            rules,
            state,
            places,
            pools: Vec::new(),
            next_copies,
            references: Vec::new(),
            changing: changing.map(|(id, _)| id).collect(),
            offers: Vec::new(),
            secrets: Vec::new(),
            cards: faces.clone(),
            faces,
            room: Vec::new(),
        };
        guesser.find_pools(knowledge, seat);
        guesser.find_references();
        guesser.find_offers();
        guesser.find_secrets(knowledge, seat);
        guesser
    }

    fn place_of(&self, value: Value) -> Option<usize> {
        self.rules.world.index(Class::Card, value).map(|card| self.places[card])
    }

    fn find_pools(&mut self, knowledge: &Knowledge, seat: Seat) {
        let (rules, memory) = (self.rules, &self.state.memory);
        let (known, mut positions) = (&knowledge.sight(Viewer::Seat(seat)).pools, HashMap::new());
        for (place, &card) in self.faces.iter().enumerate() {
            let position = *positions.entry(known.of(card)).or_insert(self.pools.len());
            if position == self.pools.len() {
                self.pools.push(Pool { places: Vec::new(), faces: Vec::new() });
            }
            self.pools[position].places.push(place);
            self.pools[position].faces.push(card);
        }
        self.pools.retain(|pool| pool.places.len() > 1);
        for pool in &mut self.pools {
            pool.faces.sort_by_cached_key(|&card| {
                let is_open =
                    |id: &&PlaceId| rules.program.places[**id].exposure(card) != Exposure::Secret;
                let open = self.changing.iter().filter(is_open);
                let values: Vec<_> = open.map(|&id| memory.load(rules, id, card)).collect();
                (rules.first_copies[card], values)
            });
        }
    }

    fn find_references(&mut self) {
        let (rules, memory) = (self.rules, &self.state.memory);
        let mut holders = Vec::new();
        let refers =
            |it: &Place| it.is_kept() && it.ty.may_be(Kinds::CARD) && it.class != Some(Class::Card);
        for (id, place) in rules.program.places.iter().filter(|(_, it)| refers(it)) {
            let held =
                |index| (Holder::Slot(Slot { place: id, index }), memory.load(rules, id, index));
            holders.extend(place.indices(&rules.world).map(held));
        }
        let active = rules.program.loops_round(memory.block());
        for id in active.filter(|&id| rules.program.loops[id].pauses) {
            if let Members::List { bounds, items, .. } = rules.layout.loops[id] {
                let left = memory.count(bounds, 0)..memory.count(bounds, 1);
                holders.extend(left.map(|at| (Holder::Cell(items, at), memory.get(items, at))));
            }
        }
        let references = holders.into_iter().filter_map(|(holder, value)| {
            self.place_of(value).map(|place| Reference { holder, place })
        });
        self.references = references.collect();
    }

    fn find_offers(&mut self) {
        let (rules, memory) = (self.rules, &self.state.memory);
        if memory.phase() != Phase::Deciding {
            return;
        }
        let arms = rules.program.decision(memory.block()).arms.iter();
        for (arm, offers) in arms.zip(&rules.layout.offers[memory.block()]) {
            if matches!(&arm.offer, Offer::Members { range, .. } if range.domain.class() == Some(Class::Card))
            {
                let cards = bits::members(memory.plane(offers.members));
                self.offers.push((offers.members, cards.map(|card| self.places[card]).collect()));
            }
        }
    }

    fn find_secrets(&mut self, knowledge: &Knowledge, seat: Seat) {
        let (rules, memory, viewer) = (self.rules, &self.state.memory, Viewer::Seat(seat));
        let position = Position { rules, memory, tokens: &knowledge.tokens };
        for (&secret, drawn) in &knowledge.secrets.drawn {
            let Some(slot) = position.slot(secret) else { continue };
            if position.keeper(slot).and(drawn.known_to).includes(viewer) {
                continue;
            }
            let origin = match &drawn.from {
                Origin::Tokens(ids) => Origin::Values(
                    ids.iter().map(|&id| knowledge.tokens.find(rules, memory, id)).collect(),
                ),
                Origin::Values(values) => {
                    let mut values = values.clone();
                    values.sort_by_key(|&value| self.place_of(value));
                    Origin::Values(values)
                }
                roll @ Origin::Roll { .. } => roll.clone(),
            };
            self.secrets.push((slot, origin));
        }
    }

    pub fn guess(&mut self, rng: &mut Rng, guess: &mut State) {
        guess.clone_from(self.state);
        if !self.faces.is_empty() {
            self.deal_faces(rng);
            self.lay_cards(&mut guess.memory);
        }
        self.redraw_secrets(rng, &mut guess.memory);
    }

    fn deal_faces(&mut self, rng: &mut Rng) {
        for pool in &self.pools {
            self.room.clone_from(&pool.faces);
            rng.shuffle(&mut self.room);
            pool.places.iter().zip(&self.room).for_each(|(&place, &face)| self.faces[place] = face);
        }
        // By first copy: the next copy that has no place yet.
        self.room.clear();
        self.room.extend(0..self.faces.len());
        for (card, &face) in self.cards.iter_mut().zip(&self.faces) {
            let unplaced = &mut self.room[self.rules.first_copies[face]];
            *card = *unplaced;
            *unplaced = self.next_copies[*card];
        }
    }

    /// What a value of the state is in the guess.
    fn translate(&self, value: Value) -> Value {
        let card = |place: usize| self.rules.world.element(Class::Card, self.cards[place]);
        self.place_of(value).map_or(value, card)
    }

    fn lay_cards(&self, memory: &mut Memory) {
        let rules = self.rules;
        memory.restack(rules, &self.cards);
        for &column in &self.changing {
            for (&card, &face) in self.cards.iter().zip(&self.faces) {
                let value = self.translate(self.state.memory.load(rules, column, face));
                memory.store(rules, column, card, value);
            }
        }
        for reference in &self.references {
            let card = rules.world.element(Class::Card, self.cards[reference.place]);
            match reference.holder {
                Holder::Cell(array, index) => memory.set(array, index, card),
                Holder::Slot(slot) => memory.store(rules, slot.place, slot.index, card),
            }
        }
        for (plane, places) in &self.offers {
            let words = memory.plane_mut(*plane);
            words.fill(0);
            places.iter().for_each(|&place| bits::insert(words, self.cards[place]));
        }
    }

    fn redraw_secrets(&mut self, rng: &mut Rng, memory: &mut Memory) {
        let rules = self.rules;
        let is_on_card = |slot: &Slot| rules.program.places[slot.place].class == Some(Class::Card);
        // A secret on a card goes with its face, so those are drawn in the order of the guess.
        let card_with = |face: usize| {
            self.cards[self.faces.iter().position(|&it| it == face).expect("each face is dealt")]
        };
        let target = |slot: Slot| {
            if is_on_card(&slot) { Slot { index: card_with(slot.index), ..slot } } else { slot }
        };
        self.room.clear();
        self.room.extend(0..self.secrets.len());
        self.room.sort_by_key(|&at| {
            Some(target(self.secrets[at].0)).filter(is_on_card).map(|it| (it.place, it.index))
        });
        for (slot, origin) in self.room.iter().map(|&at| &self.secrets[at]) {
            let value = match origin {
                &Origin::Roll { dice, low, high } => Value::number(
                    (0..dice).fold(0, |sum: i32, _| sum.saturating_add(rng.between(low, high))),
                ),
                Origin::Values(all) => self.translate(all[rng.below(all.len() as u32) as usize]),
                Origin::Tokens(_) => unreachable!("their numbers were looked up"),
            };
            let Slot { place, index } = target(*slot);
            memory.store(rules, place, index, value);
        }
    }
}
