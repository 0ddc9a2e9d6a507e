//! How one value becomes features: a number is itself, and anything else a flag for what it is.

use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::value::{Class, DIRECTIONS};
use ruleplay_bgl_ir::world::Faces;
use ruleplay_bgl_ir::{Place, Rules, Storage};
use ruleplay_core::Feature;

use crate::sight::Shown;

/// Numbers that are added up get a flag each if they are no more than this, so that none is lost.
const FEW_NUMBERS: u64 = 16;

/// What all sections need to know of the rules.
pub(crate) struct Codes {
    /// The names of cards, each once.
    pub faces: Vec<String>,
    /// By card: its index in `faces`.
    pub face_of: Vec<usize>,
    pub decks: Vec<String>,
    /// By place: whether two positions can differ in it.
    pub varies: Vec<bool>,
}

impl Codes {
    pub fn new(rules: &Rules) -> Codes {
        let (world, Faces { names, by_card }) = (&rules.world, rules.world.faces());
        let decks = (0..world.decks.len()).map(|deck| world.deck_name(deck)).collect();
        Codes { faces: names.clone(), face_of: by_card.clone(), decks, varies: varying(rules) }
    }
}

/// An attribute that every game's setup assigns alike is part of the rules, unless a token carries
/// it about.
fn varying(rules: &Rules) -> Vec<bool> {
    let (program, places) = (&rules.program, rules.program.places.iter());
    let always_varies =
        |it: &Place| it.is_mutable() && it.class.is_none_or(|it| it == Class::Token);
    let mut varies: Vec<_> = places.map(|(_, place)| always_varies(place)).collect();
    let blocks = program.reachable(rules.start().memory.block()).into_iter();
    let instructions = blocks.flat_map(|block| &program.blocks[block].instructions);
    for storage in instructions.flat_map(|it| it.writes(program)) {
        if let Storage::Place(place) = storage {
            varies[place] = true;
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
            Some(list) if list != Type::YES_OR_NO => {
                Some(1..=world.name_lists[list as usize].members.len() as i32)
            }
            _ => (most > 1 && ty.number_count() <= FEW_NUMBERS).then_some(ty.low..=ty.high),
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
            Shown::Field(field) => (self.field, field),
            Shown::Token { field, .. } => (self.field, field as usize),
            Shown::Deck(deck) => (self.deck, deck),
            Shown::Card(card) => (self.card, codes.face_of[card]),
            Shown::Direction(direction) => (self.direction, direction),
            Shown::Hidden | Shown::CardOf(_) => (self.hidden, 0),
            Shown::Null | Shown::Destroyed | Shown::Missing => return None,
        };
        Some((first? + index, 1.0))
    }
}
