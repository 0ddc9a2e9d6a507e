//! Variables and attributes, stored or built in.

use ruleplay_core::{Seat, SeatSet};

use super::Memory;
use crate::layout::{ByValue, Cell, Slots, header};
use crate::program::{Access, AttributeId, Builtin, PlaceId, Program};
use crate::value::{Class, DIRECTIONS, Value};
use crate::{Module, bits};

impl Memory {
    #[inline]
    pub fn variable(&self, module: &Module, variable: PlaceId) -> Value {
        self.get(module.layout.places[variable].array, 0)
    }

    #[inline]
    pub fn set_variable(&mut self, module: &Module, variable: PlaceId, value: Value) {
        self.set(module.layout.places[variable].array, 0, value);
    }

    /// The current player.
    #[inline]
    pub fn mover(&self, module: &Module) -> Seat {
        let array = module.layout.places[Program::ME].array;
        debug_assert_eq!(array.cell, Cell::Id32);
        Value(self.cells::<u32>(array)[0].into()).since(Value::FIRST_PLAYER)
    }

    #[inline]
    pub fn in_game(&self) -> SeatSet {
        SeatSet(self.get(header::IN_GAME, 0).0)
    }

    pub fn attribute(&self, module: &Module, of: Value, attribute: AttributeId) -> Value {
        let Some((class, index)) = module.world.classify(of) else { return Value::MISSING };
        match module.program.access(attribute, class) {
            Some(Access::Place(place)) => self.load(module, place, index),
            Some(Access::Builtin(builtin)) => self.builtin(module, builtin, index),
            None => Value::MISSING,
        }
    }

    #[inline]
    pub fn load(&self, module: &Module, place: PlaceId, index: usize) -> Value {
        let Slots { array, is_in_state, .. } = module.layout.places[place];
        array.get(if is_in_state { &self.words } else { &module.tables }, index)
    }

    /// For a place that lies in the state.
    pub fn store(&mut self, module: &Module, place: PlaceId, index: usize, value: Value) {
        let Slots { array, by_value, .. } = module.layout.places[place];
        self.set(array, index, value);
        if let Some(ByValue { planes, first, count }) = by_value {
            (0..count).for_each(|other| bits::remove(self.plane_mut(planes.nth(other)), index));
            bits::insert(self.plane_mut(planes.nth(value.since(first))), index);
        }
    }

    pub fn builtin(&self, module: &Module, builtin: Builtin, index: usize) -> Value {
        let (world, tokens, cards) = (&module.world, &module.layout.tokens, &module.layout.cards);
        let nearest_seat = |step: usize| {
            let seats = (1..=world.players).map(|steps| (index + steps * step) % world.players);
            let seat = seats.into_iter().find(|&seat| self.in_game().contains(seat));
            world.element(Class::Player, seat.unwrap_or(index))
        };
        builtin.fixed_value(world, index).unwrap_or_else(|| match builtin {
            Builtin::NextPlayer => nearest_seat(1),
            Builtin::PreviousPlayer => nearest_seat(world.players - 1),
            Builtin::Token if self.count(tokens.kinds, index) == 0 => Value::NULL,
            Builtin::Token => world.element(Class::Token, index),
            Builtin::FieldOwner | Builtin::TokenOwner => self.get(tokens.owners, index),
            Builtin::TokenCount => Value::number(self.tokens_on(module, index).count() as i32),
            Builtin::Distance => {
                let from =
                    world.index(Class::Field, self.variable(module, Program::SELECTED_FIELD));
                let distance = from.map(|from| world.distances[from * world.fields.len() + index]);
                distance.map_or(Value::MISSING, |distance| Value::number(distance.into()))
            }
            Builtin::TokenField => world.element(Class::Field, self.field_of(module, index)),
            Builtin::CardDeck => self.get(cards.decks, index),
            Builtin::Top => {
                let top = self.cards_in(module, index).next();
                top.map_or(Value::NULL, |card| world.element(Class::Card, card))
            }
            Builtin::CardCount => self.get(cards.counts, index),
            Builtin::Seat
            | Builtin::SeatAfter
            | Builtin::Column
            | Builtin::Row
            | Builtin::Link(_)
            | Builtin::TrackNumber
            | Builtin::NextField
            | Builtin::PreviousField
            | Builtin::CardKind
            | Builtin::Forward
            | Builtin::FieldPlayer
            | Builtin::OwnBoard
            | Builtin::End(_)
            | Builtin::DeckField
            | Builtin::DeckOwner => unreachable!("{builtin:?} never changes"),
        })
    }

    /// `names` is the `NAMES` list that a number stands for.
    pub fn name_of(&self, module: &Module, value: Value, names: Option<u32>) -> String {
        let world = &module.world;
        match (world.classify(value), value.as_number(), value.as_direction()) {
            (Some((Class::Player, seat)), ..) => world.player_name(seat),
            (Some((Class::Field, field)), ..) => world.field_name(field),
            (Some((Class::Deck, deck)), ..) => world.deck_name(deck),
            (Some((Class::Card, card)), ..) => world.card_name(card),
            (Some((Class::Token, slot)), ..) => {
                format!("@{}", world.field_name(self.field_of(module, slot)))
            }
            (_, Some(number), _) => world.number_name(number, names),
            (.., Some(direction)) => DIRECTIONS[direction].to_owned(),
            _ if value == Value::NULL => "null".to_owned(),
            _ if value == Value::DESTROYED => "(destroyed)".to_owned(),
            _ => "(missing)".to_owned(),
        }
    }
}
