//! A value as a viewer sees it.

use ruleplay_core::{Seat, Viewer};

use super::Audience;
use super::identities::TokenIds;
use crate::Rules;
use crate::state::Memory;
use crate::value::{Class, DIRECTIONS, Value};

/// The numbers are indices into the rules' `World`, unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        field: usize,
    },
    Direction(usize),
    Null,
    Destroyed,
    Missing,
}

/// A value, and what those outside its audience see instead.
#[derive(Clone, Copy, Debug)]
pub(super) struct Veiled {
    value: Shown,
    audience: Audience,
    otherwise: Shown,
    /// Outside this, not even that.
    secret_of: Audience,
}

impl Veiled {
    pub fn new(
        rules: &Rules,
        memory: &Memory,
        tokens: &TokenIds,
        value: Value,
        names: Option<u32>,
    ) -> Veiled {
        let value = match (rules.world.classify(value), value.as_number(), value.as_direction()) {
            (Some((Class::Card, card)), ..) => return Veiled::card(rules, memory, card),
            (Some((Class::Player, seat)), ..) => Shown::Player(seat),
            (Some((Class::Field, field)), ..) => Shown::Field(field),
            (Some((Class::Deck, deck)), ..) => Shown::Deck(deck),
            (Some((Class::Token, slot)), ..) => Shown::Token {
                id: tokens.of(rules, memory, slot),
                kind: memory.kind_of_token(rules, slot),
                field: memory.field_of(rules, slot),
            },
            (_, Some(number), _) => Shown::Number { number, names },
            (.., Some(direction)) => Shown::Direction(direction),
            _ if value == Value::NULL => Shown::Null,
            _ if value == Value::DESTROYED => Shown::Destroyed,
            _ => Shown::Missing,
        };
        let everyone = Audience::Everyone;
        Veiled { value, audience: everyone, otherwise: value, secret_of: everyone }
    }

    pub fn card(rules: &Rules, memory: &Memory, card: usize) -> Veiled {
        let deck = memory.deck_of(rules, card);
        Veiled {
            value: Shown::Card(rules.first_copies[card]),
            audience: rules.audience_of_deck(deck),
            otherwise: Shown::CardOf(deck),
            secret_of: Audience::Everyone,
        }
    }

    pub fn also_for(self, audience: Audience) -> Veiled {
        Veiled { audience: self.audience.and(audience), ..self }
    }

    pub fn secret_of(self, secret_of: Audience) -> Veiled {
        Veiled { secret_of: self.secret_of.meet(secret_of), ..self }
    }

    pub fn to(&self, viewer: Viewer) -> Shown {
        match (self.secret_of.includes(viewer), self.audience.includes(viewer)) {
            (false, _) => Shown::Hidden,
            (true, false) => self.otherwise,
            (true, true) => self.value,
        }
    }
}

impl Shown {
    /// For people to read.
    pub fn text(self, rules: &Rules) -> String {
        let world = &rules.world;
        match self {
            Shown::Hidden => "a secret".to_owned(),
            Shown::Number { number, names } => world.number_name(number, names),
            Shown::Player(seat) => format!("Player {}", seat + 1),
            Shown::Field(field) => world.field_name(field),
            Shown::Deck(deck) => match &world.decks[deck] {
                deck @ crate::world::Deck { owner: Some(seat), .. } => {
                    format!("Player {}'s {}", seat + 1, deck.name)
                }
                deck => deck.name.clone(),
            },
            Shown::Card(card) => rules.card_title(card),
            Shown::CardOf(deck) => format!("a card of {}", Shown::Deck(deck).text(rules)),
            Shown::Token { kind, field, .. } => {
                format!("the {} on {}", world.token_kinds[kind].name, world.field_name(field))
            }
            Shown::Direction(direction) => DIRECTIONS[direction].to_owned(),
            Shown::Null => "nothing".to_owned(),
            Shown::Destroyed => "a destroyed token".to_owned(),
            Shown::Missing => "(missing)".to_owned(),
        }
    }
}
