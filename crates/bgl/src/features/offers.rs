//! A move, by what it chooses and how that stands to the rest of the position.

use ruleplay_bgl_ir::Offer;
use ruleplay_bgl_ir::value::Class;
use ruleplay_core::{Features, Key, Move};

use super::reader::Reader;
use crate::sight::Shown;

impl Reader<'_> {
    pub fn write_offer(&self, mv: Move, features: &mut Features) {
        let (rules, memory, block) = (self.rules, self.memory, self.memory.block());
        let arm = memory.arm_of(rules, block, mv).expect("the move is legal");
        let key = self.question().arms[arm];
        features.flag(key);
        let Offer::Members { range, .. } = &rules.program.decision(block).arms[arm].offer else {
            return;
        };
        let member = memory.offered(&rules.layout.offers[block][arm], mv);
        if let Some(card) = rules.world.index(Class::Card, member) {
            return self.write_offered_card(key, card, features);
        }
        match self.shown(member) {
            Shown::Number { number, .. } => {
                self.write_offered_number(key, (number, range.domain.names()), features)
            }
            Shown::Field(field) => {
                let mut from = None;
                self.each_pending(|_, value| {
                    if let Shown::Field(field) = value {
                        from = Some(field);
                    }
                });
                self.write_site(key, field, from, features);
            }
            Shown::Deck(deck) => {
                features.flag(key.and(self.deck_name(deck)));
                features.number(key, self.deck_size(deck) as i32);
                if let Some(top) = self.seen_top(deck) {
                    self.write_card(key, top, features);
                    self.write_price(key, top, features);
                }
            }
            Shown::Player(seat) => {
                features.flag(key.at(self.relative(seat)));
                for column in &self.book.values.of_players {
                    self.write_value(key.and(column.key), self.read(column, seat), features);
                }
                self.write_decks_of(key, seat, features);
            }
            other => self.write_value(key, other, features),
        }
    }

    fn write_offered_card(&self, key: Key, card: usize, features: &mut Features) {
        let deck = self.memory.deck_of(self.rules, card);
        features.flag(key.and(self.deck_name(deck)));
        if !self.sees_deck(deck) {
            return features.number(key, self.memory.depth_of(self.rules, card) as i32);
        }
        self.write_card(key, card, features);
        self.write_copies(key, card, features);
        for column in &self.book.values.of_cards {
            self.write_value(key.and(column.key), self.read(column, card), features);
        }
        self.write_leads_of_card(key, card, features);
        self.write_price(key, card, features);
        self.write_surroundings(key, card, features);
    }

    fn write_offered_number(&self, key: Key, value: (i32, Option<u32>), features: &mut Features) {
        let (number, names) = value;
        self.write_value(key, Shown::Number { number, names }, features);
        if let Some(list) = names {
            self.write_leads(key, (number, list), None, features);
            self.write_needs(key, (number, list), features);
        }
        self.write_matching_cards(key, value, features);
        self.write_matching_tokens(key, value, features);
        self.write_things_for(key, value, features);
    }
}
