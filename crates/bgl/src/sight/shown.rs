//! A value as a viewer sees it.

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, DIRECTIONS, Value};
use ruleplay_core::{Seat, Viewer};

use super::identities::TokenIds;
use super::lines::height;
use crate::titles::card_title;

/// The numbers are indices into the rules' `World`, unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shown {
    /// A secret that the viewer does not see.
    Hidden,
    Number {
        number: i32,
        /// The `NAMES` list that it stands for.
        names: Option<u32>,
    },
    Player(Seat),
    Field(usize),
    Deck(usize),
    /// A face: the first of the cards that have it.
    Card(usize),
    /// A card of this deck, whose face the viewer does not see.
    CardOf(usize),
    Token {
        id: u32,
        kind: usize,
        field: u32,
        /// How many tokens lie under it.
        height: u32,
    },
    Direction(usize),
    Null,
    Destroyed,
    Missing,
}

/// A value, and who sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Masked {
    value: Shown,
    /// Of a card's face. The others see its deck.
    audience: Audience,
    deck: usize,
    /// Outside this, nobody sees even that.
    secret_of: Audience,
}

impl Masked {
    pub const NOTHING: Masked = Masked::to_all(Shown::Missing);

    const fn to_all(value: Shown) -> Masked {
        Masked { value, audience: Audience::EVERYONE, deck: 0, secret_of: Audience::EVERYONE }
    }

    #[inline]
    pub fn new(
        rules: &Rules,
        memory: &Memory,
        tokens: &TokenIds,
        value: Value,
        names: Option<u32>,
    ) -> Masked {
        if let Some(number) = value.as_number() {
            return Masked::to_all(Shown::Number { number, names });
        }
        let value = match (rules.world.classify(value), value.as_direction()) {
            (Some((Class::Card, card)), ..) => return Masked::card(rules, memory, card),
            (Some((Class::Player, seat)), ..) => Shown::Player(seat),
            (Some((Class::Field, field)), ..) => Shown::Field(field),
            (Some((Class::Deck, deck)), ..) => Shown::Deck(deck),
            (Some((Class::Token, slot)), ..) => Shown::Token {
                id: tokens.of(rules, memory, slot),
                kind: memory.kind_of_token(rules, slot),
                field: memory.field_of(rules, slot) as u32,
                height: height(rules, memory, slot),
            },
            (.., Some(direction)) => Shown::Direction(direction),
            _ if value == Value::NULL => Shown::Null,
            _ if value == Value::DESTROYED => Shown::Destroyed,
            _ => Shown::Missing,
        };
        Masked::to_all(value)
    }

    #[inline(always)]
    pub fn card(rules: &Rules, memory: &Memory, card: usize) -> Masked {
        let deck = memory.deck_of(rules, card);
        Masked {
            value: Shown::Card(rules.first_copies[card]),
            audience: rules.audience_of_deck(memory, deck),
            deck,
            secret_of: Audience::EVERYONE,
        }
    }

    pub fn also_for(self, audience: Audience) -> Masked {
        Masked { audience: self.audience.and(audience), ..self }
    }

    pub fn secret_of(self, secret_of: Audience) -> Masked {
        Masked { secret_of: self.secret_of.meet(secret_of), ..self }
    }

    /// Who is told more than that it is a secret.
    pub fn readers(&self) -> Audience {
        self.secret_of
    }

    pub fn tell_everyone(&mut self) {
        self.secret_of = Audience::EVERYONE;
    }

    #[inline]
    pub fn to(&self, viewer: Viewer) -> Shown {
        match (self.secret_of.includes(viewer), self.audience.includes(viewer)) {
            (false, _) => Shown::Hidden,
            (true, false) => Shown::CardOf(self.deck),
            (true, true) => self.value,
        }
    }
}

impl Shown {
    /// Whether a value of another position could be shown so. A token's place stands for its number.
    #[inline]
    pub(super) fn may_be(self, rules: &Rules, memory: &Memory, value: Value) -> bool {
        let world = &rules.world;
        let card = || world.index(Class::Card, value);
        match self {
            Shown::Hidden => true,
            Shown::Missing => value == Value::MISSING,
            Shown::Number { number, .. } => value == Value::number(number),
            Shown::Player(seat) => value == world.element(Class::Player, seat),
            Shown::Field(field) => value == world.element(Class::Field, field),
            Shown::Deck(deck) => value == world.element(Class::Deck, deck),
            Shown::Card(face) => card().is_some_and(|card| rules.first_copies[card] == face),
            Shown::CardOf(deck) => card().is_some_and(|card| memory.deck_of(rules, card) == deck),
            Shown::Token { kind, field, height: seen, .. } => {
                world.index(Class::Token, value).is_some_and(|slot| {
                    let place = (memory.field_of(rules, slot) as u32, height(rules, memory, slot));
                    memory.kind_of_token(rules, slot) == kind && place == (field, seen)
                })
            }
            Shown::Direction(direction) => value == Value::direction(direction),
            Shown::Null => value == Value::NULL,
            Shown::Destroyed => value == Value::DESTROYED,
        }
    }

    /// The same, where a face is seen only in a deck that the seat sees.
    #[inline]
    pub(super) fn is_seen_of(
        self,
        (rules, memory): (&Rules, &Memory),
        value: Value,
        seat: Seat,
    ) -> bool {
        match (self, rules.world.index(Class::Card, value)) {
            (Shown::Card(_), Some(card)) => {
                Masked::card(rules, memory, card).to(Viewer::Seat(seat)) == self
            }
            _ => self.may_be(rules, memory, value),
        }
    }

    pub(super) fn number(self) -> Option<i32> {
        if let Shown::Number { number, .. } = self { Some(number) } else { None }
    }

    /// For people to read.
    pub fn text(self, rules: &Rules) -> String {
        let world = &rules.world;
        match self {
            Shown::Hidden => "a secret".to_owned(),
            Shown::Number { number, names } => world.number_name(number, names),
            Shown::Player(seat) => format!("Player {}", seat + 1),
            Shown::Field(field) => world.field_name(field),
            Shown::Deck(deck) => match &world.decks[deck] {
                deck @ ruleplay_bgl_ir::world::Deck { owner: Some(seat), .. } => {
                    format!("Player {}'s {}", seat + 1, deck.name)
                }
                _ => world.deck_name(deck),
            },
            Shown::Card(card) => card_title(rules, card),
            Shown::CardOf(deck) => format!("a card of {}", Shown::Deck(deck).text(rules)),
            Shown::Token { kind, field, .. } => {
                format!(
                    "the {} on {}",
                    world.token_kinds[kind].name,
                    world.field_name(field as usize)
                )
            }
            Shown::Direction(direction) => DIRECTIONS[direction].to_owned(),
            Shown::Null => "nothing".to_owned(),
            Shown::Destroyed => "a destroyed token".to_owned(),
            Shown::Missing => "(missing)".to_owned(),
        }
    }
}
