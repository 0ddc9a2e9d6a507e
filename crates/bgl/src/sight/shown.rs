//! A value as a viewer sees it.

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, DIRECTIONS, Value};
use ruleplay_core::{Seat, Viewer};

use super::identities::TokenIds;
use crate::titles::card_title;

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
pub(super) struct Masked {
    value: Shown,
    audience: Audience,
    otherwise: Shown,
    /// Outside this, not even that.
    secret_of: Audience,
}

impl Masked {
    pub fn new(
        rules: &Rules,
        memory: &Memory,
        tokens: &TokenIds,
        value: Value,
        names: Option<u32>,
    ) -> Masked {
        let value = match (rules.world.classify(value), value.as_number(), value.as_direction()) {
            (Some((Class::Card, card)), ..) => return Masked::card(rules, memory, card),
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
        Masked { value, audience: everyone, otherwise: value, secret_of: everyone }
    }

    pub fn card(rules: &Rules, memory: &Memory, card: usize) -> Masked {
        let deck = memory.deck_of(rules, card);
        Masked {
            value: Shown::Card(rules.first_copies[card]),
            audience: rules.audience_of_deck(deck),
            otherwise: Shown::CardOf(deck),
            secret_of: Audience::Everyone,
        }
    }

    pub fn also_for(self, audience: Audience) -> Masked {
        Masked { audience: self.audience.and(audience), ..self }
    }

    pub fn secret_of(self, secret_of: Audience) -> Masked {
        Masked { secret_of: self.secret_of.meet(secret_of), ..self }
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
                deck @ ruleplay_bgl_ir::world::Deck { owner: Some(seat), .. } => {
                    format!("Player {}'s {}", seat + 1, deck.name)
                }
                deck => deck.name.clone(),
            },
            Shown::Card(card) => card_title(rules, card),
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
