//! How one value becomes features: a number is itself, and anything else a flag for what it is.

use std::collections::HashMap;

use ruleplay_core::Feature;

use super::Observer;
use crate::Rules;
use crate::ir::{Access, Instruction};
use crate::kinds::{Kinds, Type};
use crate::sight::Shown;
use crate::value::{Class, DIRECTIONS, Value};

/// Numbers that are added up get a flag each if they are no more than this, so that none is lost.
const FEW_NUMBERS: u64 = 16;

/// What all sections need to know of the rules.
pub(super) struct Codes {
    /// The names of cards, each once.
    pub faces: Vec<String>,
    /// By card: its index in `faces`.
    pub face_of: Vec<usize>,
    pub decks: Vec<String>,
    /// By column: whether two positions can differ in it.
    pub varies: Vec<bool>,
}

impl Codes {
    pub fn new(rules: &Rules) -> Codes {
        let (world, mut faces, mut known) = (&rules.world, Vec::new(), HashMap::new());
        let face = |card| {
            *known.entry(world.card_name(card)).or_insert_with_key(|name| {
                faces.push(name.clone());
                faces.len() - 1
            })
        };
        let face_of = (0..world.cards.len()).map(face).collect();
        let decks = (0..world.decks.len()).map(|deck| world.deck_name(deck)).collect();
        Codes { faces, face_of, decks, varies: varying_columns(rules) }
    }
}

/// What every game's setup assigns alike is part of the rules, unless a token carries it about.
fn varying_columns(rules: &Rules) -> Vec<bool> {
    let (program, columns) = (&rules.program, rules.program.columns.iter());
    let mut varies: Vec<_> = columns.map(|it| it.assigned && it.class == Class::Token).collect();
    let blocks = program.reachable(rules.start().memory.block()).into_iter();
    for instruction in blocks.flat_map(|block| &program.blocks[block].instructions) {
        if let Instruction::Store { of, attribute, .. } = instruction {
            for class in of.ty.kinds.classes() {
                if let Some(Access::Column(column)) = program.access(*attribute, class) {
                    varies[column] = true;
                }
            }
        }
    }
    varies
}

/// A value of some type, and what it is called.
pub(super) struct Subject<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub may_be_hidden: bool,
    /// How many such values may be added up in one place.
    pub most: usize,
}

/// The index of the first feature for each kind of value.
#[derive(Default)]
pub(super) struct Coding {
    number: Option<usize>,
    /// With the numbers that have a flag.
    flags: Option<(usize, std::ops::RangeInclusive<i32>)>,
    player: Option<usize>,
    field: Option<usize>,
    deck: Option<usize>,
    card: Option<usize>,
    direction: Option<usize>,
    hidden: Option<usize>,
}

impl Coding {
    /// Adds its features to `features`.
    pub fn new(
        rules: &Rules,
        codes: &Codes,
        Subject { name, ty, may_be_hidden, most }: Subject,
        features: &mut Vec<Feature>,
    ) -> Coding {
        let (world, mut coding) = (&rules.world, Coding::default());
        let flagged = match ty.names {
            Some(list) => Some(1..=world.name_lists[list as usize].members.len() as i32),
            None => (most > 1 && ty.number_count() <= FEW_NUMBERS).then_some(ty.low..=ty.high),
        };
        if ty.may_be(Kinds::NUMBER) && flagged.is_none() {
            coding.number = Some(features.len());
            let [low, high] = [ty.low.min(0), ty.high.max(1)].map(|it| it as f32 * most as f32);
            features.push(Feature { name: name.to_owned(), low, high });
        }
        let mut add = |applies: bool, values: &mut dyn Iterator<Item = String>| {
            let first = applies.then_some(features.len())?;
            features.extend(values.map(|value| Feature::up_to(format!("{name}={value}"), most)));
            Some(first)
        };
        coding.flags = flagged.and_then(|numbers| {
            let mut names = numbers.clone().map(|number| world.number_name(number, ty.names));
            Some((add(ty.may_be(Kinds::NUMBER), &mut names)?, numbers))
        });
        let mut players = (0..world.players).map(|seat| world.player_name(seat));
        coding.player = add(ty.may_be(Kinds::PLAYER), &mut players);
        let mut fields = (0..world.fields.len()).map(|field| world.field_name(field));
        coding.field = add(ty.may_be(Kinds::FIELD | Kinds::TOKEN), &mut fields);
        coding.deck = add(ty.may_be(Kinds::DECK), &mut codes.decks.iter().cloned());
        coding.card = add(ty.may_be(Kinds::CARD), &mut codes.faces.iter().cloned());
        let mut directions = DIRECTIONS.into_iter().map(str::to_owned);
        coding.direction = add(ty.may_be(Kinds::DIRECTION), &mut directions);
        let may_be_unseen =
            may_be_hidden || (ty.may_be(Kinds::CARD) && rules.facts.hidden_information);
        coding.hidden = add(may_be_unseen, &mut std::iter::once("?".to_owned()));
        coding
    }

    /// The feature that a value adds to, and how much. `null` adds to none.
    #[inline]
    pub fn of(&self, codes: &Codes, value: Shown) -> Option<(usize, f32)> {
        let (first, index) = match value {
            Shown::Number { number, .. } => match &self.flags {
                Some((first, numbers)) if numbers.contains(&number) => {
                    (Some(*first), number.abs_diff(*numbers.start()) as usize)
                }
                _ => return Some((self.number?, number as f32)),
            },
            Shown::Player(seat) => (self.player, seat),
            Shown::Field(field) | Shown::Token { field, .. } => (self.field, field),
            Shown::Deck(deck) => (self.deck, deck),
            Shown::Card(card) => (self.card, codes.face_of[card]),
            Shown::Direction(direction) => (self.direction, direction),
            Shown::Hidden | Shown::CardOf(_) => (self.hidden, 0),
            Shown::Null | Shown::Destroyed | Shown::Missing => return None,
        };
        Some((first? + index, 1.0))
    }
}

impl Observer<'_> {
    /// A value that is no secret, as the seat sees it. A token stands for its field.
    #[inline]
    pub(super) fn shown(&self, value: Value) -> Shown {
        let Observer { rules, memory, .. } = *self;
        if let Some(number) = value.as_number() {
            return Shown::Number { number, names: None };
        }
        match rules.world.classify(value) {
            Some((Class::Player, seat)) => Shown::Player(seat),
            Some((Class::Field, field)) => Shown::Field(field),
            Some((Class::Token, slot)) => Shown::Field(memory.field_of(rules, slot)),
            Some((Class::Deck, deck)) => Shown::Deck(deck),
            Some((Class::Card, card)) if self.sees_deck(memory.deck_of(rules, card)) => {
                Shown::Card(card)
            }
            Some((Class::Card, _)) => Shown::Hidden,
            None => value.as_direction().map_or(Shown::Null, Shown::Direction),
        }
    }
}
