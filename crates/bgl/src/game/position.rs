//! The whole position as the referee sees it, by name.

use serde_json::{Map, Value as Json, json};

use crate::Rules;
use crate::ir::Builtin;
use crate::kinds::Type;
use crate::state::Memory;
use crate::value::{Class, DIRECTIONS, Value};

impl Rules {
    /// `names` is the `NAMES` list that a number stands for.
    pub(crate) fn value_name(&self, memory: &Memory, value: Value, names: Option<u32>) -> String {
        let world = &self.world;
        match (world.classify(value), value.as_number(), value.as_direction()) {
            (Some((Class::Player, seat)), ..) => world.player_name(seat),
            (Some((Class::Field, field)), ..) => world.field_name(field),
            (Some((Class::Deck, deck)), ..) => world.deck_name(deck),
            (Some((Class::Card, card)), ..) => world.card_name(card),
            (Some((Class::Token, slot)), ..) => {
                format!("@{}", world.field_name(memory.field_of(self, slot)))
            }
            (_, Some(number), _) => world.number_name(number, names),
            (.., Some(direction)) => DIRECTIONS[direction].to_owned(),
            _ if value == Value::NULL => "null".to_owned(),
            _ if value == Value::DESTROYED => "(destroyed)".to_owned(),
            _ => "(missing)".to_owned(),
        }
    }
}

pub(super) struct Referee<'a> {
    pub rules: &'a Rules,
    pub memory: &'a Memory,
}

/// A variable or an attribute that is not missing.
pub(super) struct Entry<'a> {
    pub name: &'a str,
    pub value: Value,
    pub ty: Type,
    pub can_change: bool,
}

impl<'a> Referee<'a> {
    pub fn new(rules: &'a Rules, memory: &'a Memory) -> Referee<'a> {
        Referee { rules, memory }
    }

    pub fn variables(&self) -> Vec<Entry<'a>> {
        let variables =
            self.rules.program.variables.iter().enumerate().filter_map(|(id, variable)| {
                let name = variable.name.as_deref()?;
                Some(Entry {
                    name,
                    value: self.memory.variable(self.rules, id),
                    ty: variable.ty,
                    can_change: true,
                })
            });
        variables.filter(|entry| entry.value != Value::MISSING).collect()
    }

    pub fn attributes(&self, class: Class, index: usize) -> Vec<Entry<'a>> {
        let columns =
            self.rules.program.columns.iter().enumerate().filter(|(_, it)| it.class == class);
        let entries = columns.filter_map(|(id, column)| {
            let (name, value) =
                (column.name.as_deref()?, self.memory.column(self.rules, id, index));
            Some(Entry { name, value, ty: column.ty, can_change: column.assigned })
        });
        entries.filter(|entry| entry.value != Value::MISSING).collect()
    }

    pub fn name(&self, entry: &Entry) -> String {
        self.rules.value_name(self.memory, entry.value, entry.ty.names)
    }

    pub fn token_kind(&self, slot: usize) -> &'a str {
        &self.rules.world.token_kinds[self.memory.kind_of_token(self.rules, slot)].name
    }

    pub fn token_owner(&self, slot: usize) -> Option<usize> {
        self.rules
            .world
            .index(Class::Player, self.memory.builtin(self.rules, Builtin::TokenOwner, slot))
    }

    pub fn json(&self) -> Json {
        let (world, memory) = (&self.rules.world, self.memory);
        let attributes = |class, index| self.object(self.attributes(class, index));
        let players = (0..world.players).map(|seat| {
            let in_game = memory.in_game().contains(seat);
            (
                world.player_name(seat),
                json!({ "in_game": in_game, "attributes": attributes(Class::Player, seat) }),
            )
        });
        let token = |slot| {
            let owner = self.token_owner(slot).map(|seat| world.player_name(seat));
            json!({ "kind": self.token_kind(slot), "owner": owner, "attributes": attributes(Class::Token, slot) })
        };
        let fields = world.real_fields.iter().map(|field| {
            let tokens: Vec<_> = memory.tokens_on(self.rules, field).map(token).collect();
            (
                world.field_name(field),
                json!({ "tokens": tokens, "attributes": attributes(Class::Field, field) }),
            )
        });
        let card = |card| json!({ "name": world.card_name(card), "attributes": attributes(Class::Card, card) });
        let decks = (0..world.decks.len()).map(|deck| {
            let cards: Vec<_> = memory.cards_in(self.rules, deck).map(card).collect();
            (
                world.deck_name(deck),
                json!({ "cards": cards, "attributes": attributes(Class::Deck, deck) }),
            )
        });
        json!({
            "variables": self.object(self.variables()),
            "players": players.collect::<Map<_, _>>(),
            "fields": fields.collect::<Map<_, _>>(),
            "decks": decks.collect::<Map<_, _>>(),
        })
    }

    fn object(&self, entries: Vec<Entry>) -> Map<String, Json> {
        let value = |entry: &Entry| match entry.value.as_number() {
            Some(number) if entry.ty.names.is_none() => json!(number),
            _ if entry.value == Value::NULL => Json::Null,
            _ => json!(self.name(entry)),
        };
        entries.iter().map(|entry| (entry.name.to_owned(), value(entry))).collect()
    }
}
