//! Variables and attributes.

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Exposure, Place, PlaceId, Rules, Slot};
use ruleplay_core::{Features, Key};

use super::reader::{Reader, split_entry};
use crate::encoding::Codes;
use crate::sight::{Shown, Witness};

/// A place that can differ between positions.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub place: PlaceId,
    pub key: Key,
    /// The `NAMES` list that its numbers stand for.
    pub names: Option<u32>,
    /// Whether everyone could work it out, if it is not declared.
    pub is_known: bool,
}

pub(super) struct Values {
    /// These two leave out entries.
    variables: Vec<Column>,
    pub of_players: Vec<Column>,
    pub of_fields: Vec<Column>,
    pub of_tokens: Vec<Column>,
    pub of_cards: Vec<Column>,
    of_decks: Vec<Column>,
    /// What the compiler keeps for each player, such as a sealed choice of `TOGETHER`.
    sealed: Vec<Column>,
}

impl Column {
    pub fn new(id: PlaceId, place: &Place, name: &str, is_known: bool) -> Column {
        let key = Key::of(name).at(place.class.map_or(0, |class| 1 + class as usize));
        Column { place: id, key, names: place.ty.names, is_known }
    }
}

impl Values {
    pub fn new(rules: &Rules, codes: &Codes, witness: &Witness) -> Values {
        let columns = |class: Option<Class>| {
            let column = |(id, place): (PlaceId, &Place)| {
                let name = place.name.as_deref()?;
                let is_of_a_player = class == Some(Class::Player);
                let is_entry = split_entry(name).1.is_some() && (class.is_none() || is_of_a_player);
                // Working attributes of other things are mostly marks, and very many.
                let is_shown = place.is_declared() || (is_of_a_player && place.is_kept());
                // What a seat is dealt in the setup never changes, and yet is its own.
                let varies =
                    place.is_secret() || codes.varies[id] || (is_of_a_player && place.is_mutable());
                (is_shown && varies && !is_entry)
                    .then(|| Column::new(id, place, name, !witness.may_be_unknown(id)))
            };
            rules.program.places.of(class).filter_map(column).collect()
        };
        let unnamed = rules
            .program
            .places
            .of(Some(Class::Player))
            .filter(|(_, it)| it.name.is_none() && it.is_kept());
        Values {
            variables: columns(None),
            of_players: columns(Some(Class::Player)),
            of_fields: columns(Some(Class::Field)),
            of_tokens: columns(Some(Class::Token)),
            of_cards: columns(Some(Class::Card)),
            of_decks: columns(Some(Class::Deck)),
            sealed: unnamed
                .enumerate()
                .map(|(nth, (id, place))| Column::new(id, place, &format!("sealed {nth}"), false))
                .collect(),
        }
    }
}

impl Reader<'_> {
    #[inline]
    pub fn read(&self, column: &Column, index: usize) -> Shown {
        let (slot, rules, memory) = (Slot { place: column.place, index }, self.rules, self.memory);
        let open = || self.shown(memory.load(rules, column.place, index));
        let shown = match self.sees_all() {
            true => open(),
            false => match rules.exposure(memory, slot) {
                Exposure::Working if column.is_known => open(),
                Exposure::Working => Shown::Missing,
                exposure => self.held(slot, exposure),
            },
        };
        match shown {
            Shown::Number { number, .. } => Shown::Number { number, names: column.names },
            other => other,
        }
    }

    #[inline]
    pub fn write_value(&self, key: Key, value: Shown, features: &mut Features) {
        const HIDDEN: Key = Key::of("hidden");
        match value {
            Shown::Number { number, names: None } => features.number(key, number),
            Shown::Number { number: 0, .. } | Shown::Null | Shown::Destroyed | Shown::Missing => {}
            Shown::Number { number, .. } => {
                features.flag(key);
                features.flag(key.is(number));
            }
            Shown::Player(seat) => features.flag(key.at(self.relative(seat))),
            Shown::Field(field) => self.write_field(key, field, features),
            Shown::Token { field, .. } => self.write_field(key, field as usize, features),
            Shown::Deck(deck) => features.flag(key.and(self.deck_name(deck))),
            Shown::Card(card) => self.write_card(key, card, features),
            Shown::Direction(direction) => features.flag(key.at(self.seat).at(direction)),
            Shown::Hidden | Shown::CardOf(_) => features.flag(key.and(HIDDEN)),
        }
    }

    pub fn write_values(&self, features: &mut Features) {
        let (values, world) = (&self.book.values, &self.rules.world);
        for column in &values.variables {
            let value = self.read(column, 0);
            self.write_value(column.key, value, features);
            if let Shown::Number { number, names } = value {
                if names.is_some() {
                    self.write_matching_cards(column.key, (number, names), features);
                }
                self.write_matching_tokens(column.key, (number, names), features);
            }
        }
        values.of_players.iter().for_each(|column| self.write_players(column, features));
        if self.sees_all() && !self.rules.script.together.is_empty() {
            self.write_sealed(features);
        }
        for column in &values.of_fields {
            for field in world.real_fields.iter() {
                self.write_value(
                    column.key.and(self.field_name(field)),
                    self.read(column, field),
                    features,
                );
            }
        }
        for column in &values.of_decks {
            for deck in 0..world.decks.len() {
                self.write_value(
                    column.key.and(self.deck_name(deck)),
                    self.read(column, deck),
                    features,
                );
            }
        }
    }

    /// What has been chosen so far, at a decision that several players make at once.
    fn write_sealed(&self, features: &mut Features) {
        let Some(&arm) = self.rules.script.together.get(&self.memory.block()) else { return };
        let has_chosen =
            |&seat: &usize| self.memory.load(self.rules, arm, seat).as_number() >= Some(0);
        for seat in (0..self.rules.world.players).filter(has_chosen) {
            for column in &self.book.values.sealed {
                self.write_value(
                    column.key.at(self.relative(seat)),
                    self.read(column, seat),
                    features,
                );
            }
        }
    }

    /// Each player's value, and how far the mover's is from the others'.
    fn write_players(&self, column: &Column, features: &mut Features) {
        const TO_MOST: Key = Key::of("to most");
        const TO_LEAST: Key = Key::of("to least");
        const SAME: Key = Key::of("same");
        let (players, own) = (self.rules.world.players, self.read(column, self.seat));
        let mut range: Option<(i32, i32)> = None;
        for seat in 0..players {
            let (key, value) = (column.key.at(self.relative(seat)), self.read(column, seat));
            self.write_value(key, value, features);
            match value {
                _ if seat == self.seat => {}
                Shown::Number { names: Some(_), .. } if value == own => {
                    features.flag(key.and(SAME))
                }
                Shown::Number { number, names: None } => {
                    range = Some(
                        range.map_or((number, number), |it| (it.0.min(number), it.1.max(number))),
                    );
                }
                _ => {}
            }
        }
        if let (Shown::Number { number, .. }, Some((least, most))) = (own, range) {
            features.number(column.key.and(TO_MOST), number.saturating_sub(most));
            if players > 2 {
                features.number(column.key.and(TO_LEAST), number.saturating_sub(least));
            }
        }
    }

    /// How many of the mover's tokens, and of the others, are seen to have this value.
    pub fn write_matching_tokens(
        &self,
        key: Key,
        (number, names): (i32, Option<u32>),
        features: &mut Features,
    ) {
        let may_match = |column: &&Column| {
            let ty = self.rules.program.places[column.place].ty;
            column.names == names && ty.may_be(Kinds::NUMBER) && ty.may_be_number(number)
        };
        for column in self.book.values.of_tokens.iter().filter(may_match) {
            let mut counts = [0; 2];
            self.memory.each_token(self.rules, |slot| {
                if self.read(column, slot) == (Shown::Number { number, names }) {
                    counts[usize::from(self.side_of_token(slot) == 1)] += 1;
                }
            });
            (0..2).for_each(|own| features.number(key.and(column.key).at(own), counts[own]));
        }
    }
}
