//! Attributes, stored or built in.

use ruleplay_core::{Seat, SeatSet};

use super::Memory;
use crate::ir::{Access, AttributeId, Builtin, ColumnId, Program, VariableId};
use crate::layout::{ByValue, Home, header};
use crate::value::{Class, Value};
use crate::{Rules, bits};

impl Memory {
    #[inline]
    pub fn variable(&self, rules: &Rules, variable: VariableId) -> Value {
        self.get(rules.layout.variables[variable], 0)
    }

    /// The current player.
    #[inline]
    pub(crate) fn mover(&self, rules: &Rules) -> Seat {
        self.variable(rules, Program::ME).since(Value::FIRST_PLAYER)
    }

    #[inline]
    pub fn in_game(&self) -> SeatSet {
        SeatSet(self.get(header::IN_GAME, 0).0)
    }

    pub fn attribute(&self, rules: &Rules, of: Value, attribute: AttributeId) -> Value {
        let Some((class, index)) = rules.world.classify(of) else { return Value::MISSING };
        match rules.program.access(attribute, class) {
            Some(Access::Column(column)) => self.column(rules, column, index),
            Some(Access::Builtin(builtin)) => self.builtin(rules, builtin, index),
            None => Value::MISSING,
        }
    }

    pub fn column(&self, rules: &Rules, column: ColumnId, index: usize) -> Value {
        match rules.layout.columns[column] {
            (array, Home::State) => self.get(array, index),
            (array, Home::Tables) => rules.tables.get(array, index),
        }
    }

    /// For a column that lies in the state.
    pub(crate) fn set_column(
        &mut self,
        rules: &Rules,
        column: ColumnId,
        index: usize,
        value: Value,
    ) {
        self.set(rules.layout.columns[column].0, index, value);
        if let Some(ByValue { planes, first, count }) = rules.layout.by_value[column] {
            (0..count).for_each(|other| bits::remove(self.plane_mut(planes.nth(other)), index));
            bits::insert(self.plane_mut(planes.nth(value.since(first))), index);
        }
    }

    pub fn builtin(&self, rules: &Rules, builtin: Builtin, index: usize) -> Value {
        let (world, tokens, cards) = (&rules.world, &rules.layout.tokens, &rules.layout.cards);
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
            Builtin::TokenCount => Value::number(self.tokens_on(rules, index).count() as i32),
            Builtin::Distance => {
                let from = world.index(Class::Field, self.variable(rules, Program::SELECTED_FIELD));
                let distance = from.map(|from| world.distances[from * world.fields.len() + index]);
                distance.map_or(Value::MISSING, |distance| Value::number(distance.into()))
            }
            Builtin::TokenField => world.element(Class::Field, self.field_of(rules, index)),
            Builtin::CardDeck => self.get(cards.decks, index),
            Builtin::Top => {
                let top = self.cards_in(rules, index).next();
                top.map_or(Value::NULL, |card| world.element(Class::Card, card))
            }
            Builtin::CardCount => self.get(cards.counts, index),
            fixed => unreachable!("{fixed:?} never changes"),
        })
    }
}
