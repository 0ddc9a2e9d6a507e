//! The whole position as the referee sees it, by name.

use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Builtin, Rules};
use serde_json::{Map, Value as Json, json};

pub(super) struct Printer<'a> {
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

impl<'a> Printer<'a> {
    pub fn new(rules: &'a Rules, memory: &'a Memory) -> Printer<'a> {
        Printer { rules, memory }
    }

    /// An element's attributes or, with no class, the variables.
    pub fn entries(&self, class: Option<Class>, index: usize) -> Vec<Entry<'a>> {
        let entries = self.rules.program.places.of(class).filter_map(|(id, place)| {
            let (name, value) = (place.name.as_deref()?, self.memory.load(self.rules, id, index));
            Some(Entry { name, value, ty: place.ty, can_change: place.is_mutable() })
        });
        entries.filter(|entry| entry.value != Value::MISSING).collect()
    }

    pub fn name(&self, entry: &Entry) -> String {
        self.memory.name_of(self.rules, entry.value, entry.ty.names)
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
        let attributes = |class, index| self.object(self.entries(Some(class), index));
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
            "variables": self.object(self.entries(None, 0)),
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
